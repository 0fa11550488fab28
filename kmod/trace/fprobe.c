// SPDX-License-Identifier: GPL-2.0-only
/* Attaches all call points of a batch through one fprobe. */
#include <linux/hash.h>
#include <linux/slab.h>

#include "base/ftrace-failure.h"
#include "trace/cpu-writer.h"
#include "trace/event-writer.h"
#include "trace/fprobe.h"

#if KMAG_HAVE_FPROBE

/* A hook lies less than this many bytes into its function. */
#define KMAG_HOOK_REACH 16

struct kmag_fprobe {
	struct fprobe probe;
	unsigned int bits;
	/*
	 * A hash table with linear probing, at most a quarter full. A function is listed under
	 * each aligned KMAG_HOOK_REACH bytes in which its hook may lie.
	 */
	struct kmag_target {
		unsigned long function;
		const struct kmag_point *point;
	} targets[];
};

static __always_inline unsigned int kmag_first_target(const struct kmag_fprobe *fprobe,
						      unsigned long ip)
{
	return hash_long(ip / KMAG_HOOK_REACH, fprobe->bits);
}

static __always_inline unsigned int kmag_next_target(const struct kmag_fprobe *fprobe,
						     unsigned int i)
{
	return (i + 1) & ((1U << fprobe->bits) - 1);
}

static void kmag_add_target(struct kmag_fprobe *fprobe, unsigned long ip,
			    const struct kmag_point *point)
{
	unsigned int i = kmag_first_target(fprobe, ip);

	while (fprobe->targets[i].point)
		i = kmag_next_target(fprobe, i);
	fprobe->targets[i] = (struct kmag_target){ point->function, point };
}

/* The point for the hook at @ip: the last one that starts at or shortly before it. Or NULL. */
static __always_inline const struct kmag_point *kmag_point_at(struct fprobe *probe,
							      unsigned long ip)
{
	const struct kmag_fprobe *fprobe = container_of(probe, struct kmag_fprobe, probe);
	unsigned long nearest = KMAG_HOOK_REACH;
	const struct kmag_point *point = NULL;
	unsigned int i;

	for (i = kmag_first_target(fprobe, ip); fprobe->targets[i].point;
	     i = kmag_next_target(fprobe, i)) {
		if (ip - fprobe->targets[i].function < nearest) {
			nearest = ip - fprobe->targets[i].function;
			point = fprobe->targets[i].point;
		}
	}
	return point;
}

#if KMAG_FPROBE_ON_FGRAPH

static int kmag_fprobe_entry(struct fprobe *probe, unsigned long ip, unsigned long site,
			     struct ftrace_regs *fregs, void *call)
{
	const struct kmag_point *point = kmag_point_at(probe, ip);
	struct pt_regs copy __uninitialized;

	return !point || !kmag_event_entry(point, ftrace_partial_regs(fregs, &copy), site, call);
}

static void kmag_fprobe_return(struct fprobe *probe, unsigned long ip, unsigned long site,
			       struct ftrace_regs *fregs, void *call)
{
	const struct kmag_point *point = kmag_point_at(probe, ip);
	struct pt_regs copy __uninitialized;

	/* function_graph knows an fprobe only by its address, so the call may be an earlier tracer's. */
	if (!point || !call ||
	    (s64)(((struct kmag_pending_call *)call)->id - point->tracer->first_call) < 0)
		return;
	kmag_event_return(point, ftrace_partial_regs(fregs, &copy), call);
	/* function_graph skips the calls that its stack has no room for, and tells no fprobe. */
	if (unlikely(atomic_read(&current->trace_overrun)))
		local64_add(atomic_xchg(&current->trace_overrun, 0),
			    &raw_cpu_ptr(point->tracer->writers)->declined);
}

/*
 * The functions stay patched during a pause, since their ftrace_ops is shared. The kernel pauses
 * function_graph itself around the calls that do not return.
 */
#define kmag_fprobe_ops(fprobe) ((struct ftrace_ops *)NULL)
#define kmag_fprobe_set_pool(fprobe, max_active) ((void)(max_active))

#else

static int kmag_fprobe_entry(struct fprobe *probe, unsigned long ip, unsigned long site,
			     struct pt_regs *regs, void *call)
{
	const struct kmag_point *point = kmag_point_at(probe, ip);

	return !point || !kmag_event_entry(point, regs, site, call);
}

static void kmag_fprobe_return(struct fprobe *probe, unsigned long ip, unsigned long site,
			       struct pt_regs *regs, void *call)
{
	const struct kmag_point *point = kmag_point_at(probe, ip);

	if (point)
		kmag_event_return(point, regs, call);
}

#define kmag_fprobe_ops(fprobe) (&(fprobe)->probe.ops)
#define kmag_fprobe_set_pool(fprobe, max_active) ((fprobe)->probe.nr_maxactive = (max_active))

#endif

