# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Recording with no module, against the workloads' own counts and against the module.

FEW='*sys_getppid'

by_ftrace()
{
	ENGINE=ftrace record "$@"
}

tracefs_state()
{
	ls "$TRACING/instances"
	cat "$TRACING"/{current_tracer,tracing_on,set_ftrace_filter,set_ftrace_pid,set_event,trace_options}
}

guest_counts_equal_the_modules()
{
	local engine

	fix_addresses
	# The first run makes a route and a neighbour.
	taskset -c 1 workload mixed 1 >/dev/null
	tracefs_state >before
	for engine in callback ftrace; do
		ENGINE=$engine record -- taskset -c 1 workload mixed 50 >/dev/null
		mv snap $engine
	done
	same "$(tracefs_state)" "$(cat before)"
}

host_counts_equal_the_modules()
{
	local engine context steady=(--filter 'net/,fs/pipe.c,fs/read_write.c' --inside --by edge)

	has ftrace "# engine ftrace"
	same "$(total ftrace dropped)" 0
	# What the allocators and the scheduler do differs from run to run.
	for engine in callback ftrace; do
		for context in task softirq; do
			rows 1-3 $engine "${steady[@]}" --context $context | sort
		done >$engine.edges
	done
	holds "$(wc -l <ftrace.edges) > 100"
	# A few rare calls depend on timing, such as those after a softirq has used up its two jiffies.
	comm -3 <(sort ftrace.edges) <(sort callback.edges) >different
	same "$(awk '$1 > 10' different)" ""
	holds "$(wc -l <different) <= 6"
	same "$(awk '/^[0-9]/ && ($4 ~ /^(trace_|ftrace_|ring_buffer_)/ || $5 ~ /^irq_e.*_rcu$|^__traceiter_sched/)' ftrace)" ""
	echo "figure: $(total ftrace calls) calls with ftrace, and $(total callback calls) with the module"
}

guest_scopes()
{
	local cgroup=/sys/fs/cgroup/ftrace noise target

	sh -c 'while :; do workload getppid 100; done' &
	noise=$!
	by_ftrace --function "$FEW" -- workload family 100
	same "$(getppids snap)" 900

	mkfifo go
	sh -c 'read -r _ <go; workload getppid 7; exec workload threads 100' &
	target=$!
	by_ftrace --function "$FEW" --pid $target -- sh -c 'echo >go; sleep 100'
	same "$(getppids snap)" 300

	mkdir -p $cgroup/inner
	by_ftrace --function "$FEW" --cgroup ftrace -- env "$BASH" -c "echo \$\$ >$cgroup/inner/cgroup.procs
		workload threads 10; echo \$\$ >${cgroup%/*}/cgroup.procs; workload getppid 1000"
	same "$(getppids snap)" 30
	rmdir $cgroup/inner $cgroup
	kill $noise
	wait $noise || true
	wait_until sh -c '! pgrep -x workload >/dev/null'

	by_ftrace --function "$FEW" --all --cpus 1 -- taskset -c 1 workload getppid 55
	same "$(getppids snap) $(getppids snap '$2 == 1')" "55 55"
	# The kernel's ids of tasks differ from those in a PID namespace, as under WSL2.
	unshare --pid --fork --mount-proc kmag record --engine ftrace --no-resolve -o snap --function "$FEW" -- \
		workload family 10
	same "$(getppids snap)" 90
}

guest_filters_and_modules()
{
	by_ftrace --function 'tcp_send*' --exclude tcp_sendmsg_locked -- workload tcp 10
	same "$(calls snap tcp_sendmsg) $(calls snap tcp_sendmsg_locked) $(calls snap tcp_recvmsg)" "20 0 0"
	by_ftrace --module kmag_twin -- insmod /run/lab/kmag_twin.ko 2>err
	rmmod kmag_twin
	same "$(calls snap work '$7 ~ /^kmag_twin\+/') $(calls snap work)" "7 7"
	by_ftrace --module 'kmag_tw*' -- insmod /run/lab/kmag_twin.ko 2>err
	rmmod kmag_twin
	has err "were loaded meanwhile (kmag_twin)"
	refuses 2 "takes no chains" by_ftrace --times -- true
	echo 1 >"$TRACING/options/func_stack_trace"
	refuses 1 "func_stack_trace is on" by_ftrace -- true
	echo 0 >"$TRACING/options/func_stack_trace"
	refuses 2 "--follow needs the module" by_ftrace --follow -- true
}

guest_intervals_and_top()
{
	by_ftrace --function "$FEW" --interval 100ms -- sh -c 'workload getppid 50; sleep 0.5; workload getppid 50'
	intervals_add_up snap
	holds "$(grep -c '^interval' snap) >= 2"
	kmag top --engine ftrace --function 'hrtimer_interrupt' --count 2 --interval 500ms --debug-dir . >out
	has out hrtimer_interrupt
}

guest_lost_events_are_counted()
{
	# The reader is stopped while the calls are made.
	by_ftrace --function "$FEW" --context task --buffer 128K -- \
		sh -c 'kill -STOP $PPID; workload getppid 50000; kill -CONT $PPID' 2>err
	has err "with a larger --buffer"
	holds "$(total snap dropped) > 40000"
	# The shell asks for its parent as it starts.
	same "$(($(getppids snap) + $(total snap dropped)))" 50001
}

guest_a_killed_kmag_leaves_nothing_running()
{
	local command

	ENGINE=ftrace start_recording --function "$FEW"
	command=$(pgrep -P "$RECORDER")
	kill -KILL "$RECORDER"
	wait "$RECORDER" || true
	kill "$command"
	same "$(cat "$TRACING"/instances/kmag-*/tracing_on | sort -u)" 0
	record --function "$FEW" --pairs -- true
	same "$(ls "$TRACING/instances")" ""
}
