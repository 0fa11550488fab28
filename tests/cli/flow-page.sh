# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A trace's calls in the explorer and in a saved page.
. tests/cli-lib.sh
. tests/browser/lib.sh

TRACES=$TOP/tests/traces/snapshot

# A trace of $1 calls of f(n), with n counting from 1.
many_calls()
{
	awk -v calls="$1" 'BEGIN {
		edge = "task main+0x8 f vmlinux+0x108 vmlinux+0x200"
		print "# kmag snapshot 1\n# kernel 6.0.0-test x86_64 #1 SMP\n# anchor start_kernel"
		print calls, 0, edge "\npair 1", edge "\nchain 1 0 1 0 0", calls, "0:" calls
		print "point call f vmlinux+0x200 0 f - -\nvariable variable n int signed 32 0 -"
		print "task 7 test\norigin 0 main+0x8 vmlinux+0x108"
		for (n = 1; n <= calls; n++)
			print "call 1 0 1 1 0 task", 10 * n, 1, n
		print "# end edges 1 calls", calls, "dropped 0"
	}'
}

pages()
{
	sed 's|"/a\\x20b|"</script><b>#1|' "$TRACES/trace-of-calls" >calls
	cp "$TRACES/trace-of-lines" hits
	many_calls 200000 | kmag plot - -o many.html
	cp "$TRACES/flight" flight
	kmag plot flight -o flight.html
	kmag plot calls -o calls.html
	kmag plot calls -o under.html --under lookup --context task
	in_browser flow
}

test_in_chromium()
{
	pages
}

test_in_firefox()
{
	BROWSER=firefox pages
}

test_a_page_with_values_is_private()
{
	umask 022
	kmag plot "$TRACES/trace-of-calls" -o values.html
	kmag plot "$TRACES/trace-of-calls" -o edges.html --min-calls 2
	sample | kmag plot - -o counts.html
	same "$(stat -c %a values.html edges.html counts.html | xargs)" "600 644 644"
	has values.html "/a b"
	lacks edges.html "/a b"
}
