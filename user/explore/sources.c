// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "debuginfo/source-text.h"
#include "explore/sources.h"
#include "util/error.h"
#include "util/intern.h"

/* For trees that were guessed: "." may as well be somebody's home. */
void keep_kernel_trees(string_list *trees)
{
	u32 kept = 0;

	vec_for_each(tree, trees)
		if (!access(internf("%s/kernel/Makefile", *tree), F_OK))
			trees->at[kept++] = *tree;
	trees->nr = kept;
}

/* After every ".." and every symbolic link. */
static bool tree_holds(const char *tree, const char *file)
{
	char *root = realpath(tree, NULL);
	char *path = realpath(*file == '/' ? file : internf("%s/%s", tree, file), NULL);
	const char *rest = root && path ? skip_prefix(path, root) : NULL;
	bool holds = rest && *rest == '/';

	free(path);
	free(root);
	return holds;
}

int read_confined_source(const string_list *trees, const struct listing *listing,
			 string_list *lines)
{
	string_list holders = {};
	int err;

	if (!listing->defined.file)
		return fail("the file of %s is unknown", listing->name);
	vec_for_each(tree, trees)
		if (tree_holds(*tree, listing->defined.file))
			vec_push(&holders, *tree);
	err = read_function_source(&holders, listing->name, listing->defined, lines);
	vec_free(&holders);
	return err;
}
