# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Clones, reachability, comparisons and sums.
. tests/cli-lib.sh

edges_are()
{
	same "$(rows 1-3 --by edge "${@:2}" | paste -sd ,)" "$1"
}

test_clones()
{
	local file

	snapshot >resolved <<-EOF
		10 a f=f.c
		4 f f.part.0=f.c
		2 b f.part.0
		3 b f.constprop.0.isra.0=f.c
		1 b f.llvm.123=f.c
		6 f.part.0 g
		1 f.cold=f.c warn
		5 f.part.0 f
	EOF
	grep -v ^function resolved >unresolved
	for file in resolved unresolved; do
		edges_are "10 a f,6 b f,6 f g,5 f f,1 f warn" $file
		same "$(rows 1,2 $file --function f)" "21 f"
		has <(rows 1,2 $file --raw) "6 f.part.0"
	done
}

test_under_and_above()
{
	printf '%s\n' "1 top a" "2 a b" "3 b c" "4 c d" "5 a x" "6 y c" "7 d softirq" "8 softirq rx 0 softirq" |
		snapshot >kmag.snap
	edges_are "7 d softirq,4 c d,3 b c" --under b
	edges_are "5 a x,2 a b" --under a --depth 1
	edges_are "6 y c,3 b c,2 a b,1 top a" --above c
	edges_are "3 b c,2 a b" --under a --above c
	edges_are "3 b c,2 a b" --under a --function b
	same "$(rows 1,2 --under b --depth 1 | xargs)" "9 c 2 b"
	has <(kmag report --under a) reachable
	has <(kmag-plot --under a -o -) reachable
	exits 0 kmag report --under a --format tsv
	has err reachable
	refuses 1 "nearest are: top" kmag report --above tpo
	refuses 1 "no recorded path leads" kmag report --under x --above y
	refuses 2 "--depth goes with" kmag report --depth 2
}

