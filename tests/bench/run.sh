#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# run.sh GLOB: the benchmarks whose name matches. NAME.sh has a function bench_NAME, which
# runs once; or bench_kernel_NAME, which runs for each $series of SERIES and its $kernel; or
# bench_cost_NAME, which does so for COST_SERIES, and has no debug files.
# Fails if a target is missed. docs/figures.md has the method.
set -euo pipefail
. tests/lib.sh

only=$1
missed=0

# target TEXT FIGURE OPERATOR BOUND
# shellcheck disable=SC2317 # the benchmarks call it
target()
{
	local verdict=met

	awk "BEGIN { exit !(($2) $3 $4) }" || verdict=MISSED missed=1
	printf '  %-52s %7.2f  (%s %s: %s)\n' "$1" "$(awk "BEGIN { print $2 }")" "$3" "$4" "$verdict"
}

# figure TEXT FIGURE: print a figure that has no target.
# shellcheck disable=SC2317
figure()
{
	printf '  %-52s %7.2f\n' "$1" "$(awk "BEGIN { print $2 }")"
}

# run_matching PREFIX
run_matching()
{
	local file name

	for file in tests/bench/*.sh; do
		name=$(basename "$file" .sh)
		# shellcheck disable=SC1090,SC2053 # a glob
		if [[ $name == $only ]] && grep -qx "$1$name()" "$file"; then
			. "$file"
			"$1$name"
		fi
	done
}

# measure_costs SERIES
measure_costs()
{
	series=$1
	kernel=$(scripts/kernel.sh "$series")
	echo "Linux ${kernel##*/}"
	run_matching bench_cost_
	return $missed
}

# Costs are counts of instructions, which the host's load cannot change, so two kernels run at once.
mkdir -p build/bench
read -ra waiting <<<"${COST_SERIES:?}"
declare -A job
while [ ${#waiting[@]} -gt 0 ]; do
	for series in "${waiting[@]:0:2}"; do
		measure_costs "$series" >"build/bench/costs-$series" &
		job[$series]=$!
	done
	for series in "${waiting[@]:0:2}"; do
		wait "${job[$series]}" || missed=1
		cat "build/bench/costs-$series"
	done
	waiting=("${waiting[@]:2}")
done
for series in ${SERIES:?}; do
	kernel=$(scripts/kernel.sh --debug "$series")
	echo "Linux ${kernel##*/}"
	run_matching bench_kernel_
done
run_matching bench_
exit $missed
