# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Lockdown cannot be undone, so this test has a file, and so a guest, of its own.

guest_unsigned_module()
{
	echo 1 >/sys/module/module/parameters/sig_enforce
	refuses 1 "loads only signed modules" record --chains -- true
	has err sign-file --vm
	exits 0 kmag doctor --debug-dir .
	has out "warn  signing"

	mountpoint -q /sys/kernel/security || mount -t securityfs none /sys/kernel/security
	echo integrity >/sys/kernel/security/lockdown
	ENGINE='' record -- workload tcp 30 2>err
	has err "counting with ftrace, which is slower and gives only pairs, because" "loads only signed modules"
}

host_unsigned_module()
{
	same "$(calls snap tcp_sendmsg) $(total snap dropped)" "60 0"
	without_debug_files kmag-plot snap --filter net
	has kmag-graph.svg '>tcp_sendmsg<' net/ipv4/tcp.c
}
