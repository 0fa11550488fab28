# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Small files that ask for much memory or time, and large ones that must open.
. tests/cli-lib.sh

TRACES=$TOP/tests/traces
PAIR="task f+0x8 f vmlinux+0x108 vmlinux+0x100"

# within MIB ARGUMENT...: run kmag with MIB of memory and a minute of CPU time. This is the build
# without sanitizers, since those map terabytes.
within()
(
	ulimit -d $(($1 << 10)) -t 60
	exec "$(command -v kmag | sed 's|/san/|/|')" "${@:2}"
)

# repeated LINE: print a gigabyte of LINE, compressed as 64 xz streams.
repeated()
{
	head -n $(((16 << 20) / (${#1} + 1))) < <(yes "$1") | xz -1 >part.xz
	for _ in {1..64}; do
		cat part.xz
	done
}

# deep N: print a snapshot of a recursion N deep, with one call at each level.
deep()
{
	awk -v n="$1" -v pair="$PAIR" 'BEGIN {
		print "# kmag snapshot 1\n" n, 0, pair "\npair 1", pair
		print "function f vmlinux+0x100 a.c:1"
		for (i = 1; i <= n; i++)
			print "chain", i, i - 1, 1, 8 * i, 8, 0, "0:1"
		print "# end edges 1 calls", n, "dropped 0"
	}'
}

# steady CPUS EDGES INTERVALS: print a snapshot with the same counts in every interval, which
# compresses better than any real recording.
steady()
{
	awk -v cpus="$1" -v edges="$2" -v n="$3" 'BEGIN {
		printf "# kmag snapshot 1\n# duration-ns %.0f\n# interval-ns 100000000\n", n * 1e8
		for (cpu = 0; cpu < cpus; cpu++)
			for (e = 1; e <= edges; e++) {
				edge = sprintf("%d task f+0x8 g%d vmlinux+0x108 vmlinux+0x%x", cpu, e, 512 * e)
				print n, edge "\nseries", ++id, edge
				gains[cpu] = gains[cpu] " " id ":1"
			}
		for (i = 0; i < n; i++)
			for (cpu = 0; cpu < cpus; cpu++)
				printf "interval %.0f %.0f%s\n", i * 1e8, (i + 1) * 1e8, gains[cpu]
		print "# end edges", id, "calls", id * n, "dropped 0"
	}'
}

test_a_small_file_does_not_unpack_into_gigabytes()
{
	local row

	for row in "interval 0 1$(printf ' 1:1%.0s' {1..1000})" "handoff work 0 1 0 0:1 1:1" "task 1 a"; do
		printf '%s\n' '# kmag snapshot 1' '# interval-ns 1' "series 1 0 $PAIR" "pair 1 $PAIR" | xz >bomb.xz
		repeated "$row" >>bomb.xz
		holds "$(wc -c <bomb.xz) < 200000"
		refuses 1 "more than 1,000 times its size" within 400 export bomb.xz -o out.snap
		has err "unpack it first"
	done
	repeated "f <-g" >bomb.xz
	refuses 1 "more than 1,000 times its size" within 400 report bomb.xz
	# A trace.dat is unpacked into a temporary file.
	{ xz <"$TRACES/trace-cmd/function.dat"; cat bomb.xz; } >dat.xz
	ulimit -f 200000
	refuses 1 "more than 1,000 times its size" within 400 report dat.xz
}

test_five_minutes_of_128_cpus_open_in_little_memory()
{
	steady 128 20 3000 | xz -1 >long.xz
	within 64 report long.xz >text
	has text "7,680,000 calls"
	within 64 merge long.xz -o sum
	same "$(within 64 report long.xz --time 0s..1s --function g1 --format tsv | cut -f 1 | tail -n 1)" 1280
}

test_a_deeper_chain_than_any_recorder_makes_is_refused()
{
	deep 20000 >snap
	refuses 1 "snap:5005: more than 5,000 calls in one chain" kmag export snap -o out.pb.gz
	awk '/^task/ { for (i = 0; i < 20000; i++) print "origin", i, "entry+0x8 vmlinux+0x108" } 1' \
		"$TRACES/snapshot/trace-of-lines" >snap
	refuses 1 "more than 5,000 frames in one backtrace" kmag report snap
}

test_every_output_takes_the_deepest_chain()
{
	local name

	deep 5000 >kmag.snap
	ulimit -s 512
	for name in out.{pb.gz,callgrind,folded,json,snap}; do
		within 64 export -o "$name"
	done
	same "$(wc -l <out.folded)" 5000
	gzip -t out.pb.gz
	within 64 report --tree --limit 9999 --format tsv >text
	same "$(tail -n 1 text | cut -f 1,4)" $'1\t5000'
	refuses 1 "more than 2,000,000 rows" within 64 report --tree --above f
	within 64 report --tree --above f --limit 3 >text
	within 64 report --stack >text
	within 64 plot --flame flame.svg -o graph.dot --histogram bars.gp
	deep 4000 >before
	within 64 diff before kmag.snap --flame flame.svg
}

test_rows_that_every_output_repeats_have_limits()
{
	local calls=$TRACES/snapshot/trace-of-calls

	awk 'NR == 3 { for (i = 0; i < 30000; i++) print "# warning number", i } 1' "$calls" >snap
	refuses 1 "more than 1,000 warnings" within 400 export snap -o out.trace
	awk '/^member.state/ { for (i = 0; i < 30000; i++) print } 1' "$calls" >snap
	refuses 1 "more than 20,000 members" kmag report snap --layout
	awk '/^site/ { for (i = 0; i < 1000; i++) $0 = $0 " f - -" } 1' "$calls" >snap
	refuses 1 "more than 300 inlined functions" kmag report snap --inline --by edge
}

test_strings_of_quotes_take_little_memory()
{
	awk -v quotes="$(printf '"%.0s' {1..4000})" '/^call.1/ {
		for (i = 0; i < 40; i++)
			print "call 1 0 1 1 0 task 0 - \"" i quotes, "-"
	} 1' "$TRACES/snapshot/trace-of-calls" >snap
	within 64 report snap --flow --limit 99 >text
	same "$(grep -c '\\x22\\x22")' text)" 40
}

# busy CPUS INTERVALS: print a snapshot in which each CPU calls each of 500 functions, beneath each
# of 20 roots. Each interval has one call of every chain.
busy()
{
	awk -v cpus="$1" -v n="$2" -v root="$PAIR" 'BEGIN {
		print "# kmag snapshot 1\n# interval-ns 1000"
		for (cpu = 0; cpu < cpus; cpu++)
			counts = counts " " cpu ":" n
		for (r = 1; r <= 20; r++)
			print "pair", r, "task r" r "+0x8 f vmlinux+0x" r "008 vmlinux+0x100\nchain", r, 0, r, 0, 0, 0
		for (f = 100; f < 600; f++) {
			pair = "task f+0x8 g" f " vmlinux+0x108 vmlinux+0x" f "000"
			print "pair", f, pair
			for (r = 1; r <= 20; r++)
				print "chain", 100 * f + r, r, f, 0, 0, 0 counts
			for (cpu = 0; cpu < cpus; cpu++) {
				print 20 * n, cpu, pair "\nseries", 1000 * cpu + f, cpu, pair
				row[cpu] = row[cpu] " " 1000 * cpu + f ":20"
			}
		}
		for (i = 0; i < n; i++)
			for (cpu = 0; cpu < cpus; cpu++)
				print "interval", 1000 * i, 1000 * (i + 1) row[cpu]
		print "# end edges", 500 * cpus, "calls", 10000 * cpus * n, "dropped 0"
	}'
}

# At 16 bytes each, the 2.5 million counts of the chains would not fit, nor those of the intervals.
test_many_cpus_and_intervals_take_little_memory()
{
	busy 256 20 >kmag.snap
	exits 0 within 40 report --format tsv --by cpu --under f
	same "$(cut -f 1 out | uniq -c | xargs)" "1 calls 256 200000"
	exits 0 within 40 report --format tsv --by cpu --time 5us..8us
	same "$(cut -f 1 out | uniq -c | xargs)" "1 calls 256 30000"
}
