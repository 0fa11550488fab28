# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2154 # the guest's figures
# Compares the ftrace engine with "trace-cmd record", which empties the same buffers into a file.

bench_kernel_ftrace()
{
	eval "$(scripts/vm.sh --kernel "$kernel" --icount --memory 2048 -- tests/bench/ftrace-guest.sh "build/lab/$series")"
	echo "  the ftrace engine under TCP load, with $events events:"
	figure "per cent that trace-cmd record loses" "$trace_cmd_lost"
	target "per cent that kmag loses" "$kmag_lost" '<=' "$trace_cmd_lost"
	figure "MiB that trace-cmd record writes" "$trace_cmd_bytes / 2^20"
	figure "MiB of kmag's peak memory" "$long_kib / 2^10"
	target "kmag's memory, with 8 times the calls / with once" "$long_kib / $short_kib" '<=' 1.1
}
