# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016,SC2153
# Whole paths, stack depth and hand-offs.

guest_known_chains()
{
	local paths=(workload tell 1 "$FIXTURE/run" "paths 100")

	load kmag enable=0
	record --chains --module kmag_fixture -- "${paths[@]}"
	mv snap paths
	record --module kmag_fixture --under path_left,path_down -- "${paths[@]}"
	mv snap under
	record --chains --module kmag_fixture -- workload tell 1 "$FIXTURE/run" "deep 200"
	mv snap deep
	record --chain-entries 16 --module kmag_fixture -- "${paths[@]}"
	mv snap full
	record --module kmag_fixture --under turn_first -- workload tell 1 "$FIXTURE/run" "turns 10"
	same "$(calls snap turn_first) $(calls snap path_middle) $(calls snap turn_second) $(total snap calls)" "10 10 0 40"
	refuses 1 "path_lfet" record --module kmag_fixture --under path_lfet -- true
}

# paths_in FILE FROM [OPTION...]: "CALLS PATH" for the chains beneath a function.
paths_in()
{
	with_debug_files rows 2,4,5 "$1" --tree --under "$2" "${@:3}" 2>/dev/null | awk 'NF == 3 {
		path[$2] = ($2 ? path[$2 - 1] " " : "") $3
		print $1, path[$2]
	} NF == 2 { path[$1] = ($1 ? path[$1 - 1] " " : "") $2 }' | sort -k 2
}

host_known_chains()
{
	local file left_and_down="100 run_paths path_down
100 run_paths path_down path_down
100 run_paths path_down path_down path_down
100 run_paths path_down path_down path_down path_leaf
100 run_paths path_left
100 run_paths path_left path_middle
300 run_paths path_left path_middle path_leaf"

	same "$(paths_in paths run_paths)" "$(sort -k 2 <<-EOF
		1 run_paths
		$left_and_down
		100 run_paths path_jumps
		100 run_paths path_jumps path_middle
		500 run_paths path_jumps path_middle path_leaf
		100 run_paths path_unhooked path_leaf
		100 run_paths path_wanders
		100 run_paths path_wanders path_leaf
	EOF
	)"
	holds "$(calls paths path_wanders '$2 == 0') >= 49 && $(calls paths path_wanders '$2 == 1') >= 49"
	same "$(paths_in under run_paths) $(total under calls)" "$left_and_down 900"
	same "$(with_debug_files rows 1 paths --under path_left --function path_leaf)" 300

	for file in paths under deep full; do
		chains_add_up $file
	done
	same "$(calls deep path_down) $(calls full path_leaf)" "201 1100"
	with_debug_files kmag report deep >out
	has out "counted without a chain" "deeper than 126"
	with_debug_files kmag report full >out
	has out "counted without a chain" "--chain-entries 64"
}

# The unwinder cannot be the judge here: with frame pointers, it too misses a function that is
# interrupted outside its frame.
guest_known_chains_under_preemption()
{
	local mode=/sys/kernel/debug/sched/preempt before=''

	kernel_has PREEMPTION || skip "the kernel cannot preempt"
	if [ -e $mode ]; then
		before=$(sed 's/.*(\(.*\)).*/\1/' $mode)
		echo full >$mode
	fi
	load kmag chains=1 'functions=path_*,run_*paths,run_faults,*resched*,*preempt_schedule_irq'
	taskset -c 1 chrt -f 1 workload naps 1000000 &
	fixture 1 busy-paths 1000000
	fixture 1 faults 1000
	kill $!
	wait $! || true
	cat "$EDGES" >snap
	[ -z "$before" ] || echo "$before" >$mode
}

host_known_chains_under_preemption()
{
	local exits

	chains_add_up snap
	holds "$(calls snap preempt_schedule_irq) >= 100"
	same "$(paths_in snap run_busy_paths --function 'path_*,run_*')" "$(sort -k 2 <<-EOF
		1 run_busy_paths
		1000000 run_busy_paths path_down
		1000000 run_busy_paths path_down path_down
		1000000 run_busy_paths path_down path_down path_down
		1000000 run_busy_paths path_down path_down path_down path_leaf
		1000000 run_busy_paths path_left
		1000000 run_busy_paths path_left path_middle
		3000000 run_busy_paths path_left path_middle path_leaf
	EOF
	)"
	same "$(with_debug_files rows 1 snap --under path_faults --function path_leaf)" 1000

	# Faults and interrupts leave the kernel through the same code, but only a fault stays in the chain.
	kernel_has X86 || return 0
	exits=$(with_debug_files rows 1 snap --under path_faults --function raw_irqentry_exit_cond_resched)
	holds "$exits >= 1000 && $exits <= 1010"
}

