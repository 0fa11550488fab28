// SPDX-License-Identifier: GPL-2.0-only
/* Attaches all of a tracer's call points through one fprobe. */
#include <linux/slab.h>
#include <linux/sort.h>

#include "base/ftrace-failure.h"
#include "trace/event-writer.h"
#include "trace/fprobe.h"

#if KMAG_HAVE_FPROBE

struct kmag_fprobe {
	struct fprobe probe;
	unsigned int nr;
	struct kmag_target {
		unsigned long function;
		const struct kmag_point *point;
	} targets[]; /* sorted by address */
};

/*
 * The point for the hook at @ip. A hook may lie a few bytes into its function, so search for
 * the last function that starts at or below @ip.
 */
static const struct kmag_point *kmag_point_at(const struct kmag_fprobe *fprobe, unsigned long ip)
{
	const struct kmag_target *first = fprobe->targets;
	unsigned int nr;

	for (nr = fprobe->nr; nr > 1; nr -= nr / 2)
		if (first[nr / 2].function <= ip)
			first += nr / 2;
	return first->point;
}

static int kmag_fprobe_entry(struct fprobe *probe, unsigned long ip, unsigned long site,
			     struct pt_regs *regs, void *call)
{
	return !kmag_event_entry(kmag_point_at(container_of(probe, struct kmag_fprobe, probe), ip),
				 regs, call);
}

static void kmag_fprobe_return(struct fprobe *probe, unsigned long ip, unsigned long site,
			       struct pt_regs *regs, void *call)
{
	kmag_event_return(call, regs);
}

static int kmag_target_cmp(const void *left, const void *right)
{
	const struct kmag_target *a = left, *b = right;

	return (a->function > b->function) - (a->function < b->function);
}

/* Allocate an array of the functions that are still attached, and set @nr. NULL without memory. */
static unsigned long *kmag_fprobe_functions(const struct kmag_fprobe *fprobe, unsigned int *nr)
{
	unsigned long *functions = kvmalloc_array(fprobe->nr, sizeof(*functions), GFP_KERNEL);
	unsigned int i;

	*nr = 0;
	for (i = 0; functions && i < fprobe->nr; i++)
		if (fprobe->targets[i].point->state == KMAG_POINT_ATTACHED)
			functions[(*nr)++] = fprobe->targets[i].function;
	return functions;
}

static int kmag_fprobe_register(struct kmag_fprobe *fprobe, unsigned int max_active)
{
	unsigned int nr;
	unsigned long *functions = kmag_fprobe_functions(fprobe, &nr);
	int err;

	if (!functions)
		return -ENOMEM;
	fprobe->probe.entry_handler = kmag_fprobe_entry;
	fprobe->probe.exit_handler = kmag_fprobe_return;
	fprobe->probe.entry_data_size = sizeof(struct kmag_pending_call);
	fprobe->probe.nr_maxactive = max_active;
	/*
	 * Register it disabled. If ftrace shuts down halfway, the kernel frees the return hooks
	 * while some functions are still patched.
	 */
	disable_fprobe(&fprobe->probe);
	err = register_fprobe_ips(&fprobe->probe, functions, nr);
	if (!err)
		enable_fprobe(&fprobe->probe);
	kvfree(functions);
	return err;
}

int kmag_fprobe_attach(struct kmag_tracer *tracer)
{
	struct kmag_fprobe *fprobe;
	struct kmag_point *point;
	int err;

	if (tracer->fprobe)
		return 0;
	fprobe = kvzalloc(struct_size(fprobe, targets, tracer->nr_points), GFP_KERNEL);
	if (!fprobe)
		return -ENOMEM;
	for (point = tracer->points; point < tracer->points + tracer->nr_points; point++)
		if (point->type == KMAG_POINT_CALL && point->state == KMAG_POINT_ATTACHED)
			fprobe->targets[fprobe->nr++] =
				(struct kmag_target){ point->function, point };
	sort(fprobe->targets, fprobe->nr, sizeof(*fprobe->targets), kmag_target_cmp, NULL);

	err = fprobe->nr ? kmag_fprobe_register(fprobe, tracer->max_active) : 0;
	if (err == -ENODEV)
		kmag_tracer_pin(tracer); /* and leak @fprobe, which patched functions may reach */
	else if (err || !fprobe->nr)
		kvfree(fprobe);
	else
		tracer->fprobe = fprobe;
	return err;
}

void kmag_fprobe_detach(struct kmag_tracer *tracer)
{
	struct kmag_fprobe *fprobe = tracer->fprobe;
	bool stuck;

	if (!fprobe)
		return;
	disable_fprobe(&fprobe->probe);
	kmag_unpatch_sites(&fprobe->probe.ops);
	stuck = unregister_fprobe(&fprobe->probe) || kmag_ftrace_is_dead();
	/*
	 * ftrace has waited for entry handlers. Wait for return handlers, which disable
	 * preemption.
	 */
	synchronize_rcu();
	tracer->fprobe_missed = fprobe->probe.nmissed;
	tracer->fprobe = NULL;
	if (stuck)
		kmag_tracer_pin(tracer);
	else
		kvfree(fprobe);
}

/* Unpatch the functions. disable_fprobe() would also drop the returns of calls in progress. */
int kmag_fprobe_pause(struct kmag_tracer *tracer)
{
	return tracer->fprobe ? kmag_unpatch_sites(&tracer->fprobe->probe.ops) : 0;
}

int kmag_fprobe_resume(struct kmag_tracer *tracer)
{
	unsigned long *functions;
	unsigned int nr;
	int err;

	if (!tracer->fprobe)
		return 0;
	functions = kmag_fprobe_functions(tracer->fprobe, &nr);
	if (!functions)
		return -ENOMEM;
	err = nr ? ftrace_set_filter_ips(&tracer->fprobe->probe.ops, functions, nr, 0, 1) : 0;
	kvfree(functions);
	return err;
}

u64 kmag_fprobe_missed(const struct kmag_tracer *tracer)
{
	return tracer->fprobe ? READ_ONCE(tracer->fprobe->probe.nmissed) : tracer->fprobe_missed;
}

#endif
