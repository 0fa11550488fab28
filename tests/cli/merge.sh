# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What kmag merge leaves out, and whether its advice on losses names parameters or options.
. tests/cli-lib.sh

TRACES=$TOP/tests/traces
CALLS=$TRACES/snapshot/trace-of-calls

# Print a snapshot as the module writes it, with full tables of edges and of chains.
from_module()
{
	xz -dc "$TOP/tests/recordings/1-losses.snap.xz" | grep -v '^# scope'
}

from_record()
{
	from_module | sed "2a# scope 'true'"
}

test_calls_in_order_are_not_left_out_silently()
{
	exits 0 kmag merge "$CALLS" "$CALLS" -o sum
	has err "the calls in order, with their values and changes, stay in their own files"
	sample >counts
	exits 0 kmag merge counts counts -o sum
	lacks err "in order"
}

test_advice_is_in_the_recorders_words()
{
	local name source cure wrong

	from_module >module
	from_record >record
	cp "$CALLS" trace
	cp "$TRACES/ftrace/lost" ftrace
	while read -r source cure wrong; do
		kmag merge "$source" "$source" -o sum
		kmag merge sum sum -o sum-of-sums
		for name in "$source" sum sum-of-sums; do
			kmag report "$name" >text
			has text "$cure"
			lacks text "$wrong"
		done
	done <<-EOF
		module entries=65536 --entries
		module chain_entries= --chain-entries
		record --entries entries=
		record --chain-entries chain_entries
		trace --buffer entries
		ftrace buffer_size_kb --buffer
	EOF
}

test_a_mixed_sum_names_each_tool_that_lost_calls()
{
	from_record >record
	kmag merge record "$CALLS" "$TRACES/ftrace/lost" -o sum
	kmag report sum >text
	has text "--entries 65536" --buffer buffer_size_kb
	kmag merge "$CALLS" "$TRACES/ftrace/function" -o sum
	kmag report sum >text
	has text --buffer
	lacks text "lost by the tracer" entries
}

test_warnings_and_times_are_not_lost_silently()
{
	local i

	for i in {1..17}; do
		sample | sed "2a# warning number $i" >"part$i"
	done
	kmag merge part{1..16} part1 -o sum
	lacks sum "more warnings"
	kmag merge part{1..17} -o sum
	has sum "number 16" "more warnings"

	kmag merge "$CALLS" "$TOP/tests/recordings/1-chains.snap.xz" -o sum
	has sum "the times are those of some calls only"
	kmag merge "$CALLS" "$CALLS" -o sum
	lacks sum "the times are"
}
