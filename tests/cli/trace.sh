# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The views of a trace. The expected numbers follow from the two small traces named below.
. tests/cli-lib.sh

CALLS=$TOP/tests/traces/snapshot/trace-of-calls
LINES_HIT=$TOP/tests/traces/snapshot/trace-of-lines

test_flow_and_its_selection()
{
	kmag report --flow "$CALLS" >text
	has text '30.0 ms    0  __x64_sys_open(name="/a b") = -ENOENT' \
		"10.0 ms    0      lookup(file=&root, flags=<optimised out>) = -ENOENT" \
		"no return    1  [softirq] lookup(file=<unreadable>" \
		'a "task"\x1b[1m/7' "3 calls (37.5%) dropped"
	same "$(rows 1 "$CALLS" --flow --object 2)" 5000
	same "$(rows 1,6 "$CALLS" --flow --hide '*open' --context task | xargs)" "1000 0 5000 0 6000 1"
	same "$(rows 1 "$CALLS" --flow --under '*open' --depth 1 | xargs)" "0 1000 5000"
	same "$(rows 1 "$CALLS" --flow --time 2us..7us | xargs)" "5000 6000"
	same "$(rows 1,2 "$CALLS" --by function --function lookup)" "4 lookup"
}

test_calls_in_order_are_selected_like_counts()
{
	local path=(--under '*open' --above lookup)

	# The call at 6000 is two levels beneath the system call.
	same "$(rows 1 "$CALLS" --flow "${path[@]}" --depth 1 | xargs)" "0 1000 5000"
	same "$(rows 1 "$CALLS" --flow "${path[@]}" --depth 2 | xargs)" "0 1000 5000 6000"
	refuses 1 "matches 'lokup'; the nearest are: lookup" kmag report "$CALLS" --function lokup
	exits 1 kmag report "$CALLS" --function lokup --by edge
	has err "matches 'lokup'; the nearest are: lookup"
	refuses 1 "no source path" kmag report "$CALLS" --times --filter net
}

# The trace has a softirq's call within a task's, and a caller that was not traced.
test_every_view_follows_the_selection()
{
	local view options words

	sed 's/^call\t2\t0\t2/call\t2\t4\t1/' "$CALLS" >snap
	for options in "--under __x64_sys_open" "--under entry --depth 1" "--above lookup --depth 1" \
		"--under entry --above lookup --depth 1" "--under lookup --context task" "--cpus 1"; do
		read -ra words <<<"$options"
		same "$options: $(rows 2 snap --times "${words[@]}" | sort | xargs)" \
			"$options: $(rows 2,3 snap --by edge "${words[@]}" | xargs -n 1 | grep -v entry | sort -u | xargs)"
		same "$options: $(rows 1,2 snap --times "${words[@]}" | grep lookup)" \
			"$options: $(rows 1,2 snap --by function "${words[@]}" | grep lookup)"
	done
	for view in flow times errors changes layout points; do
		kmag report snap --$view --function lookup --context task --object 2 | head -n 1 >heading
		has heading "; --function lookup --context task --object 2"
		refuses 1 "matches 'nosuch'" kmag report snap --$view --function nosuch
		refuses 1 "the object '9'" kmag report snap --$view --object 9
		refuses 2 "only counts have" kmag report snap --$view --min-calls 2
	done
	same "$(rows 1 snap --points --hide lookup | xargs)" "__x64_sys_open __x64_sys_open shy"
	same "$(rows 6 snap --points --function shy)" "it is notrace"
	refuses 1 "nothing matches" kmag export --format chrome snap --time 1s..
	same "$(rows 1 snap --points --context softirq | uniq)" lookup
	same "$(rows 5,6 snap --errors --under lookup | xargs)" "0 lookup 0 lookup 1 lookup"
	same "$(rows 6 snap --errors --hide lookup)" __x64_sys_open
	same "$(rows 1 snap --changes --time 1ms..)" 12005000
	kmag plot snap --time 2us..6us --function lookup --latency latency.svg
	svg_text latency.svg >text
	has text "median 12.0 ms" "--time"
	refuses 1 "works with its calls in order" kmag report snap --by edge --time 2us..
}

