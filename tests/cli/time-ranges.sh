# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# --time and the timeline, where a range cuts through intervals.

# A late interval, from 0.91 s to 1.11 s: 20,000 calls of f, and one call of each of 1,000 others.
late_interval()
{
	awk 'BEGIN {
		print "# kmag snapshot 1\n# duration-ns 2000000000\n# interval-ns 100000000"
		print "function main vmlinux+0x0 x.c:1"
		for (i = 0; i <= 1000; i++) {
			name = i ? "rare" i : "f"
			entry = sprintf("vmlinux+0x%x", 65536 + 16 * i)
			edge = sprintf("0 task main+0x%x %s vmlinux+0x%x %s", 8 + i, name, 8 + i, entry)
			print (i ? 1 : 20000), edge "\nseries", i + 1, edge "\nfunction", name, entry, "x.c:2"
			counts = counts " " i + 1 ":" (i ? 1 : 20000)
		}
		print "interval 910000000 1110000000" counts "\n# end edges 1001 calls 21000 dropped 0"
	}' >kmag.snap
}

selected()
{
	rows 1 "$@" | awk '{ n += $1 } END { print n }'
}

# The area beneath the timeline's curve for all selected functions.
charted()
{
	kmag plot --timeline chart.gp "$@"
	awk '/^END/ { on = 0 } on && odd++ % 2 { n += ($1 - from) * $2 } { from = $1 } /^.rates <</ { on = 1 }
		END { printf "%.0f\n", n }' chart.gp
}

test_a_range_gets_its_share_of_an_interval()
{
	late_interval
	same "$(selected --time 0.9s..1s --function f)" 9000
	same "$(selected --time 1.10001s..1.10002s --function f)" 1
	holds "($(selected --time 0.92s..0.93s --function 'rare*') - 50) ^ 2 <= 4"
	same $(($(selected --time ..0.9377s) + $(selected --time 0.9377s..1.1s) + $(selected --time 1.1s..))) 21000
}

test_the_timeline_has_the_calls_that_are_selected()
{
	local range

	late_interval
	for range in 0s.. 0.9s..1s 0.95s..1.07s 1.1s..1.1001s 1.00001s..1.00002s; do
		same "$(charted --time $range)" "$(selected --time $range)"
	done
}

test_an_estimate_says_so()
{
	late_interval
	has <(kmag report --time 1.0000001s..1.1s) "--time 1.0000001s..1.1s" "counts are estimates"
	lacks <(kmag report --time 0.9s..1.2s) estimates
}
