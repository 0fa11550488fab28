# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For scripts that run in a guest.

# shellcheck disable=SC2034 # used by the scripts that source this
EDGES=/sys/kernel/debug/kmag/edges STATS=/sys/kernel/debug/kmag/stats
# shellcheck disable=SC2034
PARAMETERS=/sys/module/kmag/parameters TRACING=/sys/kernel/tracing
FIXTURE=/sys/kernel/debug/kmag_fixture
# A guest's last test creates this file if kmag cannot be unloaded, or need not be.
# shellcheck disable=SC2034
PINNED=/run/pinned

# enter_guest LAB: copy the programs into guest memory, so that starting one reads no host file.
enter_guest()
{
	mkdir /run/lab
	cp "$1"/bin/* /run/lab
	[ ! -d "$1/kmag" ] || cp "$1/kmag/kmag.ko" "$1"/fixtures/*.ko /run/lab
	[ ! -e "$1/check/kmag.ko" ] || ln -s "$PWD/$1/check/kmag.ko" /run/lab/kmag_check.ko
	PATH=/run/lab:$PATH
}

# load MODULE [PARAMETER...]
load()
{
	if [ "$1" = kmag ]; then
		insmod /run/lab/kmag.ko ${ENGINE:+"engine=$ENGINE"} "${@:2}"
	else
		insmod "/run/lab/$1.ko" "${@:2}"
	fi
}

# fixture CPU COMMAND [NUMBER...]: see tests/modules/commands.c.
fixture()
{
	taskset -c "$1" workload tell 1 "$FIXTURE/run" "${*:2}"
}

# record ARGUMENT...: record into "snap". Source lines are left to the host, which is much faster.
record()
{
	kmag record --ko /run/lab/kmag.ko ${ENGINE:+--engine "$ENGINE"} --no-resolve -o snap "$@"
}

# start_recording ARGUMENT...: record in the background until stop_recording. Sets $RECORDER.
start_recording()
{
	rm -f started
	kmag record --ko /run/lab/kmag.ko ${ENGINE:+--engine "$ENGINE"} --no-resolve -o snap "$@" -- \
		sh -c ': >started; exec sleep 1000' 2>recorder.err &
	RECORDER=$!
	wait_until test -e started
}

stop_recording()
{
	kill -TERM "$RECORDER"
	wait "$RECORDER"
}

# start_tracing ARGUMENT...: like start_recording, but runs "kmag trace" on all tasks.
start_tracing()
{
	rm -f started
	kmag trace --ko /run/lab/kmag.ko --no-resolve -o snap --all "$@" -- \
		sh -c ': >started; exec sleep 1000' 2>recorder.err &
	RECORDER=$!
	# With a kretprobe for each function, this can take minutes.
	until [ -e started ]; do
		kill -0 "$RECORDER" || fail "kmag trace has ended: $(cat recorder.err)" || return
		sleep 0.2
	done
}

# suspend_to_ram: works only in a guest that carries its files; see --carry in vm.sh.
suspend_to_ram()
{
	local alarm=/sys/class/rtc/rtc0/wakealarm before delay

	before=$(</sys/power/suspend_stats/success)
	echo deep >/sys/power/mem_sleep
	# If the alarm rings too early, the kernel aborts the suspend, or vm.sh wakes the guest.
	for delay in 5 10 20 40 80; do
		echo 0 >$alarm
		echo "+$delay" >$alarm
		! echo mem >/sys/power/state || break
	done
	same "$(</sys/power/suspend_stats/success)" $((before + 1))
}

# copy FROM TO: copy with shell builtins, since starting a program makes many kernel calls.
copy()
{
	local text

	IFS= read -rd '' text <"$1" || true
	printf %s "$text" >"$2"
}

# mount_image FILE DIR [OPTIONS]: "mount -o loop" fails without CONFIG_BLK_DEV_WRITE_MOUNTED.
mount_image()
{
	local device

	device=$(losetup -f --show "$1")
	mount -o "${3:-defaults}" "$device" "$2"
	# A device that is in use is detached when it is unmounted.
	losetup -d "$device"
}

# address_of SYMBOL
address_of()
{
	echo "0x$(grep -m 1 -w "$1" /proc/kallsyms | cut -d ' ' -f 1)"
}

needs_nmis()
{
	kernel_has X86 || skip "the machine has no NMIs"
}

needs_direct_engine()
{
	kernel_has X86 || skip "the direct engine is for x86-64"
	! kernel_has PREEMPT_RT || skip "the direct engine does not run under PREEMPT_RT"
}

# counter NAME: one of the fixture's own counts.
counter()
{
	cat "$FIXTURE/$1"
}

# stat_of CPU COLUMN
stat_of()
{
	awk -v cpu="$1" -v name="$2" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
		$1 == cpu { print $column[name] }' "$STATS"
}

# Print the kernel log's signs of a bug. A slow NMI handler is only the emulator's doing.
kernel_complaints()
{
	dmesg | matches -v 'INFO: NMI handler .* took too long' |
		matches -E 'WARNING:|BUG:|Oops|Call Trace|INFO: |UBSAN|detected stall|kmemleak: [0-9]+ new|NMI received'
}

# wait_parked N and release N use builtins only: a parked CPU answers no IPI.
wait_parked()
{
	local parked=0 deadline=$((SECONDS + 30))

	while [ "$parked" -lt "$1" ]; do
		read -r parked <"$FIXTURE/parked"
		[ $SECONDS -lt $deadline ]
	done
}

release()
{
	echo "$1" >"$FIXTURE/released"
}

prepare_parking()
{
	taskset -p 1 $BASHPID >/dev/null
	echo 0 >"$FIXTURE/parked"
	release 0
}

# record_whole_kernel: record into "snap", and list the hookable functions in "traceable".
record_whole_kernel()
{
	cat "$TRACING/available_filter_functions" >traceable
	echo 2 >/proc/sys/kernel/kptr_restrict
	load kmag cpumask=1
	taskset -p 1 $BASHPID >/dev/null
	workload tcp 3000
	workload files 20 /tmp/file
	workload forks 20
	fixture 0 names
	fixture 0 last
	load kmag_twin
	cat "$EDGES" >snap
	same "$(cat /proc/sys/kernel/kptr_restrict)" 2
	echo 0 >/proc/sys/kernel/kptr_restrict
	rmmod kmag kmag_twin
}

# Make every run of a workload do the same work. A page's address decides whether its fault needs a
# new page table, and so how many calls the fault makes.
fix_addresses()
{
	echo 0 >/proc/sys/kernel/randomize_va_space
}
