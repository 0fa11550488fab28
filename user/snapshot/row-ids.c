// SPDX-License-Identifier: GPL-2.0-only
#include "snapshot/row-ids.h"

/* Returns the index of @id, or NONE. */
u32 row_ids_find(const struct row_ids *ids, u32 id)
{
	u32 page = keymap_find(&ids->page_ids, KEY(id / IDS_PER_PAGE));

	return page == NONE ? NONE : ids->pages.at[page].slots[id % IDS_PER_PAGE] - 1;
}

void row_ids_set(struct row_ids *ids, u32 id, u32 index)
{
	u32 page = keymap_add(&ids->page_ids, KEY(id / IDS_PER_PAGE));

	if (page == ids->pages.nr)
		vec_push(&ids->pages, {});
	ids->pages.at[page].slots[id % IDS_PER_PAGE] = index + 1;
}

void row_ids_free(struct row_ids *ids)
{
	keymap_free(&ids->page_ids);
	vec_free(&ids->pages);
}
