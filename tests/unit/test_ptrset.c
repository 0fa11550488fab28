// SPDX-License-Identifier: GPL-2.0-only
/* Tests of the module's set of pointers, compiled for user space. */
#include <kmag/device.h>
#include <pthread.h>
#include <stdbool.h>

#include "base/ptrset.h"
#include "unit.h"

#define NR_THREADS 4UL

static struct kmag_ptrset *set;

static int create(void **state)
{
	set = kmag_ptrset_create();
	return !set;
}

static int destroy(void **state)
{
	kmag_ptrset_destroy(set);
	return 0;
}

/* Squares collide in the hash, as consecutive numbers would not. */
static const void *nth(unsigned long n)
{
	return (const char *)set + n * n * 64;
}

static void holds_its_limit_and_finds_members_beyond_holes(void **state)
{
	for (unsigned long i = 0; i < KMAG_TASKS_MAX; i++)
		assert_true(kmag_ptrset_add(set, nth(i)));
	assert_false(kmag_ptrset_add(set, nth(KMAG_TASKS_MAX)));

	for (unsigned long i = 0; i < KMAG_TASKS_MAX; i += 2)
		assert_true(kmag_ptrset_remove(set, nth(i)));
	for (unsigned long i = 0; i <= KMAG_TASKS_MAX; i++)
		assert_int_equal(kmag_ptrset_has(set, nth(i)), i % 2);
	assert_false(kmag_ptrset_remove(set, nth(0)));
	assert_true(kmag_ptrset_add(set, nth(KMAG_TASKS_MAX)));
}

/* Keep a window of pointers in the set, and slide it along. Counts the wrong answers in @data. */
static void *churn(void *data)
{
	static unsigned long nr_started;
	unsigned long own = __sync_fetch_and_add(&nr_started, 1), *wrong = data;

	for (unsigned long i = own; i < 2000000; i += NR_THREADS) {
		if (i >= KMAG_TASKS_MAX) {
			*wrong += !kmag_ptrset_remove(set, nth(i - KMAG_TASKS_MAX));
			*wrong += kmag_ptrset_has(set, nth(i - KMAG_TASKS_MAX));
			*wrong += !kmag_ptrset_has(set, nth(i - KMAG_TASKS_MAX / 2));
		}
		*wrong += !kmag_ptrset_add(set, nth(i));
	}
	return NULL;
}

static void threads_never_lose_each_others_members(void **state)
{
	unsigned long wrong[NR_THREADS] = {};
	pthread_t threads[NR_THREADS];

	for (size_t i = 0; i < NR_THREADS; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, churn, &wrong[i]), 0);
	for (size_t i = 0; i < NR_THREADS; i++) {
		pthread_join(threads[i], NULL);
		assert_int_equal(wrong[i], 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(holds_its_limit_and_finds_members_beyond_holes,
						create, destroy),
		cmocka_unit_test_setup_teardown(threads_never_lose_each_others_members, create,
						destroy),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
