// SPDX-License-Identifier: GPL-2.0-only
/* The ioctls of /dev/kmag that set up and query a tracer; <kmag/trace.h> has the protocol. */
#include <linux/delay.h>
#include <linux/security.h>
#include <linux/timekeeping.h>
#include <linux/uaccess.h>

#include "base/mutex.h"
#include "control/trace-ioctl.h"
#include "recording/power.h"
#include "recording/recording.h"
#include "symbols/namer.h"
#include "trace/cpu-writer.h"
#include "trace/fprobe.h"
#include "trace/kprobes.h"
#include "trace/module-hold.h"
#include "trace/point-batch.h"
#include "trace/traced-modules.h"
#include "trace/tracer-setup.h"

static bool kmag_trace_setup_is_valid(const struct kmag_trace_setup *setup)
{
	return setup->nr_chunks >= KMAG_EVENT_CHUNKS_MIN &&
	       setup->nr_chunks <= KMAG_EVENT_CHUNKS_MAX && setup->max_active <= KMAG_ACTIVE_MAX &&
	       setup->slower_ns <= S64_MAX;
}

static int kmag_trace_configure(struct kmag_recording *rec, struct kmag_trace_setup __user *arg)
{
	int err = security_locked_down(LOCKDOWN_KPROBES);
	struct kmag_trace_setup setup;
	struct kmag_tracer *tracer;

	if (err)
		return err;
	if (copy_from_user(&setup, arg, sizeof(setup)))
		return -EFAULT;
	if (rec->tracer || rec->stream || rec->chains || !kmag_trace_setup_is_valid(&setup))
		return -EINVAL;
	tracer = kmag_tracer_create(&setup, &rec->scope, &rec->stopwatch);
	if (IS_ERR(tracer))
		return copy_to_user(arg, &setup, sizeof(setup)) ? -EFAULT : PTR_ERR(tracer);

	mutex_lock(&kmag_lock);
	tracer->paused = kmag_power_is_changing();
	rec->tracer = tracer;
	mutex_unlock(&kmag_lock);
	return 0;
}

static int kmag_trace_add(struct kmag_tracer *tracer, struct kmag_batch_setup __user *arg)
{
	struct kmag_batch_setup setup;
	int err;

	if (copy_from_user(&setup, arg, sizeof(setup)))
		return -EFAULT;
	err = kmag_batch_add(tracer, &setup);
	return err && copy_to_user(arg, &setup, sizeof(setup)) ? -EFAULT : err;
}

static int kmag_trace_held(struct kmag_tracer *tracer, struct kmag_held_module __user *arg)
{
	struct kmag_held_module held;
	int err;

	/* The recorder asks many times a second. */
	if (!READ_ONCE(tracer->hold))
		return -ENOENT;
	mutex_lock(&kmag_lock);
	err = kmag_hold_describe(tracer, &held);
	mutex_unlock(&kmag_lock);
	return err ?: copy_to_user(arg, &held, sizeof(held)) ? -EFAULT : 0;
}

static int kmag_trace_name(struct kmag_tracer *tracer, struct kmag_name_request __user *arg)
{
	const char *(*name_of)(struct kmag_namer * namer, unsigned long addr);
	u64 addr, ns, is_site, since, until;
	struct kmag_namer *namer;
	const char *text = NULL;
	int err = 0;

	if (get_user(addr, &arg->address) || get_user(ns, &arg->ns) ||
	    get_user(is_site, &arg->is_site))
		return -EFAULT;
	name_of = is_site ? kmag_name_site : kmag_name_symbol;
	namer = kmag_namer_create();
	if (!namer)
		return -ENOMEM;

	mutex_lock(&kmag_lock);
	until = kmag_in_vmlinux(addr) ? U64_MAX : ktime_get_mono_fast_ns();
	/*
	 * A module can appear in kallsyms or leave it during the lookup, so check on both sides.
	 * It cannot do both within one RCU section.
	 */
	rcu_read_lock();
	since = kmag_tracer_loaded_since(tracer, addr);
	if (ns >= since) {
		text = name_of(namer, addr);
		since = max(since, kmag_tracer_loaded_since(tracer, addr));
	}
	rcu_read_unlock();
	if (ns < since) {
		kmag_namer_set_stale(namer, (struct kmag_range){ addr - 1, 2 });
		text = name_of(namer, addr);
		until = min(until, since - 1);
		since = 0;
	}
	mutex_unlock(&kmag_lock);

	if (IS_ERR(text))
		err = PTR_ERR(text);
	else if (strlen(text) >= sizeof(arg->text))
		err = -ENAMETOOLONG;
	else if (copy_to_user(arg->text, text, strlen(text) + 1) || put_user(until, &arg->ns) ||
		 put_user(since, &arg->since))
		err = -EFAULT;
	kmag_namer_destroy(namer);
	return err;
}

