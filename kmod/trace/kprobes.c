// SPDX-License-Identifier: GPL-2.0-only
/*
 * Attaches a tracer's points to the kernel. A line gets a kprobe. Calls share an fprobe, or
 * get a kretprobe each where the kernel has no suitable fprobe.
 */
#include <linux/cpu.h>
#include <linux/kallsyms.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "base/mutex.h"
#include "trace/drop-probe.h"
#include "trace/event-writer.h"
#include "trace/fprobe.h"
#include "trace/kprobes.h"
#include "unwind/unwind.h"

#define KMAG_ATTACH_JIFFIES (HZ / 4)
#define KMAG_DETACH_AT_ONCE 32

/* The slab objects and page table entries that describe one vmalloc area. */
#define KMAG_VMALLOC_OVERHEAD 256

/* CPU hotplug is disabled for a tracer. One flag is enough, as there is one tracer at a time. */
static bool kmag_cpus_held;

/* The default number of return hooks. Every sleeping call and level of recursion holds one. */
unsigned int kmag_points_default_active(void)
{
	/* An fprobe has one pool for all functions, and each kretprobe has its own. */
	return KMAG_HAVE_FPROBE ? 8192 + 64 * num_online_cpus() : 32 + 4 * num_online_cpus();
}

/* An upper bound on the memory that the kernel allocates for a pool of @nr return hooks. */
static u64 kmag_hook_pool_bytes(unsigned int nr)
{
	/* An fprobe's hook has two words more than a kretprobe's. */
	u64 hook = sizeof(struct kretprobe_instance) + 2 * sizeof(long) +
		   sizeof(struct kmag_pending_call);
	u64 share = DIV_ROUND_UP(nr, num_possible_cpus()) * hook;
	u64 ring = roundup_pow_of_two(nr) * sizeof(void *) + SMP_CACHE_BYTES;

	if (!KMAG_HAVE_OBJPOOL)
		return nr * roundup_pow_of_two(hook);
	/* Every possible CPU has a ring with room for all hooks, in a vmalloc area of its own. */
	return num_possible_cpus() * (PAGE_ALIGN(ring + share) + KMAG_VMALLOC_OVERHEAD);
}

/* The memory for the return hooks of @nr_calls functions. */
u64 kmag_points_bytes(unsigned int nr_calls, unsigned int max_active)
{
	if (KMAG_FPROBE_ON_FGRAPH)
		return 0;
	return (KMAG_HAVE_FPROBE ? !!nr_calls : nr_calls) * kmag_hook_pool_bytes(max_active);
}

static int kmag_on_line(struct kprobe *probe, struct pt_regs *regs)
{
	kmag_event_hit(container_of(probe, struct kmag_point, probe.kp), regs);
	return 0;
}

/*
 * A post handler keeps the kernel from optimising the breakpoint into a jump. So
 * kmag_event_hit() can rely on running in a trap when it works out the context.
 */
static void kmag_after_line(struct kprobe *probe, struct pt_regs *regs, unsigned long flags)
{
}

static int kmag_on_entry(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kretprobe *probe = get_kretprobe(instance);

	return !probe || !kmag_event_entry(container_of(probe, struct kmag_point, probe), regs,
					   kmag_return_address(regs),
					   (struct kmag_pending_call *)instance->data);
}

static int kmag_on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kretprobe *probe = get_kretprobe(instance);

	if (probe)
		kmag_event_return(container_of(probe, struct kmag_point, probe), regs,
				  (struct kmag_pending_call *)instance->data);
	return 0;
}

static noinline_for_stack unsigned long kmag_size_of(unsigned long function)
{
	char symbol[KSYM_SYMBOL_LEN];

	return kmag_function_at(function, symbol).size;
}

static int kmag_point_register(struct kmag_point *point)
{
	struct kretprobe *probe = &point->probe;

	probe->kp.addr = (kprobe_opcode_t *)(point->function + point->offset);
	if (point->type == KMAG_POINT_LINE) {
		point->size = kmag_size_of(point->function);
		probe->kp.pre_handler = kmag_on_line;
		/*
		 * On x86-64, a kprobe at a function's start goes through ftrace, not a
		 * breakpoint.
		 */
		probe->kp.post_handler = point->offset ? kmag_after_line : NULL;
		return register_kprobe(&probe->kp);
	}
	probe->entry_handler = kmag_on_entry;
	probe->handler = kmag_on_return;
	probe->data_size = kmag_pending_size(point->has_memories);
	probe->maxactive = point->tracer->max_active;
	return register_kretprobe(probe);
}

