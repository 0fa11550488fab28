/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A tracer writes an event for each entry, return and hit of chosen points.
 *
 * It shares the scope, the start and stop, and the count of dropped calls of its recording.
 * tracer-setup.c builds it, kprobes.c and fprobe.c attach it to the kernel, and event-writer.c
 * writes to the ring what fetch-interpreter.c captures.
 */
#ifndef KMAG_TRACE_TRACER_STATE_H
#define KMAG_TRACE_TRACER_STATE_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>

#include "base/ftrace-failure.h"
#include "base/stopwatch.h"
#include "base/tracepoints.h"
#include "trace/event-ring.h"
#include "trace/fetch-interpreter.h"
#include "trace/slab-watch.h"

/* Is a function one of KMAG_IRQ_FUNCTIONS, or KMAG_RESCHED_CHECK? */
enum kmag_irq_role { KMAG_IRQ_NO_ROLE, KMAG_IRQ_FUNCTION, KMAG_IRQ_RESCHED_CHECK };

/* A place to trace: the entry and return of a function, or one instruction of a source line. */
struct kmag_point {
	struct kmag_tracer *tracer;
	unsigned long function;
	unsigned long size; /* the function's size; only for a line */
	int offset; /* from @function to a line's instruction */
	unsigned int id;
	enum kmag_point_type type;
	enum kmag_point_state state;
	enum kmag_irq_role irq_role;
	struct kmag_fetch condition, entry, exit;
	bool registered; /* @probe is registered with the kernel */
	struct kretprobe probe; /* a line uses only its kprobe */
};

struct kmag_pauses {
	unsigned int nr;
	u64 ns;
};

struct kmag_tracer {
	const struct kmag_stopwatch *stopwatch; /* returns are written only while it runs */
	struct kmag_ring ring;
	struct kmag_writer __percpu *writers;
	bool paused; /* no entry or hit is written */
	bool stuck; /* a probe could not be removed, so the tracer must never be freed */
	struct kmag_op *ops;
	unsigned int max_active;
	struct kmag_slab_watch *watch; /* the addresses in the events */
	struct kmag_tracepoints slab_probes;
	bool traces_cache_size; /* the slab probes must hide their calls of kmem_cache_size() */

	/* Never registered; its filter tests whether ftrace knows a function. */
	struct ftrace_ops test_ops;
	struct kmag_fprobe *fprobe; /* for all call points, if KMAG_HAVE_FPROBE */
	u64 fprobe_missed; /* the fprobe's nmissed, saved when it is detached */
	bool detaching; /* detaching has begun, so attaching is refused */
	unsigned int nr_tried; /* points[0..nr_tried) were tried, and are not yet detached */

	/* Pauses while the system sleeps, timed by @stopwatch. */
	u64 paused_at;
	struct kmag_pauses pauses; /* those that have ended */
	bool resume_failed;

	struct list_head module_loads; /* modules that were loaded during the trace */
	u64 unlisted_load_ns; /* the time of the latest load that the list had no memory for */

	unsigned int nr_points;
	struct kmag_point points[];
};

/* A probe of @tracer stays in the kernel's code for good. */
static inline void kmag_tracer_pin(struct kmag_tracer *tracer)
{
	tracer->stuck = true;
	kmag_pin();
}

#endif
