#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
#
# guest.sh LAB MINUTES FIRST_ROUND
#
# Rounds of recording, each with known calls whose counts must be exact, while
# everything that could disturb them goes on in the background.
. tests/lib.sh
. tests/guest-lib.sh
set -eE -o pipefail
trap 'echo "stress: failed at line $LINENO: $BASH_COMMAND"; dmesg >"$KMAG_OUT/dmesg"; cp snap "$KMAG_OUT"' ERR

enter_guest "$1"
deadline=$((SECONDS + $2 * 60))
first=$3
mkdir /run/work
cd /run/work
load kmag_stale
load kmag_fixture
CALLS=20000
PLANS=$TOP/$1/plans

# Disturbances. Each may fail: it races with everything else.

traffic()
{
	workload tcp 30
	workload files 30 /run/work/file
}

fork_storm()
{
	workload forks 20 &
	workload family 10
	wait
}

hotplug()
{
	local cpu=/sys/devices/system/cpu/cpu$((2 + RANDOM % 2))/online

	echo 0 >$cpu
	sleep 0.5
	echo 1 >$cpu
}

modules()
{
	workload reload 1 /run/lab/kmag_twin.ko kmag_twin /run/lab/kmag_other.ko kmag_other
}

readers()
{
	[ ! -e no-readers ] || return
	true </sys/kernel/debug/kmag/stream$((RANDOM % 4))
	cat "$STATS" "$EDGES" >/dev/null
	timeout -s KILL "0.$((RANDOM % 30 + 1))" cat "$EDGES" >/dev/null
	{ head -c 100; sleep 1; } <"$EDGES" >/dev/null
}

repeat()
{
	trap - ERR
	set +e
	while [ ! -e stop ]; do
		! "$1" 2>/dev/null || echo >>"$1.done"
		sleep 0.7
	done
}

# Rounds.

# asleep ROUND...: run the round with a suspend to RAM in the middle.
asleep()
{
	local sleeps=1

	"$@"
}

maybe_suspend()
{
	[ -n "${sleeps:-}" ] || return 0
	suspend_to_ram
	echo >>suspend.done
}

known_calls()
{
	local name jobs=()

	workload tell 10 "$FIXTURE/run" "calls $((CALLS / 20))"
	maybe_suspend
	for name in hardirqs softirqs nmis; do
		echo 0 >"$FIXTURE/$name"
	done
	fixture 0 timer $CALLS &
	jobs+=($!)
	fixture 1 nmis 50 0 &
	jobs+=($!)
	workload tell 10 "$FIXTURE/run" "calls $((CALLS / 20))"
	wait "${jobs[0]}"
	wait "${jobs[1]}"
}

exact()
{
	same "$(awk '/^[0-9]/ && $5 == "fix_leaf" { n[$3] += $1 }
		END { print n["task"] + 0, n["softirq"] + 0, n["hardirq"] + 0, n["nmi"] + 0 }' snap)" \
		"$((2 * CALLS)) $(counter softirqs) $(counter hardirqs) $(counter nmis)"
	same "$(total snap dropped)" 0
}

# Use this only on snapshots whose counts did not change while they were read.
chains_are_whole()
{
	! grep -q '^# chain-entries' snap || chains_add_up snap
}

# A reader pins the module, and with large snapshots there is hardly a moment without one.
unload()
{
	local start=$SECONDS

	while [ -d /sys/module/kmag ] && ! rmmod kmag 2>/dev/null; do
		[ $((SECONDS - start)) -lt 10 ] || : >no-readers
		[ $((SECONDS - start)) -lt 600 ] || fail "kmag cannot be unloaded"
		sleep 0.1
	done
	rm -f no-readers
}

by_parameters()
{
	load kmag "$@"
	for _ in 1 2; do
		echo 1 >"$PARAMETERS/reset"
		known_calls
		cat "$EDGES" >snap
		exact
		echo 0 >"$PARAMETERS/enable"
		echo 1 >"$PARAMETERS/enable"
	done
	echo 0 >"$PARAMETERS/enable"
	cat "$EDGES" >snap
	chains_are_whole
	unload
}

