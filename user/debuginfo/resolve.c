// SPDX-License-Identifier: GPL-2.0-only
/* Gives each object of a profile its debug file, and each function and site its source. */
#include "debuginfo/calls.h"
#include "debuginfo/find.h"
#include "debuginfo/walk.h"
#include "util/error.h"

static query_list make_queries(const struct profile *profile, u32 object,
			       const struct debug_file *file)
{
	query_list queries = {};

	for (u32 i = 0; i < profile->functions.nr; i++) {
		const struct function *function = &profile->functions.at[i];

		if (function->entry.object == object && function->traits & FUNCTION_RESOLVED)
			vec_push(&queries,
				 { .address = debug_file_address(file, function->entry), .id = i });
	}
	for (u32 i = 0; i < profile->sites.nr; i++) {
		const struct site *site = &profile->sites.at[i];
		struct location entry = profile->functions.at[site->function].entry;

		/* The return address may be the next line's, or the next function's. */
		if (entry.object == object)
			vec_push(&queries,
				 { .address = debug_file_address(file, entry) + site->offset - 1,
				   .id = i,
				   .type = QUERY_SITE });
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
	/* Assembly has a symbol, and no name in DWARF. */
	if (site->nr_frames && streq(query->frames.at->name, "?"))
		profile->frames.at[site->first_frame].name =
			profile->functions.at[site->function].name;
}

static void add_positions(struct profile *profile, u32 object, const struct debug_file *file)
{
	query_list queries = make_queries(profile, object, file);

	walk_debug_file(file, &queries);
	vec_for_each(query, &queries) {
		if (query->type == QUERY_SITE)
			store_site(profile, query);
		else if (query->frames.nr)
			profile->functions.at[query->id].defined = query->frames.at->defined;
	}
	profile->objects.at[object].build_id = file->build_id;
	queries_free(&queries);
}

/* A vmlinux that was given is checked even if it is not needed. */
static int open_kernels(const struct profile *profile, struct finder *finder, const bool *wanted,
			struct debug_file **files, const char **missing)
{
	for (u32 i = 0; i < profile->objects.nr; i++) {
		if (!object_is_vmlinux(&profile->objects.at[i]) ||
		    (!wanted[i] && !finder->search->vmlinux))
			continue;
		files[i] = find_debug_file(finder, profile, i);
		if (!files[i] && finder->search->vmlinux)
			return -1;
		if (!files[i])
			*missing = finder_no_vmlinux(finder);
	}
	return 0;
}

static void open_modules(const struct profile *profile, struct finder *finder, const bool *wanted,
			 struct debug_file **files, const char **missing)
{
	const char *rejected = NULL;
	string_list lacking = {};

	for (u32 i = 0; i < profile->objects.nr; i++) {
		const struct object *object = &profile->objects.at[i];

		/* The recorder is in most recordings, for a few calls that nobody asks about. */
		if (!wanted[i] || object_is_vmlinux(object) || streq(object->name, "kmag"))
			continue;
		files[i] = find_debug_file(finder, profile, i);
		if (!files[i]) {
			vec_push(&lacking, object->name);
			rejected = rejected ?: finder->rejected;
		}
	}
	if (lacking.nr && !*missing)
		*missing = finder_no_modules(finder, &lacking, rejected);
	vec_free(&lacking);
}

/**
 * debuginfo_resolve - add source information to the objects that lack it
 * @all_calls: also add the sites that never ran, of the functions that did
 * @missing: returns a note on the debug files that were not found, or NULL
 *
 * Fails only if the file given as vmlinux will not do.
 */
int debuginfo_resolve(struct profile *profile, const struct debug_search *search, bool all_calls,
		      const char **missing)
{
	struct debug_file **files = xcalloc(profile->objects.nr, sizeof(*files));
	bool *wanted = profile_unresolved(profile);
	struct finder finder;
	int err;

	*missing = NULL;
	finder_init(&finder, search, profile_kernel(profile)->release);
	err = open_kernels(profile, &finder, wanted, files, missing);
	if (!err) {
		open_modules(profile, &finder, wanted, files, missing);
		calls_resolve(profile, files, all_calls);
	}
	for (u32 i = 0; i < profile->objects.nr; i++) {
		if (files[i] && !err)
			add_positions(profile, i, files[i]);
		debug_file_close(files[i]);
	}
	finder_free(&finder);
	free(wanted);
	free(files);
	return err;
}
