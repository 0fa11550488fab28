# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# An ftrace trace among other text: in a log, after a table, or with lines that are no calls.
. tests/cli-lib.sh

# events: put the columns of an event before each line.
events()
{
	awk '{ printf "             cat-31      [002] .....     7.%06d: %s\n", NR, $0 }'
}

# log LINES: print a kernel log with no trace in it. The line of a warning is shaped like perf's.
log()
{
	seq "$1" | awk '{ printf "[%5d.000000] ", NR }
		NR == 50 { print "CPU: 0 PID: 1 Comm: swapper/0 Not tainted 6.1.0 #1"; next }
		{ printf "pci 0000:00:%02x.0: BAR %d assigned\n", NR % 32, NR }'
}

test_a_trace_late_in_a_long_log()
{
	local lines

	echo 'tcp_push <-tcp_sendmsg' | events | sed 's/^/[ 9999.000000] /' >dumped
	# 5,300 lines end just before the first 256 KiB do.
	for lines in 5300 30000; do
		{ log $lines; cat dumped dumped; echo noise; cat dumped; log 10; } >dmesg
		exits 0 kmag report - --by edge < <(gzip <dmesg)
		has <(tr -s ' ' <out) "3 tcp_sendmsg tcp_push" "the first is line $((lines + 3))"
	done
	has err "lines, which hold no trace"
	{ log 100; printf '\0\n'; log 30000; cat dumped; } >serial
	same "$(rows 1-3 serial --by edge)" "1 tcp_sendmsg tcp_push"
	{ log 30000; sample; } >console
	same "$(rows 1-2 console --function lock)" "307 lock"
}

test_a_log_without_a_trace()
{
	refuses 1 "is not a kmag snapshot, nor a trace" kmag report <(log 30000)
	refuses 1 "the first 64 MiB of" "$TOP/build/bin/kmag" report <(yes "$(printf %0999d 0) and so on")
}

test_a_trace_after_a_table_of_counts()
{
	{ seq 50 | sed 's/.*/function_& &/'; echo 'tcp_push <-tcp_sendmsg' | events; } >text
	same "$(rows 1-3 text --by edge)" "1 tcp_sendmsg tcp_push"
}

test_an_elision_is_no_call()
{
	local word

	for word in ... snip; do
		{ echo '# tracer: function'; echo 'sched_waking: pid=1' | events; echo $word; } >trace
		exits 1 kmag report trace
		has err "1 event but no function calls"
	done
	printf '%s\n' '# tracer: function' ... tcp_push tcp_push >bare
	same "$(rows 1-2 bare)" "2 tcp_push"
}

test_trace_printk_with_any_symbol()
{
	events >trace <<-EOF
		tcp_push <-tcp_sendmsg
		tcp_push+0x10/0x80: one <-two
		tcp_push+0x10/0x80 <ffffffff81234560>: two
		ext4_sync_file+0x10/0x80 [ext4]: three
		tcp_push <-tcp_sendmsg
	EOF
	exits 0 kmag report trace
	has out "2 calls"
	lacks <(cat out err) "not understood"
}

test_stacks_without_an_event()
{
	stack()
	{
		echo '<stack trace>' | events
		printf ' => %s\n' try_to_wake_up "$1"
	}

	{ stack one; echo 'sched_waking: pid=1' | events; stack two; stack three; } >trace
	has <(kmag report trace) "3 samples of sched_waking and stacktrace"
	same "$(rows 1-2 trace --event sched_waking --hide 'try*')" "1 two"
	{ echo 'sched_switch: pid=1' | events; stack four; } >>trace
	has <(kmag report trace) "2 samples of stacktrace" "left out 2 samples of sched_waking, sched_switch"
}
