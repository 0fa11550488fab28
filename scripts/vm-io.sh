# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # vm.sh sets the variables
# The host's end of a guest's standard input, output and error, for vm.sh. Each is a
# virtio-serial port, which QEMU connects to a named pipe in $work.

# tell_guest MESSAGE: on the control port. vm-init.sh has the messages.
tell_guest()
{
	echo "$1" 1<>"$work/control.in"
}

# The guest would block on a port that nobody reads.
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
		# Only so that /proc tells await_output how many bytes have passed.
		(trap '' INT && exec dd bs=64K status=none) <"$work/$name" >"$work/$name.counted" &
		counters+=($!)
	done
	exec 3>"$work/stdout" 4>"$work/stderr"
}

# await_output STDOUT-BYTES STDERR-BYTES: QEMU holds output back from a slow reader, and
# drops that when it quits.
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

# QEMU reads from the pipe that is open as descriptor 5, and passes its end on to the guest.
begin_input()
{
	if [ "$input" != none ] && [ -t 0 ]; then
		terminal_modes=$(stty -g)
		# Ctrl-Z would stop kmag alone, and the keys for the shell would go on to the guest.
		stty susp undef
	fi
	if [ "$input" = terminal ]; then
		# The guest's terminal acts on all keys but Ctrl-\, by which a guest that hangs is ended.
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
