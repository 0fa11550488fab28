# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The stack formats: perf script, simpleperf, bpftrace, bcc, hist triggers and folded stacks.
. tests/cli-lib.sh

TRACES=$TOP/tests/traces
ENTRY=entry_SYSCALL_64_after_hwframe

# stacks ARGUMENT...: the folded stacks in order, with "*" after each kernel frame.
stacks()
{
	kmag export --format folded "$@" | sed 's/_\[k\]/*/g' | LC_ALL=C sort
}

heading()
{
	kmag report "$@" | sed -n '/^# no debug file/d; s/^# //p'
}

# perf_sample HEADING FRAME...
perf_sample()
{
	echo "$1"
	printf '\t%s\n' "${@:2}"
	echo
}

# sample_of EVENT FUNCTION
sample_of()
{
	perf_sample "db 9 [001] 5.000000: 1 $1:" "ffffffffa1000010 $2+0x8 ([kernel.kallsyms])"
}

# bcc_entry COUNT FRAME...
bcc_entry()
{
	printf '    %s\n' "${@:2}" '-                db (9)' "    $1"
	echo
}

# map_entry COUNT FRAME...
map_entry()
{
	echo '@['
	printf '\t%s\n' "${@:2}"
	echo "]: $1"
}

test_every_spelling_of_a_frame_in_every_format()
{
	local frame

	for frame in 'f2fs_sync+0x2a' 'f2fs_sync+42' 'f2fs_sync+0x2a/0x90' 'f2fs_sync+0x2a [kernel]' \
		'ffffffffa100002a f2fs_sync+42' '0xffffffffa100002a f2fs_sync+0x2a [kernel]' \
		'#12 0xffffffffa100002a f2fs_sync+0x2a' 'f2fs_sync+42@fs/f2fs/file.c:12' \
		"b'f2fs_sync+0x2a'"; do
		bcc_entry 2 leaf "$frame" $ENTRY >bcc
		map_entry 2 leaf+1 "$frame" $ENTRY+1 >bpftrace
		printf '{ stacktrace:\n  leaf\n  %s\n} hitcount: 2\n' "$frame" >hist
		echo "$ENTRY;$frame;leaf 2" >folded
		for file in bcc bpftrace hist folded; do
			has <(kmag export $file --format snapshot) $'\tf2fs_sync+0x2a\tleaf\tvmlinux+?\tvmlinux+?'
		done
	done
}

test_modules_and_programs_in_brackets()
{
	{
		echo 'Sampling at 49 Hertz of all threads by user + kernel stack on CPU#3 for 1 secs.'
		bcc_entry 4 'xfs_log_force+0x1 [xfs]' 'do_fsync+0x2 [kernel]' 'fsync+0x3 [libc.so.6]' 'flush+0x4 [db]'
		bcc_entry 1 'sort+0x1 [db]' 'flush+0x9 [db]'
	} >profile
	same "$(stacks profile)" "db;flush;fsync;do_fsync*;xfs_log_force* 4
db;flush;sort 1"
	same "$(rows 2 profile --module xfs)" xfs_log_force
	same "$(heading profile)" "5 samples of the CPU clock on CPU 3"
}

test_the_border_without_dashes()
{
	{
		bcc_entry 1 schedule $ENTRY poll handle_exception main
		bcc_entry 2 clear_page asm_exc_page_fault memset serve
		bcc_entry 3 tick asm_sysvec_reschedule_ipi copy_page el0t_64_sync read
		bcc_entry 4 halt do_idle cpu_startup_entry some_new_boot_code
		bcc_entry 5 compress serve
		bcc_entry 6 '[Missed Kernel Stack]' read
		bcc_entry 7 schedule worker_thread
	} >bcc
	same "$(stacks bcc)" "db;main;handle_exception;poll;$ENTRY*;schedule* 1
db;read;[Missed Kernel Stack] 6
db;read;el0t_64_sync*;copy_page*;asm_sysvec_reschedule_ipi*;tick* 3
db;serve;compress 5
db;serve;memset;asm_exc_page_fault*;clear_page* 2
db;some_new_boot_code*;cpu_startup_entry*;do_idle*;halt* 4
db;worker_thread*;schedule* 7"
	kmag export bcc --format folded | sed 's/_\[k\]//g; /halt/d' >unmarked
	same "$(stacks unmarked)" "$(stacks bcc | grep -v halt)"
	same "$(echo 'db;poll;-;schedule 3' | stacks -)" "db;poll;schedule* 3"
}

