/* SPDX-License-Identifier: GPL-2.0-only */
/* The syntax of a unified diff: finds each file's hunks among mail headers and other text. */
#ifndef KMAG_INPUT_FILE_DIFF_H
#define KMAG_INPUT_FILE_DIFF_H

#include "input/lines.h"

struct diff_line {
	char sign; /* ' ', '+' or '-' */
	u32 old, new; /* on the side that lacks the line, the number of the next one */
	const char *text;
	const char *heading; /* on a hunk's first line, what follows the second "@@"; or NULL */
};

struct file_diff {
	const char *old_path, *new_path; /* NULL for a file that is added, or deleted */
	const char *old_blob, *new_blob; /* from git's "index" line, or NULL */
	bool is_rename; /* and nothing else, so it has no lines */
	VEC(struct diff_line) lines;
};

typedef VEC(struct file_diff) file_diff_list;

/* The caller frees @diffs, also after a failure. */
int read_file_diffs(struct lines *lines, file_diff_list *diffs);
void file_diffs_free(file_diff_list *diffs);

#endif
