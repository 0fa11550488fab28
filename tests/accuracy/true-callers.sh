# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Compares the repair of tail calls with the function_graph tracer.

# The function tracer gives each call's site, and function_graph its true caller.
guest_function_graph()
{
	local instance=$TRACING/instances/sites dir rcu

	taskset -p 1 $BASHPID >/dev/null
	# Move RCU's thread to the traced CPU. From the other CPU it would add wake-ups to the
	# workloads, and more of them on a slower emulator.
	rcu=$(pgrep -x 'rcu_preempt|rcu_sched')
	taskset -p 2 "$rcu" >/dev/null
	mkdir "$instance"
	for dir in "$TRACING" "$instance"; do
		echo 0 >"$dir/tracing_on"
		echo 2 >"$dir/tracing_cpumask"
		# The traces are matched by time, and an unstable TSC gives them different clocks.
		echo global >"$dir/trace_clock"
		echo 65536 >"$dir/per_cpu/cpu1/buffer_size_kb"
	done
	echo 1 | tee "$instance"/options/sym-{addr,offset} >/dev/null
	echo function >"$instance/current_tracer"
	echo function_graph >"$TRACING/current_tracer"
	echo 1 | tee "$TRACING"/options/funcgraph-{proc,abstime} "$TRACING/tracing_on" "$instance/tracing_on" >/dev/null
	taskset -c 1 workload marked 25 "$FIXTURE/run"
	echo 0 | tee "$TRACING/tracing_on" "$instance/tracing_on" >/dev/null

	cat "$TRACING/per_cpu/cpu1/trace" >graph
	cat "$instance/per_cpu/cpu1/trace" >sites
	same "$(cat "$TRACING/per_cpu/cpu1/stats" "$instance/per_cpu/cpu1/stats" | grep -c 'overrun: 0$')" 4
	echo 0 | tee "$TRACING"/options/funcgraph-{proc,abstime} >/dev/null
	echo nop >"$TRACING/current_tracer"
	rmdir "$instance"
	taskset -p 3 "$rcu" >/dev/null
	echo 3 >"$TRACING/tracing_cpumask"
	echo 1 >"$TRACING/tracing_on"
	awk '$3 == "register_ftrace_function" { print "vmlinux", $1 }' /proc/kallsyms >anchor
	cat "$TRACING/available_filter_functions" >traceable
	load kmag enable=0
	cat "$EDGES" >header
}

# agreement WORKLOAD [--raw]: print the number of calls, and the percentages whose caller is right,
# is wrong but unmarked, is marked uncertain, and that are left out.
agreement()
{
	kmag report "$1.snap" --by edge --format tsv "${@:2}" | awk -F '\t' '
		function source_name(name) { sub(/\..*/, "", name); return name }
		FILENAME ~ /traceable$/ { sub(/ .*/, ""); hookable[source_name($0)]; next }
		FILENAME ~ /truth$/ { truth[$1 FS $2] += $3; next }
		FNR == 1 || $1 == "" || ($3 ~ /\.part\./ && source_name($2) == source_name($3)) { next }
		!(source_name($2) in hookable) { left_out += $1; next }
		{
			pair = source_name($2) FS source_name($3)
			calls += $1
			said[pair] += $1
			if ($4 ~ /uncertain/)
				marked += $1
			else
				sure[pair] += $1
		}
		END {
			for (pair in said) {
				agree += said[pair] < truth[pair] ? said[pair] : truth[pair]
				if (sure[pair] > truth[pair]) {
					wrong += sure[pair] - truth[pair]
					print sure[pair] - truth[pair], pair >"wrong"
				}
			}
			printf "%d %.3f %.3f %.3f %.1f\n", calls, 100 * agree / calls, 100 * wrong / calls,
			       100 * marked / calls, 100 * left_out / (calls + left_out)
		}' traceable "$1.truth" -
}

host_function_graph()
{
	local load calls before agree wrong marked left_out verdicts=1 tail_calls=1

	! kernel_has FRAME_POINTER || tail_calls=0
	awk -v header="$(head -n 3 header)" -f "$TOP/tests/function-graph.awk" anchor sites graph second_pass=1 graph
	for load in tcp files forks; do
		read -r _ before _ < <(agreement $load --raw)
		: >wrong
		read -r calls agree wrong marked left_out < <(agreement $load)
		echo "figure: $load, $calls calls: $before% agree before repair and $agree% after; $wrong% wrong unmarked, $marked% uncertain; $left_out% left out"
		verdicts+=" && $calls > 5000 && ($before < 97) == $tail_calls && $agree >= 99.5 && $wrong < 0.1 && $marked <= 1"
		mv wrong $load.wrong
		read -r _ agree wrong marked _ < <(without_debug_files agreement $load)
		echo "figure: $load, without debug files: $agree% agree; $wrong% wrong unmarked, $marked% uncertain"
		verdicts+=" && $agree >= 99.5 && $wrong < 0.1 && $marked <= 1"
	done
	holds "$verdicts"
}
