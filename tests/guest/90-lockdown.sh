# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Lockdown cannot be undone, so this test has a file, and so a guest, of its own.

guest_lockdown()
{
	load kmag functions=fix_leaf enable=0

	echo integrity >/sys/kernel/security/lockdown
	record --function '*sys_getppid' --interval 50ms -- workload getppid 100
	same "$(getppids snap)" 100
	intervals_add_up snap
	echo 1 >"$PARAMETERS/enable"
	echo 1 >"$PARAMETERS/reset"
	has "$EDGES" "# end"
	echo 0 >"$PARAMETERS/enable"

	echo confidentiality >/sys/kernel/security/lockdown
	refuses 1 "lockdown is at 'confidentiality'" record -- true
	refuses 1 "not permitted" cat /dev/kmag
	refuses 1 "not permitted" cat "$EDGES"
	refuses 1 "not permitted" workload tell 1 "$PARAMETERS/enable" 1
	has <(dmesg) "kmag: kernel lockdown forbids tracing"
}
