# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# The flight recorder: the order of calls, the triggers, and --unusual.
. tests/trace-lib.sh

# The cases that hook every function count through this paused recording, and so need not patch.
keep_hooked()
{
	load kmag last=1K entries=16 chain_entries=16
	echo 0 >"$PARAMETERS/enable"
}

# flow ARGUMENT...: print each call's name, indented by its depth.
flow()
{
	view 6,7 "$@" --flow | awk '{ printf "%*s%s\n", $1, "", $2 }'
}

ROUND_OF_PATHS='path_left
 path_middle
  path_leaf
  path_leaf
  path_leaf
path_leaf
path_jumps
 path_middle
  path_leaf
  path_leaf
  path_leaf
  path_leaf
  path_leaf
path_down
 path_down
  path_down
   path_leaf
path_wanders
 path_leaf'

# paths ARGUMENT...: like flow, for the fixture's "paths" alone and without marks.
paths()
{
	flow "$@" --function 'path_*' --module kmag_fixture | matches -vF [
}

# rounds_of_paths FILE: print how many rounds are right, and then the calls that are left over.
rounds_of_paths()
{
	paths "$1" >calls
	while [ "$(head -n 19 calls)" = "$ROUND_OF_PATHS" ]; do
		sed -i 1,19d calls
		echo round
	done | wc -l
	cat calls
}

guest_the_order_of_the_fixture_is_exact()
{
	record --last 64K --module kmag_fixture -- workload tell 1 "$FIXTURE/run" "paths 20"
}

host_the_order_of_the_fixture_is_exact()
{
	same "$(rounds_of_paths snap)" 20
	holds "$(view 7 snap --flow | grep -c asleep) >= 10"
	same "$(view 4 snap --flow --function path_left | sort -u | xargs)" "0 1"
	chains_add_up snap
}

# The low half of the clock wraps around in 4.3 s or less.
guest_the_ring_and_the_time_wrap_around()
{
	load kmag last=1K 'functions=path_*'
	fixture 0 busy-paths 1000
	cat "$EDGES" >early
	rmmod kmag
	record --last 1K --function 'path_*' --module kmag_fixture -- sh -c 'workload tell 1 "$0" "paths 300"
		read -r before _ </proc/uptime; workload tell 1 "$0" "paths 1"; sleep 9
		workload tell 1 "$0" "paths 1"; read -r after _ </proc/uptime; echo "$after - $before"' \
		"$FIXTURE/run" >took
}

host_the_ring_and_the_time_wrap_around()
{
	local rounds gap

	holds "$(calls early path_left) == 1000 && $(flow early | grep -c path_left) < 120"
	same "$(calls snap path_left)" 302
	# The rings go back to different times, so only the last rounds are whole.
	view 1,7 snap --flow --function path_left | awk '$2 == "path_left" { print $1 }' | tail -n 12 >starts
	rounds=$(paths snap --time "$(head -n 1 starts)ns..")
	same "$rounds" "$(for _ in {1..12}; do echo "$ROUND_OF_PATHS"; done)"
	holds "$(flow snap | grep -c path_left) < 100"
	gap=$(tail -n 2 starts | xargs | awk '{ print ($2 - $1) / 1e9 }')
	holds "$gap > 9 && $gap < $(cat took) + 0.02"
}

guest_a_call_is_a_trigger()
{
	record --until call=path_jumps --module kmag_fixture -- \
		sh -c 'workload tell 1 "$0" "paths 5"; exec sleep 1000' "$FIXTURE/run" 2>err
	has err "set off by a call of path_jumps(), in workload/"
}

host_a_call_is_a_trigger()
{
	same "$(paths snap)" "$(head -n 7 <<<"$ROUND_OF_PATHS")"
	same "$(flow snap | tail -n 1 | xargs)" "[trigger]"
}

guest_other_calls_do_not_displace_those_under_a_function()
{
	record --last 1K --under path_left --module kmag_fixture -- sh -c \
		'workload tell 1 "$0" "paths 2"; workload tell 1 "$0" "calls 5000"' "$FIXTURE/run"
}

host_other_calls_do_not_displace_those_under_a_function()
{
	same "$(paths snap | xargs)" "$(for _ in 1 2; do head -n 5 <<<"$ROUND_OF_PATHS"; done | xargs)"
}

guest_a_full_tree_hides_no_trigger()
{
	record --until call=path_jumps --chain-entries 1024 -- sh -c \
		'workload tcp 3; workload tell 1 "$0" "paths 1"; exec sleep 1000' "$FIXTURE/run" 2>err
	has err "set off by a call of path_jumps()"
	has <(kmag report snap --flow --format tsv 2>/dev/null) "[unchained calls]"
}

# More tasks sleep than the module has shadow stacks for. cat then wakes on an idle CPU.
guest_a_sleep_keeps_its_end_in_a_crowd()
{
	mkfifo /run/crowd
	record --last 256K --function '*pipe_read,do_futex' -- taskset -c 0 sh -c \
		'taskset -c 1 cat /run/crowd & exec >/run/crowd; sleep 1; workload crowd 4000; sleep 1; exec >&-; wait'
}

host_a_sleep_keeps_its_end_in_a_crowd()
{
	view 3,7-9 snap --flow --all >calls
	same "$(awk '$1 ~ /^cat/ && $2 == "[asleep]" { print ($3 + 0 > 1e9), $4 }' calls)" "1 "
}

guest_an_interrupted_sleep_fails_with_eintr()
{
	record --until errno=EINTR:clock_nanosleep --module kmag_fixture -- timeout 1 sleep 1000 2>err
	has err "set off by clock_nanosleep() failing with ERESTART_RESTARTBLOCK"
}

guest_a_sanitizers_report_is_a_warning()
{
	local interval=/sys/module/kfence/parameters/sample_interval

	kernel_has KFENCE || skip "the kernel lacks KFENCE"
	echo 1 >$interval
	record --until warning --module kmag_fixture -- \
		workload tell 1 "$FIXTURE/run" "use-after-free 10000" 2>err
	echo 0 >$interval
	has err "set off by a warning (KFENCE)"
	has <(dmesg -c) "KFENCE: use-after-free read in mishap_reads"
}

host_a_sanitizers_report_is_a_warning()
{
	kernel_has KFENCE || skip "the kernel lacks KFENCE"
	same "$(flow snap | grep -E 'mishap_|fix_|trigger' | tail -n 3 | xargs)" \
		"mishap_prepare mishap_reads [trigger]"
}

guest_the_parameter_is_checked()
{
	local value

	for value in 0 999 65M many 1Mx; do
		exits 1 load kmag last=$value
		has <(dmesg) "last=$value: expected 1K to 64M"
	done
	load kmag last=1500 functions=fix_leaf enable=0
	echo 1 >"$PARAMETERS/enable"
	fixture 0 calls 10
	cat "$EDGES" >first
	# Neither system calls nor task switches push those calls out.
	workload getppid 5000
	workload tcp 1000
	fixture 0 calls 10
	cat "$EDGES" >second
	echo 1 >"$PARAMETERS/reset"
	cat "$EDGES" >empty
	has first "# last 2048"
}

host_the_parameter_is_checked()
{
	same "$(for file in first second empty; do flow $file | matches -c fix_leaf; done | xargs)" "10 20 0"
}

# One read in 100,000 misses the page cache, and waits for a throttled disk.
guest_triggers_in_the_whole_kernel()
{
	local slow=/sys/fs/cgroup/slow

	keep_hooked
	record --until errno=EISDIR:write,errno=eisdir:read -o errno -- workload odd-reads 3000 1000 2>err
	has err "set off by read() failing with EISDIR, in workload/"
	record --last 64K --until slow=2s:write --until slow=5s -o none -- workload odd-reads 30 3 2>err
	has err "no trigger came"
	record --last 64K --until warning -o warning -- workload tell 1 "$FIXTURE/run" "warn 7" 2>err
	has err "set off by a warning (WARN at " "mishaps.c:"
	has <(dmesg -c) "the fixture warns of 7"

	kernel_has BLK_DEV_THROTTLING || return 0
	head -c 8M /dev/zero >/run/disk/file
	sync
	echo 1 >/proc/sys/vm/drop_caches
	workload reads 1 /run/disk/file
	echo +io >/sys/fs/cgroup/cgroup.subtree_control
	mkdir $slow
	echo "$(</sys/block/vda/dev) rbps=1024" >$slow/io.max
	echo $BASHPID >$slow/cgroup.procs
	record --last 64K --until slow=2s -o slow -- workload one-miss 100000 /run/disk/file 2>err
	has err "set off by pread64() taking"
}

host_triggers_in_the_whole_kernel()
{
	same "$(view 7,9,10 errno --flow | grep EISDIR)" "$(syscall read)  -EISDIR"
	has <(flow errno) generic_read_dir
	has <(view 1,6 errno --unusual) "rare vfs_read > generic_read_dir"

	# Without a trigger, the longest system call is the unusual one.
	has <(view 1,6 none --unusual | grep -m 1 -v ^rare) "asleep timerfd_read"

	flow warning | grep -E 'mishap_|fix_|asleep|trigger' | tr -d ' ' | xargs >led
	same "$(cat led)" "mishap_prepare [asleep] mishap_warns [trigger]"
	holds "$(flow warning | sed -n '/mishap_warns/,$p' | wc -l) < 20"

	kernel_has BLK_DEV_THROTTLING || return 0
	view 1,5,6 slow --unusual >unusual
	head -n 2 unusual | sort >lead
	grep -E '^rare 0 filemap_get_pages > page_cache_sync_ra' lead
	grep -E '^rare 0 filemap_get_pages > (.* > )?io_schedule > .*\[asleep\]$' lead
	grep -m 1 -v ^rare unusual | grep -E '^asleep +filemap_get_pages > (.* > )?io_schedule'
	holds "$(calls slow filemap_read) >= 90000"
}

# Both tools watch the same run, and so see the same interrupts. The tracer hides tail calls from
# kmag's repair, so each tool also watches some calls of mkdir alone.
guest_the_order_is_that_of_function_graph()
{
	keep_hooked
	mkdir /run/ours /run/graph
	record --last 256K -o mkdir -- workload mkdirs 25 /run/ours
	echo 131072 >"$TRACING/buffer_size_kb"
	# The tracer would also see the calls with which kmag examines a stack.
	grep -E '^(_*unwind_|get_stack_info$|sprint_symbol|copy_from_kernel_nofault$)' \
		"$TRACING/available_filter_functions" >"$TRACING/set_graph_notrace"
	echo 0 >"$TRACING/tracing_on"
	record --last 2M --context task,softirq,hardirq -- sh -c 'cd "$1" && echo $$ >set_ftrace_pid &&
		echo function_graph >current_tracer && exec chrt -f 1 workload tour 20 tracing_on' - "$TRACING"
	echo funcgraph-proc >"$TRACING/trace_options"
	echo funcgraph-abstime >"$TRACING/trace_options"
	cat "$TRACING/trace" >graph
	same "$(cat "$TRACING"/per_cpu/cpu*/stats | grep ^overrun | sort -u)" "overrun: 0"
	echo >"$TRACING/trace"
	sh -c 'echo $$ >"$1/set_ftrace_pid" && echo 1 >"$1/tracing_on" && exec workload mkdirs 25 /run/graph' - "$TRACING"
	cat "$TRACING/trace" >graph-mkdir
	# The kernel's unwinder complains once about an interrupt in the tracer's return hook.
	same "$(kernel_complaints | matches -v 'wrong direction? at return_to_handler')" ""
	dmesg -C
}

# Marks, and the clocks that the tracer sees kmag read.
IGNORED='^([[]|read_hpet$|acpi_pm_read$|arch_counter_read$)'

# pairs FILE: print "CONTEXT CALLER CALLEE" for the workload's calls between its last two of getppid.
# Which call an interrupt came in, kmag knows only to be beneath the next call's caller. The tracer
# sees the lock of its own probe of task switches: beneath the tracepoint's iterator, or where that is
# inlined, right after psi_task_switch().
pairs()
{
	view 3,6,7 "$1" --flow --helpers | awk '
		$1 !~ /^workloa/ || $3 ~ ignored { next }
		name[$2] == "psi_task_switch" && $3 ~ /^_raw_spin_(lock_irqsave|unlock_irqrestore)$/ { next }
		{
			name[$2] = $3
			is_start = $3 ~ starts
			in_irq[$2] = is_start || in_irq[$2 - 1]
		}
		$3 ~ /sys_getppid$/ { marks++ }
		name[$2 - 1] !~ /^__traceiter_sched_switch/ {
			caller = $2 && !is_start ? name[$2 - 1] : "-"
			line[marks, count[marks]++] = (in_irq[$2] ? "irq " : "task ") caller " " $3
		}
		END { for (i = 0; i < count[marks - 1]; i++) print line[marks - 1, i] }' \
		ignored="$IGNORED" \
		starts='^(irq_(enter|exit)_rcu|__sysvec_.*|__common_interrupt|do_interrupt_handler|.*preempt_schedule_irq|raw_irqentry_exit_cond_resched|__hrtimer_rearm_deferred)$'
}

usual_mkdir()
{
	view 6,7 "$1" --flow --helpers --under "$(syscall mkdirat)" |
		awk -v ignored="$IGNORED" '$2 ~ ignored { next } $1 == 0 { print "" } { printf "%s %s,", $1, $2 }' |
		sort | uniq -c | sort -rn | sed -n 's/^ *[0-9]* //; 1s/,/\n/gp'
}

host_the_order_is_that_of_function_graph()
{
	local all differing

	pairs graph >theirs
	pairs snap >ours
	has theirs " irq_exit_rcu" "do_nanosleep schedule" "sched_setaffinity" " tcp_sendmsg"
	diff theirs ours >differences || true
	all=$(wc -l <theirs)
	grep ^task theirs >theirs-task
	grep ^task ours >ours-task
	diff theirs-task ours-task >task-differences || true
	# The tracer misses the interrupts that come while it writes an event. One that comes between the
	# two tools' hooks is before a call for one tool and after it for the other.
	differing=$(($(matches -c '^< irq' differences) + $(matches -c '^[<>]' task-differences)))
	echo "figure: $differing of $all calls differ"
	holds "$all > 20000 && $differing <= $all / 1000"

	usual_mkdir graph-mkdir >theirs-mkdir
	usual_mkdir mkdir >ours-mkdir
	diff theirs-mkdir ours-mkdir
	holds "$(grep -c . ours-mkdir) > 100"
}
