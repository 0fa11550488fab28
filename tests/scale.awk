# SPDX-License-Identifier: GPL-2.0-only
#
# Turns a snapshot of CPUs 0 and 1 into that of a larger machine and a longer run. Each pair of CPUs
# does what those two did, so every sum is the original's times COPIES times ROUNDS.
#
#   copies  how many pairs of CPUs there are
#   rounds  how often the run is repeated, with its intervals
#   chains  0 leaves out the chains

BEGIN {
	OFS = "\t"
	CONVFMT = OFMT = "%.0f"
	# The series of each copy have IDs of their own, this far from those of the last.
	SERIES_APART = 1000000
}

# Prints the fields from FIRST on, which are CPU:COUNT, for every copy.
function print_counts(first, copy, i, part) {
	for (i = 1; i < first; i++)
		printf "%s%s", (i > 1 ? OFS : ""), $i
	for (copy = 0; copy < copies; copy++)
		for (i = first; i <= NF; i++) {
			split($i, part, ":")
			printf "\t%d:%.0f", part[1] + 2 * copy, part[2] * rounds
		}
	print ""
}

function print_intervals(round, row, copy, i, nr, field) {
	for (round = 0; round < rounds; round++)
		for (row = 0; row < nr_intervals; row++) {
			nr = split(intervals[row], field, /[\t:]/)
			for (copy = 0; copy < copies; copy++) {
				printf "interval\t%.0f\t%.0f", field[2] + round * ns, field[3] + round * ns
				for (i = 4; i < nr; i += 2)
					printf "\t%d:%s", field[i] + copy * SERIES_APART, field[i + 1]
				print ""
			}
		}
}

!chains && /^(pair|chain|handoff|unchained|# chain-entries)[ \t]/ { next }
/^# cpus / { print "# cpus 0-" (2 * copies - 1); next }
/^# duration-ns / { ns = $3; print "# duration-ns " ns * rounds; next }
/^[0-9]/ {
	for ($1 *= rounds; $2 < 2 * copies; $2 += 2)
		print
	next
}
$1 == "dropped" {
	for ($3 *= rounds; $2 < 2 * copies; $2 += 2)
		print
	next
}
$1 == "series" {
	for (; $3 < 2 * copies; $3 += 2) {
		print
		$2 += SERIES_APART
	}
	next
}
$1 == "chain" { print_counts(8); next }
$1 == "handoff" { print_counts(6); next }
$1 == "unchained" { $3 *= copies * rounds }
$1 == "interval" { intervals[nr_intervals++] = $0; next }
/^# end / {
	print_intervals()
	printf "# end edges %.0f", $4 * copies
	for (i = 5; i < NF; i += 2)
		if (chains || $i == "calls" || $i == "dropped")
			printf " %s %.0f", $i, $(i + 1) * ($i == "chain-ns" ? 1 : copies * rounds)
	print ""
	next
}
{ print }
