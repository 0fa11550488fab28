# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Each export must open in the tool that it is meant for, and show kmag's counts there.
. tests/cli-lib.sh

TRACES=$TOP/tests/traces

pprof()
{
	HOME=$PWD go tool pprof "$@"
}

# The *_counts functions print "COUNT FUNCTION", sorted, for each function with a count.
pprof_counts()
{
	pprof -top -nodefraction=0 "${@:2}" | awk -v column="$1" 'seen && $column + 0 {
		n = $column + 0; $1 = $2 = $3 = $4 = $5 = ""; sub(/ */, ""); print n, $0 } /flat%/ { seen = 1 }' | sort
}

callgrind_counts()
{
	callgrind_annotate --threshold=100 --show-percs=no --auto=no "$@" | tr -d , |
		sed -nE 's/^ *([1-9][0-9]*) [ 0-9.]* [^ :]*:(.*) \[.*\]$/\1 \2/p' | sort
}

test_pairs()
{
	sample >kmag.snap
	rows 1-2 | sort >expected
	kmag export -o out.pb.gz
	gzip -t out.pb.gz
	same "$(pprof_counts 1 out.pb.gz)" "$(<expected)"
	pprof -top -lines out.pb.gz >text
	has text "of 512 total" "xmit drivers/net/lo.c:3" "recorded as pairs"
	same "$(pprof -traces out.pb.gz | awk '/^-/ { n = 0; on = 1; next } on && ++n > most { most = n } END { print most }')" 2

	kmag export -o out.callgrind
	same "$(callgrind_counts out.callgrind)" "$(<expected)"
	exits 0 callgrind_annotate --auto=no --tree=calling out.callgrind
	has out "512 (100.0%)  PROGRAM TOTALS" "drivers/net/lo.c:xmit (100x) [lo_dev]"
	same "$(<err)" ""

	kmag export -o out.json
	same "$(jq -r '.functions as $f | .edges[] | "\(.calls) \($f[.caller].name) \($f[.callee].name)"' out.json | sort)" \
		"$(rows 1-3 --by edge | sort)"
	same "$(jq -c '[.unit, .calls, ([.functions[].calls] | add), .paths]' out.json)" '["calls",512,512,[]]'
	refuses 1 "only pairs, and no chains" kmag export -o out.folded
	[ ! -e out.folded ]
}

test_chains()
{
	local trace=$TRACES/ftrace/graph format

	for format in pb.gz callgrind json; do
		kmag export "$trace" -o out.$format
	done
	same "$(pprof_counts 1 out.pb.gz)" "$(rows 1-2 "$trace" | sort)"
	rows 2,7 "$trace" | awk '{ print $2, $1 }' | sort >inclusive
	same "$(pprof_counts 4 out.pb.gz)" "$(<inclusive)"
	same "$(callgrind_counts --inclusive=yes out.callgrind)" "$(<inclusive)"
	same "$(jq -c '[.calls, ([.paths[].calls] | add), ([.paths[] | select(.parent == null).inclusive] | add)]' out.json)" "[24,24,24]"
	# __check_object_size takes 20.050 us in all, of which 9.613 are in its callees.
	has <(pprof -top -sample_index=time -unit=ns out.pb.gz | tr -s ' ' | cut -d ' ' -f 2,7) "10437ns __check_object_size"
}

test_samples()
{
	kmag export "$TRACES/perf/mixed" -o out.pb.gz
	pprof -top out.pb.gz >text
	has text "Type: samples" "of 2 total" "7 events (77.8%) lost"
	has <(pprof -top -sample_index=cycles:ppp out.pb.gz) "of 4000 total"
	kmag export "$TRACES/perf/mixed" -o out.callgrind
	callgrind_annotate out.callgrind >text
	has text "Samples Period" "2 (100.0%) 4,000 (100.0%)  PROGRAM TOTALS" "7 events (77.8%) lost"
	same "$(kmag export "$TRACES/perf/mixed" --format json | jq -c '[.unit, .event, .calls, .dropped, ([.paths[].period] | add)]')" \
		'["samples","cycles:ppp",2,7,4000]'
	exits 0 kmag export "$TRACES/perf/mixed" --format folded
	has err "7 events" "weighed by its period"
}

test_selections()
{
	sample >kmag.snap
	kmag export --cpus 1 --hide xmit -o out.pb.gz
	same "$(pprof_counts 1 out.pb.gz)" "7 lock"
	same "$(kmag export "$TRACES/folded/marked" --format folded --under main --depth 1)" "main;java.lang.Thread.run 30
main;f 5
main;operator new(unsigned long) 2"
	refuses 2 "holds the whole recording" kmag export --filter net -o out.snap
}

test_parts_of_a_function_are_accounted_for()
{
	printf ' 0) | f() {\n 0) |   f.part.0();\n 0) | }\n' >trace
	exits 0 kmag export trace --format folded
	has err "left out 1 call"
	same "$(<out)" "f_[k] 1"
	same "$(kmag export trace --format folded --raw | wc -l)" 2
}

test_names_stay_text()
{
	printf 'sh 1 1.0: cycles:\n\t10 (1) a"b\\c;d<e>\xff (/bin/sh)\n\n' >trace
	same "$(kmag export trace --format json | jq -r '.functions[0].name')" '(1) a"b\c;d<e>\xff'
	same "$(kmag export trace --format folded)" 'sh;(1) a"b\c\x3bd<e>\xff 1'
	kmag export trace -o out.callgrind
	same "$(callgrind_counts out.callgrind)" '1 (1) a"b\c;d<e>\xff'
	kmag export trace -o out.pb.gz
	has <(pprof -raw out.pb.gz) '(1) a"b\c;d<e>\xff'
}

test_snapshot_keeps_every_row()
{
	kmag export "$TRACES/snapshot/all-rows" -o out.snap
	same "$(grep -v '^# \(calls\|advice\)' out.snap | sort)" "$(sort "$TRACES/snapshot/all-rows")"
}

test_no_recording_is_lost()
{
	cp "$TRACES/ftrace/graph" trace
	refuses 1 "will not be written over" kmag export trace --format snapshot -o trace
	kmag export trace -o out.folded
	kmag export trace -o out.folded
	refuses 1 "will not be written over" kmag export out.folded -o out.folded
	refuses 1 "will not be written over" kmag export trace --format json -o out.folded
	refuses 2 "give --format" kmag export trace -o out.txt
}