by_record()
{
	start_recording --all --interval 20ms "$@"
	# Stop the recorder, to act as a reader that stalls.
	kill -STOP "$RECORDER"
	known_calls
	kill -CONT "$RECORDER"
	stop_recording
	exact
	intervals_add_up snap
	chains_are_whole
}

by_command()
{
	record --function '*sys_getppid,copy_process,do_exit' "$@" -- workload family 200 2>err
	same "$(getppids snap)" 1800
	chains_are_whole
}

by_cgroup()
{
	local root=/sys/fs/cgroup

	mkdir -p $root/watched
	start_recording --cgroup /watched --function '*sys_getppid'
	workload wander 3 $root/{watched,.,watched,.}/cgroup.procs
	stop_recording
	same "$(getppids snap)" 303
}

# The rings freeze while all CPUs write to them.
by_trigger()
{
	record --all --last 4K --until call=path_jumps --function 'path_*,tcp_*,schedule*' -- \
		sh -c 'sleep 2; workload tell 1 "$0" "paths 1"; exec sleep 1000' "$FIXTURE/run" 2>err
	has err "set off by a call of path_jumps()"
	chains_are_whole
}

# The unwinder reads the stacks of blocked tasks while the disturbances start and end others.
by_hung_process()
{
	record --cgroup / --tasks --function 'fix_*,schedule' -d 5s 2>err
	grep -qP '^wait\t[1-9].*\topen\t' snap
	chains_are_whole
}

# Print the calls that a trace holds, dropped or missed. The sum must equal the calls made.
accounted_for()
{
	local missed

	missed=$(sed -n 's/^# warning \([0-9,]*\) calls*, in or out of scope, missed.*/\1/p' snap | tr -d ,)
	echo $(($(grep -c '^call' snap) + $(total snap dropped) + ${missed:-0}))
}

by_trace()
{
	start_tracing --debug-dir /run/lab --module kmag_fixture "$@"
	known_calls
	stop_recording
	same "$(accounted_for)" \
		$((2 * CALLS + $(counter softirqs) + $(counter hardirqs) + $(counter nmis)))
}

# Trace functions of every context, and read pointers of every kind, amid the disturbances.
by_wide_trace()
{
	start_tracing --plan "$PLANS/$1" --buffer 256K
	workload tell 20 "$FIXTURE/run" "things 0"
	maybe_suspend
	workload sends 1 100
	stop_recording
	holds "$(grep -c '^call' snap) > 0"
}

# by_whole_trace PLAN ARGUMENT...: hook every function, while modules come and go. That slows this
# kernel to a crawl, so the command is short.
by_whole_trace()
{
	kmag trace --ko /run/lab/kmag.ko --no-resolve -o snap --plan "$PLANS/$1" --debug-dir /run/lab \
		--buffer 1M "${@:2}" 2>recorder.err
	holds "$(grep -c '^call' snap) > 0"
	same "$(wc -l <"$TRACING/enabled_functions")" 0
}

# Kill kmag trace while traced calls are in progress.
by_killed_tracer()
{
	start_tracing --plan "$PLANS/calls"
	pkill -KILL -P "$RECORDER"
	kill -KILL "$RECORDER" 2>/dev/null || true
	wait "$RECORDER" 2>/dev/null || true
	same "$(wc -l <"$TRACING/enabled_functions")" 0
}

by_killed_recorder()
{
	start_recording --function 'fix_*,tcp_*,schedule' --interval 1ms "$@"
	pkill -KILL -P "$RECORDER"
	kill -KILL "$RECORDER" 2>/dev/null || true
	wait "$RECORDER" 2>/dev/null || true
	same "$(wc -l <"$TRACING/enabled_functions")" 0
}

amid_module_loads()
{
	record --module kmag_twin,kmag_other -- \
		workload reload 500 /run/lab/kmag_twin.ko kmag_twin /run/lab/kmag_other.ko kmag_other
	same "$(calls snap work '$7 ~ /^kmag_twin\+/') $(calls snap labour '$7 ~ /^kmag_other\+/')" "3500 3500"
	holds "$(total snap edges) <= 4 * 8"
}

called_back()
{
	ENGINE=callback "$@"
}

