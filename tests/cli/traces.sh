# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Other tools' traces, in all their layouts.
. tests/cli-lib.sh

TRACES=$TOP/tests/traces

# heading ARGUMENT...: what a report says above its table.
heading()
{
	kmag report "$@" | sed -n '/^# no debug file/d; s/^# //p'
}

folded()
{
	kmag export --format folded "$@" | sed 's/_\[k\]//g'
}

# pairs FILE: print "CALLS CALLER CALLEE" for a plain function trace, without using kmag.
pairs()
{
	awk '/<-/ { n[substr($NF, 3) " " $(NF - 1)]++ } END { for (p in n) print n[p], p }' "$1" | sort
}

# generated LINES: print a function trace whose tasks, CPUs, flags and calls recur at random.
generated()
{
	awk -v lines="$1" 'BEGIN {
		srand(1)
		split("..... d..1. d.h1. ..s1.", flags)
		for (i = 0; i < lines; i++) {
			if (rand() < 0.2) { cpu = int(rand() * 3); flag = flags[1 + int(rand() * 4)] }
			f = rand() < 0.8 ? (f * 7 + 1) % 700 : int(rand() * 700)
			printf "%16s-%-7d [%03d] %s %12.6f: fn%0*d <-g%d\n", "task " cpu, 100 + cpu, cpu, flag,
			       9.99 + i / 1e6, f % 9 ? 1 : f % 120, f, f % 13
		}
	}'
}

test_function_tracer()
{
	same "$(rows 1-3 "$TRACES/ftrace/function" --by edge --raw | sort)" "$(pairs "$TRACES/ftrace/function")"
	same "$(heading "$TRACES/ftrace/function")" "30 calls in 0.85 ms on CPU 0"
	same "$(rows 1-2 "$TRACES/ftrace/repeats")" "9 static_key_count
4 vm_normal_page"
	same "$(heading "$TRACES/ftrace/latency")" "Linux 6.12.122+deb12-amd64: 12 calls in 0.129 ms on CPU 1"
	same "$(rows 1-3 "$TRACES/ftrace/report" --by edge --function __sys_sendmsg)" "1 do_syscall_64 __sys_sendmsg"
}

# Each callee is named for its line's layout. ftrace-skim.c reads the second copy of each line.
test_column_layouts()
{
	cat "$TRACES/ftrace/layouts" "$TRACES/ftrace/layouts" | sort -s -t : -k 2 >twice
	exits 0 kmag export twice --format snapshot
	lacks err "not understood"
	same "$(awk '/^[0-9]/ { sub(/\+.*/, "", $4); print $1, $2, $3, $4, $5 }' out | sort -k 5)" "2 0 task caller arguments
2 1 task caller blank_in_task
2 0 task caller build_id
2 1 task caller columns_in_task
2 0 softirq caller counter_clock
2 0 hardirq caller five_flags
2 0 hardirq caller four_flags
2 1 softirq caller latency
2 1 task caller latency_counter
2 1 task caller long_task
2 1023 task caller many_cpus
2 0 task caller no_columns
2 0 task caller no_flags
2 0 task [unknown] no_symbol
2 0 task caller no_tgid
2 0 task [return-hook] probed
2 0 hardirq caller realtime_flags
2 0 task caller report
2 0 task caller report_instance
2 1 hardirq caller report_latency
2 0 task caller report_raw
2 0 task caller short_addresses
2 0 hardirq caller tgid
2 0 nmi caller tgid_after_cpu
2 1 hardirq caller verbose
2 1 softirq caller verbose_counter
2 1 task caller whole_line_in_task"
	lacks out c0001234 c0123456
}

# Quoted lines are never skimmed, so this compares ftrace-skim.c with the parser, and both with awk.
test_many_lines()
{
	generated 30000 >trace
	same "$(rows 1-3 trace --by edge | sort)" "$(pairs trace)"
	kmag export trace -o plain.snap
	has plain.snap "# duration-ns 29999000"
	sed 's/^/> /' trace | kmag export - --format snapshot | cmp - plain.snap
	sed 's/$/\r/' trace | kmag export - --format snapshot | cmp - plain.snap
	tac trace | kmag export - --format snapshot | sort | cmp - <(sort plain.snap)
	sed '20000s/<-/what/' trace >damaged
	heading damaged >text
	has text "29,999 calls" "1 line was not understood; the first is line 20000"
}

