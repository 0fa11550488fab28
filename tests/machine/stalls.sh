# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2034
# Reading a large machine's counts must not hog the CPU, even on a kernel without preemption.
#
# 32 CPUs are present, and so have tables, but only one runs. A millisecond is a million
# of its instructions, however fast the host is. With more CPUs the firmware takes minutes.

RUNS_ON=6.12
STALL=/sys/module/kmag_filler/parameters/stall_ms

machine()
{
	VM+=(--icount --cpus 32 --memory 4096 --append "$QUICK maxcpus=1 preempt=none")
}

# reads_without_a_stall FILLER-PARAMETER...
reads_without_a_stall()
{
	local stall

	same "$(</sys/devices/system/cpu/present) $(nproc)" "0-31 1"
	load kmag_filler tables="$(address_of kmag_active_table)" \
		count="$(address_of kmag_table_count_slow)" "$@"
	echo 0 >"$PARAMETERS/enable"
	echo 0 >$STALL
	tail -n 1 "$EDGES" >snap
	sleep 0.1
	stall=$(<$STALL)
	echo "figure: $(total snap edges) edges and $(total snap calls) calls, with no stall above $stall ms"
	holds "$stall > 0 && $stall < 50"
}

guest_many_edges_are_read_without_a_stall()
{
	load kmag functions=fix_hit entries=16384
	reads_without_a_stall edges=15000
	same "$(total snap edges) $(total snap dropped)" "$((32 * 15000)) 0"
}

guest_many_chains_are_read_without_a_stall()
{
	load kmag 'functions=fix_*' entries=1024 chains=1 chain_entries=400000
	reads_without_a_stall depth=17
	same "$(total snap calls) $(total snap dropped)" "$(((3 << 17) - 1)) 0"
}