# Functions change between kmag's trampoline and ftrace's list while they are counted.
beside_the_function_tracer()
{
	echo 'fix_*' >"$TRACING/set_ftrace_filter"
	for _ in 1 2 3 4 5 6 7 8; do
		echo function >"$TRACING/current_tracer"
		sleep 0.5
		echo nop >"$TRACING/current_tracer"
		sleep 0.5
	done &
	local toggler=$!

	by_parameters 'functions=fix_*,tcp_*'
	wait $toggler
}

# One BPF program is there before kmag, and another comes and goes on the function that calls it.
beside_bpf()
{
	local resident visitor

	# The first BPF program makes the kernel parse its BTF, which is slow.
	fentry __task_pid_nr_ns true >/dev/null
	fentry __task_pid_nr_ns sh -c ': >attached; while [ -e attached ]; do sleep 1; done' >runs &
	resident=$!
	wait_until test -e attached
	while [ -e attached ]; do
		fentry __do_sys_getppid sleep 0.3
	done >visits &
	visitor=$!

	by_parameters 'functions=fix_*,*sys_getppid,__task_pid_nr_ns'
	record --function '*sys_getppid,__task_pid_nr_ns' -- workload family 2000
	rm attached
	wait $resident
	wait $visitor
	same "$(getppids snap) $(calls snap __task_pid_nr_ns '$4 ~ /sys_getppid/')" "18000 18000"
	holds "$(cat runs) >= 18000 && $(wc -l <visits) > 1"
}

starved()
{
	sh -c 'echo 1 >/proc/self/make-it-fail; exec "$@"' sh "$@" 2>/dev/null ||
		{ echo >>starvation.done; false; }
}

