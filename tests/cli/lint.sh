# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

test_hot_path_check_can_fail()
{
	local lab=$TOP/build/lab/${SERIES%% *} check=$TOP/tests/lint/hot-path.sh

	exits 0 "$check" "$lab/kmag/kmag.ko" kmag_hook_call
	exits 1 "$check" "$lab/kmag/kmag.ko" kmag_hook_sync
	has out "reaches synchronize_rcu"
	exits 1 "$check" "$lab/fixtures/kmag_fixture.ko" fix_hit
	has out "reaches __fentry__"
	exits 1 "$check" "$lab/kmag/kmag.ko" misspelt
}

compile()
{
	local file

	for file in src/*/*.c; do
		mkdir -p "obj/$(dirname "$file")"
		cc -Isrc -c "$file" -o "obj/${file%.c}.o"
	done
}

# layers FOLDER...: check src/ with the folders in that order.
layers()
{
	compile
	"$TOP/tests/lint/layers.sh" obj/src src "$@"
}

test_layer_check_can_fail()
{
	mkdir -p src/low src/high
	echo 'void a(void) {}' >src/low/a.c
	echo 'void a(void); void b(void) { a(); }' >src/high/b.c
	echo 'void b(void); void c(void) { b(); }' >src/high/c.c
	exits 0 layers low high
	exits 1 layers high low
	has out "high/b.c uses low/a.c (a), which is in a later folder"
	exits 1 layers low
	has out "high/b.c is in none of the folders"
	exits 1 "$TOP/tests/lint/layers.sh" . src low high
	has out "no object file"

	echo '#include "high/b.h"' >src/low/a.h
	touch src/high/b.h
	exits 1 layers low high
	has out "low/a.h uses high/b.h (#include), which is in a later folder"
	rm src/low/a.h

	echo '#include "c.h"' >src/high/b.h
	echo '#include "../high/b.h"' >src/high/c.h
	exits 1 layers low high
	has out "circle: high/b.h -(#include)-> high/c.h -(#include)-> high/b.h"
	rm src/high/c.h

	echo 'void d(void); void b(void) { d(); }' >src/high/b.c
	echo 'void c(void); void d(void) { c(); }' >src/high/d.c
	exits 1 layers low high
	has out "circle: high/b.c -(d)-> high/d.c -(c)-> high/c.c -(b)-> high/b.c"
}

test_check_of_the_tools_can_fail()
{
	mkdir -p src/cmd src/model src/render
	printf '%s\n' '#include <stdio.h>' 'const char *const name = "a";' \
		'void verb(void) { puts(name); }' >src/cmd/a.c
	echo 'struct row { int a; };' >src/model/a.c
	compile
	exits 0 "$TOP/tests/lint/tools.sh" obj/src src

	echo 'int verbose;' >>src/cmd/a.c
	printf '%s\n' '#include <stdio.h>' '#include <stdlib.h>' 'struct row { int b; };' \
		'void die(void) { fputs("no", stderr); exit(1); }' >src/render/a.c
	compile
	exits 1 "$TOP/tests/lint/tools.sh" obj/src src
	has out "the tag row is in both model/a.c and render/a.c" "the name a.c is in both" \
		"cmd/a.c has the mutable global verbose" "render/a.c prints or exits, with exit" \
		"render/a.c prints or exits, with stderr"
}
