# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Snapshots whose edges are whole, and whose other rows were edited or are missing.
. tests/cli-lib.sh

RECORDINGS=$TOP/tests/recordings
TRACES=$TOP/tests/traces
MISMATCH="not match"

# recording NAME: print a snapshot that "kmag record" or "kmag trace" of release 1.0 saved.
recording()
{
	xz -dc "$RECORDINGS/1-$1.snap.xz"
}

# Print a snapshot as if read straight from the module, perhaps while it was still counting.
from_debugfs()
{
	recording chains | grep -v '^# scope'
}

# bump KEYWORD CALLS: add CALLS to the last count of the first KEYWORD row that has a count.
bump()
{
	awk -v OFS='\t' -v keyword="$1" -v calls="$2" '!done && $1 == keyword && $NF ~ /:/ {
		split($NF, part, ":")
		$NF = sprintf("%s:%.0f", part[1], part[2] + calls)
		done = 1
	} 1'
}

# without_leaf FILE: leave out the busiest chain that no other row refers to.
without_leaf()
{
	awk 'NR == FNR {
		if ($1 == "chain" || $1 == "handoff")
			used[$3]
		if ($1 == "handoff")
			used[$5]
		if ($1 == "chain" && split($NF, part, ":") > 1)
			calls[$2] = part[2]
		next
	}
	FNR == 1 {
		for (id in calls)
			if (!(id in used) && calls[id] + 0 > most) {
				most = calls[id] + 0
				leaf = id
			}
	}
	!($1 == "chain" && $2 == leaf)' "$1" "$1"
}

warns()
{
	kmag report "$1" >text
	has text "$MISMATCH" "${@:2}"
}

is_quiet()
{
	kmag report "$1" >text 2>&1
	lacks text "$MISMATCH"
}

test_edited_chains()
{
	recording chains | bump chain 1 >added
	warns added "the chains do not match the edges: they add 1 call;"
	recording chains | bump chain -1 >fewer
	warns fewer "they lack 1 call;"
	from_debugfs | bump chain 1000000000 >billion
	warns billion "they add 1,000,000,000 calls"
	recording chains | sed '/^# end/i unchained\tdeep\t7' >unchained
	warns unchained "they add 7 calls"
	recording samples | bump chain 5 >sampled
	warns sampled "they add 5 samples"
	# The warning is saved with the recording, and is not repeated when that is read again.
	kmag export added -o again.snap
	kmag report again.snap >text
	same "$(grep -c "$MISMATCH" text)" 1
}

test_missing_chains()
{
	local name

	recording chains >recorded
	from_debugfs >live
	recording samples >sampled
	for name in recorded live sampled; do
		without_leaf $name >one-gone
		warns one-gone "they lack"
		grep -vE '^(chain|handoff)\s' $name >all-gone
		exits 0 kmag export all-gone -o again.snap
		has err "they lack"
	done
}

test_a_snapshot_read_while_counting_is_whole()
{
	from_debugfs | bump chain 20000 >live
	is_quiet live
	kmag export live -o again.snap
	is_quiet again.snap
	kmag merge live "$RECORDINGS/1-chains.snap.xz" "$RECORDINGS/1-losses.snap.xz" -o sum
	is_quiet sum
	# A CPU that has counted a call's edge, and not yet its chain.
	from_debugfs | bump chain -1 >half-counted
	is_quiet half-counted
	# If the last line states the chains' sum, they may exceed the edges by any number.
	from_debugfs | bump chain 1000000000 | sed '$s/$/ chained 1000003279 later 7/' >burst
	is_quiet burst
}

test_the_last_line_has_every_sum()
{
	from_debugfs | kmag export - -o live.snap
	bump chain 1 <live.snap >edited
	refuses 1 "the last line says chained 3279, but the rows add up to 3280" kmag report edited
	kmag export "$TRACES/snapshot/all-rows" -o all.snap
	bump handoff 1 <all.snap >edited
	refuses 1 "says handoffs 1" kmag report edited
	grep -v ^handoff all.snap >edited
	refuses 1 "says handoffs 1" kmag report edited
	sed 's/\t500\t0:3/\t501\t0:3/' all.snap >edited
	refuses 1 "says chain-ns 600" kmag report edited
	sed 's/^handoff\twork/handoff\tlater/' all.snap >newer
	is_quiet newer
	kmag export "$TRACES/snapshot/trace-of-calls" -o calls.snap
	sed '/^change\t9000/d' calls.snap >edited
	refuses 1 "says changes 3" kmag report edited
	kmag export "$TRACES/perf/clock" -o samples.snap
	sed -E '/^chain/s/(:[0-9]+:[0-9]+)$/\10/' samples.snap >edited
	refuses 1 "says periods" kmag report edited
}

test_calls_moved_between_intervals_series()
{
	sed '/^dropped/d; s/dropped 4.*/dropped 0/' "$TRACES/snapshot/all-rows" >whole
	is_quiet whole
	sed 's/\t1:1\t2:2$/\t1:2\t2:1/' whole >edited
	warns edited "the intervals do not match the edges: they add 1 call;"
}

test_edited_calls_of_a_trace()
{
	local calls=$TRACES/snapshot/trace-of-calls

	sed '/^call.*softirq/d' "$calls" >edited
	warns edited "the calls in order do not match the edges: they lack 1 call;"
	sed '/^call.*softirq/p' "$calls" >edited
	warns edited "they add 1 call;"
	sed '/^call/s/\t12000000\t/\t13000000\t/' "$calls" >edited
	warns edited "the times of the calls in order"
	sed '/^call.*\t500\t/d' "$TRACES/snapshot/trace-of-lines" >edited
	warns edited "they lack 1 hit;"
}

test_whole_files_get_no_warning()
{
	local file

	for file in "$RECORDINGS"/* "$TRACES"/{snapshot,ftrace,perf,bpf,folded}/*; do
		[[ $file != */found-* ]] || continue
		kmag export "$file" -o again.snap
		is_quiet again.snap
		kmag merge again.snap "$file" -o sum
		is_quiet sum
	done
}
