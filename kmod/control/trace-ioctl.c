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
#include "trace/event-writer.h"
#include "trace/kprobes.h"
#include "trace/tracer-setup.h"

static bool kmag_trace_setup_is_valid(const struct kmag_trace_setup *setup)
{
	return setup->nr_points && setup->nr_points <= KMAG_POINTS_MAX &&
	       setup->nr_ops <= KMAG_OPS_MAX && setup->nr_chunks >= KMAG_EVENT_CHUNKS_MIN &&
	       setup->nr_chunks <= KMAG_EVENT_CHUNKS_MAX && setup->max_active <= KMAG_ACTIVE_MAX;
}

static int kmag_trace_add_tracer(struct kmag_recording *rec, const struct kmag_trace_setup *setup)
{
	struct kmag_tracer *tracer = kmag_tracer_create(setup, &rec->stopwatch);
	int err;

	if (!tracer)
		return -ENOMEM;

	/* The module notifier must see the tracer first, or a point could outlive its module. */
	mutex_lock(&kmag_lock);
	tracer->paused = kmag_power_is_changing();
	rec->tracer = tracer;
	mutex_unlock(&kmag_lock);

	err = kmag_tracer_load(tracer, setup);
	if (err) {
		mutex_lock(&kmag_lock);
		rec->tracer = NULL;
		kmag_tracer_shut_down(tracer);
		kmag_tracer_destroy(tracer);
		mutex_unlock(&kmag_lock);
	}
	return err;
}

static int kmag_trace_configure(struct kmag_recording *rec, struct kmag_trace_setup __user *arg)
{
	int err = security_locked_down(LOCKDOWN_KPROBES);
	struct kmag_trace_setup setup;

	if (err)
		return err;
	if (copy_from_user(&setup, arg, sizeof(setup)))
		return -EFAULT;
	if (rec->tracer || rec->stream || rec->chains || !kmag_trace_setup_is_valid(&setup))
		return -EINVAL;
	setup.max_active = setup.max_active ?: kmag_points_default_active();
	err = kmag_tracer_fits(&setup, &rec->budget);
	if (copy_to_user(&arg->budget, &rec->budget, sizeof(rec->budget)))
		return -EFAULT;
	return err ?: kmag_trace_add_tracer(rec, &setup);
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
	struct kmag_outcome outcome;
	u8 __user *states;
	unsigned int i;
	int cpu;

	if (copy_from_user(&outcome, arg, sizeof(outcome)))
		return -EFAULT;
	states = u64_to_user_ptr(outcome.states);
	for (i = 0; states && i < tracer->nr_points; i++)
		if (put_user(READ_ONCE(tracer->points[i].state), &states[i]))
			return -EFAULT;

	outcome.missed = kmag_points_missed(tracer);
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

/* The caller holds the device's lock, so only one of these commands runs at a time. */
int kmag_trace_ioctl(struct kmag_recording *rec, unsigned int command, void __user *arg)
{
	struct kmag_tracer *tracer = rec->tracer;

	if (command == KMAG_IOC_TRACE)
		return kmag_trace_configure(rec, arg);
	if (!tracer)
		return -ENOTTY;

	switch (command) {
	case KMAG_IOC_ATTACH:
		if (READ_ONCE(tracer->paused))
			msleep_interruptible(20); /* or user space would spin until the resume */
		return kmag_trace_locked(tracer, kmag_points_attach);
	case KMAG_IOC_DETACH:
		return kmag_trace_locked(tracer, kmag_points_detach);
	case KMAG_IOC_OUTCOME:
		return kmag_trace_outcome(tracer, arg);
	case KMAG_IOC_NAME:
		return kmag_trace_name(tracer, arg);
	default:
		return -ENOTTY;
	}
}