static bool kmag_is_target(const struct kmag_point *point)
{
	return point->type == KMAG_POINT_CALL && point->state == KMAG_POINT_ATTACHED;
}

/* Allocate an array of the functions that are still attached, and set @nr. NULL without memory. */
static unsigned long *kmag_batch_functions(const struct kmag_batch *batch, unsigned int *nr)
{
	unsigned long *functions = kvmalloc_array(batch->nr_points, sizeof(*functions), GFP_KERNEL);
	const struct kmag_point *point;

	*nr = 0;
	kmag_for_each_in_batch(point, batch)
		if (functions && kmag_is_target(point))
			functions[(*nr)++] = point->function;
	return functions;
}

static struct kmag_fprobe *kmag_fprobe_create(const struct kmag_batch *batch, unsigned int nr,
					      unsigned int max_active)
{
	unsigned int bits = order_base_2(8 * nr);
	const struct kmag_point *point;
	struct kmag_fprobe *fprobe;
	bool has_memories = false;

	fprobe = kvzalloc(struct_size(fprobe, targets, BIT(bits)), GFP_KERNEL);
	if (!fprobe)
		return NULL;
	fprobe->bits = bits;
	kmag_for_each_in_batch(point, batch) {
		if (!kmag_is_target(point))
			continue;
		kmag_add_target(fprobe, point->function, point);
		if (point->function % KMAG_HOOK_REACH)
			kmag_add_target(fprobe, point->function + KMAG_HOOK_REACH, point);
		has_memories |= point->has_memories;
	}
	fprobe->probe.entry_handler = kmag_fprobe_entry;
	fprobe->probe.exit_handler = kmag_fprobe_return;
	fprobe->probe.entry_data_size = kmag_pending_size(has_memories);
	kmag_fprobe_set_pool(fprobe, max_active);
	return fprobe;
}

static int kmag_fprobe_register(struct kmag_tracer *tracer, struct kmag_batch *batch,
				unsigned long *functions, unsigned int nr)
{
	struct kmag_fprobe *fprobe = kmag_fprobe_create(batch, nr, tracer->max_active);
	int err;

	if (!fprobe)
		return -ENOMEM;
	/*
	 * Register it disabled. If ftrace shuts down halfway, the kernel frees the return hooks
	 * while some functions are still patched.
	 */
	disable_fprobe(&fprobe->probe);
	err = register_fprobe_ips(&fprobe->probe, functions, nr);
	if (!err) {
		enable_fprobe(&fprobe->probe);
		batch->fprobe = fprobe;
	} else if (err == -ENODEV) {
		kmag_tracer_pin(tracer); /* and leak @fprobe, which patched functions may reach */
	} else {
		kvfree(fprobe);
	}
	return err;
}

int kmag_fprobe_attach(struct kmag_tracer *tracer, struct kmag_batch *batch)
{
	unsigned int nr;
	unsigned long *functions = kmag_batch_functions(batch, &nr);
	int err;

	if (!functions)
		return -ENOMEM;
	err = nr ? kmag_fprobe_register(tracer, batch, functions, nr) : 0;
	kvfree(functions);
	return err;
}

/* Unpatch the functions. disable_fprobe() would also drop the returns of calls in progress. */
int kmag_fprobe_pause(struct kmag_batch *batch)
{
	if (KMAG_FPROBE_ON_FGRAPH || !batch->fprobe)
		return 0;
	return kmag_unpatch_sites(kmag_fprobe_ops(batch->fprobe));
}

int kmag_fprobe_resume(struct kmag_batch *batch)
{
	unsigned long *functions;
	unsigned int nr;
	int err;

	if (KMAG_FPROBE_ON_FGRAPH || !batch->fprobe)
		return 0;
	functions = kmag_batch_functions(batch, &nr);
	if (!functions)
		return -ENOMEM;
	err = nr ? ftrace_set_filter_ips(kmag_fprobe_ops(batch->fprobe), functions, nr, 0, 1) : 0;
	kvfree(functions);
	return err;
}

void kmag_fprobe_detach(struct kmag_tracer *tracer, struct kmag_batch *batch)
{
	struct kmag_fprobe *fprobe = batch->fprobe;
	bool stuck;

	if (!fprobe)
		return;
	disable_fprobe(&fprobe->probe);
	kmag_fprobe_pause(batch);
	stuck = unregister_fprobe(&fprobe->probe) || kmag_ftrace_is_dead();
	/* Wait for the handlers, which disable preemption. */
	synchronize_rcu();
	tracer->fprobe_missed += fprobe->probe.nmissed;
	batch->fprobe = NULL;
	if (stuck)
		kmag_tracer_pin(tracer);
	else
		kvfree(fprobe);
}

u64 kmag_fprobe_missed(const struct kmag_batch *batch)
{
	return batch->fprobe ? READ_ONCE(batch->fprobe->probe.nmissed) : 0;
}

#endif