test_inlined_functions_are_shown_and_selected()
{
	sed '/^site\tlookup/s|$|\twalk\tfs/namei.c:5\tfs/namei.c:8|' "$CALLS" >snap
	same "$(rows 1,12 snap --flow --inline --under walk)" "6000 walk"
	same "$(rows 1,2 snap --times --inline --under walk)" "1 lookup"
	same "$(rows 1 snap --flow --inline --under '*open' --depth 2 | xargs)" "0 1000 5000"
	kmag report snap --flow --errors --inline >text
	same "$(matches -cF "[inlined walk] lookup(" text)" 2
	kmag export --format chrome --inline snap >trace.json
	has trace.json '"through inlined":"walk"'
	refuses 1 "add --inline" kmag report snap --flow --under walk
	refuses 2 "no entry or return" kmag report snap --times --inline
	refuses 2 "no entry or return" kmag plot snap --latency out.svg --inline
}

test_clones_are_folded_unless_raw()
{
	# The recursive call becomes that of a split-off part.
	sed -e '/^point\tcall\tshy/c\point\tcall\tlookup.part.0\tvmlinux+0x400\t0\tlookup\tfs/namei.c:20\t-' \
		-e 's/^call\t2\t3\(.*\)\t&root.*/call\t3\t3\1/' \
		-e 's/\(lookup+0x8\t\)lookup\(\tvmlinux+0x308\tvmlinux+0x\)300/\1lookup.part.0\2400/' "$CALLS" >snap
	same "$(rows 1-4 snap --times --function lookup)" "3 lookup 12001000 12001000"
	same "$(rows 1-4 snap --times --function lookup --raw | xargs)" \
		"3 lookup 12001000 2001000 1 lookup.part.0 10000000 10000000"
}

test_times_count_a_recursion_once()
{
	same "$(rows 1-10 "$CALLS" --times)" \
		"1 __x64_sys_open 30000000 17999000 30000000 30000000 30000000 30000000 30000000 0
4 lookup 12001000 12001000 1000 10000000 12000000 12000000 12000000 1"
	same "$(rows 2 "$CALLS" --times --weight calls | xargs)" "lookup __x64_sys_open"
	refuses 1 "and no period" kmag report "$CALLS" --times --weight period
	kmag report --times "$CALLS" >text
	grep -qE '^ +10 ms \.\. +20 ms +2 ' text
	grep -qE '^ +1 µs \.\. +2 µs +1 ' text
}

test_errors_follow_the_same_errno()
{
	same "$(rows 3-7,9 "$CALLS" --errors)" "open -ENOENT 0 lookup fs/namei.c syscall
open -ENOENT 1 lookup fs/namei.c:27 syscall
open -ENOENT 2 __x64_sys_open fs/open.c:14 syscall
 -EACCES 0 lookup fs/namei.c handled"
}

test_changes_layout_and_points()
{
	kmag report --changes --layout --points "$CALLS" >text
	has text "lookup?" "(before lookup)" "(a hole of 3 bytes)" "cache line 1" \
		"shy(): not hooked, as it is notrace"
	same "$(rows 2-5 "$CALLS" --members pos)" "&root pos 0 -5"
	refuses 1 "no member 'po'" kmag report --members po "$CALLS"
}

test_hits()
{
	kmag report "$LINES_HIT" >text
	has text "2 hits in" "n=3" "stack 1: 2 hits" "helper (inlined)" "outer"
	same "$(rows 1 "$LINES_HIT" --under outer | wc -l)" 2
	kmag report "$LINES_HIT" --hide outer >text
	lacks text "  outer"
	refuses 2 "need a trace of calls" kmag report --times "$LINES_HIT"
	refuses 1 "has a time" kmag plot --latency out.svg "$LINES_HIT"
}

test_pictures_keep_text_as_text()
{
	kmag plot "$CALLS" -o graph.svg --weight time --latency latency.svg --history history.svg
	svg_text graph.svg >text
	has text "12.0 ms" "30.0 ms" dropped
	svg_text latency.svg >text
	has text lookup "median 10.0 ms, longest 12.0 ms" dropped
	svg_text history.svg >text
	# shellcheck disable=SC2016 # a name that must stay text
	has text "#1 state" '`SHUT`</script>' dropped
	sample >snap
	exits 1 kmag plot snap -o graph.svg --weight time
	has err "record with kmag trace"
}

test_export()
{
	kmag export --format chrome "$CALLS" >trace.json
	same "$(jq -c '[.traceEvents[] | select(.ph == "X") | [.ts, .dur, .args.return]]' trace.json)" \
		'[[0,30000,"-ENOENT"],[1,1,"-EACCES"],[5,12000,"-ENOENT"],[6,10000,"-ENOENT"]]'
	jq -r '.traceEvents[0].args.name' trace.json | grep -q dropped
	kmag export -o again.snap "$CALLS"
	same "$(grep -E '^(call|change|point|variable|member)\s' again.snap)" \
		"$(grep -E '^(call|change|point|variable|member)\s' "$CALLS")"
}

test_damaged_rows_are_refused()
{
	local edit

	for edit in 's/^call\t2\t3/call\t2\t4/' 's/^call\t1/call\t9/' 's/\t#2\t-\t-2$/\t#2/' \
		's/^change\t2000\t2/change\t2000\t0/' 's/load:8/store:8/' 's/\t576$/\t600/'; do
		sed "$edit" "$CALLS" >snap
		refuses 1 "changed or damaged" kmag report snap
	done
}

test_wrong_requests_say_what_to_do()
{
	local fixtures=$TOP/build/lab/${SERIES%% *}/fixtures
	local plan=(kmag trace --dry-run --vmlinux /dev/null --debug-dir "$fixtures" --module kmag_fixture)

	refuses 2 "no other option" kmag trace --plan snap --names
	refuses 2 "did not look for dropped packets" kmag report --drops "$CALLS"
	refuses 2 "this has only hits" kmag report --errors "$LINES_HIT"
	refuses 1 "no selected call took 1.0 s or more" kmag report --slower 1s "$CALLS"
	refuses 1 "there is no type 'struct nonesuch'" "${plan[@]}" --at fix_look --vars '((struct nonesuch *)thing)->a'
	refuses 1 "a ) is missing" "${plan[@]}" --at fix_look --vars '(thing->count'
	refuses 2 "go with --at" kmag trace --function f --vars a
	refuses 2 "only once" kmag trace --at f --when 'a > 1' --when 'b > 1'
	refuses 2 "only once" kmag trace --struct a --struct b
	refuses 2 "no other option" kmag trace --plan snap --under f
	refuses 1 "needs that function hooked" "${plan[@]}" --under fix_inlined
	refuses 2 "128K" kmag trace --function f --buffer 1K
	refuses 1 "only --at can trace it" "${plan[@]}" --function fix_inlined
	refuses 1 "no member 'color'; the nearest are: colour" "${plan[@]}" --struct fix_thing --members color
	refuses 1 "takes a pointer to a struct nonesuch" "${plan[@]}" --struct nonesuch
	refuses 1 "no variable 'sise'" "${plan[@]}" --at fix_line --vars sise
	refuses 1 "has no members" "${plan[@]}" --at fix_line --vars 'size->a'
	refuses 1 "expected one of ==" "${plan[@]}" --at fix_line --when 'size = 1'
	refuses 1 "no code begins at that line" "${plan[@]}" --at fix_line:1
	refuses 1 "expected FUNCTION" "${plan[@]}" --at traced.c
	sample >snap
	refuses 1 "record with kmag trace" kmag report --errors snap
	refuses 1 "has no plan" kmag trace --dry-run --plan snap
}
