/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A tracer writes an event for each entry, return and hit of chosen points.
 *
 * It shares the scope, the start and stop, and the count of dropped calls of its recording.
 * tracer-setup.c builds it, kprobes.c and fprobe.c attach it to the kernel, and event-writer.c
 * writes to the ring what fetch-interpreter.c captures, as far as retention.c keeps it.
 */
#ifndef KMAG_TRACE_TRACER_STATE_H
#define KMAG_TRACE_TRACER_STATE_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>

#include "base/ftrace-failure.h"
#include "base/stopwatch.h"
#include "base/tracepoints.h"
#include "scope/task-scope.h"
#include "trace/call-trees.h"
#include "trace/event-ring.h"
#include "trace/fetch-interpreter.h"
#include "trace/slab-watch.h"

enum kmag_function_role {
	KMAG_NO_ROLE,
	KMAG_IRQ_FUNCTION, /* one of KMAG_IRQ_FUNCTIONS */
	KMAG_IRQ_RESCHED_CHECK, /* KMAG_RESCHED_CHECK */
	KMAG_UNSAFE_FOR_FPROBE, /* one of KMAG_FPROBE_UNSAFE */
};

/* A place to trace: the entry and return of a function, an instruction, or the drop of a packet. */
struct kmag_point {
	struct kmag_tracer *tracer;
	unsigned long function;
	unsigned long size; /* the function's size; only for a line */
	int offset; /* from @function to a line's instruction */
	unsigned int id;
	enum kmag_point_type type;
	enum kmag_point_state state;
	enum kmag_function_role role;
	u16 flags; /* enum kmag_point_flags */
	u8 result_bits;
	bool has_memories; /* its programs use them */
	struct kmag_fetch condition, keep, entry, exit;
	bool registered; /* @probe is registered with the kernel */
	struct kretprobe probe; /* a line uses only its kprobe */
};

/* The points of one KMAG_IOC_ADD. */
struct kmag_batch {
	struct list_head list;
	struct kmag_op *ops;
	struct kmag_fprobe *fprobe; /* for all call points, if KMAG_HAVE_FPROBE */
	bool is_attached;
	unsigned int nr_tried; /* points[0..nr_tried) were tried, and are not yet detached */
	unsigned int nr_points;
	struct kmag_point points[];
};

#define kmag_for_each_in_batch(point, batch) \
	for ((point) = (batch)->points; (point) < (batch)->points + (batch)->nr_points; (point)++)

/* The caller holds kmag_lock or the device's lock. "break" leaves only the batch. */
#define kmag_for_each_point(point, batch, tracer)            \
	list_for_each_entry(batch, &(tracer)->batches, list) \
		kmag_for_each_in_batch(point, batch)

struct kmag_pauses {
	unsigned int nr;
	u64 ns;
};

struct kmag_tracer {
	const struct kmag_stopwatch *stopwatch; /* returns are written only while it runs */
	const struct kmag_scope *scope;
	struct kmag_event_ring ring;
	struct kmag_writer __percpu *writers;
	u64 first_call; /* no id of this tracer's calls is lower */
	bool paused; /* no entry or hit is written */
	bool stuck; /* a probe could not be removed, so the tracer must never be freed */
	unsigned int max_active;
	struct kmag_slab_watch *watch; /* the addresses in the events */
	struct kmag_tracepoints tracepoints; /* of the slab allocator and of dropped packets */
	bool traces_cache_size; /* the slab probes must hide their calls of kmem_cache_size() */
	bool traces_drops;

	/* These are NULL and false if every call is kept. */
	struct kmag_call_trees *trees;
	struct kmag_retention *retention;
	bool has_roots;
	bool speculates;
	struct kmag_block_pool blocks;

	/* Never registered; its filter tests whether ftrace knows a function. */
	struct ftrace_ops test_ops;
	u64 fprobe_missed; /* the nmissed of the fprobes that have been detached */
	bool detaching; /* detaching has begun, so attaching is refused */

	/* Pauses while the system sleeps, timed by @stopwatch. */
	u64 paused_at;
	struct kmag_pauses pauses; /* those that have ended */
	bool resume_failed;

	struct list_head module_loads; /* modules that were loaded during the trace */
	u64 unlisted_load_ns; /* the time of the latest load that the list had no memory for */
	bool holds_modules, hold_expired;
	struct kmag_hold *hold; /* see module-hold.c; or NULL */

	struct list_head batches;
	unsigned int nr_points; /* in all of them */
};

/* A probe of @tracer stays in the kernel's code for good. */
static inline void kmag_tracer_pin(struct kmag_tracer *tracer)
{
	tracer->stuck = true;
	kmag_pin();
}

#endif
