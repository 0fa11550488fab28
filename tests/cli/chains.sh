# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# How the verbs that read a recording use its chains.
. tests/cli-lib.sh

# Make a snapshot from lines "CALLS ROOT ... CALLEE", each after the line of its parent.
# Every frame has 100 bytes.
chained()
{
	awk 'function define(name) {
		if (!(name in start)) {
			start[name] = 256 * ++functions
			printf "function %s vmlinux+0x%x a.c:%d\n", name, start[name], functions
		}
	}
	BEGIN { print "# kmag snapshot 1\n# kernel 6.0.0-test x86_64 #1 SMP\n# anchor start_kernel" }
	{
		calls = $1
		$1 = ""
		id[$0] = NR
		parent = $0
		sub(/ [^ ]*$/, "", parent)
		caller = $(NF - 1)
		define(caller)
		define($NF)
		if (!((caller, $NF) in site))
			site[caller, $NF] = 8 * ++sites[caller]
		pair = sprintf("task %s+0x%x %s vmlinux+0x%x vmlinux+0x%x", caller, site[caller, $NF], $NF,
			       start[caller] + site[caller, $NF], start[$NF])
		print calls, 0, pair
		print "pair", NR, pair
		print "chain", NR, id[parent] + 0, NR, 100 * (NF - 2), 100, 0, "0:" calls
		total += calls
	}
	END { print "# end edges", NR, "calls", total, "dropped 0" }'
}

two_ways()
{
	chained <<-EOF
		2 entry send
		4 entry send alloc
		8 entry send alloc page
		10 entry open
		30 entry open alloc
		1 entry open alloc page
	EOF
}

edges_are()
{
	same "$(rows 1-3 --by edge "${@:2}" | paste -sd ,)" "$1"
}

test_under_and_above_are_exact()
{
	two_ways >kmag.snap
	edges_are "8 alloc page,4 send alloc" --under send
	edges_are "30 open alloc,1 alloc page" --under open --above page
	edges_are "4 send alloc" --under send --depth 1
	lacks <(kmag report --under send) reachable
	# Without the chains, the same edges cannot tell which calls lie beneath send.
	grep -vE '^(pair|chain) ' kmag.snap >pairs
	edges_are "9 alloc page,4 send alloc" pairs --under send
}

test_inclusive_counts()
{
	two_ways >kmag.snap
	same "$(kmag report --format json | jq -r '.rows[] | "\(.function) \(.inclusive)"' | sort | xargs)" \
		"alloc 43 open 41 page 9 send 14"
	printf '%s\n' "1 a r" "1 a r r" "1 a r r r" "5 a r r r leaf" | chained >recursion
	same "$(kmag report recursion --function r --format json | jq '.rows[0].inclusive')" 8
}

test_tree_and_backtraces()
{
	two_ways >kmag.snap
	same "$(rows 1,4,5 --tree | paste -sd ,)" \
		"55 0 entry,41 1 open,31 2 alloc,1 3 page,14 1 send,12 2 alloc,8 3 page"
	same "$(rows 1-3 --tree --above page | paste -sd ,)" \
		"1 8 page,1 8 alloc,1 8 send,1 8 entry,2 1 page,2 1 alloc,2 1 open,2 1 entry"
	same "$(rows 5 --tree --hide alloc --under send | xargs)" "send page"
	same "$(rows 5 --tree --depth 1 | xargs)" "entry open send"
}

test_deepest_stack()
{
	printf '%s\n' "1 top a" "1 top a b" "1 top a b c" "9 top z" | chained >kmag.snap
	same "$(rows 2-4 --stack --limit 1 | paste -sd ,)" "300 0 c,300 100 b,200 100 a,100 100 top"
	same "$(rows 2,4 --stack --function z | paste -sd ,)" "100 z,100 top"
}

test_dotted_edges_carry_true_counts()
{
	two_ways >kmag.snap
	kmag-plot --hide alloc -o graph.dot
	same "$(arrows graph.dot | grep dotted | xargs)" "open page dotted send page dotted"
	same "$(gvpr 'E [style == "dotted"] { print($.label) }' graph.dot | tr -dc '0-9\n' | sort | xargs)" "1 8"
}

test_merge_keeps_chains()
{
	two_ways >one
	kmag merge one one -o both
	chains_add_up both
	edges_are "16 alloc page,8 send alloc" both --under send
}

test_pairs_make_no_paths()
{
	sample >kmag.snap
	refuses 1 "--chains" kmag report --tree
	refuses 1 "--chains" kmag report --stack
}

test_broken_chains_are_refused()
{
	two_ways >good
	sed 's/^chain 2 1 /chain 2 2 /' good >loop
	refuses 1 "there is no chain 2 above this line" kmag report loop
	sed 's/^chain 2 1 2 /chain 2 1 9 /' good >stray
	refuses 1 "there is no pair 9" kmag report stray
}

test_a_handoff_has_the_context_of_its_pair()
{
	local file=$TOP/tests/traces/snapshot/all-rows

	same "$(rows 2-4,9 "$file" --by edge --context softirq | matches handoff)" "b c handoff 1"
	same "$(rows 2-4,9 "$file" --by edge --context task,nmi | matches handoff)" ""
}
