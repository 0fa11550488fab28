/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_RECORDING_RECORDING_H
#define KMAG_RECORDING_RECORDING_H

#include <kmag/format.h>
#include <linux/cpumask.h>
#include <linux/mutex.h>

#include "base/tracepoints.h"
#include "chains/chain-state.h"
#include "count/edge-archive.h"
#include "count/edge-table.h"
#include "count/ftrace-filter.h"
#include "scope/task-scope.h"

/*
 * Serialises everything but the callback. The module notifier takes it, so while
 * it is held no module with counts can leave, and addresses keep their names.
 */
extern struct mutex kmag_lock;

/*
 * The parameters' and the device's. At most one of them is attached, and at most one is
 * registered. These can be different ones; see kmag_register().
 */
extern struct list_head kmag_recordings;

struct kmag_cpu {
	struct kmag_table *table; /* NULL until the first start, and outside the mask */
	struct kmag_sent_count *sent; /* for each slot, if there are intervals */
	u64 sent_ns; /* when the stream last caught up */
	u64 archived; /* calls of unloaded code */
	u64 unarchived; /* those that the archive had no room for */
};

/* What to count, and the counts. */
struct kmag_recording {
	/* Set between kmag_recording_create() and kmag_recording_prepare(). */
	cpumask_var_t wanted; /* CPUs to count on, present or not */
	unsigned int contexts;
	unsigned int entries;
	unsigned int chain_entries; /* 0 for pairs only */
	u64 interval_ns; /* 0 for totals only */
	bool direct; /* the engine that was asked for */
	char *under; /* globs; with these, only what runs beneath them counts */
	struct kmag_filter filter;
	struct kmag_scope scope;

	struct list_head list;
	cpumask_var_t cpumask; /* of @wanted, those that are or were present; see cpus.c */
	atomic_t missed_cpus; /* times that one came up and found no memory */
	struct kmag_budget budget; /* the last that was asked for */
	struct ftrace_ops ops;
	struct kmag_tracepoints probes; /* set while it is @attached */
	struct kmag_chains *chains; /* like the tables, from the first start */
	bool registered; /* ftrace calls @ops */
	bool attached; /* ready to count: it has its probes and CPUs, and some ops is registered */
	bool stuck; /* some hook could not be removed, so this is never freed */
	bool counting;
	u64 started_ns;
	u64 elapsed_ns; /* before @started_ns */
	struct kmag_stream *stream; /* or NULL */
	struct kmag_tracer *tracer; /* likewise */
	unsigned int late_intervals;
	struct kmag_archive archive;
	struct kmag_cpu cpus[];
};

static inline struct kmag_table *kmag_table_of(const struct kmag_recording *rec, int cpu)
{
	/* Pairs with kmag_cpu_add(), which kmag_lock does not keep out. */
	return smp_load_acquire(&rec->cpus[cpu].table);
}

static inline bool kmag_entries_are_valid(unsigned int entries)
{
	return entries >= KMAG_ENTRIES_MIN && entries <= KMAG_ENTRIES_MAX;
}

struct kmag_recording *kmag_recording_create(void);
void kmag_recording_destroy(struct kmag_recording *rec);
int kmag_recording_prepare(struct kmag_recording *rec);
int kmag_recording_hook(struct kmag_recording *rec);
void kmag_recording_detach(struct kmag_recording *rec);
void kmag_recording_pin(struct kmag_recording *rec);
bool kmag_recording_check_hook(struct kmag_recording *rec);
int kmag_recording_start(struct kmag_recording *rec);
void kmag_recording_stop(struct kmag_recording *rec);
void kmag_recording_reset(struct kmag_recording *rec);
u64 kmag_recording_duration(const struct kmag_recording *rec);
u64 kmag_recording_counted(const struct kmag_recording *rec, int cpu);
u64 kmag_recording_dropped(const struct kmag_recording *rec, int cpu);
unsigned int kmag_recording_edges(const struct kmag_recording *rec, int cpu);
int kmag_check_lockdown(void);

#endif
