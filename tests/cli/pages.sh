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
	namesakes >namesakes
	ln -s "$TOP/tests/browser/mixed.snap.xz" mixed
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

saved_files()
{
	recordings
	ln -s "$TOP/tests/recordings/1-samples.snap.xz" samples
	DROPPED=7 two_paths >losses
	in_browser files
}

test_files_in_chromium()
{
	saved_files
}

test_files_in_firefox()
{
	ENGINE=firefox saved_files
}
