# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Intervals: the module's relay stream, and the features that use it.

guest_intervals()
{
	record --all --interval 100ms -- sh -c 'workload getppid 20000; sleep 1.5; workload tcp 500'
}

host_intervals()
{
	local split

	intervals_add_up snap
	holds "$(grep -c ^interval snap) > 20"
	# Split the recording at a time within the command's sleep.
	split=$(awk '$1 == "series" && $6 == "tcp_connect" { id = $2 }
		$1 == "interval" && id && $0 ~ "\t" id ":" { print $2 / 1e9 - 0.5; exit }' snap)
	holds "$(rows 1 snap --time "..$split" --function '*sys_getppid') >= 20000"
	same "$(rows 1 snap --time "$split.." --function tcp_sendmsg)" 1000
	refuses 1 "'tcp_sendmsg' did not run within --time" kmag report snap --time "..$split" --function tcp_sendmsg --debug-dir "$KERNEL"
	same "$({ rows 1 snap --raw --by cpu --time ..1s; rows 1 snap --raw --by cpu --time 1s..; } | awk '{ n += $1 } END { print n }')" \
		"$(total snap calls)"
	kmag plot snap --timeline timeline.svg --function 'tcp_sendmsg,*sys_getppid'
	has <(svg_text timeline.svg) tcp_sendmsg "steps of 100 ms"
}

guest_slow_reader()
{
	start_recording --all --function 'many_*' --interval 10ms
	kill -STOP "$RECORDER"
	for _ in {1..8}; do
		fixture 0 edges 100
		sleep 0.1
	done
	kill -CONT "$RECORDER"
	stop_recording
	has recorder.err "the reader fell behind" "no call was lost"
	same "$(total snap calls) $(total snap dropped)" "204800 0"
}

host_slow_reader()
{
	intervals_add_up snap
	exits 0 kmag report snap --limit 1
	has out "the reader fell behind"
}

# Make calls in the background for top to show. Their low priority keeps the emulator quick.
start_calls()
{
	taskset -p 1 $BASHPID >/dev/null
	nice -n 10 workload tell 100000000 "$FIXTURE/run" names &
}

guest_top_in_batch()
{
	start_calls
	kmag top --ko /run/lab/kmag.ko --module kmag_fixture --interval 300ms --count 3 --limit 2 >out
	kill $!
	same "$(grep -c '^# .* calls/s' out)" 3
	same "$(tail -n 3 out | awk 'NF { print $3 }' | xargs)" "s_next s_next"
	tail -n 3 out | awk 'NR == 1 { five = $2 } NR == 2 { exit !(five / $2 > 1.6 && five / $2 < 1.7) }'
	[ ! -d /sys/module/kmag ]
}

guest_top_in_a_terminal()
{
	LC_ALL=C.UTF-8
	start_calls
	BUSY=$!
	trap 'kill $BUSY; terminal kill-server' EXIT
	terminal new-session -d -x 100 -y 24 \
		'kmag top --ko /run/lab/kmag.ko --module kmag_fixture --interval 300ms; echo "status $?"; sleep 100'
	wait_until shows 'Callers of s_next'
	has screen "kmag top: the whole system" "/s  fix_second"
	cp screen first

	terminal send-keys s s
	wait_until shows 'sort: name'
	has screen "Callees of fix_second"
	terminal send-keys Down
	wait_until shows 'Callees of run_names'
	has screen "/s  run_write" "/s  work"

	terminal send-keys / w o r Enter
	wait_until shows 'filter: wor *$'
	has screen "Callers of work"
	lacks screen s_next
	terminal send-keys Space
	wait_until shows paused

	terminal send-keys q
	wait_until shows 'status 0'
	[ ! -d /sys/module/kmag ]
}
