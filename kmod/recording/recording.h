/* SPDX-License-Identifier: GPL-2.0-only */
/* A recording puts the module's parts together: what to hook, whose calls to count, and where. */
#ifndef KMAG_RECORDING_RECORDING_H
#define KMAG_RECORDING_RECORDING_H

#include "base/mutex.h"
#include "base/stopwatch.h"
#include "base/tracepoints.h"
#include "chains/chain-state.h"
#include "count/cpu-counts.h"
#include "flight/flight-state.h"
#include "intervals/interval-stream.h"
#include "recording/config.h"
#include "recording/engine.h"
#include "scope/task-scope.h"
#include "times/time-state.h"

/*
 * The recordings of the module parameters and of /dev/kmag, under kmag_lock. At most one is
 * attached, and at most one has a registered engine. Those two can differ; see kmag_register().
 */
extern struct list_head kmag_recordings;

/* The machine is going to sleep, waking or shutting down; see power.c. Under kmag_lock. */
extern bool kmag_power_changing;

/*
 * Between kmag_recording_create() and kmag_recording_prepare(), the creator sets @config, the
 * filter of @engine, the wanted CPUs of @counts, and @scope.
 */
struct kmag_recording {
	struct list_head list;
	struct kmag_config config;

	struct kmag_engine engine;
	struct kmag_scope scope;
	struct kmag_stopwatch stopwatch; /* runs while the recording counts */
	struct kmag_counts counts;
	struct kmag_chains *chains; /* NULL without chains, and until the first attach */
	struct kmag_times *times; /* likewise */
	struct kmag_flight *flight; /* likewise */
	struct kmag_stream *stream; /* NULL without intervals */
	struct kmag_tracer *tracer; /* NULL unless this is a trace */

	/* Ready to count: it has its tracepoints and tables, and some engine is registered. */
	bool attached;
	struct kmag_tracepoints tracepoints;
	atomic_t missed_cpus; /* times that a CPU came up and got no memory for its table */
	struct kmag_budget budget; /* the result of the latest check for memory */
};

/* Go on with the monotonic clock, since the TSC may jump. */
static inline void kmag_recording_leave_tsc(struct kmag_recording *rec)
{
	if (rec->times)
		kmag_clock_leave_tsc(&rec->times->clock);
	if (rec->flight)
		kmag_clock_leave_tsc(&rec->flight->clock);
}

struct kmag_recording *kmag_recording_create(void);
void kmag_recording_destroy(struct kmag_recording *rec);
int kmag_recording_prepare(struct kmag_recording *rec);
int kmag_recording_attach(struct kmag_recording *rec);
void kmag_recording_detach(struct kmag_recording *rec);
bool kmag_recording_check_hook(struct kmag_recording *rec);
int kmag_recording_start(struct kmag_recording *rec);
void kmag_recording_stop(struct kmag_recording *rec);
void kmag_recording_pause_rings(struct kmag_recording *rec, bool paused);
void kmag_recording_reset(struct kmag_recording *rec);
int kmag_recording_add_stream(struct kmag_recording *rec);
void kmag_recording_stop_stream(struct kmag_recording *rec);

#endif
