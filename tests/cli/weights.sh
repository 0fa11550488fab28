# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Every verb and output follows --weight, and a diff compares like with like.
. tests/cli-lib.sh

WAITS=$TOP/tests/recordings/1-waits.snap.xz

# One slow read, and three quick writes.
durations()
{
	cat <<-'EOF'
		# tracer: function_graph
		 0)               |  sys_read() {
		 0) * 40000.00 us |    schedule();
		 0) * 50000.00 us |  }
	EOF
	for _ in 1 2 3; do
		cat <<-'EOF'
			 1)               |  sys_write() {
			 1)   1.000 us    |    copy();
			 1)   3.000 us    |  }
		EOF
	done
}

test_tables_follow_the_weight()
{
	durations >trace
	same "$(rows 1,2 trace --limit 1)" "3 copy"
	kmag report trace --weight time --format tsv 2>/dev/null | cut -f 1,2,8,9 | tr '\t' ' ' >table
	same "$(<table)" "$(printf '%s\n' 'time_ns function self calls' '50000000 sys_read 10000000 1' \
		'40000000 schedule 40000000 1' '9000 sys_write 6000 3' '3000 copy 3000 3')"
	same "$(rows 1-3 trace --weight time --by edge --above schedule)" "40000000 sys_read schedule"
	same "$(rows 1-2 trace --weight time --by cpu)" $'50000000 0\n9000 1'
	same "$(rows 1-2 trace --weight time --by module)" "50009000 vmlinux"
	same "$(rows 1-2 trace --weight time --cpus 1)" $'9000 sys_write\n3000 copy'
	has <(kmag report trace --weight time) "weighed by time: 50.0 ms in all" "40.0 ms  schedule"
	has <(kmag report trace --weight time --tree) "50.0 ms      1  sys_read"
	has <(kmag report trace --weight time --tree --above copy) "# 3.00 µs"
	has <(kmag report trace --tree) "9.00 µs  sys_write"
}

test_pictures_and_exports_follow_the_weight()
{
	durations >trace
	kmag plot trace --weight time -o graph.dot --histogram bars.svg --flame flame.svg
	has graph.dot "1×  40.0 ms" "time in and beneath it"
	has <(svg_text bars.svg) "Time by function" "40.0 ms" "10 µs"
	has flame.svg "<title>schedule: 40.0 ms</title>" "Width: the time"
	kmag plot trace --weight time --overview / -o overview.dot
	has overview.dot "50.0 ms"
	same "$(kmag export trace --weight time --format folded | grep copy)" 'sys_write_[k];copy_[k] 3000'
	has <(kmag export trace --weight time --format callgrind) "events: Nanoseconds Calls" "totals: 50009000 8"
	same "$(kmag export trace --weight time --format json | jq -c '.functions[] | select(.name == "copy") | [.calls, .time_ns]')" '[3,3000]'
}

test_a_diff_follows_the_weight()
{
	durations >before
	durations | sed 's/\* 40000.00/* 10000.00/; s/\* 50000.00/* 20000.00/' >after
	has <(kmag diff before after) "0 functions changed"
	has <(kmag diff before after --weight time --flame flame.svg -o graph.dot) \
		"-30.0 ms  changed  40.0 ms  10.0 ms  schedule"
	has flame.svg "schedule: 40.0 ms → 10.0 ms"
	has graph.dot "40.0 ms → 10.0 ms"
}

test_a_weight_that_is_lacking_is_refused()
{
	sample >kmag.snap
	refuses 1 "nothing in kmag.snap has a time; use kmag record --times, or record with kmag trace" kmag report --weight time
	refuses 1 "has a period" kmag plot --weight period
	refuses 2 "give --weight when you read it" kmag export --weight time --format snapshot
	durations | sed '3,4s/ 0)/ 1)/; 2s/ 0)/ 1)/; 5,7s/ 1)/ 0)/' >trace
	same "$(rows 1-2 trace --weight time --by cpu)" $'50006000 1\n3000 0'
	same "$(rows 1-2 trace --weight time --cpus 0)" $'3000 sys_write\n1000 copy'
	kmag merge trace -o sum.snap
	refuses 1 "does not say how its time is divided among CPUs" kmag report sum.snap --weight time --cpus 1
}

test_time_is_divided_among_cpus_by_the_calls_of_a_trace()
{
	rows 1-2 "$WAITS" --weight time --by cpu >cpus 2>/dev/null
	same "$(cut -d ' ' -f 2 cpus | sort | xargs)" "0 1"
	same "$(awk '{ sum += $1 } END { printf "%.0f", sum }' cpus)" "$(rows 1 "$WAITS" --weight time --by context 2>/dev/null | awk '{ sum += $1 } END { printf "%.0f", sum }')"
	same "$(rows 1-2 "$WAITS" --weight time --function schedule 2>/dev/null)" \
		"$(rows 2-3 "$WAITS" --times --function schedule 2>/dev/null | awk '{ print $2, $1 }')"
}

