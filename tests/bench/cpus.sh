# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# With SNAPSHOT=FILE, the benchmark starts from that recording of 2 CPUs, with chains and intervals.

record_on_two_cpus()
{
	# shellcheck disable=SC2016 # for the guest's shell
	build/bin/kmag record --vm --kernel "${SERIES%% *}" --all \
		--chains --interval 1s -o "$1" -- bash -ec '
		build/workload forks 20 & build/workload files 50 /tmp/file &
		build/workload tcp 200 && wait' >/dev/null
}

# peak FILE OPTION...: kmag's peak memory in KiB and its user time for a report; the least of two runs.
peak()
{
	for _ in 1 2; do
		/usr/bin/time -o "$out/time" -f '%M %U' build/bin/kmag report "$@" >/dev/null 2>&1
		cat "$out/time"
	done | sort -n | sed -n 1p
}

# compare_reports TEXT BOUND SMALL LARGE OPTION...
compare_reports()
{
	local text=$1 bound=$2 small large small_s large_s

	read -r small small_s < <(peak "$out/$3.snap" "${@:5}")
	read -r large large_s < <(peak "$out/$4.snap" "${@:5}")
	echo "    report${5:+ ${*:5}}: $((small / 1024)) MiB and $small_s s, against $((large / 1024)) MiB and $large_s s"
	target "$text" "$large / $small" '<=' "$bound"
}

# scaled NAME CPUS ROUNDS CHAINS: makes $out/NAME.snap from the real recording.
scaled()
{
	awk -f tests/scale.awk -v copies=$(($2 / 2)) -v rounds="$3" -v chains="$4" \
		<(build/bin/kmag export --format snapshot "$real" -o - 2>/dev/null) >"$out/$1.snap"
}

bench_cpus()
{
	local out=build/bench/cpus real kind
	local -A chains=([pairs]=0 [chains]=1)

	mkdir -p "$out"
	real=${SNAPSHOT:-$out/real.snap.zst}
	[ -n "${SNAPSHOT:-}" ] || record_on_two_cpus "$real"

	for kind in pairs chains; do
		scaled 2 2 1 "${chains[$kind]}"
		scaled 128 128 1 "${chains[$kind]}"
		echo "Many CPUs, with $kind: $(total "$out/2.snap" edges) edges and $(matches -c '^chain' "$out/2.snap") chains on 2 CPUs, $(total "$out/128.snap" edges) edges on 128"
		compare_reports "$kind: memory on 128 CPUs / on 2" 4 2 128
		compare_reports "$kind, --by cpu: memory on 128 CPUs / on 2" 4 2 128 --by cpu
	done

	scaled 2 2 1 0
	scaled long 2 100 0
	echo "Many intervals: $(grep -c '^interval' "$out/2.snap") rows, against $(grep -c '^interval' "$out/long.snap")"
	compare_reports "memory for 100 times the intervals / for once" 1.1 2 long
	compare_reports "the same, with --time" 1.1 2 long --time 0.5s..
	rm "$out"/{2,128,long}.snap
}
