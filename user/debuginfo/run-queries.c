// SPDX-License-Identifier: GPL-2.0-only
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "debuginfo/run-queries.h"
#include "debuginfo/symbol-lookup.h"
#include "debuginfo/unit-index.h"
#include "debuginfo/unit-walk.h"
#include "util/intern.h"

#define MAX_THREADS 4
#define UNITS_PER_THREAD 16
#define UNIT_HEADER_SIZE 32

/* The queries that lie in one compilation unit. */
struct unit_batch {
	Dwarf_Off unit;
	VEC(struct dwarf_query *) queries;
};

struct query_run {
	const struct debug_file *file;
	VEC(struct unit_batch) batches;
	atomic_uint next;
};

static int query_cmp(const void *left, const void *right)
{
	const struct dwarf_query *a = left, *b = right;

	return CMP(a->address, b->address) ?: CMP(a->type, b->type) ?: CMP(a->id, b->id);
}

static int batch_cmp(const void *left, const void *right)
{
	const struct unit_batch *a = left, *b = right;

	return CMP(a->unit, b->unit);
}

static void free_batches(struct query_run *run)
{
	vec_for_each(batch, &run->batches)
		vec_free(&batch->queries);
	vec_free(&run->batches);
}

/* Groups @queries by compilation unit. Returns how many lie in no unit. */
static u32 make_batches(struct query_run *run, query_list *queries, const struct unit_index *index)
{
	__cleanup(keymap_free) struct keymap ids = {};
	u32 nr_outside = 0;

	free_batches(run);
	vec_for_each(query, queries) {
		Dwarf_Off unit = unit_index_find(index, query->address);
		u32 id;

		if (unit == NO_UNIT) {
			nr_outside++;
			continue;
		}
		id = keymap_add(&ids, KEY(unit));
		if (id == run->batches.nr)
			vec_push(&run->batches, { .unit = unit });
		vec_push(&run->batches.at[id].queries, query);
	}
	vec_sort(&run->batches, batch_cmp);
	return nr_outside;
}

/*
 * libdw reads the header of every unit, and with the kernel's read-ahead that would read the whole
 * file. So turn read-ahead off, and request only the headers and the queried units, all at once.
 */
static void prefetch(const struct query_run *run, const struct unit_index *index)
{
	struct bytes info = run->file->sections[DEBUG_INFO];
	__cleanup(keymap_free) struct keymap seen = {};
	u32 offset_size;

	advise_pages(info, MADV_RANDOM);
	vec_for_each(range, &index->ranges) {
		struct bytes rest = bytes_from(info, range->unit);
		u32 nr = seen.keys.nr;

		if (keymap_add(&seen, KEY(range->unit)) == nr)
			advise_pages(take_bytes(&rest, UNIT_HEADER_SIZE), MADV_WILLNEED);
	}
	vec_for_each(batch, &run->batches) {
		struct bytes rest = bytes_from(info, batch->unit);

		advise_pages(take_unit(&rest, &offset_size), MADV_WILLNEED);
	}
}

/* Returns false, and prefetches nothing, if .debug_aranges does not say where the units are. */
static bool find_units_by_aranges(struct query_run *run, query_list *queries)
{
	__cleanup(unit_index_free) struct unit_index index = unit_index_from_aranges(run->file);

	/*
	 * A little code lies in no unit. If over 1% of the queries seem to, .debug_aranges is
	 * clang's, which omits C code.
	 */
	if (make_batches(run, queries, &index) > queries->nr / 100)
		return false;
	prefetch(run, &index);
	return true;
}

static void find_units(struct query_run *run, query_list *queries)
{
	__cleanup(unit_index_free) struct unit_index index = {};

	if (find_units_by_aranges(run, queries))
		return;
	index = unit_index_from_dies(run->file);
	make_batches(run, queries, &index);
}

static void *read_ahead(void *context)
{
	struct read_ahead *ahead = context;
	struct query_run run = { .file = ahead->file };

	find_units_by_aranges(&run, &ahead->queries);
	free_batches(&run);
	return NULL;
}

void read_ahead_start(struct read_ahead *ahead, const struct debug_file *file, query_list queries)
{
	*ahead = (struct read_ahead){ file, queries };
	if (pthread_create(&ahead->thread, NULL, read_ahead, ahead))
		ahead->file = NULL;
}

void read_ahead_finish(struct read_ahead *ahead)
{
	if (ahead->file)
		pthread_join(ahead->thread, NULL);
	queries_free(&ahead->queries);
}

struct query_thread {
	struct query_run *run;
	Dwarf *dwarf;
	pthread_t thread;
};

static void *answer_batches(void *context)
{
	struct query_thread *self = context;
	struct query_run *run = self->run;

	for (u32 i; (i = atomic_fetch_add(&run->next, 1)) < run->batches.nr;) {
		struct unit_batch *batch = &run->batches.at[i];
		Dwarf_Die die;

		if (unit_root_die(self->dwarf, batch->unit, &die))
			walk_unit(run->file, &die, batch->queries.at, batch->queries.nr);
	}
	return NULL;
}

/*
 * A Dwarf handle is not thread-safe, so each thread gets its own. They can share one Elf once its
 * sections are loaded.
 */
static bool start_helper(struct query_thread *helper, struct query_run *run)
{
	*helper = (struct query_thread){ run, dwarf_begin_elf(run->file->elf, DWARF_C_READ, NULL) };
	if (helper->dwarf && !pthread_create(&helper->thread, NULL, answer_batches, helper))
		return true;
	dwarf_end(helper->dwarf);
	return false;
}

static u32 threads_for(u32 nr_units)
{
	cpu_set_t cpus;
	u32 nr_cpus = sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 : CPU_COUNT(&cpus);

	return MIN(MIN(nr_cpus, MAX_THREADS), 1 + nr_units / UNITS_PER_THREAD);
}

/* A code file knows of a function only where its source lies. */
static void answer_from_code(const struct debug_file *file, query_list *queries)
{
	vec_for_each(query, queries) {
		const struct elf_symbol *symbol = debug_file_symbol_at(file, query->address);

		if (query->type == QUERY_FUNCTION && symbol && symbol->source)
			vec_push(&query->frames,
				 { intern(symbol->name), { intern(symbol->source) } });
	}
}

void run_queries(const struct debug_file *file, query_list *queries)
{
	struct query_run run = { .file = file };
	struct query_thread helpers[MAX_THREADS];
	u32 nr_helpers = 0, nr_threads;

	if (!queries->nr || !file->dwarf) {
		answer_from_code(file, queries);
		return;
	}
	vec_for_each(query, queries) {
		if (query->type != QUERY_SITE)
			query->skip =
				debug_file_dwarf_address(file, query->address) - query->address;
		query->address += query->skip;
	}
	vec_sort(queries, query_cmp);
	find_units(&run, queries);

	nr_threads = threads_for(run.batches.nr);
	while (nr_helpers + 1 < nr_threads && start_helper(&helpers[nr_helpers], &run))
		nr_helpers++;
	answer_batches(&(struct query_thread){ &run, file->dwarf });
	while (nr_helpers--) {
		pthread_join(helpers[nr_helpers].thread, NULL);
		dwarf_end(helpers[nr_helpers].dwarf);
	}

	free_batches(&run);
	vec_for_each(query, queries)
		query->address -= query->skip;
}

void queries_free(query_list *queries)
{
	vec_for_each(query, queries) {
		vec_free(&query->frames);
		vec_free(&query->body.branches);
		vec_free(&query->lines);
	}
	vec_free(queries);
}
