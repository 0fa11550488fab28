# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2154 # the guest's figures
# Compares kmag with BPF programs that count the same pairs, and with ftrace's function profiler.

# bpf_row ATTACHMENT: print its figures if the kernel has it, and keep the least cost in $best.
bpf_row()
{
	local added=$1_added attach=$1_attach counts cost
	local seen functions checked unattached recursion dropped

	[ -e "$out/$1.pairs" ] || return 0
	counts=$(awk -v loops="$loops" -f tests/bench/peers.awk \
		"$out"/{symbols,"$1".attached,"$1".pairs,kmag.pairs})
	read -r seen functions checked unattached recursion dropped <<<"$counts"
	cost=$(awk "BEGIN { print ${!added} / $seen }")
	printf '    %-20s %9.1f %9.2f %10d %12.2f %11.2f %9.2f %11s\n' "BPF, $1" "$cost" "${!attach}" \
		"$functions" "$unattached" "$recursion" "$dropped" "$checked"
	best=$(printf '%s\n' "$cost" "${best:-$cost}" | sort -g | sed -n 1p)
}

bench_cost_peers()
{
	local out=build/bench-peers/$series figures attachment profiler='' best=''

	if [[ $series == *-arm64 ]]; then
		echo "  peers: skipped, since the BPF programs are for x86-64"
		return
	fi
	rm -rf "$out"
	mkdir -p "$out"
	figures=$(scripts/vm.sh --kernel "$kernel" --icount --timeout 1200 --out "$out" -- \
		tests/bench/peers-guest.sh "build/lab/$series")
	eval "$figures"

	printf '  %-22s %9s %9s %10s %12s %11s %9s %11s\n' "instructions added" "to a call" "attach, G" \
		functions "unattached %" "recursion %" "dropped %" "equal pairs"
	printf '    %-20s %9.1f %9.2f %10s %12s %11s %9.2f\n' kmag "$kmag" "$kmag_attach" all - - \
		"$kmag_dropped"
	for attachment in tracing_multi kprobe_multi fentry; do
		bpf_row $attachment
	done
	if [ -n "$profiler" ]; then
		printf '    %-20s %9.1f %9.2f %10s\n' "function profiler" "$profiler" "$profiler_attach" all
	else
		echo "    function profiler: the kernel lacks CONFIG_FUNCTION_PROFILER"
	fi
	target "best BPF program / kmag" "$best / $kmag" '>=' 4
}
