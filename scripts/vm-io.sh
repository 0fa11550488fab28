# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # vm.sh sets the variables
# The host's end of a guest's standard input, output and error; sourced by vm.sh. Each is a
# virtio-serial port, which QEMU connects to a named pipe in $work.

# tell_guest MESSAGE: send it on the control port. vm-init.sh lists the messages.
tell_guest()
{
	echo "$1" 1<>"$work/control.in"
}

# If the output cannot be written, stop the command, but keep reading: the guest would block on
# a port that nobody reads.
relay_stdout()
{
	cat && return
	: >"$out/.output-failed"
	tell_guest stop
	cat >/dev/null
}

relay_stderr()
{
	cat >&2 || cat >/dev/null
}

# The pipes stay open for writing until end_output, so that QEMU can be started twice.
begin_output()
{
	local name

	relays=() counters=()
	for name in stdout stderr; do
		mkfifo "$work/$name" "$work/$name.counted"
		(trap '' INT && "relay_$name") <"$work/$name.counted" &
		relays+=($!)
		# dd is there only so that await_output can read its byte count in /proc.
		(trap '' INT && exec dd bs=64K status=none) <"$work/$name" >"$work/$name.counted" &
		counters+=($!)
	done
	exec 3>"$work/stdout" 4>"$work/stderr"
}

# await_output STDOUT-BYTES STDERR-BYTES: wait until that much output has left QEMU, which
# buffers output for a slow reader and would drop it on quitting.
await_output()
{
	local pid

	for pid in "${counters[@]}"; do
		while awk -v sent="${1:-0}" '$1 == "wchar:" { exit $2 >= sent }' "/proc/$pid/io" 2>/dev/null; do
			sleep 0.02
		done
		shift || true
	done
}

end_output()
{
	exec 3>&- 4>&-
	wait "${relays[@]}" || true
}

relay_terminal_size()
{
	local size

	while kill -0 $$ && size=$(stty size); do
		[ "$size" = "$terminal_size" ] || tell_guest "size $size"
		terminal_size=$size
		sleep 0.5
	done
}

# Feed standard input to QEMU, through the pipe that is open as descriptor 5. When that is
# closed, the guest sees the end of its input.
begin_input()
{
	if [ "$input" != none ] && [ -t 0 ]; then
		terminal_modes=$(stty -g)
		# Disable Ctrl-Z: it would stop only kmag, and keys for the shell would go to
		# the guest.
		stty susp undef
	fi
	if [ "$input" = terminal ]; then
		# Pass all keys to the guest's terminal, except Ctrl-\, which ends a guest that
		# hangs.
		stty raw -echo -iexten isig intr undef
		relay_terminal_size <&0 >/dev/null 2>&1 3>&- 4>&- 5>&- &
	fi
	if [ "$input" != none ]; then
		setpriv --pdeathsig KILL cat <&0 >&5 3>&- 4>&- 2>/dev/null &
	fi
	exec 5>&-
}

restore_terminal()
{
	[ -z "${terminal_modes:-}" ] || stty "$terminal_modes" 2>/dev/null || true
	terminal_modes=
}
