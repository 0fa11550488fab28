/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the line on which a function's source ends. DWARF says only where it starts. */
#ifndef KMAG_DEBUGINFO_FUNCTION_END_H
#define KMAG_DEBUGINFO_FUNCTION_END_H

#include "util/base.h"

/* Starts zeroed, but for @is_assembly. */
struct end_finder {
	bool is_assembly;
	u32 length; /* the result: how many of the lines so far belong to the function */

	u32 nr_lines;
	u32 depth; /* of brackets of any kind */
	u32 skipped_ifs; /* the depth of #if, counted from an #else that is being skipped */
	bool in_comment;
	bool has_parameters;
	bool in_body;
	bool body_has_own_line; /* its opening brace stood alone, as the kernel's style has it */
};

/* Takes each line from the function's first. Returns false once the end is known. */
bool end_finder_feed(struct end_finder *finder, const char *line);

#endif
