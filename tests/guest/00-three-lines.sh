# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# The README's three commands. "make test" runs this file on every kernel of $SERIES.

WHOLE=../three_lines/snap

guest_three_lines()
{
	load kmag cpumask=1
	taskset -p 1 $BASHPID >/dev/null
	workload tcp 3000
	cat "$EDGES" >snap
	: >"$PINNED"
}

host_three_lines()
{
	kmag-plot snap --filter net
	has kmag-graph.svg '>tcp_sendmsg<' net/ipv4/tcp.c
	has kmag-histogram.svg tcp_
	same "$(calls snap tcp_sendmsg) $(total snap dropped)" "6000 0"
}

# leads FILE.dot FROM TO
leads()
{
	arrows "$1" | awk -v from="$2" -v to="$3" '
		{ callees[$1] = callees[$1] " " $2 }
		function visit(name,   n, i, list) {
			if (seen[name]++)
				return
			n = split(callees[name], list, " ")
			for (i = 1; i <= n; i++)
				visit(list[i])
		}
		END { visit(from); exit !seen[to] }' || fail "no way from $2 to $3 in $1"
}

host_pictures()
{
	local cluster

	kmag-plot "$WHOLE" --filter net -o net.dot
	leads net.dot "$(syscall sendto)" loopback_xmit
	leads net.dot net_rx_action sock_def_readable

	kmag-plot "$WHOLE"
	kmag-plot "$WHOLE" -o all.dot
	holds "$(gc -n <all.dot | awk '{ print $1 }') <= 80"
	leads all.dot "$(syscall sendto)" tcp_write_xmit
	lacks <(arrows all.dot) _raw_spin_lock
	for cluster in file dir module; do
		kmag-plot "$WHOLE" --cluster $cluster -o $cluster.svg
		has $cluster.svg 'class="cluster"'
	done
}

# Compare with the recording of each kernel that has run so far, this one included.
host_across_kernels()
{
	local other

	for other in ../../../../*/00-three-lines/booted; do
		other=${other%/*}/default/three_lines/snap
		# The entry of a system call matches that of another architecture.
		same "$(rows 1 "$other" --function '__*64_sys_sendto')" 6000
		kmag diff "$WHOLE" "$other" --format tsv --function 'tcp_sendmsg,__*64_sys_sendto' >changes
		same "$(sed 1d changes)" ""
		kmag merge "$WHOLE" "$other" -o sum
		same "$(KMAG_CACHE=/nonexistent rows 1-3 sum --function tcp_sendmsg)" "12000 tcp_sendmsg net/ipv4/tcp.c"
		same "$(total sum calls)" $(($(total "$WHOLE" calls) + $(total "$other" calls)))
	done
}
