// SPDX-License-Identifier: GPL-2.0-only
#include "cli/source-options.h"
#include "debuginfo/source-text.h"
#include "util/text.h"

string_list source_trees;

/* clang-format off */
const struct option source_options[] = {
	{ "source", 0, "DIR", parse_directory, &source_trees, "the kernel's source tree; can be repeated" },
	{},
};
/* clang-format on */

/* With the debug files, or in a usual place. Returns false if --source leaves nothing to guess. */
bool guess_source_trees(const struct profile *profile)
{
	if (source_trees.nr)
		return false;
	if (debug_search.vmlinux)
		vec_push(&source_trees, path_dir(debug_search.vmlinux));
	vec_for_each(dir, &debug_search.dirs)
		vec_push(&source_trees, *dir);
	add_usual_source_trees(&source_trees, profile_kernel(profile)->release);
	return true;
}