guest_chains_across_time()
{
	echo 0 >"$FIXTURE/parked"
	echo 0 >"$FIXTURE/released"
	fixture 1 wait &
	wait_until grep -qx 1 "$FIXTURE/parked"
	load kmag_twin
	load kmag chains=1 'functions=path_leaf,fix_*,work'
	rmmod kmag_twin
	echo 1 >"$FIXTURE/released"
	wait $!
	workload reload 2 /run/lab/kmag_other.ko kmag_other /run/lab/kmag_twin.ko kmag_twin
	cat "$EDGES" >snap
}

host_chains_across_time()
{
	chains_add_up snap
	# The task was already asleep in path_waits() when kmag was loaded.
	has <(paths_in snap vfs_write) "1 vfs_write full_proxy_write run_write run_wait path_waits path_leaf"
	# Unloaded code keeps its chains, though another module came to the same address. The load
	# during which the task is first seen also has the unhooked calls that were under way.
	same "$(with_debug_files rows 2,5 snap --tree --module kmag_twin,kmag_other |
		awk '$1 > 0 && NF == 2 { n[$2] += $1 } END { for (name in n) print n[name], name }')" "14 work"
}

# One site calls the handlers of all system calls, and here none of them is hooked.
guest_chains_beneath_unhooked_syscalls()
{
	record --chains --function vfs_read,vfs_write -- workload mixed 50
}

host_chains_beneath_unhooked_syscalls()
{
	same "$(with_debug_files rows 1 snap --under ksys_write --function vfs_write)" "$(calls snap vfs_write)"
	refuses 1 "no recorded path" with_debug_files kmag report snap --under '*sys_read' --above vfs_write
	# The system call in which the task was first seen is no parent of the later ones.
	lacks snap entry_SYSCALL_64
}

# With chains, the module sums the pairs whenever they are read.
guest_pairs_are_summed_from_chains()
{
	load kmag chains=1 functions=fix_leaf
	fixture 0 calls 1000
	same "$(stat_of 0 counted) $(stat_of 0 edges)" "1000 1"
	fixture 0 calls 500
	same "$(calls "$EDGES" fix_leaf) $(stat_of 0 counted)" "1500 1500"
	echo 1 >"$PARAMETERS/reset"
	fixture 0 calls 2000
	same "$(stat_of 0 counted)" 2000
	rmmod kmag

	record --chains --function fix_leaf --interval 50ms -- sh -c \
		"workload tell 1 $FIXTURE/run 'calls 700'; sleep 0.3; workload tell 1 $FIXTURE/run 'calls 300'"
	same "$(calls snap fix_leaf)" 1000
	holds "$(grep -c ^interval snap) >= 2"
	intervals_add_up snap
	chains_add_up snap

	record --chains --entries 16 --function 'many_*' -- taskset -c 1 workload tell 1 "$FIXTURE/run" 'edges 100'
	same "$(total snap calls) $(total snap dropped)" "16 25584"
}

guest_chains_of_nmis()
{
	needs_nmis
	echo 0 >"$FIXTURE/nmis"
	load kmag chains=1 'functions=fix_*'
	fixture 1 nmis 20 0
	counter nmis >sent
	cat "$EDGES" >snap
}

host_chains_of_nmis()
{
	chains_add_up snap
	same "$(with_debug_files rows 1 snap --context nmi --function fix_leaf)" "$(cat sent)"
	same "$(with_debug_files rows 4,5 snap --context nmi --tree | grep -c "^0 ")" 1
}

needs_stack_tracer()
{
	[[ $SERIES_NOW != *-rt-arm64 ]] || skip "ftrace's stack tracer cannot find signed return addresses"
}

