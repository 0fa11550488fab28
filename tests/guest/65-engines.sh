# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016,SC2153
# Compares the two engines. "make test ENGINE=direct" runs all other tests with the direct engine.

KNOWN_FUNCTIONS='fix_*,path_*,tail_*,many_*,__task_pid_nr_ns'

# known_edges NAME: make calls that are the same on every run, and save their edges in NAME.
known_edges()
{
	local command

	echo 1 >"$PARAMETERS/reset"
	for command in "calls 1000" "paths 10" "tails 10" "edges 2"; do
		workload tell 1 "$FIXTURE/run" "$command"
	done
	workload getppid 500
	awk '/^[0-9]/ && ($7 ~ /^kmag_fixture/ || $4 ~ /sys_getppid/) { n[$3 " " $4 " " $5] += $1 }
		END { for (edge in n) print n[edge], edge }' "$EDGES" | sort >"$1"
}

# How many functions call the direct engine's trampoline.
direct_functions()
{
	grep -c kmag_direct_trampoline "$TRACING/enabled_functions" || true
}

# How many functions are hooked, apart from those by which kmag follows interrupts.
counted_functions()
{
	grep -cvE '^(irq_e(nter|xit)_rcu|__hrtimer_rearm_deferred|raw_irqentry_exit_cond_resched) ' \
		"$TRACING/enabled_functions"
}

guest_engines_agree()
{
	local all tracer

	needs_direct_engine
	load kmag engine=callback "functions=$KNOWN_FUNCTIONS"
	same "$(direct_functions)" 0
	known_edges callback
	rmmod kmag
	holds "$(wc -l <callback) > 300"

	load kmag engine=direct "functions=$KNOWN_FUNCTIONS"
	all=$(counted_functions)
	same "$(direct_functions)" "$all"
	known_edges direct
	diff callback direct

	echo fix_leaf path_middle >"$TRACING/set_ftrace_filter"
	for tracer in function function_graph; do
		echo $tracer >"$TRACING/current_tracer"
		same "$(direct_functions)" $((all - 2))
		known_edges $tracer
		has <(head -n 100 "$TRACING/trace") fix_leaf
		echo nop >"$TRACING/current_tracer"
	done
	echo >"$TRACING/set_ftrace_filter"
	same "$(direct_functions)" "$all"
	diff callback function
	diff callback function_graph
}

guest_direct_engine_in_a_later_module()
{
	needs_direct_engine
	load kmag_twin
	load kmag engine=direct functions=work
	rmmod kmag_twin
	load kmag_twin
	same "$(direct_functions)" "$(counted_functions)"
	same "$(calls "$EDGES" work '$7 ~ /^kmag_twin/')" 7
}

guest_direct_engine_beside_bpf()
{
	local file record=(kmag record --engine direct --no-resolve --function '__task_pid_nr_ns,*sys_getppid')

	load kmag enable=0
	holds "$(fentry __task_pid_nr_ns "${record[@]}" -o before -- workload getppid 500) >= 500"
	holds "$("${record[@]}" -o after -- fentry __task_pid_nr_ns workload getppid 500) >= 500"
	for file in before after; do
		same "$(getppids $file) $(calls $file __task_pid_nr_ns '$4 ~ /sys_getppid/')" "500 500"
	done

	if kernel_has PREEMPT_RT || ! kernel_has X86; then
		exits 0 "${record[@]}" -o other -- true
		has err "the direct engine needs x86-64 without PREEMPT_RT; using the callback"
	fi
	exits 0 "${record[@]}" --chains -o chains -- workload getppid 5
	has err "the direct engine counts no chains; using the callback"
	same "$(getppids chains)" 5
	refuses 2 "callback, direct" kmag record --engine fast
}
