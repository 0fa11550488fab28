// SPDX-License-Identifier: GPL-2.0-only
/*
 * Samples come from a timer of kmag's own, which runs on a CPU only while timed tasks do.
 *
 * Each of its interrupts makes calls, and takes an idle CPU through the idle loop. A recording that
 * counts either of those would count kmag's doing. It takes its samples in the kernel's tick
 * instead, which comes less often.
 */
#include <asm/irq_regs.h>

#include "chains/stack-chain.h"
#include "count/irq-context.h"
#include "times/sampler.h"

#define KMAG_PAUSE_MAX_NS (50 * KMAG_SAMPLE_NS)

static struct kmag_due_samples *kmag_due_of(const struct kmag_time_cpu *pcpu)
{
	return &pcpu->times->chains->cpus[pcpu->cpu]->due;
}

static void kmag_add_samples(struct kmag_time_cpu *pcpu, enum kmag_time_part part, u64 nr,
			     u64 took_ns)
{
	pcpu->account.samples[part] += nr;
	pcpu->account.sampler_ns += took_ns;
	if (pcpu->running && pcpu->running->is_main) {
		pcpu->times->main_account.samples[part] += nr;
		pcpu->times->main_account.sampler_ns += took_ns;
	}
}

static enum kmag_time_part kmag_place_samples(struct kmag_time_cpu *pcpu, struct pt_regs *regs,
					      u64 nr)
{
	struct kmag_times *times = pcpu->times;
	bool cut = false;
	u32 node;

	if (user_mode(regs))
		return KMAG_TIME_USER;
	node = kmag_node_of_sample(times->chains->cpus[pcpu->cpu], regs, times->trampoline, &cut);
	if (node == KMAG_IN_HOOK)
		return KMAG_TIME_OVERHEAD;
	pcpu->samples[node] += nr;
	pcpu->cut += cut ? nr : 0;
	return KMAG_TIME_KERNEL;
}

/* One interrupt stands for all that fell due while the task had interrupts off. */
static u64 kmag_sample_weight(const struct kmag_time_cpu *pcpu, u64 now, u64 late_ns)
{
	u64 ran_ns = pcpu->running ? kmag_time_between(pcpu->counted_to_ns, now) : 0;

	if (pcpu->times->by_tick)
		return ran_ns / TICK_NSEC ?: 1;
	return 1 + min(late_ns, ran_ns) / KMAG_SAMPLE_NS;
}

/* Sample the code that this hardirq has interrupted. A timer's came @late_ns later than usual. */
static void kmag_take_sample(struct kmag_time_cpu *pcpu, struct pt_regs *regs, u64 late_ns)
{
	struct kmag_table *table = kmag_mute(KMAG_HARDIRQ);
	struct kmag_clock *clock = &pcpu->times->clock;
	u64 start = kmag_clock_now(clock), now, took_ns;
	u64 nr = kmag_sample_weight(pcpu, start, late_ns);
	u64 in_unwinder = min(nr, kmag_due_of(pcpu)->in_unwinder);
	enum kmag_time_part part = KMAG_TIME_OVERHEAD;

	if (nr > in_unwinder)
		part = kmag_place_samples(pcpu, regs, nr - in_unwinder);
	kmag_clock_check(clock);
	now = kmag_clock_now(clock);
	took_ns = kmag_time_between(start, now);
	kmag_add_samples(pcpu, part, nr - in_unwinder, took_ns);
	kmag_add_samples(pcpu, KMAG_TIME_OVERHEAD, in_unwinder, 0);
	pcpu->in_unwinder += in_unwinder;
	/* No switch times a softirq of the idle task, so a sample of one stands for a whole tick. */
	if (pcpu->running)
		kmag_account_running(pcpu, now);
	else
		pcpu->account.ns += TICK_NSEC;
	kmag_unmute(KMAG_HARDIRQ, table);
}

/* Samples fall on fixed instants, or a task that runs briefly after each sleep would get none. */
static ktime_t kmag_plan_sample(struct kmag_time_cpu *pcpu, u64 after)
{
	u64 next_ns = (after / KMAG_SAMPLE_NS + 1) * KMAG_SAMPLE_NS;

	*kmag_due_of(pcpu) = (struct kmag_due_samples){ next_ns };
	return ns_to_ktime(next_ns);
}

