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

# edges_of ARGUMENT...: DWARF also joins the copies of a header's function, so add up by names.
edges_of()
{
	rows 1-4 "$@" --by edge | awk '{ calls = $1; $1 = ""; sum[$0] += calls } END { for (edge in sum) print sum[edge], edge }' | sort
}

host_without_debug_files()
{
	local nr found missed others wrong

	without_debug_files kmag-plot "$WHOLE" --filter net 2>err
	has err "lines, inlined functions and local variables are unknown"
	has kmag-graph.svg '>tcp_sendmsg<' net/ipv4/tcp.c "only a directory"
	same "$(without_debug_files edges_of "$WHOLE")" "$(edges_of "$WHOLE")"

	rows 2,3 "$WHOLE" >true
	without_debug_files rows 2,3 "$WHOLE" >derived
	read -r nr found missed others wrong < <(awk '
		FILENAME == "true" { if ($2 ~ /net/) selected[$1] = $2; files[$1] = files[$1] " " $2; next }
		$2 ~ /net/ { if ($1 in selected) found[$1]; else others++ }
		NF == 2 && files[$1] ~ /\.c/ && !index(files[$1], " " substr($2, 1, match($2, /[^\/]*$/) - 1)) { wrong++ }
		END {
			for (name in selected)
				missed += !(name in found) && selected[name] !~ /^security\//
			print length(selected), length(found), missed + 0, others + 0, wrong + 0
		}' true derived)
	echo "figure: --filter net selects $found of $nr functions, and $others others; $wrong have a wrong directory"
	# Nothing in a kernel names files such as security/landlock/net.c, which have no WARN().
	holds "$nr > 300 && $missed <= 0.01 * $nr && $others < 0.01 * $nr && $wrong == 0"

	without_debug_files refuses 1 "this needs debug information" kmag annotate tcp_sendmsg "$WHOLE"
	without_debug_files refuses 1 "this needs debug information" kmag report "$WHOLE" --inline
	without_debug_files rows 2 "$WHOLE" --by dir >directories
	has directories net/ipv4
}

host_debug_files_replace_what_the_code_gave()
{
	without_debug_files kmag export "$WHOLE" -o stored.snap 2>err
	has err "will lack lines, inlined functions and local variables"
	same "$(rows 3 stored.snap --function tcp_sendmsg --debug-dir .)" net/ipv4/tcp.c
	same "$(edges_of stored.snap --debug-dir .)" "$(edges_of "$WHOLE")"
	same "$(rows 1-5 stored.snap --by site)" "$(rows 1-5 "$WHOLE" --by site)"
}

host_damaged_boot_images_and_caches()
{
	local size report=(kmag report "$WHOLE" --function tcp_sendmsg --format tsv --debug-dir .)

	export KMAG_CACHE=$PWD/cache
	for size in 600 30000 3000000; do
		head -c $size "$KERNEL/vmlinuz" >image
		refuses 1 image "${report[@]}" --vmlinux image
	done
	cp "$KERNEL/vmlinuz" image
	exits 0 "${report[@]}" --vmlinux image
	has out net/ipv4/tcp.c
	for size in 5000000 50000 10; do
		truncate -s $size cache/code/*
		exits 0 "${report[@]}" --vmlinux image
		has out net/ipv4/tcp.c
	done
}
