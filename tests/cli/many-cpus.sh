# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Recordings of many CPUs and many intervals give the right sums. limits.sh bounds their memory.
. tests/cli-lib.sh

F="task main+0x8 f vmlinux+0x8 vmlinux+0x100"
G="task f+0x8 g vmlinux+0x108 vmlinux+0x200"

# scaled NAME COPIES ROUNDS: one of tests/recordings, on more CPUs and for longer.
scaled()
{
	xz -dc "$TOP/tests/recordings/1-$1.snap.xz" |
		awk -f "$TOP/tests/scale.awk" -v copies="$2" -v rounds="$3" -v chains=1
}

# The CPUs come in no order, one of them twice, and the counts need from one to seven bytes.
unordered()
{
	cat <<-EOF
		# kmag snapshot 1
		# interval-ns 1000000000
		1 8191 $F
		300 5 $F
		70000 5 $G
		1000000000000000 0 $F
		2 5 $F
		4 127 $G
		pair 4000000000 $F
		pair 7 $G
		chain 4294967295 0 4000000000 0 0 0 8191:1 5:300 0:1000000000000000 5:2
		chain 32 4294967295 7 0 0 0 127:4 5:70000
		series 4294967295 8191 $F
		series 0 5 $F
		series 31 0 $F
		interval 0 1000000000 4294967295:1 0:300 31:1000000000000000
		series 32 5 $G
		series 1000000 127 $G
		interval 1000000000 2000000000 0:2 32:70000 1000000:4
		# end edges 6 calls 1000000000070307 dropped 0
	EOF
}

test_each_cpu_keeps_its_counts()
{
	local file all="1000000000000000 0 70302 5 4 127 1 8191"

	unordered >kmag.snap
	kmag export -o saved.snap
	for file in kmag.snap saved.snap; do
		exits 0 kmag report $file
		lacks err match
		same "$(rows 1,2 $file --by cpu | xargs)" "$all"
		same "$(rows 1,2 $file --by cpu --under f | xargs)" "$all"
		same "$(rows 1,2 $file --by cpu --under g --cpus 6-200 | xargs)" "4 127"
		same "$(rows 1,2 $file --by cpu --time 1..2 | xargs)" "70002 5 4 127"
		same "$(rows 1,2 $file --cpus 5,8191 | xargs)" "70000 g 303 f"
	done
	has saved.snap $'\t0:1000000000000000\t5:302\t8191:1'
}

test_calls_on_the_wrong_cpu_are_noticed()
{
	unordered | sed 's/127:4 5:70000/127:5 5:69999/' >kmag.snap
	exits 0 kmag report --format tsv
	has err "the chains do not match the edges: they lack 1 call;"

	unordered | sed 's/32:70000 1000000:4/32:69997 1000000:7/' >kmag.snap
	exits 0 kmag report --format tsv --time 0..1
	has err "the intervals do not match the edges: they add 3 calls;"

	unordered | sed 's/ 1000000:4/ 1000001:4/' >kmag.snap
	refuses 1 "there is no series 1000001" kmag report
	unordered | sed 's/ 1000000:4/ 1000000:18446744073709551620/' >kmag.snap
	refuses 1 "expected a number of calls" kmag report
	unordered | sed 's/127:4 /8192:4 /' >kmag.snap
	refuses 1 "expected a CPU's number" kmag report
}

test_128_cpus_add_up()
{
	local options

	scaled chains 1 1 >2.snap
	scaled chains 64 1 >128.snap
	# shellcheck disable=SC2086 # several words
	for options in "--by site" "--by context" "--by edge --under tcp_write_xmit"; do
		same "$(rows 1-3 128.snap $options)" \
			"$(rows 1-3 2.snap $options | awk -F '[ \t]' '{ sub(/^[0-9]+/, 64 * $1) } 1')"
		same "$(rows 1-3 128.snap $options --cpus 100-101)" "$(rows 1-3 2.snap $options)"
	done
	same "$(kmag export 128.snap --format folded --cpus 126-127)" "$(kmag export 2.snap --format folded)"
	same "$(rows 1 128.snap --by cpu | uniq -c | xargs)" "$(rows 1 2.snap --by cpu | sed 's/^/64 /' | xargs)"

	kmag merge 128.snap 2.snap -o sum.snap
	same "$(total sum.snap edges) $(total sum.snap chained)" \
		"$(total 128.snap edges) $((65 * $(total 2.snap calls)))"
}

# A report adds up the intervals as it reads them. A plot with a timeline keeps them.
test_time_is_the_same_with_and_without_kept_intervals()
{
	local range

	scaled intervals 64 20 >kmag.snap
	for range in 0.01..0.33 0.5.. ..0.02; do
		kmag plot - --time $range --cpus 3-90 -o summed.dot <kmag.snap
		kmag plot --time $range --cpus 3-90 -o kept.dot --timeline chart.gp
		cmp summed.dot kept.dot
		has summed.dot "counts are estimates"
	done
}
