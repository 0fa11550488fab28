# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2016,SC2034
# The machine suspends, hibernates or starts another kernel while kmag is at work.

RUNS_ON=6.12

# The functions that lead into a sleep and out of it.
SLEEPY='fix_*,*acpi_suspend*,acpi_*sleep*,*processor_state*,suspend_*,pm_suspend,*play_dead*,*cpu_die*'
SLEEPY+=',swsusp_arch_*,swsusp_save,hibernat*,create_image'

machine()
{
	local functions='*'

	VM+=(--memory 4096 --append "$QUICK no_console_suspend loglevel=7")
	carry_lab "$LAB" "$KERNEL"
	carry tests/guest-run.sh tests/machine "$PREPARED"
	case $CASE in
	*hibernation) carry mkswap swapon "$KERNEL"/lib/modules/*/kernel/drivers/block/brd.ko* ;;
	*kexec) carry cpio kexec "$KERNEL/vmlinuz" ;;
	esac

	# Trace only $SLEEPY in two cases. Hooking all functions with kretprobes would take hours.
	# And writing a hibernation image would fill the buffers, after which no return is hooked
	# and the test proves nothing.
	[[ $SERIES_NOW != 6.1 && $CASE != *hibernation ]] || functions=$SLEEPY
	[[ $CASE != a_trace_* ]] ||
		"$TOP/build/bin/kmag" trace --dry-run --vmlinux "$VMLINUX" --debug-dir "$LAB/fixtures" \
			--module vmlinux,kmag_fixture --function "$functions" -o "$PREPARED/sleep.plan" 2>"$OUT/plan.err"
}

counts_across_a_suspend()
{
	start_recording --all "$@"
	fixture 0 calls 1000
	suspend_to_ram
	fixture 0 calls 300
	fixture 1 calls 20
	stop_recording
	same "$(calls snap fix_hit '$2 == 0') $(calls snap fix_hit '$2 == 1')" "1300 20"
	same "$(calls snap acpi_suspend_enter) $(total snap dropped)" "1 0"
}

guest_chains_are_counted_across_a_suspend()
{
	counts_across_a_suspend --chains
	chains_add_up snap
}

guest_the_callback_counts_across_a_suspend()
{
	ENGINE=callback counts_across_a_suspend
}

traces_across()
{
	start_tracing --plan "$PREPARED/sleep.plan" --buffer 64M
	fixture 0 calls 1000
	"$1"
	fixture 0 calls 300
	fixture 1 calls 20
	stop_recording
	cat recorder.err
	echo "figure: $(grep -c '^point.*-$' snap) functions, $(total snap calls) calls, $(total snap dropped) dropped"
	same "$(calls snap fix_hit '$2 == 0') $(calls snap fix_hit '$2 == 1')" "1300 20"
	grep '^# warning.*paused' snap
}

kernels_a_trace_survives_a_suspend()
{
	echo 6.12 6.1 7.x
}

guest_a_trace_survives_a_suspend()
{
	traces_across suspend_to_ram
}

# The kernel writes its image, and at once reads it back and resumes from it.
hibernate()
{
	echo disk >/sys/power/state
}

guest_a_trace_survives_hibernation()
{
	insmod "$KERNEL"/lib/modules/*/kernel/drivers/block/brd.ko* rd_nr=1 rd_size=$((1 << 20))
	mkswap /dev/ram0
	swapon /dev/ram0
	cat /sys/block/ram0/dev >/sys/power/resume
	echo test_resume >/sys/power/disk
	echo 1 >/sys/power/pm_debug_messages
	traces_across hibernate
	dmesg >log
	has log "Hibernation image restored successfully"
}

# The second kernel gets the first one's initramfs, and so runs this function again.
guest_a_trace_allows_kexec()
{
	! grep -qw second_kernel /proc/cmdline || return 0
	(cd /proc/1/root || fail; find busybox init modules carried | cpio --quiet -o -H newc) >/run/initrd
	kexec -l "$KERNEL/vmlinuz" --initrd /run/initrd --reuse-cmdline --append second_kernel
	start_tracing --plan "$PREPARED/sleep.plan"
	kexec -e
	fail "the first kernel still runs"
}

# kexec loses the first kernel's dmesg, so check the console log.
host_a_trace_allows_kexec()
{
	has ../console.log "Starting new kernel"
	lacks ../console.log WARNING: BUG: "Call Trace"
}
