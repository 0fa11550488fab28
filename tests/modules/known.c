// SPDX-License-Identifier: GPL-2.0-only
/* Calls whose counts are known from reading this file. */
#include <linux/completion.h>
#include <linux/kthread.h>
#include <linux/sched.h>

#include "fixture.h"

static KNOWN void fix_leaf(void)
{
	barrier();
}

/* One site and one callee, whatever the context. */
KNOWN void fix_hit(void)
{
	fix_leaf();
	NO_TAIL_CALL();
}

int run_calls(const struct fixture_args *args)
{
	unsigned long i;

	for (i = 1; i <= args->count; i++) {
		fix_hit();
		if (i % 4096 == 0)
			cond_resched();
	}
	return 0;
}

static KNOWN void fix_rare(void)
{
	barrier();
}

int run_rare(const struct fixture_args *args)
{
	run_calls(args);
	fix_rare();
	return run_calls(args);
}

static KNOWN void s_next(void)
{
	barrier();
}

static KNOWN void work(void)
{
	barrier();
}

int run_names(const struct fixture_args *args)
{
	s_next();
	s_next();
	s_next();
	fix_second();
	work();
	work();
	return 0;
}

/* 256 sites, each of which calls the same 256 functions. */
/* clang-format off */
#define TIMES_4(f, n) f(n##0) f(n##1) f(n##2) f(n##3)
#define TIMES_16(f, n) TIMES_4(f, n##0) TIMES_4(f, n##1) TIMES_4(f, n##2) TIMES_4(f, n##3)
#define TIMES_64(f, n) TIMES_16(f, n##0) TIMES_16(f, n##1) TIMES_16(f, n##2) TIMES_16(f, n##3)
#define TIMES_256(f) TIMES_64(f, 0) TIMES_64(f, 1) TIMES_64(f, 2) TIMES_64(f, 3)

#define DEFINE_MANY(n) static KNOWN void many_##n(void) { barrier(); }
#define LIST_MANY(n) many_##n,
#define CALL_MANY(n) callee();

TIMES_256(DEFINE_MANY)
static void (*const many[])(void) = { TIMES_256(LIST_MANY) };

static KNOWN void call_from_all_sites(void (*callee)(void))
{
	TIMES_256(CALL_MANY)
	NO_TAIL_CALL();
}
/* clang-format on */

/* Make calls on COUNT times 256 distinct edges. */
int run_edges(const struct fixture_args *args)
{
	unsigned long i;

	for (i = 0; i < min_t(unsigned long, args->count, ARRAY_SIZE(many)); i++)
		call_from_all_sites(many[i]);
	return 0;
}

/* This function ends with a call, so that call's return address lies past its end. */
static KNOWN int fix_last(void *done)
{
	kthread_complete_and_exit(done, 0);
}

int run_last(const struct fixture_args *args)
{
	DECLARE_COMPLETION_ONSTACK(done);
	struct task_struct *thread =
		kthread_run_on_cpu(fix_last, &done, raw_smp_processor_id(), "kmag_fixture/%u");

	if (IS_ERR(thread))
		return PTR_ERR(thread);
	wait_for_completion(&done);
	return 0;
}

static KNOWN void fix_patch_inner(void)
{
	barrier();
}

/* kmag_patch.c replaces this function and the one above. */
static KNOWN void fix_patch_outer(void (*then)(void))
{
	fix_patch_inner();
	then();
	NO_TAIL_CALL();
}

int run_patched(const struct fixture_args *args)
{
	unsigned long i;

	for (i = 0; i < args->count; i++)
		fix_patch_outer(fix_patch_inner);
	return 0;
}
