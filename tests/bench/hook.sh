# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2154 # the guest's figures
bench_kernel_hook()
{
	eval "$(scripts/vm.sh --kernel "$kernel" --icount -- tests/bench/guest.sh "build/lab/$series")"
	echo "  guest instructions added to each call:"
	printf '    %-50s %7.1f\n' "empty callback" "$empty" kmag "$kmag" "kmag record, with a scope" "$scoped" \
		"kmag, with chains" "$chains" "the same, with every chain new" "$chains_first" \
		"function tracer" "$function" function_graph "$function_graph"
	printf '  %-52s %7.1f\n' "added to each task switch by a scope" "$switch" "the same, with chains" "$chains_switch"
	target "kmag over the empty callback" "$kmag - $empty" '<=' 25
	target "function tracer / kmag" "$function / $kmag" '>=' 8.5
	target "chains" "$chains" '<=' 125
	target "function_graph / chains" "$function_graph / $chains" '>=' 12
	target "a scope, per call" "$scoped - $kmag" '<=' 1
}