static void kmag_end_sampling(struct kmag_time_cpu *pcpu)
{
	*kmag_due_of(pcpu) = (struct kmag_due_samples){};
	WRITE_ONCE(pcpu->sampling, false);
}

static enum hrtimer_restart kmag_on_timer(struct hrtimer *timer)
{
	struct kmag_time_cpu *pcpu = container_of(timer, struct kmag_time_cpu, timer);
	struct pt_regs *regs = get_irq_regs();
	u64 start, now, late_ns, entry_ns, pause_ns;

	/* The timer of a CPU that has gone offline runs on another. */
	if (pcpu->cpu != smp_processor_id() || !pcpu->running || !regs ||
	    !READ_ONCE(pcpu->times->running)) {
		kmag_end_sampling(pcpu);
		return HRTIMER_NORESTART;
	}
	start = ktime_get_mono_fast_ns();
	late_ns = kmag_time_between(ktime_to_ns(hrtimer_get_expires(timer)), start);
	/* A delay that two interrupts in a row have is taken for the time that each needs to arrive. */
	entry_ns = min(late_ns, pcpu->late_ns);
	pcpu->late_ns = late_ns;
	kmag_take_sample(pcpu, regs, late_ns - entry_ns);
	if (user_mode(regs))
		kmag_irq_note_sample();

	/* On a slow machine, such as an emulator, leave the task twice the time that a sample takes. */
	now = ktime_get_mono_fast_ns();
	pause_ns = min_t(u64, 2 * (entry_ns + kmag_time_between(start, now)), KMAG_PAUSE_MAX_NS);
	hrtimer_set_expires(timer, kmag_plan_sample(pcpu, now + pause_ns));
	return HRTIMER_RESTART;
}

static void kmag_on_tick(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			 struct ftrace_regs *hooked)
{
	struct kmag_times *times = container_of(ops, struct kmag_times, tick.ops);
	struct kmag_time_cpu *pcpu = kmag_time_cpu_of(times, raw_smp_processor_id());
	struct pt_regs *regs = get_irq_regs();

	/* Pairs with kmag_times_start(). */
	if (!smp_load_acquire(&times->running) || !pcpu || !regs || !in_hardirq())
		return;
	if (pcpu->running || (times->samples_idle && is_idle_task(current) && in_serving_softirq()))
		kmag_take_sample(pcpu, regs, 0);
}

/* A timed task has got this CPU, which is not sampling. Interrupts are off, and the context muted. */
void kmag_sampler_start_here(struct kmag_time_cpu *pcpu)
{
	WRITE_ONCE(pcpu->sampling, true);
	if (pcpu->times->by_tick)
		return;
	if (!pcpu->timer.function)
		hrtimer_setup(&pcpu->timer, kmag_on_timer, CLOCK_MONOTONIC,
			      HRTIMER_MODE_ABS_PINNED_HARD);
	/* As for the scheduler's own hrtick, a hard timer may be started under the run queue's lock. */
	hrtimer_start(&pcpu->timer, kmag_plan_sample(pcpu, ktime_get_mono_fast_ns()),
		      HRTIMER_MODE_ABS_PINNED_HARD);
}

/* No CPU may be starting its timer any more. */
void kmag_sampler_stop(struct kmag_time_cpu *pcpu)
{
	if (pcpu->timer.function)
		hrtimer_cancel(&pcpu->timer);
	kmag_end_sampling(pcpu);
}

/* Choose the source of samples for a scope that counts @contexts. */
int kmag_sampler_attach(struct kmag_times *times, bool whole_system, unsigned int contexts)
{
	int err;

	times->by_tick = whole_system || contexts & BIT(KMAG_HARDIRQ);
	times->samples_idle = whole_system && contexts & BIT(KMAG_SOFTIRQ);
	if (!times->by_tick) {
		kmag_irq_prepare_samples();
		return 0;
	}
	err = kmag_named_hook_register(&times->tick, "update_process_times", kmag_on_tick);
	if (err || times->tick.registered)
		return err;
	pr_err("times: this kernel's tick cannot be hooked; record a command, a process or a cgroup\n");
	return -EOPNOTSUPP;
}

/* After an error a hook is left, and @times must not be destroyed. */
int kmag_sampler_detach(struct kmag_times *times)
{
	return kmag_named_hook_unregister(&times->tick);
}
