// SPDX-License-Identifier: GPL-2.0-only
#include "snapshot/write-fields.h"
#include "snapshot/write-times.h"

static void put_wait(FILE *out, const struct wait *wait)
{
	fprintf(out, "wait\t%u\t%u\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%s\t%u",
		wait->chain + 1, wait->cpu, wait->count, wait->blocked_ns, wait->runnable_ns,
		wait->longest_ns, kmag_wait_end_name(wait->end), wait->waker + 1);
	if (wait->waker_task)
		put_field(out, wait->waker_task);
	fputc('\n', out);
}

static void put_account(FILE *out, const struct times *times, enum kmag_account_owner owner)
{
	for (int part = 0; part < KMAG_NR_TIME_PARTS; part++) {
		struct estimate time = times->accounts[owner].parts[part];

		/* A row for all tasks also says that times were taken. */
		if (time.ns || (owner == KMAG_ACCOUNT_ALL && part == KMAG_TIME_KERNEL))
			fprintf(out, "account\t%s\t%s\t%" PRIu64 "\t%" PRIu64 "\n",
				kmag_account_name(owner), kmag_time_part_name(part), time.ns,
				time.samples);
	}
}

/* The chains have been written, each as its index plus 1. */
void put_times(FILE *out, const struct times *times)
{
	vec_for_each(item, &times->cpu)
		fprintf(out, "cpu-time\t%u\t%u\t%" PRIu64 "\t%" PRIu64 "\n", item->chain + 1,
			item->cpu, item->time.samples, item->time.ns);
	vec_for_each(wait, &times->waits)
		put_wait(out, wait);
	for (int owner = 0; times->taken && owner < KMAG_NR_ACCOUNTS; owner++)
		put_account(out, times, owner);
}
