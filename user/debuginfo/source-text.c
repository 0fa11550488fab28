// SPDX-License-Identifier: GPL-2.0-only
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "debuginfo/function-end.h"
#include "debuginfo/source-text.h"
#include "util/error.h"
#include "util/intern.h"

#define MAX_FUNCTION_LINES 5000
#define MAX_COLUMNS 400
#define TAB_WIDTH 8

void add_usual_source_trees(string_list *trees, const char *release)
{
	const char *minor;
	glob_t found;

	vec_push(trees, ".");
	if (!release || strpbrk(release, "/*?[{"))
		return;
	minor = release + strcspn(release, ".");
	minor += strspn(minor, ".");

	/* A build tree, Debian's and Ubuntu's source package, and Fedora's debug sources. */
	if (glob(internf("{/lib/modules/%s/source,/lib/modules/%s/build,/usr/src/linux-source-%.*s{,.*},/usr/src/debug/kernel-*/linux-%s,/usr/src/linux}",
			 release, release, (int)(minor - release + strspn(minor, "0123456789")),
			 release, release),
		 GLOB_BRACE | GLOB_ONLYDIR, NULL, &found) == 0)
		for (size_t i = 0; i < found.gl_pathc; i++)
			vec_push(trees, intern(found.gl_pathv[i]));
	globfree(&found);
}

static const char *without_tabs(const char *line)
{
	char text[MAX_COLUMNS + TAB_WIDTH];
	size_t len = 0;

	for (; *line && *line != '\n' && *line != '\r' && len < MAX_COLUMNS; line++) {
		do
			text[len++] = *line == '\t' ? ' ' : *line;
		while (*line == '\t' && len % TAB_WIDTH);
	}
	return intern_len(text, len);
}

static void read_from(FILE *file, struct position defined, string_list *lines)
{
	struct end_finder finder = { .is_assembly = has_suffix(defined.file, ".S") };
	__autofree char *line = NULL;
	size_t room;

	for (u32 number = 1; lines->nr < MAX_FUNCTION_LINES && getline(&line, &room, file) > 0;
	     number++) {
		if (number < defined.line)
			continue;
		vec_push(lines, without_tabs(line));
		if (!end_finder_feed(&finder, line))
			break;
	}
	lines->nr = finder.length;
}

/*
 * Does @line define @name? Any macro call is accepted, since one such as
 * SYSCALL_DEFINE3(read, ...) spells only a part of the name, or none of it.
 */
bool line_starts_function(const char *line, const char *name)
{
	size_t capitals = strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");

	return strstr(line, name) || (capitals && line[capitals] == '(');
}

/*
 * A leading "~" in @file is the home directory that it was built in. That is looked for at @tree,
 * and then at this user's home.
 */
static const char *path_from(const char *tree, const char *file)
{
	const char *in_home = skip_prefix(file, "~/"), *path;

	if (*file == '/')
		return file;
	path = internf("%s/%s", tree, in_home ?: file);
	if (in_home && getenv("HOME") && access(path, F_OK))
		return internf("%s/%s", getenv("HOME"), in_home);
	return path;
}

/* Returns the path of @file in the first of @trees that has it, or NULL. */
const char *find_source_file(const string_list *trees, const char *file)
{
	vec_for_each(tree, trees)
		if (!access(path_from(*tree, file), F_OK))
			return path_from(*tree, file);
	return NULL;
}

/* Reads the function's @lines from the first of @trees in which it starts at @defined. */
int read_function_source(const string_list *trees, const char *name, struct position defined,
			 string_list *lines)
{
	const char *other = NULL;

	vec_for_each(tree, trees) {
		const char *path = path_from(*tree, defined.file);
		struct stat status;
		FILE *file = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") :
									       NULL;

		if (!file)
			continue;
		read_from(file, defined, lines);
		fclose(file);
		if (lines->nr && line_starts_function(lines->at[0], name))
			return 0;
		lines->nr = 0;
		other = other ?: path;
	}
	if (other)
		return fail("%s is of another version: line %u does not start %s", other,
			    defined.line, name);
	return fail("cannot find %s", defined.file);
}
