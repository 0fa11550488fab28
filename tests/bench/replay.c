// SPDX-License-Identifier: GPL-2.0-only
/*
 * replay COPIES <STREAM: time the module's table on this CPU, beside an array that has a
 * counter for each edge and is told its index. Prints edges, calls, and the picoseconds
 * that each of the two takes for a call.
 *
 * STREAM has a callee and a site on each line, in hex. For more edges, it is run as
 * several kernels at other addresses, which take turns.
 */
#include <err.h>
#include <stdio.h>
#include <time.h>

#include "key.h"
#include "table.h"
#include "util/keymap.h"

#define TURN 2000 /* calls */
#define RUNS 40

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

static __attribute__((noinline)) void count_in_array(void *array)
{
	for (const u64 *index = indexes.at, *end = index + indexes.nr; index < end; index++)
		local64_inc((local64_t *)array + *index);
}

static u64 picoseconds(void (*count)(void *), void *counters)
{
	struct timespec start, end;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
	count(counters);
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
	return ((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec) * 1000 /
	       keys.nr;
}

int main(int argc, char **argv)
{
	u32 edges = argc == 2 ? read_stream(strtoul(argv[1], NULL, 10)) : 0;
	struct kmag_table *table = kmag_table_create(KMAG_ENTRIES_DEFAULT, 0);
	local64_t *array = xcalloc(edges, sizeof(*array));
	u64 in_table = UINT64_MAX, in_array = UINT64_MAX, counted = 0;
	struct kmag_slot *slot;

	if (!edges || !table)
		errx(2, "usage: replay COPIES <STREAM");
	for (int run = 0; run < RUNS; run++) {
		u64 one = picoseconds(count_in_table, table),
		    other = picoseconds(count_in_array, array);

		in_table = MIN(in_table, one);
		in_array = MIN(in_array, other);
	}
	kmag_table_for_each(slot, table)
		counted += slot->calls;
	if (counted != (u64)RUNS * keys.nr)
		errx(1, "the table lost calls");
	printf("%u %u %" PRIu64 " %" PRIu64 "\n", edges, keys.nr, in_table, in_array);
	free(array);
	return 0;
}
