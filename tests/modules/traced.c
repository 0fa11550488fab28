// SPDX-License-Identifier: GPL-2.0-only
/* Values, times and errors that are known from this file. Tests find lines by "mark:" comments. */
#include <linux/delay.h>
#include <linux/err.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>
#include <linux/vmalloc.h>

#include "fixture.h"

/* With @move, this function returns on another CPU than it was called on. */
static KNOWN int fix_nap(unsigned int us, bool move)
{
	int cpu = raw_smp_processor_id();

	if (move)
		set_cpus_allowed_ptr(current, cpumask_of(!cpu));
	usleep_range(us, us);
	return raw_smp_processor_id() != cpu;
}

/* Its argument tells the test the longest time that the nap can have taken. */
static KNOWN void fix_timed(u64 ns)
{
	asm volatile("" : : "r"(ns));
}

int run_naps(const struct fixture_args *args)
{
	unsigned long i;

	for (i = 0; i < args->count; i++) {
		u64 start = ktime_get_mono_fast_ns();

		fix_nap(10000, (args->start + i) % 2);
		fix_timed(ktime_get_mono_fast_ns() - start);
	}
	return 0;
}

static KNOWN unsigned long fix_descend(unsigned long levels)
{
	unsigned long below = levels > 1 ? fix_descend(levels - 1) : 0;

	NO_TAIL_CALL();
	return below + 1;
}

int run_descend(const struct fixture_args *args)
{
	fix_descend(min(args->count, 120UL));
	return 0;
}

enum fix_colour { FIX_RED, FIX_GREEN = 5, FIX_BLACK = -2 };

struct fix_thing {
	char flag;
	long count;
	enum fix_colour colour;
	unsigned int small : 3;
	int negative : 5;
	atomic_t refs;
	struct {
		u16 a, b;
	} pair;
	unsigned long hidden; /* an address, in an integer */
	char name[40];
	struct fix_thing *next;
	u8 far;
};

static struct fix_thing fix_static_thing = { .name = "static thing", .count = 77 };

static KNOWN void fix_paint(struct fix_thing *thing, enum fix_colour colour)
{
	thing->colour = colour;
}

static KNOWN void fix_build(struct fix_thing *thing)
{
	thing->count = -3;
	fix_paint(thing, FIX_GREEN);
	thing->small = 6;
	thing->negative = -9;
	atomic_inc(&thing->refs);
	thing->pair.b = 513;
	thing->far = 200;
}

static KNOWN struct fix_thing *fix_link(struct fix_thing *thing, struct fix_thing *next)
{
	thing->next = next;
	next->hidden = (unsigned long)thing;
	return next;
}

/* This function dereferences no pointer, so a test can give it invalid ones. */
static KNOWN void fix_look(const struct fix_thing *thing, const char *label)
{
	barrier_data(thing);
	barrier_data(label);
}

int run_things(const struct fixture_args *args)
{
	struct fix_thing *thing = kzalloc(sizeof(*thing), GFP_KERNEL);
	struct fix_thing *unmapped = vzalloc(sizeof(*unmapped));
	int err = thing && unmapped ? 0 : -ENOMEM;

	if (!err) {
		fix_build(thing);
		fix_link(thing, &fix_static_thing);
		thing->count = 8;
		fix_paint(thing, FIX_BLACK);
		fix_look(thing, "a \"label\"\n\033[31m");
	}
	fix_static_thing.hidden = 0;
	kfree(thing);
	vfree(unmapped);
	OPTIMIZER_HIDE_VAR(thing);
	OPTIMIZER_HIDE_VAR(unmapped);
	fix_look(NULL, NULL);
	fix_look(ERR_PTR(-ENOENT), "");
	fix_look(unmapped, (const char *)unmapped);
	fix_look(LIST_POISON1, "poison");
	if (args->count)
		fix_look(thing, "freed");
	return err;
}

static KNOWN void *fix_find(int key)
{
	return ERR_PTR(key < 0 ? -ERANGE : -ENOENT);
}

static KNOWN int fix_parse(int key)
{
	return PTR_ERR(fix_find(key)); /* mark: parse */
}

static KNOWN int fix_forward(int key)
{
	return fix_parse(key); /* mark: forward */
}

/* This function handles the first error, and returns the second. */
int run_fails(const struct fixture_args *args)
{
	int err = fix_parse(1);

	if (err == -ENOENT)
		err = fix_forward(-7); /* mark: fails */
	fix_hit();
	return err;
}

static __always_inline void fix_inlined(long value)
{
	long twice = 2 * value;

	OPTIMIZER_HIDE_VAR(twice);
	fix_descend(twice & 1); /* mark: inlined */
	asm volatile("" : : "r"(twice));
}

static KNOWN long fix_line(long size, int gone)
{
	size += gone;
	fix_inlined(size);
	fix_inlined(-size); /* mark: gone */
	return size;
}

int run_lines(const struct fixture_args *args)
{
	unsigned long i;

	for (i = 1; i <= args->count; i++)
		fix_line(500 * i - args->start, args->start);
	return 0;
}