test_function_graph()
{
	same "$(rows 1-4 "$TRACES/ftrace/graph-layouts" --tree | wc -l)" 12
	rows 3,5 "$TRACES/ftrace/graph-layouts" --tree | awk '{ print $2, $1 }' >durations
	same "$(xargs <durations)" "outer 1234567000 absolute 2000 in_module 6000 new_flags 5000 old_flags 4000 plain 1000 relative 3000 returns 7000 slow 123456700 takes 8000 __sysvec_call_function 500 interrupting 100"
	folded "$TRACES/ftrace/graph" >stacks
	has stacks "x64_sys_call;__x64_sys_mount;strndup_user;memdup_user;__kmalloc_node_track_caller_noprof;__cond_resched 2"
	has <(folded "$TRACES/ftrace/report-graph") "__x64_sys_sendmsg;__sys_sendmsg;___sys_sendmsg 1"
	same "$(folded "$TRACES/ftrace/graph-switch" --raw --under 'finish*')" "finish_task_switch.isra.0 1
finish_task_switch.isra.0;_raw_spin_unlock 1"
}

test_tasks_keep_their_own_stacks()
{
	cat >trace <<-EOF
		 0)   a-1 [0-7    |               |  read() {
		 0)   a-1 [0-7    |               |    schedule() {
		 0)    b c-8      |               |  write() {
		 0)    b c-8      |   1.000 us    |    copy();
		 1)   a-1 [0-7    |   1.000 us    |      woken();
		CPU:1 [LOST 5 EVENTS]
		 1)   a-1 [0-7    |   1.000 us    |      after_loss();
	EOF
	same "$(folded trace | sort | xargs)" "after_loss 1 read 1 read;schedule 1 read;schedule;woken 1 write 1 write;copy 1"
}

test_stacks()
{
	has <(folded "$TRACES/ftrace/stacks") "entry_SYSCALL_64_after_hwframe;do_syscall_64;__x64_sys_pread64;vfs_read;ext4_file_read_iter 1"
	{ cat "$TRACES/ftrace/stacks"; tail -n +13 "$TRACES/ftrace/stacks"; } >twice
	same "$(folded twice)" "$(folded "$TRACES/ftrace/stacks" | sed 's/1$/2/')"
	exits 0 kmag report --stack "$TRACES/ftrace/deepest"
	has out "3,272 bytes in 20 frames" "1,224  1,048  do_syscall_64"
}

test_trace_dat()
{
	local dat=$TRACES/trace-cmd/function.dat

	same "$(heading "$dat")" "Linux 6.1.0-59-amd64: 81 calls in 83.4 ms on CPU 0"
	has <(folded "$dat") "ksys_write;vfs_write;pipe_write;mutex_lock 3"
	same "$(gzip <"$dat" | folded -)" "$(folded "$dat")"
	head -c 40000 "$dat" >part
	refuses 1 "cut off or damaged" kmag report part
}

test_losses()
{
	heading "$TRACES/ftrace/lost" >text
	has text "4 calls" "47,125 events"
	sed 's|30/30|30/130|' "$TRACES/ftrace/function" >overrun
	same "$(kmag report overrun --format json | jq -c '[.calls, .dropped]')" "[30,100]"
	{ echo 'CPU:0 [LOST EVENTS]'; cat "$TRACES/ftrace/repeats"; } >uncounted
	has <(heading uncounted) "lost events without counting"
}

test_events_but_no_calls()
{
	grep -e sched_waking -e sys_read "$TRACES/ftrace/layouts" >events
	refuses 1 "3 events but no function calls; to record calls" kmag report events
	head -n 12 "$TRACES/ftrace/function" >header
	refuses 1 "no function calls" kmag report header
}

test_perf()
{
	exits 0 kmag report "$TRACES/perf/mixed"
	has out "2 samples of cycles:ppp" "7 events" "left out 1 sample of instructions" "samples  function"
	lacks out calls
	same "$(folded "$TRACES/perf/mixed")" "Web Content;[app];dev_xmit;helper;xmit 3000
Web Content;main;ns::Reader::read(int, char const*);vfs_read;ext4_read 1000"
	same "$(folded "$TRACES/perf/mixed" --event instructions)" "worker 2;schedule 500"
	refuses 1 "it has: cycles:ppp, instructions" kmag report "$TRACES/perf/mixed" --event faults
	same "$(rows 2 "$TRACES/perf/mixed" --module ext4)" ext4_read
	same "$(kmag report "$TRACES/perf/clock" --format json | jq -c '[.unit, .calls]')" '["samples",3]'
	same "$(folded "$TRACES/perf/tracepoint")" "wl;[unknown];call_getppid;syscall 3"
	same "$(rows 2-3 "$TRACES/perf/uprobe" --by edge --function wl | sort)" "[all] wl
wl [unknown]"
}

test_bpf()
{
	same "$(folded "$TRACES/bpf/keys" --event @reads)" "cat;[unknown];read;entry_SYSCALL_64_after_hwframe;ksys_read;vfs_read 3
cat;main;read;entry_SYSCALL_64_after_hwframe;vfs_read 2
[no stack] 1"
	same "$(folded "$TRACES/bpf/keys")" "vfs_write 9"
	same "$(rows 1-2 "$TRACES/bpf/kstack" --function try_to_wake_up)" "3 try_to_wake_up"
	same "$(folded "$TRACES/bpf/profile")" "swapper/0;do_idle;cpu_idle_poll 44
Web Content;[Missed User Stack];do_wp_page;copy_page 5"
	same "$(folded "$TRACES/bpf/stackcount")" "ext4_io_submit;submit_bio 4
my task;fsync;submit_bh;submit_bio 2"
}

test_folded()
{
	same "$(kmag export --format folded "$TRACES/folded/marked" | sort)" "$(sort "$TRACES/folded/marked")"
	same "$(rows 1-2 "$TRACES/folded/marked" --function f)" "5 f"
}

# Each input is endless, so only a refusal ends it.
test_limits()
{
	refuses 1 "longer than 65536 bytes" kmag report <(head -n 20 "$TRACES/ftrace/function"; tr '\0' x </dev/zero)
	refuses 1 "deeper than 4,096 frames" kmag report <(echo '@['; yes '    f+1')
	refuses 1 "nested more than 4,096 deep" kmag report <(awk 'BEGIN { for (;;) printf " 0) | %s f() {\n", pad = pad "  " }')
	refuses 1 "more than 500,000 different names" "$TOP/build/bin/kmag" report <(awk 'BEGIN { for (;;) print "f" i++, "<-g" }')
	refuses 1 "more than 4,000,000 different pairs" "$TOP/build/bin/kmag" report <(awk 'BEGIN { for (;; i++) {
		for (j = 0; j < 200; j++) printf "f%d;", rand() * 50; print "g 1" } }')
}

test_a_gigabyte_takes_no_more_memory()
{
	local copies

	generated 30000 >trace
	for copies in 40 500; do
		seq $copies | sed 's/.*/trace/' | xargs cat |
			/usr/bin/time -o $copies.kib -f %M "$TOP/build/bin/kmag" report - >out 2>err
	done
	holds "$(wc -c <trace) * 500 > 1e9 && $(<500.kib) <= $(<40.kib) + 1024"
	has out "15,000,000 calls"
	has err "read 256 MiB"
}

# The samples are the fuzzers' seeds, and include the inputs that the fuzzers have found.
test_every_sample_is_read_or_refused()
{
	local file status

	for file in "$TRACES"/*/*; do
		status=0
		if [[ $file == */symmap/* ]]; then
			kmag report "$TRACES/ftrace/function" --symmap "$file" >out 2>err || status=$?
		else
			kmag export "$file" --format json >out 2>err || status=$?
		fi
		lacks err Sanitizer "runtime error"
		[[ $status == 0 || ($status == 1 && $file == */found-*) ]] || fail "$file: $(<err)"
	done
}
