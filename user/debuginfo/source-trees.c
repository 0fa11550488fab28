// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the directories in which to look for the kernel's source. */
#include "debuginfo/source-text.h"
#include "debuginfo/source-trees.h"
#include "util/text.h"

/*
 * Returns the @given trees or, if there are none, guesses: the directories of the debug files,
 * then the usual places. The caller frees the list.
 */
string_list choose_source_trees(const string_list *given, const struct debug_search *search,
				const struct profile *profile)
{
	string_list trees = {};

	vec_for_each(tree, given)
		vec_push(&trees, *tree);
	if (trees.nr)
		return trees;
	if (search->vmlinux)
		vec_push(&trees, path_dir(search->vmlinux));
	vec_for_each(dir, &search->dirs)
		vec_push(&trees, *dir);
	add_usual_source_trees(&trees, profile_kernel(profile)->release);
	return trees;
}
