# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2154 # the guest's figures

# cost_row TEXT NAME
cost_row()
{
	local loop=$2_loop compile=$2_compile

	printf '    %-36s %12.1f %9.2f %9.3f\n' "$1" "${!2}" "${!loop}" "${!compile}"
}

bench_kernel_hook()
{
	eval "$(scripts/vm.sh --kernel "$kernel" --icount --timeout 1200 -- tests/bench/guest.sh "build/lab/$series")"
	printf '  %-38s %12s %9s %9s\n' "instructions added, and slowdown" "to each call" syscalls compiler
	cost_row "kmag, engine=direct" direct
	cost_row "empty callback" empty
	cost_row kmag kmag
	cost_row "kmag, with chains" chains
	cost_row "function tracer" function
	cost_row "bpftrace (slowdown extrapolated)" bpftrace
	cost_row function_graph function_graph
	printf '  %-52s %7.1f\n' "added to each call by kmag record, with a scope" "$scoped" \
		"the same by chains, when every one is new" "$chains_first" \
		"added to each task switch by a scope" "$switch" "the same, with chains" "$chains_switch"
	printf '  %-52s %7.2f\n' "G instructions to hook everything" "$kmag_hooking" \
		"the same, with engine=direct" "$direct_hooking"
	target "kmag over the empty callback" "$kmag - $empty" '<=' 25
	target "function tracer / kmag" "$function / $kmag" '>=' 8.5
	target "a scope, per call" "$scoped - $kmag" '<=' 1
	target "chains" "$chains" '<=' 125
	target "function_graph / chains" "$function_graph / $chains" '>=' 12
	target "direct" "$direct" '<=' 26
	target "direct / empty callback" "$direct / $empty" '<' 1
	target "function tracer / direct" "$function / $direct" '>=' 21
}
