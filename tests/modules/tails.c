// SPDX-License-Identifier: GPL-2.0-only
/* Calls that the compiler hides: tail calls, pointers, inlining and clones. */
#include <linux/static_call.h>

#include "fixture.h"

static int sink;

static KNOWN void tail_third(void)
{
	WRITE_ONCE(sink, 3);
}

static KNOWN void tail_second(void)
{
	WRITE_ONCE(sink, 2);
	tail_third();
}

static KNOWN void tail_first(void)
{
	WRITE_ONCE(sink, 1);
	tail_second();
}

static KNOWN void target_a(void)
{
	WRITE_ONCE(sink, 4);
}

static KNOWN void target_b(void)
{
	WRITE_ONCE(sink, 5);
}

static KNOWN void jumps_through(void (*target)(void))
{
	target();
}

static KNOWN void calls_through(void (*target)(void))
{
	target(); /* the pointer's site */
	NO_TAIL_CALL();
}

/* Either of two functions could have jumped to the target, and no count can tell which. */
static KNOWN void either_left(int go)
{
	if (go)
		target_a();
}

static KNOWN void either_right(int go)
{
	if (go > 0)
		target_a();
}

static KNOWN void calls_either(void (*either)(int), int go)
{
	either(go);
	NO_TAIL_CALL();
}

static KNOWN void behind_unseen(void)
{
	WRITE_ONCE(sink, 6);
}

static KNOWN notrace void unseen(void)
{
	WRITE_ONCE(sink, 7);
	behind_unseen();
}

static KNOWN void static_target(void)
{
	WRITE_ONCE(sink, 8);
}

DEFINE_STATIC_CALL(fixture_call, static_target);

static KNOWN void below_inlines(void)
{
	WRITE_ONCE(sink, 9);
}

static KNOWN void never_called(void)
{
	WRITE_ONCE(sink, 10);
}

static __always_inline void inner_inline(void)
{
	below_inlines();
}

static __always_inline void outer_inline(void)
{
	inner_inline();
}

int run_tails(const struct fixture_args *args)
{
	unsigned long i;

	for (i = 0; i < args->count; i++) {
		tail_first();
		jumps_through(target_b);
		calls_through(i % 4 ? target_a : target_b);
		calls_either(i % 2 ? either_left : either_right, i % 4 < 2);
		unseen();
		static_call(fixture_call)();
		outer_inline();
		if (args->size)
			never_called();
	}
	return 0;
}
