/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tracing: an event for each entry, return and hit of chosen points.
 *
 * A tracer belongs to a recording, and has its scope, its start and stop, and its
 * count of dropped calls. tracer.c takes the user's requests, points.c gets the
 * kernel to call us, and events.c writes to the ring what fetch.c captures.
 */
#ifndef KMAG_TRACE_TRACER_STATE_H
#define KMAG_TRACE_TRACER_STATE_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>

#include "base/ftrace-failure.h"
#include "base/stopwatch.h"
#include "trace/event-ring.h"
#include "trace/fetch-interpreter.h"

struct kmag_point {
	struct kmag_tracer *tracer;
	unsigned long function;
	unsigned long size; /* of a line's function */
	int offset;
	unsigned int id;
	enum kmag_point_type type;
	enum kmag_point_state state;
	struct kmag_fetch condition, entry, exit;
	bool registered;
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
	bool paused; /* no entry or hit is taken */
	bool stuck; /* a probe could not be removed, so the tracer must never be freed */
	struct kmag_op *ops;
	unsigned int max_active;

	struct ftrace_ops test_ops; /* never registered: it tells which functions ftrace knows */
	struct kmag_fprobe *fprobe; /* for all calls, where the kernel has that */
	u64 fprobe_missed; /* once that is gone */
	bool detaching; /* for good */
	unsigned int nr_tried; /* of @points, and not yet detached */

	/* Pauses for sleeps of the machine, by kmag_recording_duration(). */
	u64 paused_at;
	struct kmag_pauses pauses; /* that have ended */
	bool resume_failed;

	struct list_head module_loads; /* modules that came while it existed */
	u64 unlisted_load_ns; /* when the last one came that is not on that list */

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
