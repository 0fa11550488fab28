# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What kmag says when a selection keeps nothing, and when tail calls are not repaired.
. tests/cli-lib.sh

CALLS=$TOP/tests/traces/snapshot/trace-of-calls

# recording HEADER: "send" runs in the first second, and "rx" in a softirq of the second one.
recording()
{
	cat >kmag.snap <<-EOF
		# kmag snapshot 1
		# duration-ns 2000000000
		# interval-ns 1000000000
		# ${1-}
		2 0 task entry+0x8 send vmlinux+0x108 vmlinux+0x200
		3 1 softirq poll+0x8 rx vmlinux+0x308 vmlinux+0x400
		function entry vmlinux+0x100 arch/entry.c:1
		function send vmlinux+0x200 net/send.c:1 hookable
		function poll vmlinux+0x300 dev/poll.c:1 hookable
		function rx vmlinux+0x400 dev/rx.c:1 hookable
		function reset vmlinux+0x500 - hookable idle
		site send+0x8 vmlinux+0x208 call reset vmlinux+0x500 send net/send.c:1 net/send.c:2 undo net/a.h:1 net/a.h:2
		site poll+0x8 vmlinux+0x308 call rx vmlinux+0x400 poll dev/poll.c:1 dev/poll.c:2 take dev/a.h:1 dev/a.h:2
		series 1 0 task entry+0x8 send vmlinux+0x108 vmlinux+0x200
		series 2 1 softirq poll+0x8 rx vmlinux+0x308 vmlinux+0x400
		interval 0 1000000000 1:2
		interval 1000000000 2000000000 2:3
		# end edges 2 calls 5 dropped 0
	EOF
}

# says TEXT OPTION...
says()
{
	refuses 1 "$1" kmag report "${@:2}"
}

test_a_function_ran_at_another_time_or_place()
{
	recording
	says "'rx' did not run within --time 0s..1s; it ran between 1.00 s and 2.00 s" --function rx --time ..1s
	says "'send' did not run within --context softirq; it ran in task context" --under send --context softirq
	says "the code of 'dev/' did not run within --cpus 0; it ran on CPU 1" --filter dev/ --cpus 0
	says "'entry' was not seen within --cpus 1" --function entry --cpus 1
	says "less than one call" --function send --time 0.1s..0.100000001s
	refuses 1 "'rx' did not run within --context task" kmag annotate rx --context task
}

test_a_function_ran_on_another_path()
{
	recording
	says "'rx' ran, but on no recorded path from 'send'" --function rx --under send
	says "no recorded path leads from 'entry' to 'rx'" --under entry --above rx
	printf 'a;b 1\nc;d 1\n' >kmag.snap
	exits 1 kmag report --function d --above b
	has err "'d' ran, but on no recorded path to 'b'"
}

test_a_function_has_no_calls()
{
	recording
	says "'reset' was hooked, and was never called" --function reset
	says "inlined 'take' wherever it ran" --function take
	says "inlined 'undo', as into send" --function undo
	says "it has 'send' in net/send.c" --function send@dev/rx.c
	says "no function in the recording matches 'sent'; the nearest are: send" --function sent --cpus 1
	recording "hooked functions send,rx"
	says "'reset' was not hooked" --function reset
}

test_a_function_ran_uncounted()
{
	recording
	has <(kmag report --function entry) "entry ran, but has no count: it was not hooked"
	has <(kmag report --function poll) "poll ran, but has no count: it was called before"
	has <(kmag report --function take --inline) "take ran, but has no count: it was inlined"
	lacks <(kmag report --function entry,send) "no count"
	recording "hooked functions send,rx"
	exits 0 kmag report --function poll --format tsv
	has err "poll ran, but has no count: it was not hooked"
}

test_a_trace_says_why_it_shows_no_call()
{
	exits 1 kmag report "$CALLS" --flow --function entry
	has err "entry ran, but was not hooked"
	# This trace has dropped calls, so it cannot say that a function did not run.
	exits 1 kmag report "$CALLS" --flow --function lookup --time 1ms..
	has err "'lookup' was not seen within --time 0.001s..; it ran between 1.00 µs and 7.00 µs"
	exits 1 kmag report "$CALLS" --flow --function shy
	has err "'shy' was not hooked"
	exits 1 kmag report "$CALLS" --flow --function '*open' --context softirq --format tsv
	has err "not seen within --context softirq; it ran in task context"
}

test_every_output_says_that_it_lacks_repair()
{
	local file

	xz -dc "$TOP/tests/recordings/1-chains.snap.xz" | grep -vE '^(function|site)' >kmag.snap
	exits 0 kmag plot -o graph.svg --histogram bars.gp --flame flame.svg
	has err "no debug file for Linux" "kmag doctor"
	holds "$(grep -v wrote err | wc -c) < 200"
	kmag plot -o page.html
	kmag report >table
	kmag report --tree --format json >tree.json
	kmag diff kmag.snap kmag.snap >changes
	kmag export --format json -o graph.json
	kmag export -o out.callgrind
	kmag export -o out.pb.gz
	gunzip out.pb.gz
	for file in graph.svg bars.gp flame.svg page.html table tree.json changes graph.json out.callgrind out.pb; do
		grep -qa "not repaired" "$file" || fail "$file does not say so"
	done
	exits 0 kmag export -o out.folded
	same "$(grep -c "not repaired" err)" 1

	sample >kmag.snap
	lacks <(kmag report) "not repaired"
	has <(kmag report --raw) "not repaired (--raw)"
}

test_doctor_lists_where_it_searched_for_a_recording()
{
	sample | grep -v ^function >snap
	mkdir dir
	exits 0 kmag doctor snap --debug-dir dir
	has out "no debug file for Linux 6.0.0-test" dir/boot/vmlinux-6.0.0-test "the module ext4"
	exits 0 kmag report snap --debug-dir dir
	lacks err dir/boot
}
