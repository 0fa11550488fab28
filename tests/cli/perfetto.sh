# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# The Chrome export, under the rules of Perfetto's trace processor: importers/json and
# importers/common/slice_tracker.cc.
. tests/cli-lib.sh

# slices FILE ROUNDING: print "DEPTH NAME NS" for each slice that Perfetto makes, and fail on an
# event that it would drop. It turns microseconds into nanoseconds as a double; older versions with
# "floor", newer ones with "round". A thread's slices must nest, and tid 0 is the idle task.
slices()
{
	jq -r 'def ns: . * 1000 | '"$2"';
		.traceEvents[] | select(.ph != "M") |
		if (.ph == "X" and (.dur | type) == "number" or .ph == "i" and (.s // "t") == "t") and
		   (.pid | type) == "number" and .tid > 0 and .tid != .pid and (.name | type) == "string"
		then "\(.tid) \(.ts | ns) \(.dur // 0 | ns) \(.name)" else error end' "$1" |
		sort -s -n -k 2,2 | awk '{
			while (depth[$1] && end[$1, depth[$1]] <= $2)
				depth[$1]--
			if (depth[$1] && $2 + $3 > end[$1, depth[$1]])
				exit 1
			print depth[$1] + 0, $4, $3
			end[$1, ++depth[$1]] = $2 + $3
		}'
}

# check_export RECORDING: each call that returned is a slice with its time and its depth.
check_export()
{
	local rounding

	kmag export "$1" --format chrome >trace.json
	for rounding in floor round; do
		slices trace.json $rounding >made
		same "$(awk '$3 { print $2, $3 }' made | sort)" "$(rows 7,8 "$1" --flow | awk '$2' | sort)"
	done
	same "$(jq '[.traceEvents[] | select(.ph != "M").tid] -
		    [.traceEvents[] | select(.name == "thread_name" and .args.name != "").tid]' trace.json)" "[]"
}

test_a_trace_of_kmag()
{
	check_export "$TOP/tests/traces/snapshot/trace-of-calls"
}

test_function_graph()
{
	local file

	for file in graph graph-switch report-graph; do
		check_export "$TOP/tests/traces/ftrace/$file"
	done
}

# As doubles, some of these times fall just short of their nanosecond.
test_calls_that_touch()
{
	awk 'BEGIN {
		print " 0)               |  outer() {"
		for (i = 1; i <= 300; i++)
			printf " 0)   1.%03d us    |    inner();\n", i
		print " 0) ! 345.150 us  |  }"
	}' >trace
	check_export trace
	same "$(cut -d ' ' -f 1,2 made | uniq -c | xargs)" "1 0 outer 300 1 inner"
}

# The kernel prints seven digits, so the callees' times can add up to more than their caller's.
test_callees_end_with_their_caller()
{
	cat >trace <<-EOF
		 0)               |  outer() {
		 0) @ 999999.9 us |    long();
		 0)   0.700 us    |    short();
		 0) $ 1000000 us  |  }
	EOF
	kmag export trace --format chrome >trace.json
	same "$(slices trace.json round | xargs)" "0 outer 1000000000 1 long 999999900 1 short 100"
}