# two_sites HEADER SITE: a calls b at two lines, of which SITE ran, and c by way of t, which jumps.
two_sites()
{
	cat <<-EOF
		# kmag snapshot 1
		$1
		2 0 task $2 b vmlinux+0x$((100 + ${2##*x})) vmlinux+0x200
		2 0 task a+0x18 c vmlinux+0x118 vmlinux+0x300
		function a vmlinux+0x100 x.c:1 hookable
		function b vmlinux+0x200 x.c:10 hookable
		function c vmlinux+0x300 x.c:20 hookable
		function t vmlinux+0x400 x.c:30 no-return
		site a+0x8 vmlinux+0x108 call b vmlinux+0x200 a x.c:1 x.c:2
		site a+0x10 vmlinux+0x110 call b vmlinux+0x200 a x.c:1 x.c:3
		site a+0x18 vmlinux+0x118 call t vmlinux+0x400 a x.c:1 x.c:4
		site t+0x8 vmlinux+0x408 jump c vmlinux+0x300 t x.c:30 x.c:31
		# end edges 2 calls 4 dropped 0
	EOF
}

test_never_needs_every_call_with_its_site()
{
	two_sites "# tracer ftrace" a+0x8 >kmag.snap
	has <(kmag annotate a) "never  x.c:3"
	two_sites "# tracer ftrace" a+0x0 >kmag.snap
	has <(kmag annotate a) "?  x.c:2"
	two_sites "# unit samples cycles" a+0x8 >kmag.snap
	has <(kmag annotate a) "?  x.c:3"
}

test_samples_know_no_hooks()
{
	two_sites "" a+0x8 | kmag plot - -o calls.dot
	has calls.dot "was not hooked"
	two_sites "# unit samples cycles" a+0x8 >kmag.snap
	kmag plot -o samples.dot
	has samples.dot "left the stack by a tail call"
	kmag annotate b,t >listing
	has listing "2 samples"
	lacks samples.dot hooked
	lacks listing hooked
}

test_doubt_is_not_shown_as_never()
{
	cat >kmag.snap <<-EOF
		# kmag snapshot 1
		2 0 task a+0x8 b vmlinux+0x108 vmlinux+0x200
		2 0 task a+0x8 c vmlinux+0x108 vmlinux+0x300
		function a vmlinux+0x100 x.c:1 hookable
		function b vmlinux+0x200 x.c:10 hookable
		function c vmlinux+0x300 x.c:20 hookable
		site a+0x8 vmlinux+0x108 call-indirect - - a x.c:1 x.c:2
		site b+0x8 vmlinux+0x208 jump-indirect - - b x.c:10 x.c:11
		site b+0x10 vmlinux+0x210 call-indirect - - b x.c:10 x.c:12
		# end edges 2 calls 4 dropped 0
	EOF
	same "$(rows 2-4 --by edge | paste -sd ,)" "a b indirect,a c indirect,uncertain"
	same "$(kmag annotate b | tail -n 2 | xargs)" "? x.c:11 → (pointer) never x.c:12 → (pointer)"

	# If b has a direct jump to c, the equal counts prove the tail call.
	sed -i 's/jump-indirect - -/jump c vmlinux+0x300/' kmag.snap
	same "$(rows 2-4 --by edge | paste -sd ,)" "a b indirect,b c tail"
}

test_two_functions_do_not_explain_each_other()
{
	cat >kmag.snap <<-EOF
		# kmag snapshot 1
		900 0 task a+0x8 b vmlinux+0x108 vmlinux+0x200
		20 0 task a+0x8 c vmlinux+0x108 vmlinux+0x300
		20 0 task a+0x8 d vmlinux+0x108 vmlinux+0x400
		function a vmlinux+0x100 x.c:1 hookable
		function b vmlinux+0x200 x.c:10 hookable
		function c vmlinux+0x300 x.c:20 hookable no-return
		function d vmlinux+0x400 x.c:30 hookable
		site a+0x8 vmlinux+0x108 call-indirect - - a x.c:1 x.c:2
		site b+0x8 vmlinux+0x208 jump c vmlinux+0x300 b x.c:10 x.c:11
		site c+0x8 vmlinux+0x308 jump d vmlinux+0x400 c x.c:20 x.c:21
		site d+0x8 vmlinux+0x408 jump-indirect - - d x.c:30 x.c:31
		# end edges 3 calls 940 dropped 0
	EOF
	rows 2-4 --by edge >edges
	has edges "c d tail" uncertain
	lacks edges "d c"
}

two_runs()
{
	printf '%s\n' "100 main same" "100 main less" "7 main gone=old.c" "5 main moved=old.c" | snapshot >before
	printf '%s\n' "5 main moved=new.c" "50 main fresh" "500 fresh below" "100 main same" "60 main less" | snapshot >after
}

test_diff()
{
	two_runs
	same "$(kmag diff before after --format tsv | cut -f 1-5 | tr '\t' ' ')" "change status before after function
50 new 0 50 fresh
500 new 0 500 below
-7 gone 7 0 gone
-40 changed 100 60 less"
	same "$(kmag diff before after --by edge --format json --function gone | jq -c '.rows')" \
		'[{"change":-7,"status":"gone","before":7,"after":0,"caller":"main","callee":"gone"}]'
	exits 0 kmag diff before after -o diff.svg
	has out "4 functions changed" "4 edges changed" "+500"
	svg_text diff.svg >text
	has text "0 → 500×" "100 → 60×" "Blue: new"
	lacks text same
	refuses 1 "nearest" kmag diff before after --function nope
	refuses 2 "two recordings" kmag diff before
}

test_diff_normalized()
{
	printf '%s\n' "10 main a" "30 main b" | snapshot >short
	printf '%s\n' "100 main a" "300 main b" | snapshot >long
	has <(kmag diff short long) "2 functions changed"
	kmag diff short long --normalize >out
	has out "0 functions changed" "scaled by 0.1"
	exits 1 kmag diff short short -o diff.svg
	has err "do not differ"
}

test_merge()
{
	two_runs
	sed -i '2s/#1/#2/; s/^# end edges 5 calls 715 dropped 0/dropped 0 9\n# end edges 5 calls 715 dropped 9/' after
	exits 0 kmag merge before after before -o sum
	has err "9 calls" dropped
	same "$(rows 1,2 sum --function same,less,gone,fresh | xargs)" "300 same 260 less 50 fresh 14 gone"
	has <(kmag report sum) "the sum of 3 recordings of 2 kernels"
	kmag merge sum before -o sum
	same "$(rows 1 sum --function same) $(grep -c '^# kernel' sum) $(total sum dropped)" "400 2 9"

	head -n 5 before >broken
	cp sum kept
	refuses 1 "broken is cut off" kmag merge before broken -o sum
	cmp sum kept
}

test_saving_changes_nothing()
{
	{ sample; echo; } | sed 's/lock/odd\\x20na\\x5cme/g; s/lo_dev/lo@2:init/g' >first
	kmag merge first -o second
	same "$(kmag report second --by site --format tsv)" "$(kmag report first --by site --format tsv)"
	same "$(rows 1-5 second)" "$(rows 1-5 first)"
}

peak_kib()
{
	/usr/bin/time -f %M "$TOP/build/bin/kmag" merge -o sum "$@" 2>&1 | tail -n 1
}

test_merge_memory_follows_distinct_edges()
{
	local i few many files=()

	for ((i = 0; i < 2000; i++)); do
		echo "1 caller_$((i / 4)) callee_$i"
	done | snapshot >one
	for ((i = 0; i < 1000; i++)); do
		files+=(one)
	done
	few=$(peak_kib "${files[@]:0:10}")
	many=$(peak_kib "${files[@]}")
	echo "figure: $few KiB for 10 snapshots, $many KiB for 1,000"
	same "$(tail -n 1 sum)" "# end edges 2000 calls 2000000 dropped 0"
	holds "$many < $few + 1024"
}

timed()
{
	sample | sed '$d; 3a# interval-ns 1000000000\n# duration-ns 2000000000' | awk '
		{ print }
		/^[0-9]/ { n++; calls[n] = $1; $1 = ""; print "series", n $0 }
		END {
			print "interval 0 1000000000 1:" calls[1], "2:" calls[2], "3:" calls[3], "4:100"
			print "interval 1000000000 2000000000 4:200 5:" calls[5], "6:" calls[6]
			print "# end edges 6 calls 512 dropped 0"
		}'
}

test_time()
{
	timed >kmag.snap
	same "$(rows 1,2 --time ..1s | xargs)" "100 lock 100 tcp_send 100 xmit"
	same "$(rows 1,2 --time 1000ms.. --context task | xargs)" "200 lock 5 ext4_read"
	kmag plot --timeline t.gp --function lock
	same "$(sed -n '/^.rates/,/^END/p' t.gp | cut -d ' ' -f 2 | xargs)" "<< 100 100 207 207 END"
	refuses 1 "lasts 2.0 s" kmag report --time 5s..6s
	refuses 2 "must end after" kmag report --time 2s..1s
	sed -i 's/4:200/4:199/' kmag.snap
	refuses 1 "the intervals add up to 511" kmag report
	sample >kmag.snap
	refuses 1 "record with --interval" kmag report --time ..1s
	refuses 1 "record with --interval" kmag plot --timeline t.svg
}