/* Returns the point's new state, or a negative error if all other points would fail too. */
static int kmag_point_attach(struct kmag_point *point)
{
	int err;

	if (point->type == KMAG_POINT_DROP)
		return kmag_drop_probe_attach(point) ?: KMAG_POINT_ATTACHED;
	/*
	 * Probe only functions that ftrace can hook, as the kernel's own kprobe events do: the
	 * others include the code that tracing itself runs on.
	 */
	err = ftrace_set_filter_ip(&point->tracer->test_ops, point->function, 0, 1);
	if (err)
		return err == -EINVAL ? KMAG_POINT_NOT_TRACEABLE : err;
	if (point->type == KMAG_POINT_CALL && KMAG_HAVE_FPROBE)
		return point->role == KMAG_UNSAFE_FOR_FPROBE ? KMAG_POINT_REFUSED :
							       KMAG_POINT_ATTACHED;

	err = kmag_point_register(point);
	if (err == -ENOMEM || !IS_ENABLED(CONFIG_KRETPROBES))
		return err;
	point->registered = !err;
	return err ? KMAG_POINT_REFUSED : KMAG_POINT_ATTACHED;
}

/*
 * Disable or enable CPU hotplug. The kernel's probes rely on RCU, which does not watch a CPU
 * that is coming up or going down.
 */
static void kmag_hold_cpus(bool hold)
{
	if (hold == kmag_cpus_held)
		return;
	if (hold) {
		cpu_hotplug_disable();
		WRITE_ONCE(kmag_cpus_held, true);
	} else {
		WRITE_ONCE(kmag_cpus_held, false);
		cpu_hotplug_enable();
	}
}

bool kmag_points_hold_cpus(void)
{
	return READ_ONCE(kmag_cpus_held);
}

static unsigned int kmag_nr_tried(const struct kmag_tracer *tracer)
{
	const struct kmag_batch *batch;
	unsigned int nr = 0;

	list_for_each_entry(batch, &tracer->batches, list)
		nr += batch->nr_tried;
	return nr;
}

static int kmag_batch_attach_calls(struct kmag_tracer *tracer, struct kmag_batch *batch)
{
	int err = kmag_fprobe_attach(tracer, batch);
	struct kmag_point *point;

	kmag_for_each_in_batch(point, batch)
		if (err && point->type == KMAG_POINT_CALL && point->state == KMAG_POINT_ATTACHED)
			WRITE_ONCE(point->state, KMAG_POINT_REFUSED);
	return err;
}

/* Returns -EAGAIN if points are left at @deadline. */
static int kmag_batch_attach(struct kmag_tracer *tracer, struct kmag_batch *batch,
			     unsigned long deadline)
{
	for (; batch->nr_tried < batch->nr_points; batch->nr_tried++) {
		struct kmag_point *point = &batch->points[batch->nr_tried];
		int state = point->state;

		if (time_after(jiffies, deadline))
			return -EAGAIN;
		if (state == KMAG_POINT_WAITING)
			state = kmag_point_attach(point);
		if (state < 0)
			return state;
		WRITE_ONCE(point->state, state);
		cond_resched();
	}
	batch->is_attached = true;
	return kmag_batch_attach_calls(tracer, batch);
}

int kmag_points_attach(struct kmag_tracer *tracer)
{
	unsigned long deadline = jiffies + KMAG_ATTACH_JIFFIES;
	struct kmag_batch *batch;
	/* During a suspend, report work left, so that the caller tries again after resume. */
	int err = tracer->paused ? -EAGAIN : 0;

	lockdep_assert_held(&kmag_lock);

	if (tracer->detaching)
		return -EINVAL;
	if (!err)
		kmag_hold_cpus(true);
	list_for_each_entry(batch, &tracer->batches, list)
		if (!err && !batch->is_attached)
			err = kmag_batch_attach(tracer, batch, deadline);
	return err == -EAGAIN ? max(tracer->nr_points - kmag_nr_tried(tracer), 1U) : err;
}

struct kmag_disarm {
	struct work_struct work;
	struct kprobe *probe;
	int err;
};

static void kmag_disarm_work(struct work_struct *work)
{
	struct kmag_disarm *disarm = container_of(work, struct kmag_disarm, work);

	disarm->err = disable_kprobe(disarm->probe);
}

/*
 * disable_kprobe(), in a worker. ftrace allocates to disarm a probe, and the probe stays for good if
 * that fails, as it can in a recorder that the OOM killer has chosen.
 */
static int kmag_disarm_kprobe(struct kprobe *probe)
{
	struct kmag_disarm disarm = { .probe = probe };

	INIT_WORK_ONSTACK(&disarm.work, kmag_disarm_work);
	queue_work(system_long_wq, &disarm.work);
	flush_work(&disarm.work);
	destroy_work_on_stack(&disarm.work);
	return disarm.err;
}

/*
 * Calls in progress keep their return hooks. That is safe: unregistering disconnects those
 * hooks from kmag's handlers, and waits for the handlers that are running.
 */
