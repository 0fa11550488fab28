// SPDX-License-Identifier: GPL-2.0-only
/* The archive of counts of unloaded code: a hash table by CPU and text. */
#include <linux/jhash.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "base/memory.h"
#include "count/edge-archive.h"

/* Find or add the row for @cpu and @text. Returns NULL if the archive or the memory is full. */
struct kmag_archive_row *kmag_archive_get(struct kmag_archive *archive, int cpu, const char *text)
{
	size_t size = strlen(text) + 1;
	u32 hash = jhash(text, size, cpu);
	struct kmag_archive_row *row;

	hash_for_each_possible(archive->rows, row, node, hash)
		if (row->cpu == cpu && !strcmp(row->text, text))
			return row;

	if (archive->nr_rows == KMAG_ARCHIVE_MAX)
		return NULL;
	row = kzalloc(struct_size(row, text, size), KMAG_GFP_MAYFAIL);
	if (!row)
		return NULL;
	row->cpu = cpu;
	memcpy(row->text, text, size);
	hash_add(archive->rows, &row->node, hash);
	archive->nr_rows++;
	return row;
}

void kmag_archive_clear(struct kmag_archive *archive)
{
	struct kmag_archive_row *row;
	struct hlist_node *next;
	int bucket;

	hash_for_each_safe(archive->rows, bucket, next, row, node) {
		kfree(row);
		cond_resched();
	}
	hash_init(archive->rows);
	archive->nr_rows = 0;
}
