// SPDX-License-Identifier: GPL-2.0-only
/* Look-up by name in a constant table, with an error that lists the valid names. */
#include "util/choices.h"
#include "util/error.h"
#include "util/text.h"

/* Returns the index of the item called @name, or NONE with an error. */
u32 choice_index(struct choices choices, const char *name)
{
	__autofree string_list names = {};

	for (u32 i = 0; choice_name(choices, i); i++) {
		if (streq(choice_name(choices, i), name))
			return i;
		vec_push(&names, choice_name(choices, i));
	}
	set_error("expected one of: %s", join(&names, ", "));
	return NONE;
}

/* Returns the item called @name, or NULL with an error. */
const void *choice_find(struct choices choices, const char *name)
{
	u32 index = choice_index(choices, name);

	return index == NONE ? NULL : choice_item(choices, index);
}
