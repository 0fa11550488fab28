# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A machine with no boot image, as under WSL2: the running kernel's code, against the debug files.

guest_code_from_kcore()
{
	KMAG_CACHE=/nonexistent kmag record --ko /run/lab/kmag.ko --pairs -o resolved -- workload tcp 300 2>err
	has err "will lack lines, inlined functions and local variables"
}

# calls_by_caller ARGUMENT...
calls_by_caller()
{
	rows 1-3 "$@" --by edge | awk '{ sum[$2 " " $3] += $1 } END { for (edge in sum) print edge, sum[edge] }'
}

host_code_from_kcore()
{
	local all same

	same "$(rows 3 resolved --function tcp_sendmsg --debug-dir .)" net/ipv4/tcp.c
	lacks resolved ffffff
	calls_by_caller resolved --debug-dir . >derived
	calls_by_caller resolved >true
	# Only DWARF has lines.
	same "$(rows 4 resolved --function tcp_sendmsg | grep -c '^[1-9]')" 1
	read -r all same < <(awk 'FILENAME == "true" { truth[$1, $2] = $3; all += $3; next }
		{ same += $3 < truth[$1, $2] ? $3 : truth[$1, $2] } END { print all, same }' true derived)
	echo "figure: $same of $all calls have the caller that the debug files give"
	holds "$all > 50000 && $same >= 0.999 * $all"
}
