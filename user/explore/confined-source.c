// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "debuginfo/source-text.h"
#include "explore/confined-source.h"
#include "util/error.h"
#include "util/intern.h"

/* Drops the guessed @trees that are not kernel trees: "." might be a home directory. */
void keep_kernel_trees(string_list *trees)
{
	u32 kept = 0;

	vec_for_each(tree, trees)
		if (!access(internf("%s/kernel/Makefile", *tree), F_OK))
			trees->at[kept++] = *tree;
	trees->nr = kept;
}

/* Is @file inside @tree, once every ".." and symbolic link is resolved? */
static bool tree_holds(const char *tree, const char *file)
{
	__autofree char *root = realpath(tree, NULL);
	__autofree char *path = realpath(*file == '/' ? file : internf("%s/%s", tree, file), NULL);
	const char *rest = root && path ? skip_prefix(path, root) : NULL;

	return rest && *rest == '/';
}

int read_confined_source(const string_list *trees, const struct listing *listing,
			 string_list *lines)
{
	__autofree string_list holders = {};

	if (!listing->defined.file)
		return fail("the file of %s is unknown", listing->name);
	vec_for_each(tree, trees)
		if (tree_holds(*tree, listing->defined.file))
			vec_push(&holders, *tree);
	return read_function_source(&holders, listing->name, listing->defined, lines);
}
