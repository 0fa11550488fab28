// SPDX-License-Identifier: GPL-2.0-only
/*
 * replay COPIES <STREAM: time the module's edge table on this CPU, beside two plain arrays.
 *
 * One array is indexed by the callee's address, and so knows no callers. The other has a
 * counter for each edge and is given the edge's index, which nothing in the kernel could
 * supply. Prints the edges, the calls, and the picoseconds that each of the three takes for a
 * call.
 *
 * STREAM has a callee and a site on each line, in hex. To get more edges, it is replayed as
 * COPIES kernels at different addresses, which take turns.
 */
#include <err.h>
#include <stdio.h>
#include <time.h>

#include "base/key.h"
#include "count/edge-table.h"
#include "util/keymap.h"

#define TURN 2000 /* calls of one copy before the next has its turn */
#define RUNS 40
#define TEXT_SIZE (64UL << 20)
#define FUNCTION_ALIGNMENT 16

struct call {
	unsigned long callee, site;
};

static VEC(u64) keys, indexes;

void out_of_memory(void)
{
	errx(1, "out of memory");
}

static u32 read_stream(unsigned long copies)
{
	VEC(struct call) calls = {};
	struct keymap edges = {};
	char line[256], *end;

	while (fgets(line, sizeof(line), stdin)) {
		unsigned long callee = strtoul(line, &end, 16), site = strtoul(end, NULL, 16);

		if (kmag_key_fits(callee) && kmag_key_fits(site))
			vec_push(&calls, { callee, site });
	}
	for (u32 first = 0; first < calls.nr; first += TURN) {
		for (unsigned long copy = 0; copy < copies; copy++) {
			unsigned long moved = copy * 0x123450;

			for (u32 i = first; i < MIN(first + TURN, calls.nr); i++) {
				u64 key = kmag_key(calls.at[i].site + moved,
						   calls.at[i].callee + moved, KMAG_TASK);

				vec_push(&keys, key);
				vec_push(&indexes, keymap_add(&edges, KEY(key)));
			}
		}
	}
	vec_free(&calls);
	return edges.keys.nr;
}

static __attribute__((noinline)) void count_in_table(void *table)
{
	for (const u64 *key = keys.at, *end = key + keys.nr; key < end; key++)
		if (!kmag_table_count_fast(table, *key))
			kmag_table_count_slow(table, *key);
}

static __attribute__((noinline)) void count_by_address(void *array)
{
	for (const u64 *key = keys.at, *end = key + keys.nr; key < end; key++)
		local64_inc((local64_t *)array + *key % TEXT_SIZE / FUNCTION_ALIGNMENT);
}

static __attribute__((noinline)) void count_by_index(void *array)
{
	for (const u64 *index = indexes.at, *end = index + indexes.nr; index < end; index++)
		local64_inc((local64_t *)array + *index);
}

static void time_run(void (*count)(void *), void *counters, u64 *least_ps)
{
	struct timespec start, end;
	u64 ns;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
	count(counters);
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
	ns = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
	*least_ps = MIN(*least_ps, ns * 1000 / keys.nr);
}

int main(int argc, char **argv)
{
	u32 edges = argc == 2 ? read_stream(strtoul(argv[1], NULL, 10)) : 0;
	struct kmag_table *table = kmag_table_create(KMAG_ENTRIES_DEFAULT, 0);
	local64_t *array = xcalloc(TEXT_SIZE / FUNCTION_ALIGNMENT, sizeof(*array));
	u64 in_table = UINT64_MAX, by_address = UINT64_MAX, by_index = UINT64_MAX, counted = 0;
	struct kmag_slot *slot;

	if (!edges || !table)
		errx(2, "usage: replay COPIES <STREAM");
	for (int run = 0; run < RUNS; run++) {
		time_run(count_in_table, table, &in_table);
		time_run(count_by_address, array, &by_address);
		time_run(count_by_index, array, &by_index);
	}
	kmag_table_for_each(slot, table)
		counted += slot->calls;
	if (counted != (u64)RUNS * keys.nr)
		errx(1, "the table lost calls");
	printf("%u %u %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", edges, keys.nr, in_table, by_address,
	       by_index);
	free(array);
	return 0;
}
