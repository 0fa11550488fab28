# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2153
# shellcheck disable=SC2154 # the replay's figures

bench_replay()
{
	local out=build/bench/replay series=${SERIES%% *} copies figures

	# With a random stack offset, one system call's frames would pass for parents in the next.
	scripts/vm.sh --kernel "$(scripts/kernel.sh "$series")" --icount --out $out \
		--append randomize_kstack_offset=off -- tests/bench/stream-guest.sh "build/lab/$series"
	echo "A real stream of calls, counted on this CPU"
	for copies in 1 10; do
		figures=$(build/replay $copies <$out/stream)
		eval "$figures"
		echo "  $calls calls on $edges edges and $nodes chains"
		figure "ns a call: the table" "$table / 1000"
		figure "  an array by address" "$by_address / 1000"
		figure "  an array by a known index" "$by_index / 1000"
		figure "  the trampoline for pairs" "$pairs / 1000"
		figure "  the same with an array by address" "$array / 1000"
		figure "  the trampoline for chains" "$chains / 1000"
		figure "  the same with a ring" "$ring / 1000"
		figure "  the clock alone" "$clock / 1000"
		figure "per cent of pairs that miss their first slot" "100 * $pairs_misses / $calls"
		if [ $copies = 1 ]; then
			target "table / array by address" "$table / $by_address" '<=' 2
			target "the same, in the trampoline" "$pairs / $array" '<=' 2
		else
			figure "table / array by address" "$table / $by_address"
			figure "the same, in the trampoline" "$pairs / $array"
		fi
	done
}
