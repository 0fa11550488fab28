# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the guest tests of kmag trace.

# plan ARGUMENT...: plan a trace on the host, which reads the kernel's debug file much faster.
plan()
{
	kmag trace --dry-run --vmlinux "$VMLINUX" "$@"
}

trace()
{
	kmag trace --ko /run/lab/kmag.ko --no-resolve "$@"
}

# trace_fixture COMMAND ARGUMENT...
trace_fixture()
{
	trace --debug-dir /run/lab --module kmag_fixture "${@:2}" -- workload tell 1 "$FIXTURE/run" "$1"
}

# view FIELDS ARGUMENT...
view()
{
	rows "$@" --debug-dir "$LAB/fixtures" --debug-dir "$KERNEL"
}

line_of()
{
	grep -h -n "mark: $1 " "$TOP"/tests/modules/{traced,repeats,kmag_picky}.c | cut -d : -f 1
}

# Values may be written as signed decimals, so look for kernel addresses in decimal and in hex.
# INT_MIN is no address, but the state of a free rwlock under PREEMPT_RT.
has_no_address()
{
	same "$(grep -vE '^(#|variable|constant)' "$1" | sed 's/-2147483648\b/INT_MIN/g' |
		matches -E 'ffff[0-9a-f]{8}|[[:space:]](-[0-9]{8,15}|1844[0-9]{16})([[:space:]]|$)')" ""
}
