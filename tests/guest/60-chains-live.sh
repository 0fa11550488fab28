# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A snapshot that is read while both CPUs count has chains that add up to its edges.

guest_chains_read_while_counting()
{
	local i

	load kmag chains=1 'functions=tcp_*,ip_*,vfs_*,*vmalloc*,*resched*,work'
	workload reload 2 /run/lab/kmag_other.ko kmag_other /run/lab/kmag_twin.ko kmag_twin
	workload tcp 3000 &
	for i in 1 2 3 4; do
		cat "$EDGES" >snap$i
	done
	wait $!
}

host_chains_read_while_counting()
{
	local file

	for file in snap?; do
		chains_add_up "$file"
		kmag report "$file" --limit 1 >text
		lacks text "not match"
	done
}
