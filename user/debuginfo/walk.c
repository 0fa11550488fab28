// SPDX-License-Identifier: GPL-2.0-only
/* Sorts queries into their compilation units, and shares the units among threads. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "debuginfo/unit.h"

#define MAX_THREADS 4
#define UNITS_PER_THREAD 16
#define UNIT_HEADER_SIZE 32

/* The kernel cuts a request for more down to the device's read-ahead. */
#define PREFETCH_STEP (128 << 10)

/* Units go by the offset of their header. */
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

static range_list listed_ranges(const struct debug_file *file)
{
	struct bytes section = file->sections[DEBUG_ARANGES];
	range_list ranges = {};

	while (bytes_left(&section)) {
		const u8 *start = section.at;
		u32 offset_size, size;
		struct bytes set = take_unit(&section, &offset_size);
		u64 unit;

		take_bytes(&set, 2); /* the version */
		unit = take_uint(&set, offset_size);
		size = take_u8(&set) ?: sizeof(u64);
		take_bytes(&set, 1); /* the size of a segment */
		take_bytes(&set, (2 * size - (set.at - start) % (2 * size)) % (2 * size));
		while (bytes_left(&set)) {
			u64 address = take_uint(&set, size), length = take_uint(&set, size);

			if (length)
				vec_push(&ranges, { address, address + length, unit });
		}
	}
	return ranges;
}

static range_list ranges_of_units(Dwarf *dwarf)
{
	range_list ranges = {};
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL)) {
		Dwarf_Addr base, start, end;

		for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;)
			if (start < end)
				vec_push(&ranges, { start, end,
						    dwarf_dieoffset(&die) - dwarf_cuoffset(&die) });
	}
	return ranges;
}

static void free_batches(struct walk *walk)
{
	vec_for_each(batch, &walk->batches)
		vec_free(&batch->queries);
	vec_free(&walk->batches);
}

/* Returns how many queries lie in no unit. */
static u32 make_batches(struct walk *walk, query_list *queries, range_list *ranges)
{
	u32 i = 0, nr_left = queries->nr;
	struct keymap ids = {};

	free_batches(walk);
	vec_sort(ranges, range_cmp);
	vec_for_each(range, ranges) {
		while (i < queries->nr && queries->at[i].address < range->start)
			i++;
		for (; i < queries->nr && queries->at[i].address < range->end; i++, nr_left--) {
			u32 id = keymap_add(&ids, KEY(range->unit));

			if (id == walk->batches.nr)
				vec_push(&walk->batches, { .unit = range->unit });
			vec_push(&walk->batches.at[id].queries, &queries->at[i]);
		}
	}
	vec_sort(&walk->batches, batch_cmp);
	keymap_free(&ids);
	return nr_left;
}

void advise_pages(struct bytes bytes, int advice)
{
	uintptr_t page = sysconf(_SC_PAGESIZE),
		  size = advice == MADV_WILLNEED ? PREFETCH_STEP : bytes_left(&bytes);

	while (bytes_left(&bytes)) {
		struct bytes part = take_bytes(&bytes, size);
		uintptr_t slack = (uintptr_t)part.at % page;

		madvise((void *)(part.at - slack), bytes_left(&part) + slack, advice);
	}
}

/*
 * libdw reads the header of every unit, and the kernel's read-ahead would make that
 * the whole file. So ask for just those pages and for the wanted units, all at once.
 */
static void prefetch(const struct walk *walk, const range_list *ranges)
{
	struct bytes info = walk->file->sections[DEBUG_INFO];
	struct keymap seen = {};
	u32 offset_size;

	advise_pages(info, MADV_RANDOM);
	vec_for_each(range, ranges) {
		struct bytes rest = bytes_from(info, range->unit);
		u32 nr = seen.keys.nr;

		if (keymap_add(&seen, KEY(range->unit)) == nr)
			advise_pages(take_bytes(&rest, UNIT_HEADER_SIZE), MADV_WILLNEED);
	}
	vec_for_each(batch, &walk->batches) {
		struct bytes rest = bytes_from(info, batch->unit);

		advise_pages(take_unit(&rest, &offset_size), MADV_WILLNEED);
	}
	keymap_free(&seen);
}

static void find_units(struct walk *walk, query_list *queries)
{
	range_list ranges = listed_ranges(walk->file);

	/* A little code is in no unit. If more seems so, the list is clang's, which omits C. */
	if (make_batches(walk, queries, &ranges) > queries->nr / 100) {
		vec_free(&ranges);
		ranges = ranges_of_units(walk->file->dwarf);
		make_batches(walk, queries, &ranges);
	} else {
		prefetch(walk, &ranges);
	}
	vec_free(&ranges);
}

struct worker {
	struct walk *walk;
	Dwarf *dwarf;
	pthread_t thread;
};

static void *work(void *context)
{
	struct worker *worker = context;
	struct walk *walk = worker->walk;

	for (u32 i; (i = atomic_fetch_add(&walk->next, 1)) < walk->batches.nr;) {
		struct batch *batch = &walk->batches.at[i];
		size_t header_size;
		Dwarf_Off next;
		Dwarf_Die die;

		if (!dwarf_nextcu(worker->dwarf, batch->unit, &next, &header_size, NULL, NULL,
				  NULL) &&
		    dwarf_offdie(worker->dwarf, batch->unit + header_size, &die))
			unit_answer(walk->file, &die, batch->queries.at, batch->queries.nr);
	}
	return NULL;
}

/* A Dwarf is not thread-safe, but several can read one Elf once its sections are loaded. */
static bool start_helper(struct worker *helper, struct walk *walk)
{
	*helper = (struct worker){ walk, dwarf_begin_elf(walk->file->elf, DWARF_C_READ, NULL) };
	if (helper->dwarf && !pthread_create(&helper->thread, NULL, work, helper))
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

void walk_debug_file(const struct debug_file *file, query_list *queries)
{
	struct walk walk = { .file = file };
	struct worker helpers[MAX_THREADS];
	u32 nr_helpers = 0, nr_threads;

	if (!queries->nr)
		return;
	vec_for_each(query, queries) {
		if (query->type != QUERY_SITE)
			query->lag = debug_file_inside(file, query->address) - query->address;
		query->address += query->lag;
	}
	vec_sort(queries, query_cmp);
	find_units(&walk, queries);

	nr_threads = threads_for(walk.batches.nr);
	while (nr_helpers + 1 < nr_threads && start_helper(&helpers[nr_helpers], &walk))
		nr_helpers++;
	work(&(struct worker){ &walk, file->dwarf });
	while (nr_helpers--) {
		pthread_join(helpers[nr_helpers].thread, NULL);
		dwarf_end(helpers[nr_helpers].dwarf);
	}

	free_batches(&walk);
	vec_for_each(query, queries)
		query->address -= query->lag;
}

void queries_free(query_list *queries)
{
	vec_for_each(query, queries) {
		vec_free(&query->frames);
		vec_free(&query->body.branches);
	}
	vec_free(queries);
}
