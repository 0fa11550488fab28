# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The explorer and the flame graph on a real recording.
. tests/browser/lib.sh

# browser/tasks.js expects this kernel's call path to the network device. Other kernels get only a
# quick recording.
TASKS_SERIES=6.12

guest_explorer()
{
	if [ "$SERIES_NOW" = "$TASKS_SERIES" ]; then
		# Dragging a time range needs several intervals, so sleep in case the guest is fast.
		record --all --chains --interval 100ms -- sh -c 'workload tcp 300 && sleep 0.5'
	else
		record --chains --function 'tcp_*' -- workload tcp 300
	fi
}

host_explorer()
{
	kmag plot snap --flame flame.svg
	same "$(xmllint --huge --xpath 'string(//*[@id="data"])' flame.svg |
		jq '.frames as $f | [range(0; $f | length; 5) | select($f[.] == 0) | $f[. + 2]] | add')" \
		"$(rows 1 snap --by context | awk '{ n += $1 } END { print n }')"
	[ "$SERIES_NOW" != "$TASKS_SERIES" ] || MESSAGES=600 in_browser tasks
}
