// SPDX-License-Identifier: GPL-2.0-only
/* Sorts queries into their compilation units, and shares the units among threads. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "debuginfo/unit.h"

#define MAX_THREADS 4
#define UNITS_PER_THREAD 16

/* libdw frees a unit's lines only with its handle, which is therefore renewed. */
#define UNITS_PER_HANDLE 128

struct batch {
	Dwarf_Off unit;
	VEC(struct query *) queries;
};

struct range {
	u64 start, end;
	Dwarf_Off unit;
};

typedef VEC(struct range) range_list;

struct walk {
	const struct debug_file *file;
	VEC(struct batch) batches;
	atomic_uint next;
	pthread_mutex_t elf_lock;
};

static int query_cmp(const void *left, const void *right)
{
	const struct query *a = left, *b = right;

	return CMP(a->address, b->address) ?: CMP(a->type, b->type) ?: CMP(a->id, b->id);
}

static int range_cmp(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return CMP(a->start, b->start) ?: CMP(a->unit, b->unit);
}

static int batch_cmp(const void *left, const void *right)
{
	const struct batch *a = left, *b = right;

	return CMP(a->unit, b->unit);
}

/* From the units themselves, since clang writes no .debug_aranges. */
static range_list unit_ranges(Dwarf *dwarf)
{
	range_list ranges = {};
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL)) {
		Dwarf_Addr base, start, end;

		for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;)
			if (start < end)
				vec_push(&ranges, { start, end, dwarf_dieoffset(&die) });
	}
	vec_sort(&ranges, range_cmp);
	return ranges;
}

static void make_batches(struct walk *walk, query_list *queries)
{
	range_list ranges = unit_ranges(walk->file->dwarf);
	struct keymap ids = {};
	u32 i = 0;

	vec_for_each(range, &ranges) {
		while (i < queries->nr && queries->at[i].address < range->start)
			i++;
		for (; i < queries->nr && queries->at[i].address < range->end; i++) {
			u32 id = keymap_add(&ids, KEY(range->unit));

			if (id == walk->batches.nr)
				vec_push(&walk->batches, { .unit = range->unit });
			vec_push(&walk->batches.at[id].queries, &queries->at[i]);
		}
	}
	vec_sort(&walk->batches, batch_cmp);
	keymap_free(&ids);
	vec_free(&ranges);
}

/* A Dwarf is not thread-safe, but several can read one Elf once its sections are loaded. */
static Dwarf *renew_handle(struct walk *walk, Dwarf *old)
{
	Dwarf *dwarf;

	dwarf_end(old);
	pthread_mutex_lock(&walk->elf_lock);
	dwarf = dwarf_begin_elf(walk->file->elf, DWARF_C_READ, NULL);
	pthread_mutex_unlock(&walk->elf_lock);
	if (!dwarf)
		out_of_memory();
	return dwarf;
}

static void *work(void *shared)
{
	struct walk *walk = shared;
	Dwarf *dwarf = NULL;

	for (u32 done = 0, i; (i = atomic_fetch_add(&walk->next, 1)) < walk->batches.nr; done++) {
		struct batch *batch = &walk->batches.at[i];
		Dwarf_Die die;

		if (done % UNITS_PER_HANDLE == 0)
			dwarf = renew_handle(walk, dwarf);
		if (dwarf_offdie(dwarf, batch->unit, &die))
			unit_answer(&die, batch->queries.at, batch->queries.nr);
	}
	dwarf_end(dwarf);
	return NULL;
}

static u32 threads_for(u32 nr_units)
{
	cpu_set_t cpus;
	u32 nr_cpus = sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 : CPU_COUNT(&cpus);

	return MIN(MIN(nr_cpus, MAX_THREADS), 1 + nr_units / UNITS_PER_THREAD);
}

void walk_debug_file(const struct debug_file *file, query_list *queries)
{
	struct walk walk = { .file = file, .elf_lock = PTHREAD_MUTEX_INITIALIZER };
	pthread_t helpers[MAX_THREADS];
	u32 nr_helpers = 0, nr_threads;

	if (!queries->nr)
		return;
	vec_sort(queries, query_cmp);
	make_batches(&walk, queries);

	nr_threads = threads_for(walk.batches.nr);
	while (nr_helpers + 1 < nr_threads &&
	       !pthread_create(&helpers[nr_helpers], NULL, work, &walk))
		nr_helpers++;
	work(&walk);
	while (nr_helpers)
		pthread_join(helpers[--nr_helpers], NULL);

	vec_for_each(batch, &walk.batches)
		vec_free(&batch->queries);
	vec_free(&walk.batches);
}

void queries_free(query_list *queries)
{
	vec_for_each(query, queries) {
		vec_free(&query->frames);
		vec_free(&query->body.branches);
	}
	vec_free(queries);
}
