// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/debug-finder.h"
#include "debuginfo/visit-files.h"
#include "util/error.h"

/**
 * visit_debug_files - give each object's debug file to @visit, until that fails
 * @missing: returns a note on the debug files that were not found, or NULL
 *
 * Skips a module that has no debug file, but fails if vmlinux has none. @profile must
 * list a vmlinux.
 */
int visit_debug_files(const struct profile *profile, const struct debug_search *search,
		      bool with_vmlinux, debug_file_fn *visit, void *context, const char **missing)
{
	__autofree string_list lacking = {};
	struct debug_finder finder;
	int err = 0;

	*missing = NULL;
	finder_init(&finder, search, profile);
	/* Find a given vmlinux even if it is not visited, since its modules may be beside it. */
	if (search->vmlinux && !with_vmlinux)
		debug_file_close(find_debug_file(&finder, profile,
						 profile_kernel(profile) - profile->objects.at));
	for (u32 i = 0; i < profile->objects.nr && !err; i++) {
		const struct object *object = &profile->objects.at[i];
		struct debug_file *file;

		if (object_is_vmlinux(object) && !with_vmlinux)
			continue;
		file = find_debug_file(&finder, profile, i);
		if (file) {
			err = visit(file, i, context);
		} else if (!object_is_vmlinux(object)) {
			vec_push(&lacking, object->name);
		} else if (search->vmlinux) {
			err = -1;
		} else {
			*missing = finder_no_vmlinux(&finder);
			err = fail("%s", *missing);
		}
		debug_file_close(file);
	}
	if (!err && lacking.nr)
		*missing = finder_no_modules(&finder, &lacking, NULL);
	finder_free(&finder);
	return err;
}
