# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The explorer and the flame graph on a real recording.
. tests/browser/lib.sh

guest_explorer()
{
	record --all --chains --interval 100ms -- workload tcp 300
}

host_explorer()
{
	kmag plot snap --flame flame.svg
	same "$(xmllint --huge --xpath 'string(//*[@id="data"])' flame.svg |
		jq '.frames as $f | [range(0; $f | length; 5) | select($f[.] == 0) | $f[. + 2]] | add')" \
		"$(rows 1 snap --by context | awk '{ n += $1 } END { print n }')"
	# The way to the device differs from kernel to kernel, with what is inlined.
	[ "$SERIES_NOW" != 6.12 ] || MESSAGES=600 in_browser tasks
}
