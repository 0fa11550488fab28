// SPDX-License-Identifier: GPL-2.0-only
#include "util/keymap.h"
#include "util/suggest.h"
#include "util/text.h"

#define MAX_SUGGESTIONS 4

struct suggestion {
	const char *text;
	u32 distance;
};

static int nearest_first(const void *left, const void *right)
{
	const struct suggestion *a = left, *b = right;

	return CMP(a->distance, b->distance)		     ?:
		       CMP(strlen(a->text), strlen(b->text)) ?:
							       strcmp(a->text, b->text);
}

static u32 distance_to(const char *wanted, const char *text)
{
	u32 whole = edit_distance(wanted, text), base = edit_distance(wanted, path_base(text));
	u32 nearer = MIN(whole, base);

	/* A name that contains @wanted ranks like one with two typing errors. */
	return strcasestr(text, wanted) ? MIN(nearer, 2) : nearer;
}

/* Returns the interned @candidates most like @wanted, as "a, b, c"; "" if there are none. */
const char *near_matches(const char *wanted, const string_list *candidates)
{
	__autofree VEC(struct suggestion) ranked = {};
	__cleanup(keymap_free) struct keymap seen = {};
	__autofree char *plain = xstrdup(wanted);
	__autofree string_list best = {};
	char *out = plain;

	for (const char *at = wanted; *at; at++)
		if (*at != '*')
			*out++ = *at;
	*out = '\0';

	vec_for_each(item, candidates)
		if (keymap_add(&seen, KEY(KEY_PTR(*item))) == ranked.nr)
			vec_push(&ranked, { *item, distance_to(plain, *item) });
	vec_sort(&ranked, nearest_first);
	vec_for_each(item, &ranked)
		if (best.nr < MAX_SUGGESTIONS && item->distance <= ranked.at->distance + 1)
			vec_push(&best, item->text);

	return join(&best, ", ");
}