static void kmag_batch_detach_some(struct kmag_tracer *tracer, struct kmag_batch *batch)
{
	struct kretprobe *calls[KMAG_DETACH_AT_ONCE];
	struct kprobe *lines[KMAG_DETACH_AT_ONCE];
	unsigned int nr_calls = 0, nr_lines = 0;

	kmag_fprobe_detach(tracer, batch);
	while (batch->nr_tried && nr_calls + nr_lines < KMAG_DETACH_AT_ONCE) {
		struct kmag_point *point = &batch->points[--batch->nr_tried];

		if (!point->registered)
			continue;
		point->registered = false;
		/*
		 * Disable first, since unregistering hides a failure to disarm the probe, and
		 * may then free return hooks that are still in use.
		 */
		if (kmag_disarm_kprobe(&point->probe.kp))
			kmag_tracer_pin(tracer);
		else if (point->type == KMAG_POINT_LINE)
			lines[nr_lines++] = &point->probe.kp;
		else
			calls[nr_calls++] = &point->probe;
	}
	unregister_kretprobes(calls, nr_calls);
	unregister_kprobes(lines, nr_lines);
}

int kmag_points_detach(struct kmag_tracer *tracer)
{
	struct kmag_batch *batch;
	unsigned int left;

	lockdep_assert_held(&kmag_lock);

	tracer->detaching = true;
	list_for_each_entry(batch, &tracer->batches, list) {
		if (batch->nr_tried) {
			kmag_batch_detach_some(tracer, batch);
			break;
		}
	}
	left = kmag_nr_tried(tracer);
	if (!left)
		kmag_hold_cpus(false);
	return left;
}

/*
 * Apply @turn to every kprobe, even after an error. A probe whose module was unloaded refuses,
 * which is no error.
 */
static int kmag_switch_kprobes(struct kmag_tracer *tracer, int (*turn)(struct kprobe *probe))
{
	struct kmag_batch *batch;
	struct kmag_point *point;
	int err = 0;

	kmag_for_each_point(point, batch, tracer) {
		int ret = point->registered ? turn(&point->probe.kp) : 0;

		if (ret && !kprobe_gone(&point->probe.kp))
			err = ret;
		cond_resched();
	}
	return err;
}

static int kmag_disable_breakpoint(struct kprobe *probe)
{
	return kprobe_ftrace(probe) ? 0 : disable_kprobe(probe);
}

/*
 * Take no more entries or hits. Calls in progress keep their return hooks, and their returns
 * are still written.
 *
 * With @permanent, as for a reboot, kprobes that go through ftrace stay armed and write
 * nothing, since disarming thousands takes minutes.
 */
int kmag_points_pause(struct kmag_tracer *tracer, bool permanent)
{
	struct kmag_batch *batch;
	int err;

	lockdep_assert_held(&kmag_lock);

	if (tracer->paused)
		return 0;
	WRITE_ONCE(tracer->paused, true);
	tracer->paused_at = kmag_stopwatch_read(tracer->stopwatch);

	err = kmag_switch_kprobes(tracer, permanent ? kmag_disable_breakpoint : disable_kprobe);
	list_for_each_entry(batch, &tracer->batches, list)
		err = kmag_fprobe_pause(batch) ?: err;
	kmag_hold_cpus(false);
	return err;
}

/*
 * The pauses so far, with the current one. They are timed by the recording's stopwatch, so a
 * pause while the recording is stopped does not count.
 */
struct kmag_pauses kmag_points_pauses(const struct kmag_tracer *tracer)
{
	u64 open = tracer->paused ? kmag_stopwatch_read(tracer->stopwatch) - tracer->paused_at : 0;

	return (struct kmag_pauses){ tracer->pauses.nr + !!open, tracer->pauses.ns + open };
}

void kmag_points_resume(struct kmag_tracer *tracer)
{
	struct kmag_batch *batch;

	lockdep_assert_held(&kmag_lock);

	if (!tracer->paused)
		return;
	kmag_hold_cpus(kmag_nr_tried(tracer));
	list_for_each_entry(batch, &tracer->batches, list)
		if (kmag_fprobe_resume(batch))
			tracer->resume_failed = true;
	if (kmag_switch_kprobes(tracer, enable_kprobe))
		tracer->resume_failed = true;
	tracer->pauses = kmag_points_pauses(tracer);
	WRITE_ONCE(tracer->paused, false);
}

u64 kmag_points_missed(const struct kmag_tracer *tracer)
{
	u64 missed = tracer->fprobe_missed;
	const struct kmag_batch *batch;
	const struct kmag_point *point;

	lockdep_assert_held(&kmag_lock);

	list_for_each_entry(batch, &tracer->batches, list)
		missed += kmag_fprobe_missed(batch);
	kmag_for_each_point(point, batch, tracer)
		missed += READ_ONCE(point->probe.nmissed) + READ_ONCE(point->probe.kp.nmissed);
	return missed;
}
