# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

export KMAG_CACHE=/nonexistent

# Make a snapshot from lines "CALLS CALLER CALLEE [CPU [CONTEXT]]". A function is
# NAME[=FILE[=MODULE]], and keeps the file that it first had.
snapshot()
{
	awk 'function define(spec,   part) {
		split(spec, part, "=")
		name = part[1]
		if (name in start)
			return
		start[name] = 256 * ++functions
		object[name] = part[3] == "" ? "vmlinux" : part[3]
		printf "function\t%s\t%s+0x%x\t%s:%d\n", name, object[name], start[name],
		       part[2] == "" ? "init/main.c" : part[2], functions
	}
	BEGIN { print "# kmag snapshot 1\n# kernel 6.0.0-test x86_64 #1 SMP\n# anchor start_kernel" }
	NF {
		define($2); caller = name
		define($3)
		site = 8 + sites[caller]++ % 200
		printf "%s\t%d\t%s\t%s+0x%x\t%s\t%s+0x%x\t%s+0x%x\n", $1, $4, $5 == "" ? "task" : $5,
		       caller, site, name, object[caller], start[caller] + site, object[name], start[name]
		edges++
		calls += $1
	}
	END { printf "# end edges %d calls %.0f dropped 0\n", edges, calls }'
}

sample()
{
	snapshot <<-EOF
		100 sys_send=net/socket.c tcp_send=net/ipv4/tcp.c
		60 tcp_send xmit=drivers/net/lo.c=lo_dev
		40 tcp_send xmit 1
		300 tcp_send lock=kernel/locking/spin.c
		7 rx_action=net/core/dev.c lock 1 softirq
		5 sys_read=fs/read.c ext4_read.isra.0=fs/ext4/file.c=ext4
	EOF
}
