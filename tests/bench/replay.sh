# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2153

bench_replay()
{
	local out=build/bench/replay series=${SERIES%% *} copies edges calls table by_address by_index

	scripts/vm.sh --kernel "$(scripts/kernel.sh "$series")" --icount --out $out -- \
		tests/bench/stream-guest.sh "build/lab/$series"
	echo "A real stream of calls, counted on this CPU"
	for copies in 1 10; do
		read -r edges calls table by_address by_index < <(build/replay $copies <$out/stream)
		echo "  $calls calls on $edges edges; ps for each: the table $table, an array by address $by_address, by a known index $by_index"
		printf '  %-52s %7.2f\n' "table / array by a known index" "$(awk "BEGIN { print $table / $by_index }")"
		target "table / array by address" "$table / $by_address" '<=' 2
	done
}
