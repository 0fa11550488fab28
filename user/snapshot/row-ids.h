/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Maps the IDs that a snapshot gives its rows to indexes in the profile. A file may use any IDs,
 * but they mostly come in runs, so they are kept in pages of neighbours.
 */
#ifndef KMAG_SNAPSHOT_ROW_IDS_H
#define KMAG_SNAPSHOT_ROW_IDS_H

#include "util/keymap.h"

#define IDS_PER_PAGE 32

struct id_page {
	u32 slots[IDS_PER_PAGE]; /* an index plus 1, or 0 if the ID is free */
};

/* A zeroed struct has no IDs. */
struct row_ids {
	struct keymap page_ids;
	VEC(struct id_page) pages;
};

u32 row_ids_find(const struct row_ids *ids, u32 id);
void row_ids_set(struct row_ids *ids, u32 id, u32 index);
void row_ids_free(struct row_ids *ids);

#endif
