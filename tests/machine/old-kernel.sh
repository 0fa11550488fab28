# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# Debian 11's kernel, for which the module cannot be built.

RUNS_ON=5.10

guest_recording_without_a_module()
{
	kmag record -o snap -- workload tcp 30 2>err
	has err "counting with ftrace"
	kmag record -o family --no-resolve --function '*sys_getppid' -- workload family 100
	same "$(getppids family)" 900
	same "$(ls "$TRACING/instances")" ""
}

host_recording_without_a_module()
{
	same "$(calls snap tcp_sendmsg) $(total snap dropped)" "60 0"
	without_debug_files kmag-plot snap --filter net
	has kmag-graph.svg '>tcp_sendmsg<' net/ipv4/tcp.c
}
