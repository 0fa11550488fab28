# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2153
# A short stress test of reset, unload and rehooking, for the kernels that "make stress" skips.

CHURN_FUNCTIONS='fix_*,tcp_*,*sched*,vfs_*,seq_*'

# In every mode, amid traffic, forks and readers, the counts must be exact after each reset.
guest_reset_and_unload()
{
	local mode

	while [ ! -e stop ]; do
		workload tcp 20
		workload forks 2
		cat "$EDGES" "$STATS" >/dev/null 2>&1 || true
	done &
	trap 'touch stop; wait' EXIT

	for mode in callback:0 direct:0 direct:1 callback:1 direct:0 direct:1; do
		ENGINE=${mode%:*} load kmag chains="${mode#*:}" "functions=$CHURN_FUNCTIONS" entries=4096 \
			chain_entries=16384
		for _ in 1 2 3 4 5; do
			echo 1 >"$PARAMETERS/reset"
			workload tell 10 "$FIXTURE/run" "calls 100"
			same "$(calls "$EDGES" fix_leaf)" 1000
		done
		wait_until rmmod kmag 2>/dev/null
	done
	kill -0 $!
}

# Were the paused hook borrowed, there would be no chains, or the other engine would count.
guest_a_hook_of_another_kind_is_not_borrowed()
{
	ENGINE=direct load kmag
	echo 0 >"$PARAMETERS/enable"
	ENGINE=callback record -- head -n 100 "$TRACING/enabled_functions" >hooks
	has hooks kmag_hook_call
	lacks hooks kmag_direct_trampoline
	echo 1 >"$PARAMETERS/enable"
	echo 0 >"$PARAMETERS/enable"
	ENGINE=direct record --chains -- workload getppid 100
	chains_add_up snap
}
