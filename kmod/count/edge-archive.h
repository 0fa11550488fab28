/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The archive holds the counts of unloaded code.
 *
 * The tables know an edge by its addresses, where the next module may load. The archive knows
 * it by its names. If a module is loaded and unloaded again, its counts join the same rows.
 */
#ifndef KMAG_COUNT_EDGE_ARCHIVE_H
#define KMAG_COUNT_EDGE_ARCHIVE_H

#include <linux/hashtable.h>

#define KMAG_ARCHIVE_MAX 65536

/* How much of one count has been sent as intervals. It moves to the archive with its count. */
struct kmag_sent_count {
	u64 calls;
	u32 series; /* the count's number in the stream; 0 until its name has been sent */
} __packed __aligned(4);

struct kmag_archive_row {
	struct hlist_node node;
	u64 calls;
	struct kmag_sent_count sent;
	int cpu;
	char text[]; /* from kmag_name_edge() */
};

struct kmag_archive {
	unsigned int nr_rows;
	DECLARE_HASHTABLE(rows, 11);
};

struct kmag_archive_row *kmag_archive_get(struct kmag_archive *archive, int cpu, const char *text);
void kmag_archive_clear(struct kmag_archive *archive);

#endif
