# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016,SC2153
# kmag record: its scope, its choice of functions, and that it leaves the system as it was.

GETPPID=(--function '*sys_getppid')

start_noise()
{
	workload getppid 100000000000 &
	NOISE=$!
	trap 'kill -KILL $NOISE' EXIT
}

# amid_noise COMMAND...: run the noise only during COMMAND, since a busy CPU makes hooking slow
# under emulation.
amid_noise()
{
	start_noise
	"$@"
	kill -KILL $NOISE
	trap - EXIT
}

guest_command_amid_noise()
{
	# Stay on one CPU: if the other is busy, hooking all functions stalls under emulation.
	taskset -p 1 $BASHPID >/dev/null
	start_noise
	record -- workload family 1000
	[ ! -d /sys/module/kmag ]
	same "$(getppids snap)" 9000
	has snap "# scope 'workload' in task,softirq context" "# build-id vmlinux "
	same "$(awk '/^[0-9]/ { print $3 }' snap | matches -c -e hardirq -e nmi)" 0

	# Counting starts at the command's exec, and includes none of kmag's own calls.
	same "$(calls snap "$(syscall execve)") $(calls snap "$(syscall ioctl)") $(calls snap "$(syscall exit_group)")" "0 0 3"
	same "$(matches -c $'\tkmag+' snap)" 0
}

guest_command_in_a_pid_namespace()
{
	start_noise
	unshare --pid --fork --mount-proc kmag record --ko /run/lab/kmag.ko --no-resolve -o snap \
		"${GETPPID[@]}" -- workload family 100
	same "$(getppids snap)" 900
}

# release_daemon PID
release_daemon()
{
	: >go
	wait "$1"
}

guest_threads_of_a_process()
{
	local daemon

	mkfifo go
	workload daemon 500 go &
	daemon=$!
	start_recording --pid $daemon "${GETPPID[@]}"
	amid_noise release_daemon $daemon
	# The recording ends with the process.
	wait "$RECORDER"
	same "$(getppids snap)" 1500
	refuses 1 "no process 4000000" record --pid 4000000
}

guest_cgroup()
{
	local root=/sys/fs/cgroup before after spinner

	load kmag enable=0
	mkdir -p $root/watched/below $root/other
	start_recording --cgroup /watched "${GETPPID[@]}"
	amid_noise workload wander 1 $root/{other,watched,other,watched/below,.}/cgroup.procs
	stop_recording
	same "$(getppids snap)" 1010

	# Move a running task that never gives up its CPU between cgroups. A move waits for RCU, so
	# under PREEMPT_RT these threads need a higher priority than the task.
	! kernel_has PREEMPT_RT || pgrep -x '(ktimers|rcuc)/1' | xargs -n 1 chrt -f -p 2
	taskset -p 1 $BASHPID >/dev/null
	start_recording --cgroup $root/watched --function fix_leaf --interval 50ms
	start_noise
	chrt -f 1 taskset -c 1 workload tell 100000000 "$FIXTURE/run" "calls 1000" &
	spinner=$!
	sleep 0.5
	echo $spinner >$root/watched/cgroup.procs
	sleep 0.5
	echo $spinner >$root/other/cgroup.procs
	sleep 1
	kill -STOP $NOISE
	stop_recording
	kill $spinner
	before=$(awk '$1 == "interval" { print $2; exit }' snap)
	after=$(awk '$1 == "interval" { end = $3 } END { print end }' snap)
	holds "$before > 0.3e9 && $after < $(sed -n 's/^# duration-ns //p' snap) - 0.7e9"
	refuses 1 "there is no cgroup /nowhere" record --cgroup /nowhere
	refuses 1 "not a cgroup" record --cgroup /run
}

