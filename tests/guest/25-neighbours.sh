# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# kmag beside live patches, freed init text and CPUs that are not to be disturbed.

PATCH=/sys/kernel/livepatch/kmag_patch

apply_patch()
{
	kernel_has LIVEPATCH || skip "the kernel has no live patching"
	kernel_has HAVE_RELIABLE_STACKTRACE || skip "without reliable stack traces, a live patch never takes effect"
	load kmag_patch
	trap remove_patch EXIT
	wait_until grep -qx 0 $PATCH/transition
}

remove_patch()
{
	trap - EXIT
	echo 0 >$PATCH/enabled
	wait_until test ! -e $PATCH
	wait_until rmmod kmag_patch
}

# bodies FILE: print the calls of the outer function's old and new body, and then the inner one's.
bodies()
{
	local name

	for name in fix_patch_outer patched_outer fix_patch_inner patched_inner; do
		calls "$1" $name
	done | xargs
}

guest_a_live_patched_function_counts_once()
{
	local chains

	apply_patch
	for chains in 0 1; do
		load kmag chains=$chains 'functions=fix_patch_*,patched_*'
		fixture 0 patched 100
		cat "$EDGES" >snap
		rmmod kmag
		same "$(bodies snap)" "0 100 0 300"
	done
	chains_add_up snap

	load kmag 'functions=fix_patch_*'
	fixture 0 patched 100
	cat "$EDGES" >snap
	same "$(bodies snap)" "100 0 100 0"
}

guest_a_live_patch_comes_and_goes()
{
	local chains

	for chains in 0 1; do
		load kmag chains=$chains 'functions=*patch*_outer,*patch*_inner'
		fixture 0 patched 1
		apply_patch
		fixture 0 patched 100
		remove_patch
		fixture 0 patched 10
		cat "$EDGES" >snap
		rmmod kmag
		same "$(bodies snap)" "11 100 22 300"
	done
	chains_add_up snap
}

host_a_live_patch_comes_and_goes()
{
	same "$(rows 1,2 snap --function 'fix_patch_outer,patched_outer' --debug-dir "$LAB/fixtures" | xargs)" \
		"100 patched_outer 11 fix_patch_outer"
}

guest_a_live_patched_function_is_traced_once()
{
	apply_patch
	kmag trace --ko /run/lab/kmag.ko --no-resolve --debug-dir /run/lab -o snap \
		--module kmag_fixture,kmag_patch --function 'fix_patch_*,patched_*' -- \
		workload tell 1 "$FIXTURE/run" "patched 10"
	same "$(bodies snap)" "0 10 0 30"
}

# The worker's shadow stack still has the frame of fix_early() when it calls fix_late().
guest_freed_init_text_is_not_read()
{
	start_recording --all --function 'fix_*' --under 'fix_[er]ar*'
	load kmag_early
	sleep 2
	rmmod kmag_early
	stop_recording
	same "$(calls snap fix_early) $(calls snap fix_late)" "1 0"
}

# kicks CPUS: count the IPIs that CPU 1 gets while kmag records on CPUS and a task changes cgroup.
kicks()
{
	local root=/sys/fs/cgroup event=$TRACING/events/csd/csd_queue_cpu

	echo >"$TRACING/trace"
	echo 1 >"$event/enable"
	start_recording --cgroup /moved --cpus "$1" --function fix_leaf
	for _ in 1 2 3; do
		echo $BASHPID >$root/moved/cgroup.procs
		echo $BASHPID >$root/cgroup.procs
	done
	stop_recording
	echo 0 >"$event/enable"
	awk '/ cpu=1 .* func=kmag_scope_apply_here/ { n++ } END { print n + 0 }' "$TRACING/trace"
}

guest_other_cpus_are_not_interrupted()
{
	[ -d "$TRACING/events/csd" ] || skip "the kernel has no tracepoint for calls to other CPUs"
	taskset -p 1 $BASHPID >/dev/null
	mkdir -p /sys/fs/cgroup/moved
	load kmag enable=0
	kicks 0-1 >both
	kicks 0 >first
	holds "$(<both) > 0"
	same "$(<first)" 0
}
