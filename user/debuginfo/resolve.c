// SPDX-License-Identifier: GPL-2.0-only
/* Gives each object of a profile its debug file, and each function and site its source. */
#include "debuginfo/find.h"
#include "debuginfo/walk.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

static query_list make_queries(const struct profile *profile, u32 object,
			       const struct debug_file *file)
{
	query_list queries = {};

	for (u32 i = 0; i < profile->functions.nr; i++) {
		struct location entry = profile->functions.at[i].entry;

		if (entry.object == object)
			vec_push(&queries, { .address = debug_file_address(file, entry), .id = i });
	}
	for (u32 i = 0; i < profile->sites.nr; i++) {
		const struct site *site = &profile->sites.at[i];
		struct location entry = profile->functions.at[site->function].entry;

		/* The return address may be the next line's, or the next function's. */
		if (entry.object == object)
			vec_push(&queries,
				 { .address = debug_file_address(file, entry) + site->offset - 1,
				   .id = i,
				   .is_site = true });
	}
	return queries;
}

static void store_site(struct profile *profile, const struct query *query)
{
	struct site *site = &profile->sites.at[query->id];

	site->first_frame = profile->frames.nr;
	site->nr_frames = query->frames.nr;
	vec_for_each(frame, &query->frames)
		vec_push(&profile->frames, *frame);
}

static void resolve_object(struct profile *profile, u32 object, const struct debug_file *file)
{
	query_list queries = make_queries(profile, object, file);

	walk_debug_file(file, &queries);
	vec_for_each(query, &queries) {
		if (query->is_site)
			store_site(profile, query);
		else if (query->frames.nr)
			profile->functions.at[query->id].defined = query->frames.at->defined;
	}
	profile->objects.at[object].resolved = true;
	profile->objects.at[object].build_id = file->build_id;
	queries_free(&queries);
}

static bool has_functions(const struct profile *profile, u32 object)
{
	vec_for_each(function, &profile->functions)
		if (function->entry.object == object)
			return true;
	return false;
}

/* Returns whether the object has its source information now. */
static bool try_object(struct profile *profile, u32 object, struct finder *finder, bool check)
{
	bool resolved = profile->objects.at[object].resolved;
	struct debug_file *file;

	if ((resolved && !check) || !has_functions(profile, object))
		return true;
	file = find_debug_file(finder, profile, object);
	if (file && !resolved)
		resolve_object(profile, object, file);
	debug_file_close(file);
	return file != NULL;
}

static const char *resolve_modules(struct profile *profile, struct finder *finder)
{
	const char *text = NULL, *rejected = NULL;
	string_list lacking = {};

	for (u32 i = 0; i < profile->objects.nr; i++) {
		const struct object *object = &profile->objects.at[i];

		/* The recorder is in every recording, for a few calls that nobody asks about. */
		if (object_is_vmlinux(object) || streq(object->name, "kmag") ||
		    try_object(profile, i, finder, false))
			continue;
		vec_push(&lacking, object->name);
		rejected = rejected ?: finder->rejected;
	}
	if (lacking.nr)
		text = finder_no_modules(finder, &lacking, rejected);
	vec_free(&lacking);
	return text;
}

/**
 * debuginfo_resolve - add source information to the objects that lack it
 * @missing: returns a note on the debug files that were not found, or NULL
 *
 * Fails only if the file given as vmlinux will not do.
 */
int debuginfo_resolve(struct profile *profile, const struct debug_search *search,
		      const char **missing)
{
	struct finder finder;
	const char *modules;
	int err = 0;

	*missing = NULL;
	finder_init(&finder, search, profile_kernel(profile)->release);
	for (u32 i = 0; i < profile->objects.nr && !err; i++) {
		if (!object_is_vmlinux(&profile->objects.at[i]) ||
		    try_object(profile, i, &finder, search->vmlinux != NULL))
			continue;
		if (search->vmlinux)
			err = -1;
		else
			*missing = finder_no_vmlinux(&finder);
	}
	if (!err) {
		modules = resolve_modules(profile, &finder);
		*missing = *missing ?: modules;
	}
	finder_free(&finder);
	return err;
}