static int kmag_trace_outcome(struct kmag_tracer *tracer, void __user *arg)
{
	const struct kmag_batch *batch;
	const struct kmag_point *point;
	struct kmag_outcome outcome;
	u8 __user *states;
	int cpu;

	if (copy_from_user(&outcome, arg, sizeof(outcome)))
		return -EFAULT;
	states = u64_to_user_ptr(outcome.states);
	kmag_for_each_point(point, batch, tracer)
		if (states && put_user(READ_ONCE(point->state), &states[point->id]))
			return -EFAULT;

	mutex_lock(&kmag_lock);
	outcome.missed = kmag_points_missed(tracer);
	outcome.hold_expired = tracer->hold_expired;
	mutex_unlock(&kmag_lock);
	outcome.watch_overflowed = READ_ONCE(tracer->watch->overflowed);
	outcome.lost_returns = 0;
	for_each_possible_cpu(cpu) {
		struct kmag_writer *writer = per_cpu_ptr(tracer->writers, cpu);

		outcome.lost_returns += local64_read(&writer->lost_returns);
		outcome.missed += local64_read(&writer->declined);
	}
	return copy_to_user(arg, &outcome, sizeof(outcome)) ? -EFAULT : 0;
}

static int kmag_trace_locked(struct kmag_tracer *tracer, int (*action)(struct kmag_tracer *tracer))
{
	int ret = mutex_lock_killable(&kmag_lock);

	if (ret)
		return ret;
	ret = action(tracer);
	mutex_unlock(&kmag_lock);
	return ret;
}

static int kmag_trace_patch(struct kmag_tracer *tracer, int (*action)(struct kmag_tracer *tracer))
{
	unsigned int flags = kmag_fprobe_lock_sleep();
	int ret = kmag_trace_locked(tracer, action);

	kmag_fprobe_unlock_sleep(flags);
	return ret;
}

/* The caller holds the device's lock, so only one of these commands runs at a time. */
int kmag_trace_ioctl(struct kmag_recording *rec, unsigned int command, void __user *arg)
{
	struct kmag_tracer *tracer = rec->tracer;

	if (command == KMAG_IOC_HAS_FPROBE)
		return KMAG_HAVE_FPROBE;
	if (command == KMAG_IOC_TRACE)
		return kmag_trace_configure(rec, arg);
	if (!tracer)
		return -ENOTTY;

	switch (command) {
	case KMAG_IOC_ADD:
		return kmag_trace_add(tracer, arg);
	case KMAG_IOC_HELD:
		return kmag_trace_held(tracer, arg);
	case KMAG_IOC_RELEASE:
		return kmag_trace_locked(tracer, kmag_hold_release);
	case KMAG_IOC_ATTACH:
		if (READ_ONCE(tracer->paused))
			msleep_interruptible(20); /* or user space would spin until the resume */
		return kmag_trace_patch(tracer, kmag_points_attach);
	case KMAG_IOC_DETACH:
		return kmag_trace_patch(tracer, kmag_points_detach);
	case KMAG_IOC_OUTCOME:
		return kmag_trace_outcome(tracer, arg);
	case KMAG_IOC_NAME:
		return kmag_trace_name(tracer, arg);
	default:
		return -ENOTTY;
	}
}
