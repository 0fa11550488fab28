/* SPDX-License-Identifier: GPL-2.0-only */
/* Look-up by name in a constant table, for values that come from a fixed set. */
#ifndef KMAG_UTIL_CHOICES_H
#define KMAG_UTIL_CHOICES_H

#include "util/base.h"

/* An array whose items each start with a name. The name of the last item is NULL. */
struct choices {
	const void *items;
	size_t item_size;
};

/* clang-format off */
#define CHOICES(array) { (array), sizeof(*(array)) }
/* clang-format on */

static inline const void *choice_item(struct choices choices, u32 index)
{
	return (const char *)choices.items + index * choices.item_size;
}

static inline const char *choice_name(struct choices choices, u32 index)
{
	return *(const char *const *)choice_item(choices, index);
}

u32 choice_index(struct choices choices, const char *name);
const void *choice_find(struct choices choices, const char *name);

#endif