guest_whole_system()
{
	load kmag enable=0
	start_recording --all --function 'fix_*,__*64_sys_ioctl,__*64_sys_rt_sigtimedwait,hrtimer_interrupt'
	fixture 0 calls 10
	fixture 1 calls 20
	stop_recording
	same "$(calls snap fix_leaf) $(calls snap "$(syscall rt_sigtimedwait)")" "30 0"
	holds "$(calls snap hrtimer_interrupt '$3 == "hardirq"') > 0"

	start_recording --all --cpumask 2 --context task --function fix_leaf
	fixture 0 calls 10
	fixture 1 timer 200000
	stop_recording
	same "$(total snap calls)" 200000
	refuses 1 "has only CPUs 0-1" record --cpus 5
}

guest_time_and_interrupt()
{
	local recorder

	load kmag enable=0
	record -d 300ms --function schedule
	holds "$(sed -n 's/^# duration-ns //p' snap) >= 3e8"

	# Run in a terminal, to get the progress line and a real Ctrl-C.
	rm snap
	mkfifo keys
	# A background job would ignore SIGINT, and a shell around kmag would die of it.
	env --default-signal=INT script -qec "exec kmag record --no-resolve -o snap --chains --function schedule" /dev/null <keys >screen &
	recorder=$!
	exec 3>keys
	wait_until grep -q "of 10.0 s: [1-9].* calls" screen
	printf '\003' >&3
	wait $recorder
	has screen "stopped by SIGINT" "wrote snap"
	holds "$(total snap calls) > 0 && $(sed -n 's/^# duration-ns //p' snap) < 9e9"
}

guest_narrowing()
{
	local run=(workload tell 1 "$FIXTURE/run" names)

	load kmag enable=0
	load kmag_twin
	same "$(record --dry-run --function work,vfs_read | sort | xargs)" "vfs_read work [kmag_fixture] work [kmag_twin]"
	[ ! -e snap ]

	record --module kmag-fixture --exclude 'run_*' -- "${run[@]}"
	same "$(awk '/^[0-9]/ { print $5 }' snap | sort -u | xargs)" "fix_second s_next work"
	has snap "# hooked modules kmag-fixture" "# hooked exclude run_*"

	record --module kmag_fixture --filter second.c --debug-dir /run/lab -- "${run[@]}"
	same "$(calls snap s_next) $(total snap calls)" "5 6"

	# by-path lists functions in the form in which the host of --vm passes them to a guest.
	echo "s_next kmag_fixture 0 abcd 0" >by-path
	refuses 1 "kmag_fixture is of another build (abcd)" record --module kmag_fixture --filter second.c --by-path by-path -- true

	record --module kmag_twin --filter twin.c --debug-dir /run/lab -- sh -c 'rmmod kmag_twin; insmod /run/lab/kmag_twin.ko'
	has snap "# warning 1 modules that loaded meanwhile may not be hooked"

	record --module vmlinux --function 'vfs_write,work' -- "${run[@]}"
	same "$(calls snap vfs_write) $(total snap calls)" "1 1"

	record --module kmag_other -- workload reload 2 /run/lab/kmag_other.ko kmag_other
	same "$(calls snap labour) $(calls snap work)" "14 0"
}

guest_globs_that_match_nothing()
{
	refuses 1 "the nearest are: tcp_sendmsg" record --function tcp_sendmgs -- true
	refuses 1 "inlined" record --function tcp_sendmsg,skb_reserve -- true
	refuses 1 "ftrace cannot hook it" record --function ct_nmi_enter -- true
	refuses 1 "no loaded module matches 'overlayy'; the nearest are: overlay" record --module overlayy
	refuses 1 "no function matches all of" record --function vfs_read --exclude 'vfs_*'
	[ ! -e snap ]
}

guest_stored_source()
{
	chown 1234 .
	SUDO_UID=1234 SUDO_GID=5678 kmag record --ko /run/lab/kmag.ko --debug-dir /run/lab --module kmag_fixture \
		-- workload tell 1 "$FIXTURE/run" names
	same "$(stat -c %u:%g kmag.snap)" 1234:5678
}

