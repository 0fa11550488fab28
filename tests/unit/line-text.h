/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints what the line table reader makes of some bytes, for test_lines.c and the fuzzer. */
#ifndef KMAG_TESTS_LINE_TEXT_H
#define KMAG_TESTS_LINE_TEXT_H

#include "debuginfo/bytes.h"

struct line_input {
	struct bytes line, line_str, str; /* the sections */
	u64 offset;
};

struct line_text {
	bool opened;
	char *files; /* "dir/a.c " for each, or "- " for none */
	char *ranges; /* "1000-1004 2:17 " for each: addresses in hex, file and line */
};

struct line_text line_text_of(struct line_input input);
struct line_text line_text_of_sample(const u8 *data, size_t size);
void line_text_free(struct line_text *text);

#endif
