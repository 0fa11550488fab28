# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Coverage of a small module, whose recordings are written here: statuses, patches and lcov.
. tests/cli-lib.sh

unset DEBUGINFOD_URLS

# build: compile src/*.c into drv.ko, with ftrace's hooks.
build()
{
	mkdir -p src
	[ -e src/drv.c ] || cp "$TOP/tests/debug-files/covered.c" src/drv.c
	printf 'static __attribute__((noipa)) void twin(void)\n{\n}\nvoid (*other)(void) = twin;\n' >src/other.c
	gcc -g -O2 -fno-pic -fcf-protection=none -pg -mfentry -c "$PWD"/src/*.c
	ld -r --build-id drv.o other.o -o drv.ko
}

# address_in FUNCTION: of the first symbol with that name, which is in drv.c.
address_in()
{
	nm -n drv.ko | awk -v name="$1" '$3 == name && !found++ { print "0x" $1 }'
}

# return_address CALLER CALLEE
return_address()
{
	objdump -dr --no-show-raw-insn --disassemble="$1" drv.ko | awk -v callee="$2" '
		wanted && !/R_X86/ && !found++ { sub(":", "", $1); print "0x" $1 }
		$0 ~ "call.*<" callee ">" || $0 ~ "R_X86.*\t" callee "-" { wanted = 1 }'
}

# recording HEADER...: make kmag.snap from lines "CALLS CALLER CALLEE [CPU]". The caller - is outside.
recording()
{
	local count caller callee cpu site from edges=0 sum=0

	{
		printf '# %s\n' "kmag snapshot 1" "$@"
		while read -r count caller callee cpu; do
			from="[unknown]+0x0" site=-
			if [ "$caller" != - ]; then
				site=$(return_address "$caller" "$callee")
				from=$(printf '%s+0x%x' "$caller" $((site - $(address_in "$caller"))))
				site=$(printf 'drv+0x%x' "$site")
			fi
			printf '%s %s task %s %s %s drv+0x%x\n' "$count" "${cpu:-0}" "$from" "$callee" "$site" \
				"$(address_in "$callee")"
			edges=$((edges + 1)) sum=$((sum + count))
		done
		[ -z "${DROPPED-}" ] || echo "dropped 0 $DROPPED"
		echo "# end edges $edges calls $sum dropped ${DROPPED:-0}"
	} >kmag.snap
}

usual()
{
	recording "$@" <<-EOF
		3 - drv_open
		3 drv_open prepare
		2 drv_open twin 1
		4 drv_thread work
	EOF
}

coverage()
{
	kmag coverage --debug-dir . --module drv "$@"
}

# with_status STATUS OPTION...
with_status()
{
	coverage --format tsv "${@:2}" 2>/dev/null | awk -F '\t' -v status="$1" '$6 == status { print $2 }' |
		sort | xargs
}

line_of()
{
	grep -nF -- "$1" src/drv.c | cut -d : -f 1
}

MISSED="drv_close only_cold release report twin"

test_each_function_has_its_status()
{
	build
	usual
	coverage --format tsv >table
	same "$(head -n 1 table | cut -f 1-4)" $'calls\tfunction\tfile\tline'
	same "$(tail -n +2 table | cut -f 1-3,6,7 | sed "s|$PWD/||; s|src/||; s/\t*$//" | tr '\t' '|')" \
		"0|report|drv.c|missed
0|release|drv.c|missed
0|only_cold|drv.c|missed
0|drv_close|drv.c|missed
0|twin|other.c|missed
3|prepare|drv.c|ran
4|work|drv.c|ran
2|twin|drv.c|ran
3|drv_open|drv.c|ran
|drv_thread|drv.c|ran|seen only as a caller
|bare|drv.c|unknown|ftrace cannot hook it
|setup|drv.c|unknown|inlined into drv_open; seen as a caller
|teardown|drv.c|unknown|inlined into drv_close, which did not run
|also_hot|drv.c|unknown|not called, but also inlined into drv_open
|drv_init|drv.c|unknown|init code"
	same "$(awk '$2 == "release" { print $4 }' table)" "$(line_of 'void release(')"
	same "$(coverage --by file --format tsv | cut -f 1-4 | xargs)" "ran missed unknown share 5 4 5 55.6 0 1 0 0.0"
	same "$(coverage --by dir --format json | jq -c '.rows[] | [.ran, .missed, .unknown, .share]')" "[5,5,5,50]"
	has <(coverage) "# 5 of 10 functions ran (50.0%), 5 missed; 5 more unknown" "share  dir" "share  file" "calls  function"
}

test_only_what_was_hooked_can_be_missed()
{
	build
	usual 'hooked functions drv_*,prepare,twin,work'
	same "$(with_status missed)" "drv_close twin"
	usual 'hooked exclude drv_close'
	same "$(with_status missed)" "release report twin"
	usual 'hooked paths other.c'
	same "$(with_status missed)" twin
	usual 'hooked calls beneath drv_open'
	same "$(with_status missed)" ""
}

test_lost_calls_and_other_tracers_prove_no_miss()
{
	build
	DROPPED=7 usual
	has <(coverage) "7 calls" "no function is known to be missed" "# 5 functions ran; 10 unknown"
	exits 0 coverage --format tsv
	has err "7 calls"
	lacks out missed
	exits 1 kmag export --debug-dir . --module drv -o out.info
	has err "cannot tell that a function was missed"
	usual 'tracer ftrace'
	same "$(with_status missed)" ""
	same "$(with_status ran)" "drv_open drv_thread prepare twin work"
}

test_a_module_of_which_nothing_ran()
{
	build
	recording </dev/null
	same "$(with_status missed)" "also_hot drv_close drv_open drv_thread only_cold prepare release report twin twin work"
	has <(coverage) "the recording has no call in drv"
	# Hooking by path passes over a module that loads later.
	recording 'hooked paths drv.c' </dev/null
	same "$(with_status missed)" ""
}

test_a_chain_without_calls_is_no_run()
{
	build
	usual 'chain-entries 1024'
	sed -i "\$i pair 1 task [unknown]+0x0 drv_close - $(printf 'drv+0x%x' "$(address_in drv_close)")\\
chain 1 0 1 0 0 0\\
unchained full 12" kmag.snap
	same "$(with_status missed)" "$MISSED"
}

test_selections()
{
	build
	usual
	same "$(with_status ran --cpus 1)" "drv_open twin"
	has <(coverage --cpus 1 --function work) "ran outside the selection"
	same "$(with_status missed --filter other.c)" twin
	same "$(with_status missed --hide 're*,twin')" "drv_close only_cold"
	refuses 1 "no function in the debug files matches --filter nowhere" coverage --filter nowhere
	refuses 1 "no module matches 'dvr'" kmag coverage --debug-dir . --module dvr
	refuses 2 "--under says nothing" kmag export --format lcov --under drv_open
	rm drv.ko
	refuses 1 "no debug file for the module drv" coverage
}

test_annotate_shows_a_function_that_never_ran()
{
	build
	usual
	kmag annotate drv_close,release,drv_open,also_hot --debug-dir . | tr -s ' ' >listing
	has listing "drv.c:$(line_of 'void drv_close('): never ran" "drv.c:$(line_of 'void release('): never ran" \
		"never $(line_of 'bare(); /*') bare();" "drv.c:$(line_of 'int drv_open('): 3 calls" \
		"no count (not called, but also inlined into drv_open)"
	usual 'hooked exclude drv_close'
	has <(kmag annotate drv_close --debug-dir .) "no count (not hooked)"
	refuses 1 "no function in the recording matches 'drv_clos'" kmag annotate drv_clos --debug-dir .
}

test_genhtml_has_the_same_totals()
{
	build
	usual
	exits 0 kmag export --debug-dir . --module drv --source . -o out.info
	has err "5 of 10 functions ran"
	has out.info FNDA:3,prepare FNDA:0,release FNDA:1,drv_thread "FN:$(line_of 'void release('),release"
	lacks out.info setup bare
	has <(genhtml out.info -o html) "(5 of 10 functions)"
}

test_text_stays_text_in_lcov()
{
	build
	objcopy --redefine-sym 'release=a,<b>' drv.ko
	usual 'scope x\x0aSF:/etc/passwd'
	kmag export --debug-dir . --module drv --source . -o out.info
	has out.info 'FNDA:0,a\x2c\x3cb\x3e'
	same "$(grep -c '^SF:' out.info)" 2
	has <(genhtml out.info -o html) "(5 of 10 functions)"
}

# adding TEXT [DIFF-OPTION]: a patch that has added the lines with TEXT to src/drv.c.
adding()
{
	grep -vF -- "$1" src/drv.c >old.c
	diff "${2:--up}" --label a/project/src/drv.c --label b/project/src/drv.c old.c src/drv.c || [ $? = 1 ]
}

# verdict STATUS: check the patch on standard input, and print "CALLS FUNCTION STATUS CALLEE" for each row.
verdict()
{
	exits "$1" kmag coverage --debug-dir . --format tsv --patch -
	tail -n +2 out | cut -f 1,2,5,6 | xargs -d '\n' printf '%s;' | tr -s '\t' ' ' | sed 's/ ;/;/g'
}

test_a_patch_has_functions_and_calls()
{
	local option

	build
	usual
	for option in -up -u -U0; do
		same "$(adding 'twin();' $option | verdict 0)" "3 drv_open ran;2 drv_open ran twin;"
		same "$(adding '2 * flags' $option | verdict 0)" "3 drv_open ran;"
		same "$(adding 'bare(); /*' $option | verdict 1)" "0 drv_close missed;0 drv_close missed bare;"
	done
	same "$(adding 'second argument' | verdict 1)" "3 drv_open ran;0 drv_open missed report;"
	has err "missed 0 functions and 1 call"
	same "$(adding 'prepare();' | verdict 0)" " setup ran;3 setup ran prepare;"
	same "$(adding 'state = 0;' | verdict 1)" " teardown unknown;0 drv_close missed;"
	same "$(adding 'int spare;' | verdict 0)" " unknown;"
	same "$(adding 'state = 1;' | verdict 0)" " drv_init unknown;"
	same "$(adding 'only a comment' | verdict 0)" ";"
	DROPPED=1 usual
	same "$(adding 'bare(); /*' | verdict 0)" " drv_close unknown; drv_close unknown bare;"
	has err "no changed function was seen to run"
}

test_a_removal_changes_the_function_around_it()
{
	build
	usual
	sed '/bare(); /i\\tgone();' src/drv.c >old.c
	exits 1 diff -u old.c src/drv.c
	cp out change
	same "$(verdict 1 <change)" "0 drv_close missed;"
	sed '/^void drv_close/i void gone(void)\n{\n\tstate++;\n}\n' src/drv.c >old.c
	exits 1 diff -u old.c src/drv.c
	cp out change
	same "$(verdict 0 <change)" " unknown;"
}

test_a_patch_for_a_module_that_did_not_run_fails()
{
	build
	recording </dev/null
	same "$(adding 'twin();' | verdict 1)" "0 drv_open missed;0 drv_open missed twin;"
}

commit()
{
	git add -A src
	git -c user.name=A -c user.email=a@example.org commit -qm "$1"
}

test_patches_as_people_save_them()
{
	local expected="3 drv_open ran;2 drv_open ran twin;0 drv_close missed;0 drv_close missed bare;"

	build
	usual
	git init -q .
	mv src/drv.c final.c
	sed '/twin();/d; /bare(); /d; 3,6d' final.c >src/first.c
	echo 'int old;' >src/deleted.c
	commit base
	sed '/twin();/d; 3,6d' final.c >src/first.c
	commit $'Call bare\n\n--- not a file\n+++ nor this'
	git mv src/first.c src/drv.c
	git rm -q src/deleted.c
	commit "Rename"
	# This moves the line that the first patch added.
	cp final.c src/drv.c
	echo text >src/README
	commit "Call twin"

	git format-patch --stdout HEAD~3 >series
	same "$(verdict 1 <series)" "$expected"
	has err "no code to check in" src/README src/deleted.c
	lacks err "nor this"
	same "$(git diff HEAD~3 | verdict 1)" "$expected"
	same "$(git diff --no-prefix --color=always HEAD~3 | verdict 1)" "$expected"
	same "$(git log -p -3 | verdict 1)" "$expected"
	same "$(sed 's/$/\r/' series | verdict 1)" "$expected"
	same "$(sed 's/^/> /; s/ *$//' series | verdict 1)" "$expected"
	same "$(gzip <series | verdict 1)" "$expected"
	exits 1 diff -u /dev/null src/other.c
	cp out new
	same "$(verdict 1 <new)" "0 twin missed; unknown;"
}

test_bad_patches_are_refused()
{
	local check=(kmag coverage --debug-dir . --patch change)

	build
	usual
	refuses 1 "cannot open change" "${check[@]}"
	echo hello >change
	refuses 1 "change has no unified diff" "${check[@]}"
	adding 'twin();' >good
	head -n -1 good >change
	refuses 1 "ends within a hunk" "${check[@]}"
	sed 's/^+\ttwin/+\ntwin/' good >change
	refuses 1 "as if a mailer had wrapped them" "${check[@]}"
	tail -n +3 good >change
	refuses 1 "give the whole patch" "${check[@]}"
	sed 's/^@@ -[0-9]*/@@ -99999999999/' good >change
	refuses 1 "change:3: the hunk does not start with" "${check[@]}"
	{ echo 'Content-Transfer-Encoding: quoted-printable'; cat good; } >change
	refuses 1 "the mail is encoded" "${check[@]}"
	sed 's/drv\.c/else.c/' good >change
	refuses 1 "project/src/else.c" "${check[@]}"
	# The source has moved on since the build.
	sed -i '1a\\n\n' src/drv.c
	adding 'twin();' >change
	refuses 1 "the patch does not fit the code that was recorded" "${check[@]}"
	refuses 2 "leave out --by" "${check[@]}" --by file
}
