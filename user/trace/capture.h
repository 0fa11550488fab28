/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Captures a trace: attaches the probes that a profile's plan lists, on a recorder that has been
 * set up for tracing, and collects their events.
 */
#ifndef KMAG_TRACE_CAPTURE_H
#define KMAG_TRACE_CAPTURE_H

#include "record/recorder.h"
#include "trace/event-reader.h"

struct tracer_setup {
	u32 buffer_kib; /* for each CPU */
	bool expects_modules; /* the plan may grow by modules that are loaded later */
	u32 max_active; /* calls that can await their return at once; 0 for the module's default */
	/*
	 * Is called while probes are attached or detached, finally with @left at 0. Returns -1 to
	 * cancel.
	 */
	int (*progress)(void *context, const char *doing, u32 left, u32 all);
	void *context; /* for @progress */
};

struct tracer {
	struct recorder *recorder;
	const struct tracer_setup *setup;
	struct fetch_programs programs;
	struct event_reader events;
	u64 missed_before;
	bool holds_modules; /* a module that is loaded waits until its points are attached */
};

int tracer_check_builds(const struct profile *plan);
int tracer_check_fprobe(const struct recorder *recorder);
int tracer_attach(struct tracer *tracer, struct recorder *recorder, struct profile *profile,
		  const struct tracer_setup *setup);
int tracer_add_module(struct tracer *tracer, u32 object);
bool tracer_awaits(const struct tracer *tracer, const struct point *point);
bool tracer_is_full(const struct tracer *tracer);
int tracer_conclude(struct tracer *tracer);
int tracer_detach(struct tracer *tracer);
void tracer_free(struct tracer *tracer);

#endif