guest_deepest_stack()
{
	# Do not hook the unwinder, or kmag and the stack tracer would each see the other call it.
	local globs='tcp_*,ip_*,vfs_*,p9_*,ovl_*,netfs_*,kmem_cache_*,*alloc_pages*,virtqueue_*,try_to_wake_up'

	needs_stack_tracer
	load kmag chains=1 enable=0 "functions=$globs"
	echo "${globs//,/ }" >"$TRACING/stack_trace_filter"
	echo 1 >/proc/sys/kernel/stack_tracer_enabled
	echo 1 >"$PARAMETERS/enable"
	echo 0 >"$TRACING/stack_max_size"
	workload tcp 5
	workload reads 1 "$TOP/LICENSE"
	echo 0 >"$PARAMETERS/enable"
	copy "$TRACING/stack_trace" stack_trace
	echo 0 >/proc/sys/kernel/stack_tracer_enabled
	echo >"$TRACING/stack_trace_filter"
	cat "$EDGES" >snap
}

host_deepest_stack()
{
	local depth function traced size

	needs_stack_tracer
	# With frame pointers, the tracer finds ftrace's copy of the last return address, 24 bytes lower.
	if kernel_has UNWINDER_FRAME_POINTER; then
		awk '$1 == "0)" { $3 += 24 } $1 == "1)" { $2 -= 24 } { print " " $0 }' stack_trace >true_trace
		mv true_trace stack_trace
	fi
	with_debug_files rows 1,2,4 snap --stack 2>/dev/null | sed -n 's/^1 //p' >deepest
	read -r depth function <deepest
	read -r _ traced size _ < <(grep -m 1 -w "$function" stack_trace)
	echo "figure: the deepest stack has $depth bytes on entry to $function; the stack tracer gives $traced, with $size in that frame"
	has <(grep -E '^ +[01]\)' stack_trace) " $function+"
	holds "$depth <= $traced && $depth >= $traced - $size"
	# Every frame starts where one of the tracer's does. Names differ after a tail call. The
	# tracer searches the stack for each return address, and may once find an old copy first.
	same "$(awk 'NR == FNR { starts[$2]; sub(/\+.*/, "", $4); depth[$4] = $2; next }
		!($1 in starts) && (depth[$2] <= $1 || copies++)' stack_trace deepest)" ""
}

guest_handoffs()
{
	record --chains --all \
		--function 'queue*,run_queues,complete,call_rcu,__tasklet_schedule,__napi_schedule' -- \
		workload tell 1 "$FIXTURE/run" "queues 3"
}

host_handoffs()
{
	local target

	# A softirq is shown under its handler's name if some chain happens to hold the handler.
	with_debug_files rows 2-4,9 snap --by edge 2>/dev/null |
		sed -E 's/ (net_rx|tasklet)_action handoff/ [softirq:\1] handoff/' >edges
	for target in queued_{work,late_work,timer,tasklet,rcu,poll} '[softirq:net_rx]' '[softirq:tasklet]'; do
		has edges "queue_each $target handoff 3"
	done
	has edges "queued_timer queue_waits handoff 3" "queued_late_work queue_waits handoff 3"
	same "$(awk '$1 == "handoff" { print $2 }' snap | sort -u | xargs)" "napi rcu softirq tasklet timer wakeup work"
	with_debug_files kmag plot snap --function 'queue_each,queued_*' --inside -o graph.dot
	has <(arrows graph.dot) "queue_each queued_work dashed"
}

guest_follow()
{
	local device options=(--function 'loop_*,lo_*,blkdev_*,queued_*')

	modprobe loop
	head -c 65536 /dev/zero >disk
	device=$(losetup -f --show disk)
	workload tell 1000000 "$FIXTURE/run" "queues 1" &
	load kmag enable=0
	record "${options[@]}" -- workload reads 20 "$device" direct
	mv snap alone
	# The other task's work items go on meanwhile, for at least one round.
	options+=(--context task)
	record "${options[@]}" --all -d 500ms
	mv snap all
	record "${options[@]}" --follow -- sh -c "workload reads 20 $device direct; sleep 0.5"
	kill $!
	wait $! || true
	losetup -d "$device"

	same "$(calls alone loop_queue_rq) $(calls alone loop_process_work)" "20 0"
	holds "$(calls all queued_work) > 0"
	same "$(calls snap loop_queue_rq) $(calls snap queued_work) $(calls snap queued_late_work)" "20 0 0"
	holds "$(calls snap loop_process_work) > 0"
}
