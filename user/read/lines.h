/* SPDX-License-Identifier: GPL-2.0-only */
/* Text input, line by line, with the marks of editors and other systems taken off. */
#ifndef KMAG_READ_LINES_H
#define KMAG_READ_LINES_H

#include "util/error.h"

#define MAX_LINE 65536

struct lines {
	int fd;
	const char *name;
	u64 number;
	bool unterminated; /* the input ended inside the current line */
	bool at_end;
	size_t start, end;
	char buffer[4 * MAX_LINE];
};

struct lines *lines_open(const char *path);
struct lines *lines_from_fd(int fd, const char *name);
void lines_close(struct lines *lines);
int lines_peek(struct lines *lines, const char **data, size_t *size);
int lines_next(struct lines *lines, char **line);

#endif
