# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# The memory that a long recording with intervals or rings takes.

# Print, in KiB, the recorder's RssAnon, kmag's and relay's vmalloc, and unreclaimable slab.
memory_in_use()
{
	awk '/^RssAnon/ { print $2 }' "/proc/$RECORDER/status"
	awk '/kmag|relay/ { n += $2 } END { print n / 1024 }' /proc/vmallocinfo
	awk '/^SUnreclaim/ { print $2 }' /proc/meminfo
}

guest_memory_stays_flat()
{
	local early late busy

	start_recording --all --function 'tcp_*' --interval 10ms
	workload tcp 100000000 &
	busy=$!
	sleep 1
	mapfile -t early < <(memory_in_use)
	sleep 9
	mapfile -t late < <(memory_in_use)
	pkill -P $busy
	kill $busy 2>/dev/null || true
	stop_recording
	echo "figure: after 1 s and 10 s, in KiB: recorder ${early[0]} ${late[0]}, tables ${early[1]} ${late[1]}, slab ${early[2]} ${late[2]}; the file has $(($(wc -c <snap) / 1024))"
	holds "${late[0]} <= ${early[0]} + 64 && ${late[1]} == ${early[1]} && ${late[2]} < ${early[2]} + 512"
	holds "$(wc -c <snap) > 128 * 1024"
	rm snap
}

guest_the_rings_take_no_more_memory_in_ten_minutes()
{
	local early late busy

	[ "$SERIES_NOW" = 6.12 ] || skip "one kernel is enough for so long a test"
	start_recording --all --last 1M --until slow=1h,warning
	sh -c 'while :; do workload tcp 300; workload forks 30; workload files 30 /run/file; done' &
	busy=$!
	sleep 30
	mapfile -t early < <(memory_in_use)
	sleep 600
	mapfile -t late < <(memory_in_use)
	kill $busy
	stop_recording
	echo "figure: after 30 s and 630 s of $(total snap calls) calls, in KiB: recorder ${early[0]} ${late[0]}, tables ${early[1]} ${late[1]}, slab ${early[2]} ${late[2]}"
	holds "${late[0]} <= ${early[0]} + 64 && ${late[1]} == ${early[1]} && ${late[2]} < ${early[2]} + 2048"
	holds "$(total snap calls) > 20 * 1048576"
	rm snap
}