test_a_picture_by_time_has_the_long_waits_and_the_slowest_functions()
{
	local name

	kmag plot "$WAITS" --weight time -o graph.dot
	has <(arrows graph.dot) "pipe_read schedule" "locks_lock_inode_wait schedule"
	kmag plot "$WAITS" --weight time --nodes 40 -o graph.dot
	for name in $(rows 2 "$WAITS" --weight time --limit 30 2>/dev/null); do
		has graph.dot ">$name<"
	done
}

test_samples_are_normalized_by_their_number()
{
	printf '%s\n' 'a_[k];b_[k];c_[k];d_[k] 60' 'a_[k];e_[k] 30' >before
	printf '%s\n' 'a_[k];b_[k] 20' 'a_[k];e_[k] 70' >after
	has <(kmag diff before after --normalize --function b --flame flame.svg) "scaled by 1, to"
	has flame.svg "b: 60 → 20 samples"
	sed -i 's/0$/00/' after
	has <(kmag diff before after --normalize --function b --flame flame.svg) "scaled by 0.1, to"
	has flame.svg "scaled by 0.1, to" "b: 60 → 20 samples"
	kmag diff before after --normalize --overview / -o overview.dot >/dev/null
	has overview.dot ">90×"
}

test_a_diffs_legend_does_not_call_a_changed_neighbour_unchanged()
{
	printf '%s\n' 'a_[k];b_[k] 60' >before
	printf '%s\n' 'a_[k];b_[k] 20' >after
	kmag diff before after --function b -o graph.dot >/dev/null
	has <(matches '>a<' graph.dot) "60 → 20" "#f1f3f4"
	has <(sed 's/<br[^>]*>/ /g' graph.dot) "Grey: unchanged, or outside the selection."
}

test_calls_are_not_compared_with_samples()
{
	sample >kmag.snap
	echo 'a_[k];b_[k] 60' >samples
	exits 1 kmag diff kmag.snap samples --normalize
	has err "kmag.snap has calls and samples has samples, which cannot be compared"
}

test_new_and_gone_paths_lead_a_diff()
{
	snapshot >before <<-EOF
		5000 sys schedule
		1 sys hook
		1 sys deliver
		1 deliver reply
		1 reply build
		1 reply send
	EOF
	snapshot >after <<-EOF
		9000 sys schedule
		1 sys hook
		1 hook filter
		9 filter rule
	EOF
	same "$(kmag diff before after --format tsv | cut -f 5 | xargs)" \
		"function deliver reply build send filter rule schedule"
	same "$(kmag diff before after --by edge --format tsv | cut -f 6 | xargs)" \
		"callee deliver reply build send filter rule schedule"
	same "$(kmag diff before after --by path --format tsv | cut -f 2,5- | tr '\t' '|')" \
		$'status|functions|caller|path\ngone|4|sys|deliver → reply → build\nnew|2|hook|filter → rule'
	same "$(kmag diff before after | grep -oE 'filter → rule|  schedule  ' | head -n 1)" "filter → rule"
}

test_system_calls_match_across_architectures()
{
	snapshot >x86 <<-EOF
		7 entry __x64_sys_read
		7 __x64_sys_read ksys_read
		3 entry __do_sys_getppid
		2 entry __x64_sys_newfstat
		2 __x64_sys_newfstat __do_sys_newfstat
	EOF
	snapshot >arm64 <<-EOF
		7 entry __arm64_sys_read
		7 __arm64_sys_read ksys_read
		4 entry __arm64_sys_getppid
		2 entry __arm64_sys_newfstat
		2 __arm64_sys_newfstat __do_sys_newfstat
	EOF
	same "$(kmag diff x86 arm64 --format tsv | tail -n +2 | cut -f 1-5 | xargs)" "1 changed 3 4 __arm64_sys_getppid"
}

test_a_line_lies_in_the_function_that_is_named()
{
	local snap=$TOP/tests/recordings/1-chains.snap.xz

	# Each call lies in the file that defines its caller.
	rows 2,4 "$snap" --by site | sort -u | awk 'NF == 2' >calls
	rows 2,6 "$snap" --by edge | sort -u >definitions
	holds "$(wc -l <calls) > 30"
	same "$(comm -23 calls definitions)" ""
	has <(rows 2,4 "$snap" --by site --inline) "NF_HOOK include/linux/netfilter.h"
}

test_a_partition_accounts_for_every_call()
{
	local snap=$TOP/tests/browser/mixed.snap.xz left_out

	kmag report "$snap" --by context --format json >table.json
	left_out=$(jq -r '.remarks[]' table.json | sed -n 's/^left out \([0-9,]*\) calls.*/\1/p' | tr -d ,)
	holds "$left_out > 0"
	same "$(jq ".calls - ([.rows[].calls] | add)" table.json)" "$left_out"
}
