# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016,SC2153
# Compares every count with the kernel's function tracer.

# kmag and the tracer both watch CPU 1, between two moments at which it makes no call.
guest_same_as_the_function_tracer()
{
	prepare_parking
	load kmag cpus=1
	echo 2 >"$TRACING/tracing_cpumask"
	echo 32768 >"$TRACING/per_cpu/cpu1/buffer_size_kb"
	echo 1 >"$TRACING/options/sym-addr"
	echo 0 >"$TRACING/tracing_on"
	echo function >"$TRACING/current_tracer"
	echo 1 >"$TRACING/tracing_on"

	taskset -c 1 workload parked 20 "$FIXTURE/run" &
	wait_parked 1
	copy "$EDGES" before
	copy "$TRACING/per_cpu/cpu1/stats" stats-before
	release 1
	wait_parked 2
	copy "$TRACING/per_cpu/cpu1/stats" stats
	copy "$EDGES" after
	release 2
	wait $!
	echo 0 >"$TRACING/tracing_on"

	rmmod kmag
	grep -v '^#' "$TRACING/per_cpu/cpu1/trace" |
		sed -n "$(($(sed -n 's/^entries: //p' stats-before) + 1)),$(sed -n 's/^entries: //p' stats)p" >trace
	echo nop >"$TRACING/current_tracer"
	echo 0 >"$TRACING/options/sym-addr"
	echo 3 >"$TRACING/tracing_cpumask"
	echo 1 >"$TRACING/tracing_on"
	{
		awk '$3 == "register_ftrace_function" { print "vmlinux", $1 }' /proc/kallsyms
		awk '{ print $1, substr($6, 3) }' /proc/modules
	} >bases
	same "$(grep -c 'overrun: 0$' stats)" 2
	has stats "dropped events: 0"
}

compare_with_tracer()
{
	# Addresses are compared by their low 32 bits, which awk can hold.
	#
	# The tracer knows only the preempt count, so kmag has more calls in hardirq context. Those
	# are all calls of irq_enter_rcu and of __hrtimer_rearm_deferred, which may run as late as after
	# a task switch. Otherwise they are only calls with interrupts off: those beneath the latter, and
	# those that come after a hardirq and before the task runs with interrupts on again.
	awk 'function hex(s,   i, n) {
		for (i = length(s) > 8 ? length(s) - 7 : 1; i <= length(s); i++)
			n = n * 16 + index("0123456789abcdef", substr(s, i, 1)) - 1
		return n
	}
	FILENAME == "bases" { base[$1] = hex($2); next }
	FILENAME == "trace" {
		sub(/.*\[001\] /, "")
		flag = substr($1, 3, 1)
		context = flag == "." ? "task" : flag == "s" ? "softirq" : flag ~ /[hH]/ ? "hardirq" : "nmi"
		gsub(/[<>]/, "", $NF)
		key = sprintf("%s %.0f %s", context, hex($NF), $3)
		traced[key]++
		keys[key]
		all++
		irqs_off = $1 ~ /^[dD]/
		after_irq = context == "hardirq" || (after_irq && (irqs_off || context != "task"))
		preempt_depth = substr($1, 4, 1)
		starts_rearm = $3 == "__hrtimer_rearm_deferred"
		if (starts_rearm)
			rearm_depth = preempt_depth
		in_rearm = starts_rearm || $5 == "<-__hrtimer_rearm_deferred" ||
			(in_rearm && irqs_off && preempt_depth > rearm_depth)
		if (context ~ /task|softirq/) {
			must_move[key] += $3 == "irq_enter_rcu" || starts_rearm
			may_move[key] += $3 == "irq_enter_rcu" || ((after_irq || in_rearm) && irqs_off)
		}
	}
	FILENAME != "trace" && /^[0-9]/ && match($6, /[-+]0x/) {
		site = base[substr($6, 1, RSTART - 1)] + (substr($6, RSTART, 1) "1") * hex(substr($6, RSTART + 3))
		key = sprintf("%s %.0f %s", $3, (site + 2 ^ 32) % 2 ^ 32, $5)
		counted[key] += FILENAME == "after" ? $1 : -$1
		keys[key]
	}
	END {
		for (key in may_move) {
			moved = traced[key] - counted[key]
			moved = moved < must_move[key] ? must_move[key] : moved > may_move[key] ? may_move[key] : moved
			traced[key] -= moved
			sub(/^[a-z]+/, "hardirq", key)
			traced[key] += moved
			keys[key]
		}
		for (key in keys) {
			edges += traced[key] > 0
			if (traced[key] != counted[key] + 0)
				print key, "traced", traced[key] + 0, "counted", counted[key] + 0 >"differences"
		}
		print all, edges
	}' bases trace before after
}

host_same_as_the_function_tracer()
{
	local boot calls edges

	for boot in default full; do
		cd "../../$boot/same_as_the_function_tracer" || return
		: >differences
		read -r calls edges < <(compare_with_tracer)
		same "$(head differences)" ""
		holds "$calls > 10000 && $edges > 1000"
		echo "figure: $boot: all $calls calls on $edges edges agree"
	done
}
