// SPDX-License-Identifier: GPL-2.0-only
/* Creates and destroys a tracer. */
#include <linux/slab.h>

#include "base/memory.h"
#include "base/mutex.h"
#include "count/active-table.h"
#include "trace/kprobes.h"
#include "trace/module-hold.h"
#include "trace/point-batch.h"
#include "trace/retention.h"
#include "trace/slab-probes.h"
#include "trace/traced-modules.h"
#include "trace/tracer-setup.h"

static int kmag_tracer_init(struct kmag_tracer *tracer, const struct kmag_trace_setup *setup)
{
	tracer->max_active = setup->max_active ?: kmag_points_default_active();
	tracer->holds_modules = setup->holds_modules;
	INIT_LIST_HEAD(&tracer->module_loads);
	INIT_LIST_HEAD(&tracer->batches);
	tracer->watch = kvzalloc(sizeof(*tracer->watch), GFP_KERNEL);
	if (!tracer->watch)
		return -ENOMEM;
	return kmag_writers_create(tracer)				     ?:
		       kmag_event_ring_open(&tracer->ring, setup->nr_chunks) ?:
		       kmag_retention_init(tracer, setup)		     ?:
		       kmag_slab_probes_attach(tracer);
}

/*
 * Returns a tracer without points, or an error pointer. @scope and @stopwatch must outlive it. The
 * caller does not hold kmag_lock.
 */
struct kmag_tracer *kmag_tracer_create(struct kmag_trace_setup *setup,
				       const struct kmag_scope *scope,
				       const struct kmag_stopwatch *stopwatch)
{
	u64 ring = (u64)num_online_cpus() * setup->nr_chunks * KMAG_STREAM_CHUNK;
	struct kmag_tracer *tracer;
	int err;

	if (!kmag_memory_allows(&setup->budget,
				ring + sizeof(*tracer->watch) + kmag_retention_bytes(setup)))
		return ERR_PTR(-ENOMEM);
	tracer = kzalloc(sizeof(*tracer), GFP_KERNEL);
	if (!tracer)
		return ERR_PTR(-ENOMEM);
	tracer->scope = scope;
	tracer->stopwatch = stopwatch;
	err = kmag_tracer_init(tracer, setup);
	if (!err)
		return tracer;

	mutex_lock(&kmag_lock);
	kmag_tracer_shut_down(tracer);
	kmag_tracer_destroy(tracer);
	mutex_unlock(&kmag_lock);
	return ERR_PTR(err);
}

/* Remove all probes and close the ring, under kmag_lock. This may leave the tracer stuck. */
void kmag_tracer_shut_down(struct kmag_tracer *tracer)
{
	kmag_hold_release(tracer);
	while (kmag_points_detach(tracer))
		cond_resched();
	kmag_tracepoints_detach(&tracer->tracepoints);
	kmag_retention_detach(tracer);
	/* Probes that could not be removed must not write to the ring. */
	WRITE_ONCE(tracer->paused, true);
	/* Unregistering a probe does not wait for handlers that run in the idle task. */
	kmag_hook_sync();
	kmag_event_ring_close(&tracer->ring);
}

/* Free a tracer that has been shut down and is not stuck. */
void kmag_tracer_destroy(struct kmag_tracer *tracer)
{
	struct kmag_batch *batch, *next;

	if (!tracer)
		return;
	ftrace_free_filter(&tracer->test_ops);
	list_for_each_entry_safe(batch, next, &tracer->batches, list)
		kmag_batch_free(batch);
	kmag_tracer_forget_loads(tracer);
	kmag_retention_destroy(tracer);
	free_percpu(tracer->writers);
	kvfree(tracer->watch);
	kfree(tracer);
}

bool kmag_tracer_has_call(const struct kmag_tracer *tracer, unsigned long function)
{
	const struct kmag_batch *batch;
	const struct kmag_point *point;

	kmag_for_each_point(point, batch, tracer)
		if (point->function == function && point->type == KMAG_POINT_CALL &&
		    point->state == KMAG_POINT_ATTACHED)
			return true;
	return false;
}
