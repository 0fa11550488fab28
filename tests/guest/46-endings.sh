# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# However a recording ends, what was counted is saved, and kmag says why it ended.

TRACE_FIXTURE=(kmag trace --no-resolve --debug-dir /run/lab --module kmag_fixture --function fix_leaf)

# calls_then SCRIPT: set COMMAND to call fix_leaf 3 times and then run SCRIPT, where $PPID is kmag.
calls_then()
{
	COMMAND=(sh -c 'workload tell 1 "$0" "calls 3"; '"$1" "$FIXTURE/run")
}

# rescued: print the name of the fallback recording that kmag reported in "err".
rescued()
{
	grep -o '[^ ]*/kmag-[0-9a-zA-Z]*\.snap' err
}

guest_any_signal_saves_and_is_named()
{
	local signal

	load kmag enable=0
	for signal in HUP INT QUIT TERM USR1 ALRM XCPU PIPE RTMIN+3; do
		calls_then "kill -s $(kill -l $signal) \$PPID; exec sleep 1000"
		exits 0 env --default-signal kmag record --no-resolve --function fix_leaf -o $signal -- "${COMMAND[@]}"
		has err "stopped by SIG$signal"
		has $signal "# stop-reason kmag got SIG$signal"
		same "$(total $signal calls)" 3
	done
	calls_then 'kill -s USR2 $PPID; exec sleep 1000'
	exits 0 "${TRACE_FIXTURE[@]}" -o trace -- "${COMMAND[@]}"
	has trace "# stop-reason kmag got SIGUSR2"
	same "$(grep -c ^call trace)" 3
}

guest_an_ignored_signal_stays_ignored()
{
	load kmag enable=0
	# The command goes on only once kmag has no SIGHUP pending.
	calls_then 'kill -s HUP $PPID $$
		while grep -q "^ShdPnd:.*[13579bdf]$" /proc/$PPID/status; do :; done
		workload tell 1 "$0" "calls 4"'
	exits 0 nohup kmag record --no-resolve --function fix_leaf -o snap -- "${COMMAND[@]}"
	same "$(total snap calls)" 7
	has snap "# stop-reason the command exited with status 0"
}

guest_other_endings_are_named()
{
	load kmag enable=0
	calls_then 'kill -s KILL $$'
	exits 0 record --function fix_leaf -- "${COMMAND[@]}"
	has err "sh was ended by a signal: Killed"
	has snap "# stop-reason the command was ended by a signal: Killed (SIGKILL)"
	same "$(total snap calls)" 3

	record --function fix_leaf -d 1ms
	has snap "# stop-reason the time was up"
	sleep 1000 &
	record --function fix_leaf --pid $! -- sh -c "kill $!; exec sleep 1000"
	has snap "# stop-reason process $! ended"
}

guest_a_vanished_module_keeps_its_counts()
{
	load kmag_twin
	exits 0 record --module kmag_twin,kmag_fixture --chains --interval 10ms -- \
		sh -c 'rmmod kmag_twin; workload tell 1 "$0" "calls 3"' "$FIXTURE/run"
	same "$(calls snap twin_farewell) $(calls snap fix_leaf)" "1 3"
	has snap "# stop-reason the command exited with status 0"
	exits 0 kmag report snap --tree --debug-dir .
	has out twin_farewell
	lacks out "not match"
}

# small_disk KIB: mount a tmpfs of that size on "small" until the test ends.
small_disk()
{
	mkdir small
	mount -t tmpfs -o "size=$1k" none small
	trap 'umount small' EXIT
}

# Arguments to record endless calls of 256 functions, whose intervals soon fill the disk.
BUSY=(--no-resolve --function 'many_*' --interval 1ms -o small/snap -- workload tell 100000000 "$FIXTURE/run" "edges 1")

guest_a_full_disk_ends_the_intervals()
{
	load kmag enable=0
	small_disk 64
	echo precious >small/snap
	# TMPDIR is on the same small disk, so kmag must fall back to /var/tmp.
	exits 1 env TMPDIR=small kmag record "${BUSY[@]}"
	has err "the recording ended early: cannot write the intervals: No space left" "The recording is in /var/tmp/kmag-"
	mv "$(rescued)" snap
	same "$(ls -A small) $(cat small/snap)" "snap precious"
}