host_stored_source()
{
	has kmag.snap "# build-id kmag_fixture $(readelf -n "$LAB/fixtures/kmag_fixture.ko" | sed -n 's/.*Build ID: //p')"
	same "$(KMAG_CACHE=/nonexistent rows 1,3 --function s_next | sed 's| /.*/| |' | xargs)" "5 second.c 3 known.c"
	sed -i 's/^# build-id vmlinux ../# build-id vmlinux abcd/' kmag.snap
	refuses 1 "its build id differs" kmag report --vmlinux "$VMLINUX"
}

guest_one_recorder_at_a_time()
{
	start_recording --function fix_leaf --all
	refuses 1 "another kmag is recording" kmag record -o second -d 1s
	exits 1 workload tell 1 "$PARAMETERS/enable" 1
	fixture 0 calls 3
	stop_recording
	same "$(total snap calls)" 3
	[ ! -d /sys/module/kmag ]

	load kmag functions=fix_leaf
	fixture 0 calls 5
	refuses 1 "echo 0 > /sys/module/kmag/parameters/enable" record -- true
	echo 0 >"$PARAMETERS/enable"
	record --function fix_leaf -- workload tell 1 "$FIXTURE/run" "calls 70"
	echo 1 >"$PARAMETERS/enable"
	fixture 0 calls 1
	same "$(total snap calls) $(total "$EDGES" calls)" "70 6"
}

guest_failures_lose_nothing()
{
	load kmag enable=0
	mkdir small
	mount -t tmpfs -o size=16k none small
	echo precious >small/old
	exits 1 env TMPDIR=. kmag record --no-resolve --function 'vfs_*,__*64_sys_*,do_*,*page*,*folio*' -o small/old -- ls
	has err "No space left" "The recording is in ./kmag-"
	holds "$(total kmag-*.snap calls) > 0"
	exits 1 kmag record --function schedule,try_to_wake_up,vfs_read --interval 1ms -d 100s -o small/old
	has err "No space left"
	same "$(ls small) $(cat small/old)" "old precious"
	umount small

	refuses 1 "cannot write nowhere/snap" kmag record -o nowhere/snap -- touch ran
	refuses 1 "cannot run no-such-command" record --function fix_leaf -- no-such-command
	[ ! -e ran ]
	[ ! -e snap ]
	exits 0 record --function fix_leaf -- false
	has err "false exited with status 1" "none of the hooked functions ran"
}

tracing_state()
{
	cat "$TRACING"/{current_tracer,set_ftrace_filter,kprobe_events,events/kprobes/enable,tracing_on,enabled_functions}
}

guest_killed_beside_other_tracers()
{
	echo vfs_read >"$TRACING/set_ftrace_filter"
	echo function >"$TRACING/current_tracer"
	echo 'p:probe vfs_write' >"$TRACING/kprobe_events"
	echo 1 >"$TRACING/events/kprobes/enable"
	tracing_state >before

	start_recording --function 'vfs_*' --interval 10ms
	tracing_state >during
	pkill -P "$RECORDER" --signal STOP
	pgrep -P "$RECORDER" >child
	kill -KILL "$RECORDER"
	wait "$RECORDER" || true
	tracing_state >after
	kill -KILL "$(cat child)"

	echo 0 >"$TRACING/events/kprobes/enable"
	echo >"$TRACING/kprobe_events"
	echo nop >"$TRACING/current_tracer"
	echo >"$TRACING/set_ftrace_filter"
	has during vfs_open
	# Compare only the first field, since ftrace is free to choose each function's trampoline.
	same "$(cut -f 1 after)" "$(cut -f 1 before)"
	same "$(ps -e -o comm= | matches -c kmag) $(echo snap* /sys/kernel/debug/kmag/stream*)" "0 snap* /sys/kernel/debug/kmag/stream*"
}

