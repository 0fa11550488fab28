/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a unified diff, or a series of them, as what it tells of the files after the change. */
#ifndef KMAG_INPUT_PATCH_H
#define KMAG_INPUT_PATCH_H

#include "util/base.h"

/* A line of the changed file. Text is interned, with a space for each tab. */
struct patch_line {
	u32 number;
	const char *text; /* NULL if the patch does not show the line */
	const char *heading; /* on a hunk's first line, what follows the second "@@"; or NULL */
	bool is_added;
	bool follows_removal; /* of code, just before this line */
};

typedef VEC(struct patch_line) patch_line_list;

struct patched_file {
	const char *path; /* without git's "b/" */
	bool is_deleted;
	patch_line_list lines; /* in order */
};

struct patch {
	const char *name;
	VEC(struct patched_file) files;
};

int patch_read(struct patch *patch, const char *path);
void patch_free(struct patch *patch);

bool is_code_text(const char *text);

#endif
