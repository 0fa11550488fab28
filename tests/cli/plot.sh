# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
. tests/cli-lib.sh

test_default_files()
{
	sample >snap
	exits 0 kmag-plot snap --filter net
	has err kmag-graph.svg kmag-histogram.svg
	svg_text kmag-graph.svg >graph
	has graph tcp_send "net/ipv4/tcp.c" "100×" "Grey: outside the selection" "512 calls; --filter net"
	lacks graph ext4_read
	svg_text kmag-histogram.svg >histogram
	has histogram tcp_send xmit "log scale"
	lacks histogram lock
}

test_format_by_extension()
{
	sample >kmag.snap
	kmag plot -o g.pdf --histogram h.pdf
	kmag plot -o g.PNG --histogram h.png
	kmag plot -o g.dot --histogram h.gp
	same "$(head -qc 4 g.pdf h.pdf)" "%PDF%PDF"
	same "$(head -qc 4 g.PNG h.png | tr -d '\211')" PNGPNG
	dot -Tsvg g.dot >g.svg
	gnuplot h.gp >h.svg
	has g.svg tcp_send
	has h.svg tcp_send
	[ ! -e kmag-graph.svg ]
}

crowd()
{
	local i

	for ((i = 0; i < 500; i++)); do
		echo "$((i + 1)) entry caller_$i"
		echo "1000 caller_$i _raw_spin_lock=kernel/locking/spinlock.c"
	done | snapshot
}

test_helpers_are_folded()
{
	crowd >kmag.snap
	kmag-plot -o g.dot
	has g.dot "Folded away: 1 helper that everything calls (_raw_spin_lock)" "Drawn: 80 of 502 functions"
	arrows g.dot >drawn
	has drawn "entry caller_499 solid"
	lacks drawn _raw_spin_lock "caller_0 "

	kmag-plot -o g.dot --function _raw_spin_lock
	has <(arrows g.dot) " _raw_spin_lock solid"
}

test_budget()
{
	crowd >kmag.snap
	same "$(kmag-plot -o - --nodes 7 | gc -n | awk '{ print $1 }')" 7
	same "$(kmag-plot -o - --nodes all | gc -ne | awk '{ print $1, $2 }')" "502 1000"
}

test_pruning_keeps_the_way_in()
{
	{
		echo "1 syscall middle"
		echo "1 middle loop"
		printf '1000 loop hot_%s\n' 1 2 3 4 5 6
		printf '2 other cold_%s\n' 1 2 3 4 5 6
	} | snapshot >kmag.snap
	kmag-plot -o g.dot --nodes 5
	has <(arrows g.dot) "syscall middle"
	lacks g.dot cold_
}

test_hidden_functions_are_bridged()
{
	printf '%s\n' "3 a b" "5 b b2" "5 b2 c" "2 b2 b" "4 c d" | snapshot >kmag.snap
	kmag-plot -o g.dot --hide 'b*'
	same "$(arrows g.dot | paste -sd ,)" "a c dotted,c d solid"
	same "$(rows 1,2 --hide 'b*' | xargs)" "5 c 4 d"
	has g.dot "by way of functions not drawn" "5×" "4×"
}

test_deep_paths_are_stacked()
{
	local i

	for ((i = 1; i <= 40; i++)); do
		echo "5 step_$i step_$((i + 1))"
	done | snapshot >kmag.snap
	kmag-plot -o g.svg
	same "$(svg_text g.svg | grep -c '^step_')" 41
	holds "$(sed -n 's/^<svg width="\([0-9]*\)pt.*/\1/p' g.svg) < 1600"
}

# shellcheck disable=SC2016,SC1003 # nothing here is to be expanded
test_names_stay_text()
{
	local name file names=(node graph 'a"b' 'back\Nslash\' '`touch${IFS}ran`' 'x_1^2' '<b>&amp;' "it's" '100%s' '@x;#{y}' '[é]')

	for name in "${names[@]}"; do
		printf '%s\n' "9 root ${name//\\/\\x5c}=dir/${name//\\/\\x5c}.c"
	done | snapshot >kmag.snap
	kmag-plot
	kmag-plot --cluster file -o clustered.svg
	for file in kmag-graph.svg kmag-histogram.svg clustered.svg; do
		svg_text $file >text
		for name in "${names[@]}"; do
			grep -qxF -- "$name" text || fail "$file lacks $name: $(cat text)"
			has text "dir/$name.c"
		done
	done
	same "$(kmag report --format json | jq -r '.rows[].function' | sort)" "$(printf '%s\n' "${names[@]}" | sort)"
	[ ! -e ran ]
}

test_control_characters_are_spelt()
{
	printf '%s\n' '1 a red\x1b[31m\x0a\x09\xff' | snapshot >kmag.snap
	same "$(rows 2)" 'red\x1b[31m\x0a\x09\xff'
	kmag-plot
	has <(svg_text kmag-graph.svg) 'red\x1b[31m\x0a\x09\xff'
}

test_missing_programs()
{
	local kmag

	kmag=$(command -v kmag)
	sample >kmag.snap
	mkdir bin
	refuses 1 "install the package graphviz" env PATH=bin "$kmag" plot
	ln -s "$(command -v dot)" bin
	refuses 1 "install the package gnuplot" env PATH=bin "$kmag" plot
	[ ! -e kmag-graph.svg ]
	PATH=/nonexistent "$kmag" plot -o g.dot --histogram h.gp
}

test_failing_program_spoils_nothing()
{
	sample >kmag.snap
	mkdir bin
	printf '#!/bin/sh\necho half; echo "no luck" >&2; exit 3\n' >bin/dot
	chmod +x bin/dot
	echo old >g.svg
	refuses 1 "dot failed with status 3: no luck" env PATH="bin:$PATH" kmag-plot -o g.svg
	same "$(cat g.svg) $(echo g.svg*)" "old g.svg"
}

test_recordings_are_not_written_over()
{
	sample >snap
	cp snap saved.svg
	refuses 1 "is a recording" kmag-plot snap -o saved.svg
	refuses 1 "is a recording" kmag-plot -o snap
	refuses 1 "is a recording" kmag report snap -o snap
	cmp snap saved.svg
}

# A picture may be overwritten, even if its bytes happen to hold a line that looks like a trace's.
test_pictures_can_be_drawn_again()
{
	local file

	cp "$TOP/tests/recordings/1-chains.snap.xz" kmag.snap
	kmag export -o out.pb.gz
	gzip -dc out.pb.gz >binary
	kmag-plot --flame flame.svg --nodes 5 -o out.html
	for file in out.{png,pdf,svg}; do
		kmag-plot --nodes 5 -o "$file"
	done
	for file in out.{png,pdf,svg,html} flame.svg binary; do
		printf '\n@[\n' >>"$file"
		mv "$file" again.svg
		kmag-plot --flame again.svg
	done
}

test_bars_and_tooltips_have_the_counts()
{
	sample >kmag.snap
	kmag plot -o graph.dot --histogram bars.gp
	same "$(sed -n '/^plot /,/^e$/p' bars.gp | awk '/^[0-9]/ { print $2 }' | xargs)" "307 100 100 5"
	same "$(gvpr 'E { print(tooltip) }' graph.dot | sort -n | xargs -d '\n')" \
		"5 calls 7 calls 100 calls 100 calls 300 calls"
}