host_a_full_disk_ends_the_intervals()
{
	has snap "# stop-reason cannot write the intervals: No space left"
	holds "$(total snap calls) > 256 && $(grep -E '^(series|interval)' snap | wc -c) > 60 * 1024"
	intervals_add_up snap
	exits 0 kmag report snap --time 0s.. --limit 1 --debug-dir "$LAB/fixtures"
	has out "the recording ended early"
}

guest_with_no_room_anywhere_the_totals_are_saved()
{
	load kmag enable=0
	small_disk 128
	exits 1 unshare -m sh -c 'mount --bind small /var/tmp; mount --bind small /dev/shm; TMPDIR=small exec kmag record "$@"' sh "${BUSY[@]}"
	has err "the intervals were left out" "Only the totals are in small/snap"
	same "$(ls -A small)" snap
	cp small/snap .
}

host_with_no_room_anywhere_the_totals_are_saved()
{
	holds "$(total snap calls) > 256"
	exits 0 kmag report snap --limit 1 --debug-dir "$LAB/fixtures"
	has out "the intervals were left out, as there was no room for them"
}

# This command makes reads of the module's stream fail with EISDIR. Run it in a mount namespace.
BREAK_STREAM='mkdir -p broken/stream0; mount --bind broken /sys/kernel/debug/kmag'

guest_a_broken_stream_costs_only_the_intervals()
{
	load kmag enable=0
	# kmag is stopped by SIGSTOP until the calls have been made.
	calls_then 'kill -s CONT $PPID; exec sleep 1000'
	COMMAND[2]="kill -s STOP \$PPID; $BREAK_STREAM; ${COMMAND[2]}"
	exits 1 unshare -m kmag record --no-resolve --function fix_leaf --interval 10ms -o snap -- "${COMMAND[@]}"
	has snap "# stop-reason cannot read the stream" "# warning the intervals were left out"
	exits 0 kmag report snap --debug-dir .
	same "$(total snap calls)" 3
}

guest_a_broken_stream_costs_no_captured_call()
{
	kernel_has TASK_IO_ACCOUNTING || skip "the kernel does not tell how much kmag has read"
	load kmag enable=0
	# The stream breaks once kmag has read a chunk of it.
	exits 1 unshare -m "${TRACE_FIXTURE[@]}" -o snap -- sh -c 'bytes() { sed -n "s/^rchar: //p" /proc/$PPID/io; }
		before=$(bytes)
		workload tell 1 "$0" "calls 4000"
		until [ $(bytes) -ge $((before + 65536)) ]; do :; done
		'"$BREAK_STREAM; exec sleep 1000" "$FIXTURE/run"
	has snap "# stop-reason cannot read the stream" "# warning the recording ended early"
	holds "$(grep -c ^call snap) > 0"
	exits 0 kmag report snap --limit 1 --debug-dir .
}

# closed COMMAND...: run COMMAND with its standard output on a pipe that has no reader.
closed()
{
	mkfifo pipe
	# shellcheck disable=SC2094 # on purpose
	"$@" 3<>pipe >pipe 3<&-
}

guest_a_closed_pipe_costs_no_recording()
{
	load kmag enable=0
	calls_then :
	export TMPDIR=.
	exits 1 closed kmag record --no-resolve --function fix_leaf -o - -- "${COMMAND[@]}"
	has err "Broken pipe"
	same "$(total "$(rescued)" calls)" 3
	rm pipe

	exits 0 closed "${TRACE_FIXTURE[@]}" -- "${COMMAND[@]}"
	has err "the output was closed before its end; the whole trace is in ./kmag-"
	same "$(grep -c ^call "$(rescued)")" 3

	exits 1 sh -c '"$@" >/dev/full' sh "${TRACE_FIXTURE[@]}" -- "${COMMAND[@]}"
	has err "No space left"
	same "$(grep -c ^call "$(rescued)")" 3
}
