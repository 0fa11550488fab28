# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2154 # the guest's figures

# cost_row TEXT NAME
cost_row()
{
	local loop=$2_loop compile=$2_compile

	printf '    %-36s %12.1f %9.2f %9.5s\n' "$1" "${!2}" "${!loop}" "${!compile:--}"
}

print_costs()
{
	printf '  %-38s %12s %9s %9s\n' "instructions added, and slowdown" "to each call" syscalls compiler
	cost_row kmag kmag
	cost_row "kmag, with chains" chains
	cost_row "kmag, with times and their samples" timed
	cost_row "kmag, with chains and --last" last
	cost_row "empty callback" empty
	cost_row "kmag, engine=callback" callback
	cost_row "kmag, engine=callback, with chains" callback_chains
	cost_row "kmag, engine=callback, with --last" callback_last
	cost_row "function tracer" function
	[ -z "${bpftrace-}" ] || cost_row "bpftrace (slowdown extrapolated)" bpftrace
	cost_row function_graph function_graph
	figure "added to each call by kmag record, with a scope" "$scoped"
	figure "the same, with chains" "$scoped_chains"
	figure "the same, with times and their samples" "$scoped_times"
	figure "added to each call by times, between samples" "$times_call"
	figure "added by chains, when every one is new" "$chains_first"
	figure "added to each task switch by a scope" "$switch"
	figure "the same, with chains" "$chains_switch"
	figure "the same, with a call and a hand-off" "$waking_switch"
	figure "added to that by times" "$times_switch"
	figure "the same, with a call and a hand-off" "$times_waking_switch"
	figure "added to that by tasks" "$tasks_switch"
	figure "bytes for each call of history, with --last" "$last_bytes"
	figure "the same, with function_graph" "$function_graph_bytes"
	figure "G instructions to hook everything" "$kmag_hooking"
}

check_x86_costs()
{
	target "kmag" "$kmag" '<=' 24
	target "kmag / empty callback" "$kmag / $empty" '<' 1
	target "function tracer / kmag" "$function / $kmag" '>=' 21
	target "engine=callback over the empty callback" "$callback - $empty" '<=' 25
	target "function tracer / engine=callback" "$function / $callback" '>=' 8.5
	target "chains" "$chains" '<=' 80
	target "function_graph / chains" "$function_graph / $chains" '>=' 18
	target "--last over chains" "$last - $chains" '<=' 20
	target "function_graph / --last" "$function_graph / $last" '>=' 14
	target "history in the same memory, --last / function_graph" "$function_graph_bytes / $last_bytes" '>=' 7
	target "chains, per task switch" "$chains_switch" '<=' 700
	target "times, per task switch" "$times_switch" '<=' 150
	target "times, per task switch with a hand-off" "$times_waking_switch" '<=' 150
	target "times, per call" "$times_call" '<' 0.5
}

bench_cost_hook()
{
	local figures

	figures=$(scripts/vm.sh --kernel "$kernel" --icount --timeout 1200 -- tests/bench/guest.sh "build/lab/$series")
	eval "$figures"
	print_costs
	target "a scope, per call" "$scoped - $kmag" '<=' 1
	[[ $series == *-arm64 ]] || check_x86_costs
}
