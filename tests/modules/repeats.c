// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lines that the compiler duplicates, and addresses that the allocator reuses. Tests find lines by
 * "mark:" comments.
 */
#include <linux/jump_label.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "fixture.h"

static DEFINE_STATIC_KEY_FALSE(fix_key);
static unsigned long fix_sink;

static KNOWN void fix_note(unsigned long n)
{
	barrier();
}

/* Several statements, a loop and a static branch, all on the line that uses the macro. */
#define FIX_MANY(n)                                         \
	do {                                                \
		unsigned long left;                         \
		fix_note(0);                                \
		for (left = (n); left; left--)              \
			fix_note(left);                     \
		if (static_branch_unlikely(&fix_key))       \
			WRITE_ONCE(fix_sink, fix_sink + 1); \
	} while (0)

static __always_inline void fix_small(unsigned long n)
{
	fix_note(n);
}

static KNOWN void fix_unrolled(void)
{
	unsigned long i;

#pragma GCC unroll 3
	for (i = 0; i < 3; i++) { /* mark: loop */
		fix_note(i); /* mark: unrolled */
		fix_small(i);
	}
}

/* The second test repeats the first, so the compiler copies the line between them. */
static KNOWN void fix_threaded(unsigned long n)
{
	bool is_odd = n & 1;

	if (is_odd)
		fix_note(1);
	fix_note(n); /* mark: threaded */
	if (is_odd)
		fix_second();
	NO_TAIL_CALL();
}

static KNOWN void fix_macros(unsigned long n)
{
	FIX_MANY(n); /* mark: macro */
	if (n & 1)
		WRITE_ONCE(fix_sink, n); /* mark: guarded */
	fix_note(n);
	if (static_branch_unlikely(&fix_key))
		fix_note(n); /* mark: keyed */
	NO_TAIL_CALL();
}

int run_duplicates(const struct fixture_args *args)
{
	unsigned long i;

	static_branch_enable(&fix_key);
	for (i = 0; i < args->count; i++) {
		fix_unrolled();
		fix_threaded(i);
		fix_macros(i);
	}
	static_branch_disable(&fix_key);
	return 0;
}

/* The allocator keeps its free pointer in the middle of an object, where @value lies. */
struct fix_part {
	long value;
};

/* The part lies in a later page than the address that the allocator reports. */
struct fix_whole {
	char before[2 * PAGE_SIZE + 32];
	struct fix_part part;
	long after[3];
};

static struct kmem_cache *fix_cache;
static struct fix_whole *fix_doomed;

static KNOWN void fix_set(struct fix_part *part, long value)
{
	part->value = value;
}

static KNOWN void fix_release(struct fix_part *part)
{
	kmem_cache_free(fix_cache, container_of(part, struct fix_whole, part));
}

static void fix_reap(struct work_struct *work)
{
	kmem_cache_free(fix_cache, fix_doomed);
}

static DECLARE_WORK(fix_reaper, fix_reap);

/* Its argument tells the test whether the allocator did return the same address again. */
static KNOWN void fix_reused(bool same)
{
	asm volatile("" : : "r"(same));
}

/* Frees objects in turn in a traced call, in another task, and in bulk. Run it on one CPU. */
int run_reuse(const struct fixture_args *args)
{
	struct fix_whole *whole = NULL, *last;
	unsigned long i;

	fix_cache = KMEM_CACHE(fix_whole, 0);
	for (i = 0; fix_cache && i < args->count; i++) {
		last = whole;
		whole = kmem_cache_zalloc(fix_cache, GFP_KERNEL);
		if (!whole)
			break;
		fix_reused(whole == last);
		fix_set(&whole->part, i + 1);
		fix_doomed = whole;
		if (i % 3 == 0) {
			fix_release(&whole->part);
		} else if (i % 3 == 1) {
			schedule_work_on(raw_smp_processor_id(), &fix_reaper);
			flush_work(&fix_reaper);
		} else {
			kmem_cache_free_bulk(fix_cache, 1, (void **)&fix_doomed);
		}
	}
	kmem_cache_destroy(fix_cache);
	return i == args->count ? 0 : -ENOMEM;
}
