// SPDX-License-Identifier: GPL-2.0-only
/*
 * replay COPIES <STREAM: time the module's fast paths on this CPU, beside plain arrays.
 *
 * One array is indexed by the callee's address, and so knows no callers. The other has a
 * counter for each edge and is given the edge's index, which nothing in the kernel could
 * supply. Prints NAME=NUMBER lines: sizes, and the picoseconds that each way takes for a call.
 *
 * STREAM is from kmag_stream.ko. To get more edges, it is replayed as COPIES kernels at different
 * addresses, which take turns.
 */
#include <err.h>
#include <stdio.h>
#include <time.h>

#include "modules/stream.h"
#include "native/native.h"
#include "util/keymap.h"

#define TURN 2000 /* calls of one copy before the next has its turn */
#define RUNS 40
#define TEXT_SIZE (64UL << 20)
#define FUNCTION_ALIGNMENT 16
#define FRAME_SIZE 96

void array_trampoline(void);

static VEC(u64) keys, indexes;
static VEC(struct native_call) calls;
static local64_t *array;

void out_of_memory(void)
{
	errx(1, "out of memory");
}

static void add_call(const struct stream_call *call, unsigned long copy, struct keymap *edges)
{
	static VEC(struct kmag_shadow *) shadows;
	static struct keymap stacks;
	unsigned long moved = copy * 0x123450;
	u32 stack = keymap_add(&stacks, KEY(call->stack, copy));
	u64 key = kmag_key(call->site + moved, call->callee + moved, KMAG_TASK);

	if (stack == shadows.nr)
		vec_push(&shadows, native_new_stack());
	vec_push(&keys, key);
	vec_push(&indexes, keymap_add(edges, KEY(key)));
	vec_push(&calls, native_call(call->callee + moved, call->site + moved,
				     shadows.at[stack]->top - FRAME_SIZE * (call->depth + 1UL),
				     shadows.at[stack]));
}

/* Returns the number of edges. */
static u32 read_stream(unsigned long copies)
{
	struct stream_call turn[TURN];
	struct keymap edges = {};
	size_t nr;

	while ((nr = fread(turn, sizeof(*turn), TURN, stdin)))
		for (unsigned long copy = 0; copy < copies; copy++)
			for (size_t i = 0; i < nr; i++)
				add_call(&turn[i], copy, &edges);
	nr = edges.keys.nr;
	keymap_free(&edges);
	return nr;
}

static void count_in_table(void)
{
	struct kmag_table *table = native_table;

	for (const u64 *key = keys.at, *end = key + keys.nr; key < end; key++)
		if (!kmag_table_count_fast(table, *key))
			kmag_table_count_slow(table, *key);
}

static void count_by_address(void)
{
	local64_t *counters = array;

	for (const u64 *key = keys.at, *end = key + keys.nr; key < end; key++)
		local64_inc(counters + *key % TEXT_SIZE / FUNCTION_ALIGNMENT);
}

static void count_by_index(void)
{
	local64_t *counters = array;

	for (const u64 *index = indexes.at, *end = index + indexes.nr; index < end; index++)
		local64_inc(counters + *index);
}

static void run_trampoline(void (*trampoline)(void), void *table)
{
	kmag_active_table[KMAG_TASK] = table;
	native_run(trampoline, calls.at, calls.at + calls.nr);
}

static void run_array_trampoline(void)
{
	run_trampoline(array_trampoline, array);
}

static void run_pair_trampoline(void)
{
	run_trampoline(kmag_direct_trampoline, native_table);
}

static void run_chain_trampoline(void)
{
	run_trampoline(kmag_chain_trampoline, native_table);
}

static void run_ring_trampoline(void)
{
	run_trampoline(kmag_ring_trampoline, native_table);
}

static void read_clock(void)
{
	for (u32 i = 0; i < keys.nr; i++)
		__asm__ volatile("rdtsc" : : : "rax", "rdx");
}

static struct way {
	const char *name;
	void (*count)(void);
	u64 least_ps, misses;
} ways[] = {
	{ "table", count_in_table },	   { "by_address", count_by_address },
	{ "by_index", count_by_index },	   { "pairs", run_pair_trampoline },
	{ "array", run_array_trampoline }, { "chains", run_chain_trampoline },
	{ "ring", run_ring_trampoline },   { "clock", read_clock },
};

static void time_run(struct way *way)
{
	struct timespec start, end;
	u64 ns;

	native_misses = 0;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
	way->count();
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
	ns = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
	way->least_ps = MIN(way->least_ps ?: UINT64_MAX, ns * 1000 / keys.nr);
	way->misses = native_misses;
}

/* A way that skipped its work would look fast. Two ways count in the table, two in the tree, and three in the array. */
static void check_counts(void)
{
	u64 all = (u64)RUNS * keys.nr, in_table = 0, in_array = 0, in_tree = 0;
	struct kmag_slot *slot;

	kmag_table_for_each(slot, native_table)
		in_table += slot->calls;
	for (size_t i = 0; i < TEXT_SIZE / FUNCTION_ALIGNMENT; i++)
		in_array += array[i];
	for (int node = 0; node < native_tree.used; node++)
		in_tree += kmag_fastpath.counts[node];
	if (in_table != 2 * all || in_array != 3 * all || in_tree != 2 * all ||
	    kmag_fastpath.ring->head / KMAG_RING_STEP < (u32)all)
		errx(1, "calls were lost");
}

int main(int argc, char **argv)
{
	unsigned long copies = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
	u32 edges = read_stream(copies);

	if (!edges)
		errx(2, "usage: replay COPIES <STREAM");
	array = xcalloc(TEXT_SIZE / FUNCTION_ALIGNMENT, sizeof(*array));
	native_init(copies > 1 ? 4 * KMAG_CHAINS_DEFAULT : KMAG_CHAINS_DEFAULT);
	for (int run = 0; run < RUNS; run++)
		for (size_t i = 0; i < ARRAY_SIZE(ways); i++)
			time_run(&ways[i]);
	check_counts();

	printf("calls=%u\nedges=%u\nnodes=%d\n", keys.nr, edges,
	       native_tree.used - KMAG_FIRST_NODE);
	for (const struct way *way = ways; way < ways + ARRAY_SIZE(ways); way++)
		printf("%s=%" PRIu64 "\n%s_misses=%" PRIu64 "\n", way->name, way->least_ps,
		       way->name, way->misses);
	return 0;
}
