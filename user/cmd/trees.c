// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/input.h"
#include "cmd/trees.h"
#include "read/source.h"
#include "util/text.h"

/* Where the source may be if there is no --source: with the debug files, or in a usual place. */
void guess_source_trees(string_list *trees, const struct profile *profile)
{
	if (debug_search.vmlinux)
		vec_push(trees, path_dir(debug_search.vmlinux));
	vec_for_each(dir, &debug_search.dirs)
		vec_push(trees, *dir);
	add_usual_source_trees(trees, profile_kernel(profile)->release);
}
