# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the guests that measure a tool's cost per call. Under -icount a nanosecond is an instruction.

LOOPS=1000

say()
{
	awk "BEGIN { print \"$1=\" $2 }"
}

# Take the fastest of three runs, since the kernel's background work adds noise.
loop()
{
	for _ in 1 2 3; do
		workload mixed $LOOPS
	done | sort -n | head -n 1
}

# Subtracting a short run from a long one leaves out the calls that start a process.
calls_of_loop()
{
	local loops counted=0

	for loops in $LOOPS $((6 * LOOPS)); do
		echo 1 >"$PARAMETERS/reset"
		workload mixed "$loops" >/dev/null
		counted=$(($(stat_of 0 counted) - counted))
	done
	echo $((counted / 5))
}

# timed NAME COMMAND...: print COMMAND's system time, in units of 10^9 instructions.
timed()
{
	local TIMEFORMAT="$1=%3S"

	{ time "${@:2}"; } 2>&1
}