# with_failing_allocations TIMES [LAST]: whatever succeeds must be right, and what fails must leave
# nothing behind.
with_failing_allocations()
{
	local narrow=(--no-resolve -o snap --interval 20ms --module kmag_fixture)
	local parameters=('functions=fix_*,work' "times=$1" "tasks=$1" ${2:+"last=$2"})

	[ "$1" = 0 ] || narrow+=(--times --tasks)
	[ $# = 1 ] || narrow+=(--last "$2" --until "slow=1h,warning")
	echo $((1 + RANDOM % 10)) >/sys/kernel/debug/failslab/probability
	echo $((RANDOM % 3 == 0)) >/sys/kernel/debug/fail_page_alloc/probability
	starved insmod /run/lab/kmag.ko "${parameters[@]}" || load kmag "${parameters[@]}"
	known_calls
	starved workload reload 1 /run/lab/kmag_twin.ko kmag_twin || rmmod kmag_twin 2>/dev/null || true
	if starved cat "$EDGES" >snap; then
		same "$(calls snap fix_leaf '$3 == "task"')" $((2 * CALLS))
	fi
	echo 0 >"$PARAMETERS/enable"
	for _ in 1 2 3; do
		if starved kmag record "${narrow[@]}" --all -d 100ms; then
			intervals_add_up snap
		fi
		starved kmag trace --no-resolve -o snap --plan "$PLANS/lines" --buffer 128K -d 100ms || true
	done
	unload
}

# by_borrowed_hook PARAMETER ARGUMENT...: kmag record counts through the paused hook of the
# parameters' recording, which must count again afterwards.
by_borrowed_hook()
{
	load kmag "$1"
	echo 0 >"$PARAMETERS/enable"
	by_record "${@:2}"
	echo 1 >"$PARAMETERS/reset"
	echo 1 >"$PARAMETERS/enable"
	known_calls
	cat "$EDGES" >snap
	exact
}

# Injected failures make vmalloc print a trace, and that alone is expected.
check_log()
{
	same "$(kernel_complaints | matches -v 'Call Trace')" ""
	same "$(dmesg | matches -c 'Call Trace')" \
		"$(dmesg | matches -cE 'vmalloc error|allocation failure|percpu: allocation failed')"
}

for fault in /sys/kernel/debug/fail{slab,_page_alloc}; do
	echo -1 >"$fault/times"
	echo 0 >"$fault/verbose"
	echo 1 >"$fault/task-filter"
	echo 0 >"$fault/ignore-gfp-wait"
	# Fail only allocations made beneath a module's code, so that programs can still start.
	echo 0xffffffffa0000000 >"$fault/require-start"
	echo 0xffffffffff000000 >"$fault/require-end"
done
echo 0 >/sys/kernel/debug/fail_page_alloc/min-order
# A task that patches the kernel takes long to freeze.
echo 600000 >/sys/power/pm_freeze_timeout

if [ "$first" = 0 ]; then
	echo "stress: $SECONDS s: two modules, loaded 500 times each in one recording"
	amid_module_loads
fi

disturbances=(traffic fork_storm hotplug modules readers)
for name in "${disturbances[@]}"; do
	repeat "$name" &
done

rounds=(
	"asleep by_parameters last=4K functions=fix_*,tcp_*,*cpu*,schedule*"
	"by_record --last 16K --until slow=1h,errno=EDOM,warning"
	"called_back by_record --last 1K --times --tasks --function fix_*,tcp_*,work,schedule*"
	"by_trigger"
	"by_killed_recorder --last 1K --until slow=1h,warning"
	"with_failing_allocations 1 4K"
	"asleep by_record --times --tasks --function fix_*,tcp_*,*cpu*,*suspend*"
	"asleep called_back by_parameters"
	"asleep by_trace --function fix_leaf"
	"asleep by_wide_trace calls"
	"called_back beside_bpf"
	"beside_bpf"
	"beside_the_function_tracer"
	"with_failing_allocations 1"
	"by_killed_recorder --chains"
	"called_back by_command"
	"called_back by_killed_recorder"
	"by_cgroup"
	"by_killed_recorder"
	"by_record --module kmag_fixture,kmag_twin"
	"by_parameters functions=fix_*,tcp_*,*cpu* exclude=tcp_ack entries=8192"
	"by_record"
	"by_parameters times=1 tasks=1 chain_entries=32768"
	"called_back by_parameters"
	"called_back by_record --function fix_*,tcp_*,work,*cpu*"
	"called_back beside_the_function_tracer"
	"by_command --chains --follow"
	"by_record --chains --chain-entries 1024 --function fix_*,tcp_*,work,*cpu*,call_rcu"
	"by_parameters"
	"by_record --function fix_*,tcp_*,work,*cpu*"
	"with_failing_allocations 0"
	"by_command --pairs"
	"by_trace --function fix_leaf --buffer 128K"
	"by_trace --at fix_leaf"
	"by_wide_trace calls"
	"by_wide_trace sock"
	"by_wide_trace lines"
	"by_killed_tracer"
	"by_borrowed_hook chains=1 --chains"
	"called_back by_borrowed_hook chains=0"
	"by_borrowed_hook entries=131072"
	"called_back by_record --chains --function fix_*,tcp_*,work,*cpu*,call_rcu"
	"by_command --tasks --follow"
	"by_hung_process"
	"by_parameters times=1 tasks=1 functions=fix_*,tcp_*,work,*cpu*,schedule*"
	"by_record --times --tasks --chain-entries 1024 --function fix_*,tcp_*,work,schedule*"
	"by_whole_trace whole --errors --slower 1s -- workload refused 1"
	"by_whole_trace under -- insmod /run/lab/kmag_picky.ko size=9"
	"by_whole_trace whole --all --duration 1s"
)
for ((round = first; SECONDS < deadline || round < ${#rounds[@]}; round++)); do
	read -ra words <<<"${rounds[round % ${#rounds[@]}]}"
	echo "stress: $SECONDS s: round $round: ${words[*]}"
	"${words[@]}"
	unload
	check_log
done
touch stop
wait

# kmemleak reports an object only once it is 5 s old and unreferenced in two scans.
rmmod kmag_fixture
for _ in 1 2 3; do
	echo scan >/sys/kernel/debug/kmemleak
	sleep 3
done
same "$(head -n 40 /sys/kernel/debug/kmemleak)" ""
check_log
grep -q 'debug_locks: *1' /proc/lockdep_stats

for name in "${disturbances[@]}" starvation suspend; do
	[ "$first" = 0 ] || touch "$name.done"
	echo "stress: $name, $(wc -l <"$name.done") times"
done
echo "stress: QEMU ran a stale breakpoint $(</sys/module/kmag_stale/parameters/retries) times"
echo "stress: rounds $first to $((round - 1)) in $SECONDS s on $(nproc) CPUs, and no report from the kernel"
