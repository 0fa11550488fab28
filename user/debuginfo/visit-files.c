// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/debug-finder.h"
#include "debuginfo/visit-files.h"
#include "util/error.h"

/**
 * visit_debug_files - give each object's debug file to @visit, until that fails
 * @missing: returns notes on the files that were not found
 *
 * Skips a module that has no debug file, but fails if vmlinux has none. @profile must
 * list a vmlinux.
 */
int visit_debug_files(const struct profile *profile, const struct debug_search *search, u32 flags,
		      debug_file_fn *visit, void *context, struct missing_files *missing)
{
	__autofree string_list lacking = {};
	__autofree string_list stripped = {};
	bool with_vmlinux = flags & VISIT_VMLINUX;
	struct debug_finder finder;
	int err = 0;

	*missing = (struct missing_files){};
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
		file = flags & VISIT_CODE_FILES ? find_debug_or_code_file(&finder, profile, i) :
						  find_debug_file(&finder, profile, i);
		if (file && !file->dwarf && object_is_vmlinux(object))
			missing->dwarf = finder_no_vmlinux(&finder);
		else if (file && !file->dwarf)
			vec_push(&stripped, object->name);
		if (file) {
			err = visit(file, i, context);
		} else if (!object_is_vmlinux(object)) {
			vec_push(&lacking, object->name);
		} else if (search->vmlinux) {
			err = -1;
		} else {
			missing->any = finder_no_vmlinux(&finder);
			err = fail("%s", missing->any);
		}
		debug_file_close(file);
	}
	if (!err && lacking.nr)
		missing->any = finder_no_modules(&finder, &lacking, NULL);
	if (stripped.nr && !missing->dwarf)
		missing->dwarf = finder_no_modules(&finder, &stripped, NULL);
	finder_free(&finder);
	return err;
}
