# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# With TRACE=FILE, the benchmark reads that function trace and records none.

READ_LINES=1900000

# A guest prints its trace slowly, so record a shorter trace and repeat it.
record_trace()
{
	local copies

	# shellcheck disable=SC2016 # for the guest's shell
	scripts/vm.sh --kernel "$(scripts/kernel.sh "${SERIES%% *}")" --out "$1" -- bash -ec '
		cp build/workload /run && cd /sys/kernel/tracing
		echo 8192 >buffer_size_kb
		echo 0 >options/overwrite
		echo function >current_tracer
		/run/workload forks 3 & /run/workload files 20 /tmp/file &
		/run/workload tcp 200 && wait
		echo 0 >tracing_on
		cat trace | gzip -1 >"$KMAG_OUT/part.gz"'
	for ((copies = READ_LINES / $(zcat "$1/part.gz" | wc -l) + 1; copies; copies--)); do
		zcat "$1/part.gz"
	done >"$1/trace"
}

# The wall time in microseconds.
micros()
{
	local start=${EPOCHREALTIME/./}

	"$@" >/dev/null 2>&1
	echo $((${EPOCHREALTIME/./} - start))
}

# peak_kib COPIES: kmag's peak memory for COPIES of the trace from a pipe; the least of five runs.
peak_kib()
{
	for _ in 1 2 3 4 5; do
		seq "$1" | while read -r _; do cat "$trace"; done |
			/usr/bin/time -o "$out/time" -f %M "${report[@]}" - >/dev/null 2>&1
		cat "$out/time"
	done | sort -n | sed -n 1p
}

bench_read()
{
	local out=build/bench/read trace ours theirs once tenfold
	# $out holds no debug file. That keeps the comparison fair, since mawk reads none either.
	local report=(build/bin/kmag report --by edge --debug-dir "$out")

	mkdir -p "$out"
	trace=${TRACE:-$out/trace}
	[ -n "${TRACE:-}" ] || record_trace "$out"
	# shellcheck disable=SC2016 # for awk
	read -r ours theirs < <(for _ in {1..9}; do
		echo "$(micros "${report[@]}" "$trace") $(micros mawk '{c[$(NF-1) $NF]++}' "$trace")"
	done | awk 'NR == 1 || $1 < a { a = $1 } NR == 1 || $2 < b { b = $2 } END { print a, b }')
	once=$(peak_kib 1) tenfold=$(peak_kib 10)

	echo "A function trace of $(wc -l <"$trace") lines and $("${report[@]}" "$trace" --raw --format tsv 2>/dev/null | tail -n +2 | wc -l) pairs"
	echo "    kmag $((ours / 1000)) ms and $once KiB, mawk $((theirs / 1000)) ms; ten times the input $tenfold KiB"
	target "mawk / kmag, time" "$theirs / $ours" '>=' 4
	target "memory, MiB" "$once / 1024" '<' 64
	target "memory for ten times the input / for once" "$tenfold / $once" '<=' 1.05
}
