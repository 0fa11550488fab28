// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/source-path.h"
#include "util/intern.h"
#include "util/text.h"

/* Removes "." and "dir/.." by the text alone, since the build's directories may not exist here. */
static void path_normalize(char *path)
{
	char *floor = path + (*path == '/'), *out = floor;

	for (const char *in = floor; *in;) {
		size_t len = strcspn(in, "/"), whole = len + (in[len] == '/');
		bool up = len == 2 && in[0] == '.' && in[1] == '.';

		if (up && out > floor) {
			for (out--; out > floor && out[-1] != '/';)
				out--;
		} else if (len > 1 || (len && *in != '.')) {
			memmove(out, in, whole);
			out += whole;
			if (up)
				floor = out;
		}
		in += whole;
	}
	*out = '\0';
}

/*
 * If @path is include/linux or a header in it, returns the root of its tree; otherwise NULL. That
 * finds the root for any C file of the kernel, since each includes such a header.
 */
const char *path_tree_root(const char *path)
{
	const char *root = NULL;

	for (const char *at = path; (at = strstr(at, "include/linux")); at++) {
		char next = at[strlen("include/linux")];

		if ((at == path || at[-1] == '/') && (!next || next == '/'))
			root = at;
	}
	return root ? intern_len(path, root - path) : NULL;
}

static const char *skip_dir(const char *path, const char *dir)
{
	__autofree char *clean = xasprintf("%s%s", dir, *dir ? "/" : "");

	path_normalize(clean);
	return *clean ? skip_prefix(path, clean) : NULL;
}

/*
 * Returns @path relative to @root or @build_dir, interned. Either may be NULL. A file outside both
 * keeps its path, except that a home directory is hidden.
 */
const char *path_in_tree(const char *path, const char *root, const char *build_dir)
{
	__autofree char *clean = xstrdup(path);
	const char *source, *built, *rest;

	path_normalize(clean);
	source = root ? skip_dir(clean, root) : NULL;
	built = build_dir ? skip_dir(clean, build_dir) : NULL;
	/* Either directory may lie within the other. */
	rest = source && (!built || source > built) ? source : built;

	/* Some units in arch/, such as assembly files, include nothing from include/linux. */
	if (!rest && (!root || has_suffix(clean, ".S")))
		for (const char *at = clean; (at = strstr(at, "/arch/"));)
			rest = ++at;
	return rest ? intern(rest) : path_without_home(clean);
}