test_bpftrace_with_one_of_two_stacks_empty()
{
	printf '%s\n' '@[, , db]: 9' '@[, ' '    sort+1' '    serve+2' ', db]: 4' \
		'@[' '    vfs_read+3' ', ' '    read+4' '    serve+5' ', db]: 3' \
		'@[' '    vfs_read+3' '    kernel_read+4' ', , kworker]: 2' '@bytes[db]: 100' >map
	same "$(stacks map)" "db 9
db;serve;read;vfs_read* 3
db;serve;sort 4
kworker;kernel_read*;vfs_read* 2"
	same "$(heading map)" "18 samples of @"
}

test_bpftrace_in_perf_mode_and_with_inlined_functions()
{
	map_entry 60 'ffffffffa1000010 spin_lock (inlined)' 'ffffffffa1000010 dput+16' \
		'ffffffffa1000110 path_put+9' 'ffffffffa1000210 do_open+9' , '7f1000000010 0x7f1000000010 (/usr/bin/db)' >perf-mode
	same "$(stacks perf-mode)" "[db];do_open*;path_put*;dput*;spin_lock* 60"
	map_entry 2 '[inlined] spin_lock@include/linux/spinlock.h:351' 'dput+16@fs/dcache.c:9' >debug-info
	same "$(stacks debug-info)" "dput*;spin_lock* 2"
	same "$(rows 2-3 debug-info --function spin_lock)" "spin_lock include/linux/spinlock.h"
}

test_waits_and_their_wakers()
{
	local woken="logd;[woken by];swapper/0;asm_sysvec_apic_timer_interrupt*;[unknown];call_timer_fn*;try_to_wake_up* 700"
	local both="$ENTRY*;unix_stream_read_generic*;schedule*;[woken by];log writer;main;write;$ENTRY*;sock_write_iter*;unix_stream_sendmsg* 2500"

	same "$(stacks "$TRACES/bcc/wakeuptime")" "$woken"
	{ head -n 3 "$TRACES/bcc/wakeuptime"; sed -n 4,7p "$TRACES/bcc/wakeuptime" | tac; tail -n 2 "$TRACES/bcc/wakeuptime"; } >outermost-first
	same "$(stacks outermost-first)" "$woken"
	same "$(echo 'swapper/0;try_to_wake_up;call_timer_fn;[unknown];asm_sysvec_apic_timer_interrupt;logd 700' | stacks -)" "$woken"

	same "$(stacks "$TRACES/bcc/offwaketime")" "logd;[Missed User Stack];$both"
	has <(heading "$TRACES/bcc/offwaketime") "bcc lost stacks"
	echo "logd;$ENTRY;unix_stream_read_generic;schedule;--;unix_stream_sendmsg;sock_write_iter;$ENTRY;write;main;log writer 2500" >folded
	same "$(stacks folded)" "logd;$both"
}

test_wakeuptime_with_its_buffers_out_of_step()
{
	same "$(stacks "$TRACES/bcc/wakeuptime-redirected")" "cron;[woken by];swapper/0;do_idle*;hrtimer_wakeup* 30
logd;[woken by];db;$ENTRY*;pipe_write* 500"
	same "$(heading "$TRACES/bcc/wakeuptime-redirected" | wc -l)" 1
}

test_times_are_not_called_samples()
{
	exits 0 kmag report "$TRACES/bcc/offcputime-verbose"
	has out "# 1,200 microseconds off the CPU" "microseconds  function"
	lacks out sample
	kmag plot "$TRACES/bcc/offcputime-verbose" -o waits.dot
	has waits.dot "1.20 ms"
	lacks waits.dot ×
	kmag export "$TRACES/bcc/wakeuptime" -o waits.snap
	same "$(heading waits.snap)" "700 microseconds blocked"
	same "$(rows 1-2 waits.snap --weight time --function call_timer_fn)" "700000 call_timer_fn"
}

