/* SPDX-License-Identifier: GPL-2.0-only */
/* The counts of a recording: a table for each CPU, and the archive for unloaded code. */
#ifndef KMAG_COUNT_CPU_COUNTS_H
#define KMAG_COUNT_CPU_COUNTS_H

#include <linux/cpumask.h>

#include "base/range.h"
#include "count/edge-archive.h"
#include "count/edge-table.h"

struct kmag_namer;

struct kmag_cpu_counts {
	struct kmag_table *table; /* NULL until the first attach, and if the CPU does not count */
	struct kmag_sent_count *sent; /* one for each slot of @table; NULL without intervals */
	u64 archived; /* calls that moved to the archive when their code was unloaded */
	u64 unarchived; /* calls of unloaded code that the archive had no room for */
};

struct kmag_counts {
	struct kmag_cpu_counts *cpus; /* by CPU number */
	cpumask_var_t wanted; /* the CPUs to count on, present or not */
	cpumask_var_t cpumask; /* the wanted CPUs that are or were present */
	struct kmag_archive archive;
};

static inline struct kmag_table *kmag_table_of(const struct kmag_counts *counts, int cpu)
{
	/* Pairs with kmag_counts_add_cpu(), which may run without kmag_lock. */
	return smp_load_acquire(&counts->cpus[cpu].table);
}

u64 kmag_cpu_counts_bytes(unsigned int entries, bool intervals);
int kmag_cpu_counts_init(struct kmag_cpu_counts *own, int cpu, unsigned int entries,
			 bool intervals);
void kmag_cpu_counts_destroy(struct kmag_cpu_counts *own);

int kmag_counts_init(struct kmag_counts *counts);
void kmag_counts_destroy(struct kmag_counts *counts);
void kmag_counts_choose_cpus(struct kmag_counts *counts);
void kmag_counts_add_cpu(struct kmag_counts *counts, int cpu, const struct kmag_cpu_counts *own);
void kmag_counts_clear(struct kmag_counts *counts);
void kmag_counts_retire(struct kmag_counts *counts, struct kmag_range text,
			struct kmag_namer *namer);

u64 kmag_counts_counted(const struct kmag_counts *counts, int cpu);
u64 kmag_counts_dropped(const struct kmag_counts *counts, int cpu);
unsigned int kmag_counts_edges(const struct kmag_counts *counts, int cpu);

#endif