guest_beside_return_hooks()
{
	local run=(workload tell 1 "$FIXTURE/run" "tails 100")

	load kmag enable=0
	record --module kmag_fixture -- "${run[@]}"
	mv snap alone

	echo ':mod:kmag_fixture' >"$TRACING/set_ftrace_filter"
	echo function_graph >"$TRACING/current_tracer"
	record --module kmag_fixture -- "${run[@]}"
	mv snap graph
	echo nop >"$TRACING/current_tracer"
	echo >"$TRACING/set_ftrace_filter"

	echo 'r:probe tail_first' >"$TRACING/kprobe_events"
	echo 1 >"$TRACING/events/kprobes/enable"
	record --module kmag_fixture -- "${run[@]}"
	mv snap kretprobe
	echo 0 >"$TRACING/events/kprobes/enable"
	echo >"$TRACING/kprobe_events"
}

host_beside_return_hooks()
{
	local file search=(--debug-dir "$LAB/fixtures")

	for file in graph kretprobe; do
		same "$(rows 1,2 $file "${search[@]}")" "$(rows 1,2 alone "${search[@]}")"
		rows 2,3 $file --by edge "${search[@]}" >edges
		kmag-plot $file -o graph.dot "${search[@]}"
		has edges "[return-hook] tail_second"
		lacks edges return_to_handler tramp
		lacks graph.dot return_to_handler tramp
	done
}

guest_modules_at_one_address()
{
	local module

	for module in kmag_twin kmag_other; do
		load $module
		cat /sys/module/$module/sections/.text
		rmmod $module
		sleep 0.3
	done >addresses
	record --module 'kmag_twin,kmag_other' --interval 20ms -- \
		workload reload 15 /run/lab/kmag_twin.ko kmag_twin /run/lab/kmag_other.ko kmag_other
	same "$(sort -u addresses | wc -l)" 1
	same "$(calls snap work '$7 ~ /^kmag_twin\+/') $(calls snap labour '$7 ~ /^kmag_other\+/')" "105 105"
	holds "$(total snap edges) <= 2 * 8"
	intervals_add_up snap
}

guest_unprivileged()
{
	local file nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)

	load kmag functions=fix_leaf
	fixture 0 calls 1
	cat "$EDGES" >snap
	chmod o+x /sys/kernel/debug
	for file in /dev/kmag "$EDGES" "$STATS" "$PARAMETERS"/*; do
		refuses 1 "Permission denied" "${nobody[@]}" cat "$file"
		refuses 1 "Permission denied" "${nobody[@]}" workload tell 1 "$file" 0
	done
	chmod o-x /sys/kernel/debug
	chmod 666 /dev/kmag
	refuses 1 "Permission denied" "${nobody[@]}" cat /dev/kmag

	refuses 1 "needs root; use sudo, or record in a guest, with --vm" "${nobody[@]}" kmag record -o /dev/null -- true
	exits 0 "${nobody[@]}" kmag report snap --debug-dir .
	has out fix_leaf
}

guest_doctor()
{
	local config

	config=/boot/config-$(uname -r)
	mkdir -p /boot
	grep -v CONFIG_RELAY= "$KERNEL/build/.config" >"$config"
	refuses 1 "lacks CONFIG_RELAY;" record --chains -- true
	load kmag enable=0
	cp "$KERNEL/build/.config" "$config"
	exits 0 kmag doctor --debug-dir .
	rm "$config"
	has out "ok    lockdown        none" "warn  debug files     no debug file" "install linux-image-$(uname -r)-dbg"

	exits 1 unshare -m sh -c 'mount -t tmpfs none /proc/sys/kernel; umount -l /sys/kernel/debug
		PATH=/run/lab exec "$0" --reuid 65534 kmag doctor --debug-dir .' "$(command -v setpriv)"
	has out "FAIL  privileges" "lacks CONFIG_FUNCTION_TRACER" "mount -t debugfs" "package graphviz" "package gnuplot"
	refuses 1 "lacks CONFIG_FUNCTION_TRACER" unshare -m sh -c 'mount -t tmpfs none /proc/sys/kernel; kmag record -- true'
	refuses 1 "debugfs is not mounted" unshare -m sh -c 'umount -l /sys/kernel/debug; kmag record --interval 1s -- true'
	rmmod kmag
	refuses 1 "is not a module for Linux" kmag record --chains --ko /bin/true -- true
}
