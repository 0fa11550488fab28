#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
#
# guest.sh LAB: print NAME=NUMBER lines. Under -icount a nanosecond is an instruction.
. tests/lib.sh
. tests/guest-lib.sh
. tests/bench/cost-lib.sh
set -e -o pipefail

enter_guest "$1"
cd /run
SWITCHES=20000 SHORT_SWITCHES=200 SHORT_LOOPS=1000
# bpftrace takes minutes to hook everything, if it can at all.
SUBSET='udp_*,ip_*,vfs_*,pipe_*,sock_*,skb_*,vma_*'

on_x86()
{
	[ "$HOSTTYPE" = x86_64 ]
}

# Measure CPU time, which leaves out the waits for the compiler's files to come from the host.
# The arm64 guest has no compiler.
compile()
{
	local TIMEFORMAT='(%3U + %3S)'

	on_x86 || return 0
	{ time cc -O1 -D_GNU_SOURCE -c "$TOP/tests/workload/workload.c" -o compiled.o; } 2>&1
}

# report NAME: print what the active tracer adds to each call, and how it slows the two workloads.
report()
{
	local took

	took=$(loop)
	say "$1" "($took - $plain) / $calls"
	say "$1_loop" "$took / $plain"
	! on_x86 || say "$1_compile" "$(compile) / $compiling"
}

measure_bpftrace()
{
	local probes subset took

	load kmag "functions=$SUBSET"
	subset=$(calls_of_loop)
	probes=$(awk '/^[0-9]/ && $1 >= 100 && $5 !~ /\./ { print "kprobe:" $5 }' "$EDGES" | sort -u | paste -sd ,)
	rmmod kmag
	took=$(bpftrace -q -e "$probes"' { @[*(uint64 *)reg("sp"), reg("ip")] = count(); } END { clear(@); }' \
		-c "/run/lab/workload mixed $LOOPS" | grep -E '^[0-9]+$')
	say bpftrace "($took - $plain) / $subset"
	say bpftrace_loop "1 + ($took - $plain) / $subset * $calls / $plain"
	say bpftrace_compile "1 + ($took - $plain) / $subset * $compile_calls / $compiling / 1e9"
}

# scoped_cost NAME RECORD-OPTION...: print what the recording of a command adds to each call.
scoped_cost()
{
	say "$1" "($(record "${@:2}" -- sh -c "for run in 1 2 3; do workload mixed $LOOPS; done" 2>/dev/null |
		sort -n | head -n 1) - $plain) / $calls"
}

# switch_cost NAME RECORD-OPTION...: print what a recording adds to each task switch.
switch_cost()
{
	say "$1" "($(record "${@:2}" -- workload switches $SWITCHES 2>/dev/null) - $switching) / (2 * $SWITCHES)"
}

# Under SCHED_FIFO no wake-up preempts, so that each run has the same number of task switches. The
# fastest of many short runs holds no tick, and so no sample.
fifo_switches()
{
	load kmag "$@"
	for _ in {1..12}; do
		chrt -f 1 workload switches $SHORT_SWITCHES
	done | sort -n | sed -n 1p
	rmmod kmag
}

# The median of many short runs holds no sample either. With a single hooked function, no two chains
# collide in a table, as they do by chance in one load of the module and not in the next.
short_loop()
{
	load kmag 'functions=*sys_getppid' "$1"
	for _ in {1..13}; do
		workload time-getppid $SHORT_LOOPS
	done | sort -n | sed -n 7p
	rmmod kmag
}

# extra_switch_cost NAME FUNCTION PARAMETER: print what PARAMETER adds to a task switch with chains.
extra_switch_cost()
{
	say "$1" "($(fifo_switches "functions=$2" "$3") - $(fifo_switches "functions=$2" chains=1)) / (2 * $SHORT_SWITCHES)"
}

fix_addresses
compile >/dev/null
sleep 3
plain=$(loop)
compiling=$(compile)

timed kmag_hooking load kmag cpumask=1
calls=$(calls_of_loop)
echo 1 >"$PARAMETERS/reset"
compile >/dev/null
compile_calls=$(stat_of 0 counted)
echo 1 >"$PARAMETERS/reset"
report kmag
rmmod kmag

load kmag engine=callback
report callback
rmmod kmag

# Measure the first run apart, since each new chain calls the unwinder once.
load kmag chains=1
say chains_first "($(workload mixed $LOOPS) - $plain) / $calls"
report chains
rmmod kmag

load kmag last=64K
workload mixed $LOOPS >/dev/null
report last
workload mixed $LOOPS >/dev/null
echo 0 >"$PARAMETERS/enable"
say last_bytes "8 * 65536 / $(awk '$1 == "steps" { for (i = 7; i <= NF; i++) n += $i ~ /^[0-9]/ } END { print n }' "$EDGES")"
rmmod kmag

load kmag times=1
workload mixed $LOOPS >/dev/null
report timed
rmmod kmag
say times_call "($(short_loop times=1) - $(short_loop chains=1)) / $SHORT_LOOPS"

load kmag chains=1 engine=callback
report callback_chains
rmmod kmag

load kmag last=64K engine=callback
report callback_last
rmmod kmag

scoped_cost scoped --pairs
scoped_cost scoped_chains --engine direct --chains
scoped_cost scoped_times --times

# Hook a function that never runs, so that only the scope's cost is measured. Then hook the one in
# which the tasks sleep, so that each wake-up is a hand-off.
switching=$(workload switches $SWITCHES)
switch_cost switch --function '__*_sys_reboot' --pairs
switch_cost chains_switch --function '__*_sys_reboot' --engine direct --chains
switch_cost waking_switch --function unix_stream_read_generic --engine direct --chains
extra_switch_cost times_switch '__*_sys_reboot' times=1
extra_switch_cost times_waking_switch unix_stream_read_generic times=1
extra_switch_cost tasks_switch '__*_sys_reboot' tasks=1

load kmag_empty
report empty
rmmod kmag_empty

! on_x86 || measure_bpftrace

for tracer in function function_graph; do
	echo $tracer >"$TRACING/current_tracer"
	report $tracer
done

# The buffer is full by now. A call has an event for its entry, and one for its return.
workload mixed $LOOPS >/dev/null
echo 0 >"$TRACING/tracing_on"
say function_graph_bytes "$(awk '$1 == "entries:" { calls = $2 / 2 } END { print 1024 * kib / calls }' \
	kib="$(<"$TRACING/buffer_size_kb")" "$TRACING/per_cpu/cpu0/stats")"
