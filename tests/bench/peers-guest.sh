#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
#
# peers-guest.sh LAB: print NAME=NUMBER lines for kmag and for each peer that the kernel has, and
# leave their counts in $KMAG_OUT for peers.awk.
. tests/lib.sh
. tests/guest-lib.sh
. tests/bench/cost-lib.sh
set -e -o pipefail

enter_guest "$1"
cp build/bpf-pairs build/pairs.bpf.o /run/lab
cd /run
# fentry takes two descriptors for each function.
ulimit -n 8192

# BPF's own entry and exit code calls these, so a program on them would recurse.
RECURSIVE='__rcu_read_(un)?lock|rcu_read_unlock_special|_*migrate_(dis|en)able'
RECURSIVE+='|preempt_count_(add|sub)'

kmag_counts()
{
	awk '/^[0-9]/ { print $1, $4, $5 }' "$EDGES" >"$1"
	echo 1 >"$PARAMETERS/reset"
}

bpf_counts()
{
	echo "$1" >&"${COUNTER[1]}"
	read -r <&"${COUNTER[0]}"
}

# pairs_of_loop TOOL: like calls_of_loop, but print "CALLS SITE CALLEE" for each pair.
pairs_of_loop()
{
	"$1_counts" /dev/null
	workload mixed $LOOPS >/dev/null
	"$1_counts" short
	workload mixed $((6 * LOOPS)) >/dev/null
	"$1_counts" long
	# Lost calls come in bursts, so their difference could be negative. Take the long run's.
	awk 'NF == 2 && FILENAME == "long" { print $1 / 6, $2 }
		NF == 3 { calls[$2 " " $3] += FILENAME == "long" ? $1 : -$1 }
		END { for (pair in calls) printf "%.1f %s\n", calls[pair] / 5, pair }' short long
}

# Print "ADDRESS NAME [MODULE]" for each hookable function whose name is unique. BPF finds a
# function by the name in BTF, and would take the first symbol of that name.
named_functions()
{
	awk 'NR == FNR { seen[$3 $4]++; address[$3 $4] = $1; next }
		seen[$1 $2] == 1 { print address[$1 $2], $0 }' symbols "$TRACING/available_filter_functions"
}

measure_kmag()
{
	timed kmag_attach insmod /run/lab/kmag.ko cpumask=1
	pairs_of_loop kmag >kmag.pairs
	calls=$(awk '{ calls += $1 } END { print calls }' kmag.pairs)
	say kmag "($(loop) - $plain) / $calls"
	say kmag_dropped "100 * $(stat_of 0 dropped) / $(stat_of 0 counted)"
	rmmod kmag
	cp kmag.pairs "$KMAG_OUT"
}

profiling()
{
	echo "$1" >"$TRACING/function_profile_enabled"
}

measure_profiler()
{
	timed profiler_attach profiling 1
	say profiler "($(loop) - $plain) / $calls"
	profiling 0
}

# measure_bpf ATTACHMENT <FUNCTIONS
measure_bpf()
{
	local attach_ns

	# Detaching is slow, so the last program is left to the end of the guest.
	if [ -n "$COUNTER_PID" ]; then
		kill "$COUNTER_PID"
		wait "$COUNTER_PID" || true
	fi
	grep -Ev " (($RECURSIVE)\$|__ftrace_invalid_address)" >functions
	coproc COUNTER { exec bpf-pairs /run/lab/pairs.bpf.o "$1" functions attached 2>bpf.log; }
	read -r attach_ns <&"${COUNTER[0]}" || fail "$(<bpf.log)"
	say "$1_attach" "$attach_ns / 1e9"
	pairs_of_loop bpf >"$KMAG_OUT/$1.pairs"
	echo "$1_added=$(($(loop) - plain))"
	cp attached "$KMAG_OUT/$1.attached"
}

fix_addresses
grep -v ' __pfx_' /proc/kallsyms >symbols
cp symbols "$KMAG_OUT"
named_functions >named
sleep 3
plain=$(loop)
echo "loops=$LOOPS"

measure_kmag
[ ! -e "$TRACING/function_profile_enabled" ] || measure_profiler

# Attaching to all functions one by one would take too long, so take those that the loop runs.
awk -v often=$((LOOPS / 10)) 'NR == FNR { calls[$3] += $1; next }
	calls[$2] >= often' kmag.pairs named >looped
measure_bpf fentry <looped

if grep -qw bpf_tracing_multi_attach symbols; then
	measure_bpf tracing_multi <named
elif grep -qw register_fprobe symbols; then
	measure_bpf kprobe_multi <"$TRACING/available_filter_functions_addrs"
fi
