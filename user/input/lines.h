/* SPDX-License-Identifier: GPL-2.0-only */
/* Text input, line by line, with the marks of editors and other systems taken off. */
#ifndef KMAG_INPUT_LINES_H
#define KMAG_INPUT_LINES_H

#include "input/byte-stream.h"
#include "util/error.h"

#define MAX_LINE 65536
#define LINES_BUFFER (4 * MAX_LINE)
/* After the buffer's end, for readers that compare whole blocks. */
#define LINES_SLACK 512

struct lines {
	struct byte_stream *stream;
	const char *name;
	void (*progress)(const struct lines *lines); /* after each read, if set */
	u64 bytes; /* read so far, unpacked */
	bool drops_zeros; /* as line noise, where a damaged line does not spoil the rest */

	/* The current line. */
	u64 number;
	size_t len;
	u32 indent; /* in columns */
	bool is_plain; /* it has no odd bytes */
	bool after_blank; /* it follows an empty line */
	bool unterminated; /* the input ended inside it */

	bool at_end;
	size_t start, end;
	char buffer[LINES_BUFFER + LINES_SLACK];
};

struct lines *lines_open(const char *path);
struct lines *lines_from_fd(int fd, const char *name);
struct lines *lines_peek(struct lines *lines);
void lines_close(struct lines *lines);
int lines_next(struct lines *lines, char **line);

static inline u32 next_column(u32 column, char c)
{
	return c == '\t' ? (column | 7) + 1 : column + 1;
}

#endif
