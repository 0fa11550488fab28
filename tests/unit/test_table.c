// SPDX-License-Identifier: GPL-2.0-only
/* Tests of the module's keys and edge table, compiled for user space. */
#include <signal.h>
#include <sys/time.h>

#include "base/key.h"
#include "count/edge-table.h"
#include "unit.h"

#define TEXT 0xffffffff81000000UL

static struct kmag_table *table;

static u64 nth_key(unsigned long n)
{
	return kmag_key(TEXT + n * 37, TEXT + n % 1000 * 16, n % KMAG_NR_CONTEXTS);
}

static void count(u64 key)
{
	if (!kmag_table_count_fast(table, key))
		kmag_table_count_slow(table, key);
}

/* The calls counted for @key, or for all keys if it is 0. */
static u64 counted(u64 key)
{
	struct kmag_slot *slot;
	u64 calls = 0;

	kmag_table_for_each(slot, table)
		calls += !key || slot->key == key ? slot->calls : 0;
	return calls;
}

static int destroy(void **state)
{
	kmag_table_destroy(table);
	return 0;
}

static void keys_give_their_parts_back(void **state)
{
	const unsigned long places[] = { KMAG_NO_SITE, TEXT, 0xffffffffc0001234,
					 ~0UL - KMAG_CALLEE_BIAS };

	for (int i = 0; i < 4 * 4 * KMAG_NR_CONTEXTS; i++) {
		u64 key = kmag_key(places[i % 4], places[i / 4 % 4], i / 16);

		assert_int_not_equal(key, 0);
		assert_int_equal(kmag_key_site(key), places[i % 4]);
		assert_int_equal(kmag_key_callee(key), places[i / 4 % 4]);
		assert_int_equal(kmag_key_context(key), i / 16);
	}
}

static void foreign_sites_become_no_site(void **state)
{
	const unsigned long sites[] = { 0, 0x7f0012345678, 0xffff888081000000, KMAG_TEXT_BASE };

	assert_false(kmag_key_fits(~0UL));
	for (int i = 0; i < 4 * KMAG_NR_CONTEXTS; i++) {
		unsigned long site = sites[i % 4];

		assert_false(kmag_key_fits(site));
		assert_int_equal(kmag_key_without_site(kmag_key(site, TEXT, i / 4), site),
				 kmag_key(KMAG_NO_SITE, TEXT, i / 4));
	}
}

static void holds_its_entries_then_counts_drops(void **state)
{
	table = kmag_table_create(KMAG_ENTRIES_DEFAULT, 0);
	for (int round = 0; round < 2; round++)
		for (unsigned long i = 0; i < KMAG_ENTRIES_DEFAULT + 100; i++)
			count(nth_key(i));
	assert_int_equal(counted(0), 2 * KMAG_ENTRIES_DEFAULT);
	assert_int_equal(table->dropped, 200);

	kmag_table_clear(table);
	count(nth_key(KMAG_ENTRIES_DEFAULT + 1));
	assert_int_equal(counted(0), 1);
	assert_int_equal(table->dropped, 0);
}

/* Keys are added and removed without end, as when modules are loaded and unloaded. */
static void removal_loses_no_count_and_no_room(void **state)
{
	struct kmag_slot *slot;

	table = kmag_table_create(64, 0);
	for (unsigned long round = 0; round < 2000; round++) {
		u64 removed = 0;

		for (unsigned long i = 0; i < 16; i++)
			count(kmag_key(TEXT + 1000 + round * 16 + i, TEXT - 16, KMAG_TASK));
		for (unsigned long i = 0; i < 16; i++)
			count(nth_key(i));
		kmag_table_for_each(slot, table)
			if (slot->key && kmag_key_callee(slot->key) == TEXT - 16)
				removed += kmag_table_remove(table, slot);
		assert_int_equal(removed, 16);
	}
	for (unsigned long i = 0; i < 16; i++)
		assert_int_equal(counted(nth_key(i)), 2000);
	assert_int_equal(table->dropped, 0);
}

static volatile sig_atomic_t next_key, interrupts;

static void interrupt(int number)
{
	count(nth_key(next_key));
	interrupts++;
}

/* The interrupt races for the very key that is being inserted. */
static void counts_may_interrupt_each_other(void **state)
{
	struct itimerval often = { { 0, 20 }, { 0, 20 } }, never = {};

	table = kmag_table_create(1 << 20, 0);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = interrupt }, NULL);
	setitimer(ITIMER_REAL, &often, NULL);
	for (next_key = 0; next_key < 1000000; next_key++)
		count(nth_key(next_key));
	next_key = 0;
	setitimer(ITIMER_REAL, &never, NULL);

	assert_true(interrupts > 0);
	assert_int_equal(counted(0), 1000000 + interrupts);
	assert_in_range(table->used, 1000000, 1000001);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(keys_give_their_parts_back),
		cmocka_unit_test(foreign_sites_become_no_site),
		cmocka_unit_test_teardown(holds_its_entries_then_counts_drops, destroy),
		cmocka_unit_test_teardown(removal_loses_no_count_and_no_room, destroy),
		cmocka_unit_test_teardown(counts_may_interrupt_each_other, destroy),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