test_perfs_off_cpu_time()
{
	{
		sample_of cycles a
		perf_sample 'db 9 [001] 5.250000: 1 cycles:' 'ffffffffa1000010 a ([kernel.kallsyms])'
		perf_sample 'db 9 [000] 18446744069.414584: 7000000 offcpu-time:' '7f10 poll (/lib/libc.so)'
	} >perf
	same "$(heading perf)" "2 samples of cycles in 250 ms on CPU 1
left out 1 sample of offcpu-time; choose with --event NAME"
	same "$(heading perf --event offcpu-time | head -n 1)" "7,000,000 nanoseconds off the CPU in 250 ms"
	same "$(rows 1-2 perf --event offcpu-time --function poll)" "7000000 poll"
}

test_libbpf_tools_offcputime()
{
	same "$(stacks "$TRACES/bcc/offcputime-verbose")" \
		"logd;[log d (deleted)];poll;$ENTRY*;schedule*;bpf_prog_0123456789abcdef_sched_switch* 1200"
}

test_hist_triggers()
{
	local hist=$TRACES/hist/two-triggers

	same "$(stacks "$hist")" "cat;getname_flags*;kmem_cache_alloc* 12
my, shell;[unknown];ext4_alloc_inode*;kmem_cache_alloc* 5"
	heading "$hist" >text
	has text "17 samples of hist on CPUs 2-3" "3 events (15%) lost" "left out 4 samples of naps"
	same "$(rows 2 "$hist" --module ext4)" ext4_alloc_inode
	lacks <(kmag export "$hist" --format snapshot) 1234
	same "$(stacks "$hist" --event naps)" "schedule*;__schedule* 4"
	lacks <(heading "$hist" --event naps) lost
	same "$(sed 's/name=naps://' "$hist" | stacks - --event hist2)" "schedule*;__schedule* 4"
	printf '# event histogram\n{ pid:  4 } hitcount:  2\n' >no-stacks
	refuses 1 "hist:keys=stacktrace" kmag report no-stacks
}

test_the_event_with_most_samples_is_read()
{
	{ sample_of faults a; sample_of cycles:u b; sample_of cycles:k c; sample_of cycles:k c; } >perf
	same "$(stacks - <perf)" "db;c* 2"
	has <(heading perf) "left out 2 samples of faults, cycles:u"
	same "$(stacks perf --event cycles)" "db;c* 2"
	same "$(stacks perf --event faults)" "db;a* 1"
	{ map_entry 2 a+1; map_entry 2 b+1; map_entry 5 c+1 | sed 's/^@/@big/'; } >maps
	same "$(stacks - <maps)" "c* 5"
}

test_hybrid_cpus()
{
	{ sample_of cpu_atom/cycles/ a; sample_of cpu_core/cycles/ b; sample_of cpu_core/cycles/ b; sample_of cpu_atom/cycles/u c; } >perf
	has <(heading perf) "2 samples of cpu_core/cycles/"
	has <(heading perf --event cycles) "3 samples of cycles " "left out 1 sample of cpu_atom/cycles/u"
	same "$(stacks perf --event cpu_atom/cycles/)" "db;a* 1"
}

test_perf_headings()
{
	local heading

	for heading in 'db 9 [001] 2031-02-03 04:05:06.000007     5.000000: 1 cycles:' \
		'db 9 [001] K     2031-02-03 04:05:06.000007     5.000000: 1 cycles:' \
		'db 9 [001] disabled     5.000000: 1 cycles:' $'db\t9/10 [001] 5.000000: 1 cycles:'; do
		perf_sample "$heading" 'ffffffffa1000010 f ([kernel.kallsyms])' >perf
		same "$(stacks perf; heading perf)" $'db;f* 1\n1 sample of cycles on CPU 1'
	done
	{ sample_of printk:console f; sample_of printk:console f | sed '1s/$/ text\n/'; } >ends-in-newline
	same "$(stacks ends-in-newline)" "db;f* 2"
	perf_sample $'org.example.mail:sync 2\t9/9 [001] 5.000000: 1 cpu-clock:' \
		'ffffffc010000010 [kernel.kallsyms][+ffffffc010000010] ([kernel.kallsyms])' \
		'tracing data:' $'\tprev_pid : 9' >simpleperf
	same "$(stacks simpleperf)" "org.example.mail:sync 2;[kernel.kallsyms]* 1"
	same "$(heading simpleperf)" "1 sample of cpu-clock on CPU 1"
}

