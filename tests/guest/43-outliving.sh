# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016,SC2153
# Scopes that outlive what named them: a cgroup that is made again, and a command's daemon.

GETPPID=(--function '*sys_getppid')
CGROUPS=/sys/fs/cgroup

# getppid_in CGROUP COUNT
getppid_in()
{
	workload wander "$2" "$CGROUPS/$1/cgroup.procs"
}

guest_a_cgroup_is_followed_by_its_path()
{
	mkdir -p $CGROUPS/slice/service
	start_recording --cgroup /slice/service "${GETPPID[@]}"
	getppid_in slice/service 1
	wait_until rmdir $CGROUPS/slice/service

	# Neither its name elsewhere nor a longer name takes its place.
	mkdir -p $CGROUPS/other/service $CGROUPS/slice/service2
	getppid_in other/service 20000
	getppid_in slice/service2 20000
	mkdir $CGROUPS/slice/service
	getppid_in slice/service 10

	wait_until rmdir $CGROUPS/slice/service
	wait_until rmdir $CGROUPS/slice/service2
	rmdir $CGROUPS/slice
	mkdir -p $CGROUPS/slice/service/below
	getppid_in slice/service/below 100
	stop_recording
	same "$(getppids snap)" 111
	lacks snap "# warning"
}

# record_daemon OPTION...: the command makes 10 calls, and leaves a process that waits for the
# FIFO "go" and then makes 900. A shell makes one call too.
record_daemon()
{
	mkfifo go
	record "${GETPPID[@]}" "$@" -- sh -c 'workload getppid 10; setsid workload daemon 100 go &'
}

guest_a_daemon_that_is_left_is_reported()
{
	exits 0 record_daemon
	: >go
	same "$(getppids snap)" 11
	has snap "# warning the command left 1 process running, whose later calls are missing"
	has err "the command left 1 process running"

	# Threads and children that have ended are not left.
	record "${GETPPID[@]}" -- workload family 10
	lacks snap "# warning"
}

guest_with_a_duration_the_daemon_is_followed()
{
	local recorder

	record_daemon -d 100s 2>err &
	recorder=$!
	wait_until grep -q "sh has left 1 process running; the recording goes on" err
	: >go
	wait $recorder
	same "$(getppids snap)" 911
	has snap "# stop-reason the command exited with status 0, and the processes that it left have ended"
	lacks snap "# warning"

	record "${GETPPID[@]}" -d 2s -- sh -c 'sleep 10 &'
	has snap "# stop-reason the time was up"
}
