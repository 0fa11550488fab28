# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Compares an import of function_graph with kmag's own recording, for a task that changes CPU.

# Both tools watch the same run, so they see the same interrupts and rare paths. The tracer stays
# on afterwards, since unhooking the whole kernel is slow.
guest_migration()
{
	echo 0 >"$TRACING/tracing_on"
	# shellcheck disable=SC2016 # for the inner shell
	record --pairs --context task,softirq,hardirq -- sh -c 'cd "$1" && echo $$ >set_ftrace_pid &&
		echo function_graph >current_tracer && exec workload migrates 6 tracing_on' - "$TRACING"
	cat "$TRACING/trace" >graph
	echo funcgraph-proc >"$TRACING/trace_options"
	cat "$TRACING/trace" >graph-proc
	echo latency-format >"$TRACING/trace_options"
	cat "$TRACING/trace" >graph-flags
	cat "$TRACING/available_filter_functions" >traceable
	matches -w fgraph_pid_func /proc/kallsyms >pid-filter
}

# false_edges FILE: print those of its edges that kmag's recording lacks. function_graph passes over
# a caller that ftrace cannot hook, so a function may have as many such calls as kmag saw it get from
# those callers. A tail call is among them: function_graph's return hook takes its caller's place.
false_edges()
{
	awk 'FILENAME == "traceable" { traceable[$1]; next }
		FILENAME == "own" { seen[$2, $3]; if (!($2 in traceable)) spare[$3] += $1; next }
		$2 != "[unknown]" && !(($2, $3) in seen) && (spare[$3] -= $1) < 0' traceable own "$1"
}

# edges RECORDING: print "CALLS CALLER CALLEE", with the names of symbols.
edges()
{
	rows 1-3 "$1" --by edge --raw --debug-dir . | sort -k 2
}

host_migration()
{
	local file

	edges snap >own
	same "$(awk '/finish_task_switch.*[{;]$/ { print $1 }' graph | sort -u | xargs)" "0) 1)"
	for file in graph graph-proc graph-flags; do
		edges $file >$file.edges
		same "$(false_edges $file.edges)" ""
		# The task's stack is known after each wake-up, and no interrupt has a caller.
		lacks $file.edges "[unknown] finish_task_switch"
		has $file.edges "do_nanosleep schedule"
		same "$(awk '$2 != "[unknown]" && $3 ~ /^(irq_(enter|exit)_rcu$|__sysvec_|do_interrupt_handler$)/' $file.edges)" ""
		cmp graph.edges $file.edges
	done
	rows 3,7 graph --flow --debug-dir . | sort -u >calls
	if [ -s pid-filter ]; then
		lacks graph "-----"
		same "$(cut -d ' ' -f 1 calls | uniq | wc -l)" 1
	else
		# Without fgraph_pid_func(), the tracer also shows the end of each switch to the task, as
		# calls of the task before it.
		has graph "=>  workloa-"
		same "$(awk '$2 ~ /^(do_nanosleep|finish_task_switch)/ { print $1 }' calls | uniq)" workloa
	fi
}
