// SPDX-License-Identifier: GPL-2.0-only
/*
 * Pauses the tracer for suspend, hibernation, kexec and reboot.
 *
 * The calls that put a CPU to sleep never return, since it wakes at another address. A return
 * hook on one of them would be mistaken for that of the next return, and a breakpoint may be
 * hit while the CPU cannot handle one. Counting hooks no returns, and so needs no pause;
 * only its times change to a clock that a suspend does not reset.
 */
#include <linux/cpu.h>
#include <linux/reboot.h>
#include <linux/suspend.h>

#include "recording/power.h"
#include "recording/recording.h"
#include "trace/kprobes.h"

static enum cpuhp_state kmag_cpuhp_state;

/* While this is true, a new tracer must start paused. */
bool kmag_power_is_changing(void)
{
	lockdep_assert_held(&kmag_lock);
	return kmag_power_changing;
}

static int kmag_set_changing(bool changing, bool permanent)
{
	struct kmag_recording *rec;
	int err = 0;

	mutex_lock(&kmag_lock);
	kmag_power_changing = changing;
	list_for_each_entry(rec, &kmag_recordings, list) {
		if (changing)
			kmag_recording_leave_tsc(rec);
		if (rec->tracer && changing)
			err = kmag_points_pause(rec->tracer, permanent) ?: err;
		else if (rec->tracer)
			kmag_points_resume(rec->tracer);
	}
	mutex_unlock(&kmag_lock);
	return err;
}

static int kmag_sleep_event(struct notifier_block *block, unsigned long event, void *unused)
{
	bool begins = event == PM_SUSPEND_PREPARE || event == PM_HIBERNATION_PREPARE ||
		      event == PM_RESTORE_PREPARE;
	int err = kmag_set_changing(begins, false);

	if (err) {
		pr_err("the machine stays awake, as a trace cannot pause: error %d; end the trace first\n",
		       err);
		/* A notifier that refuses gets no PM_POST_* event, so resume here. */
		kmag_set_changing(false, false);
	}
	return notifier_from_errno(err);
}

/* A reboot cannot be refused. Even a probe that fails to pause hooks no more returns. */
static int kmag_reboot_event(struct notifier_block *block, unsigned long event, void *command)
{
	kmag_set_changing(true, true);
	return NOTIFY_DONE;
}

/*
 * Keep CPUs online during a trace. A kexec that preserves context calls no notifier and ignores
 * cpu_hotplug_disable(), so only this callback can refuse it.
 */
static int kmag_cpu_going_down(unsigned int cpu)
{
	if (!kmag_points_hold_cpus())
		return 0;
	pr_err("CPU %u stays online while a trace runs; end the trace first\n", cpu);
	return -EBUSY;
}

static struct notifier_block kmag_sleep_notifier = { .notifier_call = kmag_sleep_event };
static struct notifier_block kmag_reboot_notifier = { .notifier_call = kmag_reboot_event };

int kmag_power_init(void)
{
	int ret = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "kmag:online", NULL,
					    kmag_cpu_going_down);

	if (ret < 0)
		return ret;
	kmag_cpuhp_state = ret;
	/* These fail only for a notifier that is registered already. */
	register_pm_notifier(&kmag_sleep_notifier);
	register_reboot_notifier(&kmag_reboot_notifier);
	return 0;
}

void kmag_power_exit(void)
{
	unregister_reboot_notifier(&kmag_reboot_notifier);
	unregister_pm_notifier(&kmag_sleep_notifier);
	cpuhp_remove_state_nocalls(kmag_cpuhp_state);
}
