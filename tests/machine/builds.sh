# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016,SC2034
# Kernels that are built from source: one with CFI, whose ftrace keeps duplicates in a filter, and
# one with frame pointers.

RUNS_ON=6.12-clang

# Between them, these recordings run every probe that kmag puts on a tracepoint.
guest_every_probe_passes_cfi()
{
	kernel_has CFI_CLANG
	record --chains --follow -- sh -c "workload tell 1 $FIXTURE/run 'calls 1000'; workload tell 1 $FIXTURE/run 'queues 3'; sleep 0.1"
	same "$(calls snap fix_hit '$3 == "task" && $4 ~ /^run_calls/')" 1000
	chains_add_up snap
	same "$(awk '$1 == "handoff" { print $2 }' snap | sort -u | grep -cE '^(work|timer|softirq|wakeup)$')" 4

	mkdir /sys/fs/cgroup/watched
	start_recording --cgroup /watched --function fix_leaf
	(echo $BASHPID >/sys/fs/cgroup/watched/cgroup.procs; fixture 0 calls 10)
	stop_recording
	same "$(calls snap fix_leaf)" 10
}

guest_the_callbacks_pass_cfi()
{
	local chains

	kernel_has CFI_CLANG
	for chains in '' --chains; do
		ENGINE=callback record $chains --function 'fix_*,run_calls' -- \
			workload tell 1 "$FIXTURE/run" "calls 1000"
		same "$(calls snap fix_hit '$3 == "task" && $4 ~ /^run_calls/')" 1000
	done
	chains_add_up snap
}

guest_the_hooked_set_is_exact()
{
	local reload=(workload reload 3 /run/lab/kmag_twin.ko kmag_twin /run/lab/kmag_other.ko kmag_other)

	record --module vmlinux -- workload tell 1 "$FIXTURE/run" "calls 10"
	holds "$(calls snap vfs_write) > 0"
	same "$(calls snap fix_leaf)" 0

	# The two modules load at the same address, and neither may inherit the other's hooks.
	load kmag enable=0
	load kmag_twin
	start_recording --all --function 'work,fix_leaf'
	rmmod kmag_twin
	"${reload[@]}"
	stop_recording
	same "$(calls snap work) $(calls snap labour)" "21 0"
}

kernels_the_unwinder_finds_the_caller_of_a_hooked_function()
{
	echo 6.12-fp
}

guest_the_unwinder_finds_the_caller_of_a_hooked_function()
{
	local hook

	kernel_has UNWINDER_FRAME_POINTER
	for hook in engine=direct:kmag_direct_miss chains=1:kmag_direct_chain_miss; do
		insmod /run/lab/kmag.ko functions=fix_leaf "${hook%:*}"
		load kmag_witness function="${hook#*:}"
		fixture 0 calls 1
		rmmod kmag_witness kmag
	done
	same "$(dmesg | sed -n 's/.*frame: \([^ ]*\).*/\1/p' | grep -x -A 2 fix_leaf | grep -vx -e -- | xargs)" \
		"fix_leaf fix_hit run_calls fix_leaf fix_hit run_calls"
}