test_perf_objects()
{
	perf_sample 'db 9 5.000000: 1 cycles:' 'ffffffffa1000010 a+0x1 (/proc/kcore)' \
		'ffffffffa1000020 b+0x1 (/home/me/.debug/.build-id/12/3456/elf+0x20)' \
		'ffffffffa1000030 [unknown] (/boot/vmlinux-6.1.0)' '7f1000000010 kcore (/usr/bin/db+0x10)' >objects
	same "$(stacks objects)" "db;kcore;[vmlinux-6.1.0]*;b*;a* 1"
	same "$(kmag export objects --format folded | stacks -)" "$(stacks objects)"
	perf_sample 'db 9 5.000000: 1 cycles:' 'c000000000100010 a' 'c000000000100020 b' '7fff90000010 c' >powerpc
	same "$(stacks powerpc)" "db;c;b*;a* 1"
	perf_sample 'db 9 5.000000: 1 cycles:' '3ffe0100010 a' '3ffe0100020 system_call' '3ff90000010 c' >s390
	same "$(stacks s390)" "db;c;system_call*;a* 1"
	perf_sample 'db 9 5.000000: 1 cycles:' $'ffffffffc0000010 a+0x1\n  xfs.h:3 (inlined)' \
		'ffffffffc0000010 b+0x1 ([xfs])' >inlined
	same "$(rows 2 inlined --module xfs | sort | xargs)" "a b"
}

test_perfs_warnings()
{
	{ printf 'Warning:\nProcessed 90 events and lost 2 chunks!\n\nCheck IO/CPU overload!\n\n'; sample_of cycles a
	  printf 'Warning:\nProcessed 80 samples and lost 12.50%%!\n\n'; } >perf
	heading perf >text
	has text "1 sample of cycles" "lost 2 chunks" "lost 12.5% of its samples"
	lacks text Warning "not understood"
}

test_a_damaged_line_joins_no_two_samples()
{
	local damage

	for damage in '4s/.*/#%!/' '4s/.*/ ?? 9 [0/' 4d; do
		{ sample_of cycles a; sample_of cycles b; sample_of cycles c; } | sed "$damage" >perf
		same "$(stacks perf | xargs)" "db;a* 1 db;c* 1"
		has <(heading perf) "not understood"
	done
	{ sample_of cycles a; sample_of cycles b; } | sed '3d; 4s/.*/what?/' >perf
	same "$(stacks perf)" "db;[unknown];a* 1"

	for damage in '7s/$/x/' 7d 6,7d 7,8d; do
		{ bcc_entry 1 a; bcc_entry 2 b; bcc_entry 3 c; } | sed "$damage" >bcc
		same "$(stacks bcc | xargs)" "db;a* 1 db;c* 3"
	done
	{ map_entry 1 a+1; map_entry 2 b+1; map_entry 3 c+1; } | sed '3,4s/^/?/' >bpftrace
	same "$(stacks bpftrace)" "c* 3"
}

test_counts_of_folded_stacks()
{
	printf 'a;b 0.4\na;c 2.4\na;d 1e+03\na;e 0.4\n' >fractions
	has <(heading fractions) "1,003 samples" "counts with fractions were rounded"
	same "$(echo 'a;b 2.00' | heading -)" "2 samples of folded stacks"
	printf 'a;b 3 4\na;c 0 9\n' >differential
	refuses 1 "is a differential file" kmag report differential
	printf 'a;Thread 3 4\na;c 9\n' >numbered
	same "$(stacks numbered)" $'a*;Thread 3 4\na*;c* 9'
}

test_callgrind_counts_a_recursion_once()
{
	printf '%s\n' 'walk;visit;walk;visit;leaf 6' 'walk;leaf 1' 'leaf 3' >folded
	kmag export folded -o out.callgrind
	same "$(callgrind_annotate --inclusive=yes --threshold=100 out.callgrind |
		sed -n 's/^ *\([0-9]*\) .*???:\([^ ]*\).*/\2 \1/p' | LC_ALL=C sort)" "[all] 3
leaf 10
visit 6
visit'2 6
walk 7
walk'2 6"
}
