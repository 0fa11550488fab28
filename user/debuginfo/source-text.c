// SPDX-License-Identifier: GPL-2.0-only
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* In the kernel's style a function ends with the first brace at the start of a line. */
static void read_from(FILE *file, u32 first, string_list *lines)
{
	char *line = NULL;
	size_t room;

	for (u32 number = 1; lines->nr < MAX_FUNCTION_LINES && getline(&line, &room, file) > 0;
	     number++) {
		if (number < first)
			continue;
		vec_push(lines, without_tabs(line));
		if (*line == '}')
			break;
	}
	free(line);
}

/* A macro such as SYSCALL_DEFINE3(read, ...) spells only part of the name, or none. */
static bool starts_function(const string_list *lines, const char *name)
{
	const char *line = lines->nr ? lines->at[0] : "";
	size_t capitals = strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");

	return strstr(line, name) || (capitals && line[capitals] == '(');
}

/* "~" is the home that the file was built in: this user's, or one that is given as a tree. */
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

/* The lines from a function's first to its last, from the first tree that has it there. */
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
		read_from(file, defined.line, lines);
		fclose(file);
		if (starts_function(lines, name))
			return 0;
		lines->nr = 0;
		other = other ?: path;
	}
	if (other)
		return fail("%s is of another version: line %u does not start %s", other,
			    defined.line, name);
	return fail("cannot find %s", defined.file);
}
