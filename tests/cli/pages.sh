# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Tests the explorer's pages, and the files with scripts, in real browsers.
. tests/cli-lib.sh
. tests/browser/lib.sh

recordings()
{
	two_paths >before
	two_paths_later >after
	markup_names >markup
	two_probes >namesakes
	ln -s "$TOP/tests/browser/mixed.snap.xz" mixed
	ln -s "$TOP/tests/recordings/1-samples.snap.xz" samples
}

test_explorer()
{
	recordings
	sample >pairs
	printf '%s\n' "1 root endless" "2 other quick" | chains >slow
	mock_endless_dot
	in_browser pages
}

test_address()
{
	recordings
	sample | grep -v ^function >bare
	in_browser address
}

test_selecting()
{
	recordings
	sample >parts
	sample | sed 's/^300\t/200\t/; s/calls 512/calls 412/' >parts-later
	four_sites 6.0.0 10 "9 0 1" "4 1 2" >sites
	four_sites 6.0.0 10 "9 0 1" "6 1 3" >sites-later
	four_sites 6.1.0 30 "9 0 1" "6 1 3" >sites-moved
	# The second call goes through a pointer, to xmit before and to drop after.
	sed 's/call xmit vmlinux+0x300/call-indirect - -/' sites >pointer
	sed 's/+0x3 drop vmlinux+0x103/+0x2 drop vmlinux+0x102/; s/call xmit vmlinux+0x300/call-indirect - -/' \
		sites-later >pointer-later
	in_browser selecting
}

test_failures()
{
	recordings
	echo "1 root broken" | chains >broken
	mock_dot broken "printf 'first line\nsecond line\n' >&2; exit 1"
	in_browser failures
}

test_handling()
{
	recordings
	in_browser handling
}

# graph_trace US: function_graph's text for a read that sleeps for US microseconds.
graph_trace()
{
	cat <<-EOF
		# tracer: function_graph
		 0)               |  vfs_read() {
		 0)   0.300 us    |    lock();
		 0)   0.300 us    |    lock();
		 0)   0.300 us    |    lock();
		 0) # $1.000 us |    schedule();
		 0) # $(($1 + 500)).000 us |  }
	EOF
}

test_weights()
{
	recordings
	graph_trace 2000 >graph
	graph_trace 1000 >graph-later
	ln -s "$TOP/tests/recordings/1-trace.snap.xz" trace
	printf 'cat 7 1.00000%d: %d cycles:\n\tffffffff81000010 vfs_read+0x10 ([kernel.kallsyms])\n\n' \
		1 1000 2 2000 >perf
	in_browser weights
}

saved_files()
{
	recordings
	DROPPED=7 two_paths >losses
	in_browser files
}

test_files_in_chromium()
{
	saved_files
}

test_files_in_firefox()
{
	BROWSER=firefox saved_files
}
