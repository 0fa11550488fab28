/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads text line by line, without what editors, terminals, mail and logs have added. */
#ifndef KMAG_INPUT_LINES_H
#define KMAG_INPUT_LINES_H

#include "input/byte-stream.h"
#include "util/error.h"

#define MAX_LINE 65536
#define LINES_BUFFER (4 * MAX_LINE)
/* Spare bytes after the buffer, so that vector compares may read past the data's end. */
#define LINES_SLACK 512

struct lines {
	struct byte_stream *stream;
	const char *name;
	/* Called after each read, if set. */
	void (*progress)(const struct lines *lines, size_t just_read);
	u64 bytes; /* read so far, after unpacking */
	bool drops_zeros; /* drop zero bytes as serial-line noise, rather than fail */
	bool drops_replayed; /* drop a line that the kernel's console says it will print again */

	/* The current line. */
	u64 number;
	size_t len;
	u32 indent; /* in columns, with tabs expanded */
	bool is_plain; /* has_odd_bytes() found none in it */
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
int lines_next_whole(struct lines *lines, char **line);

static inline u32 next_column(u32 column, char c)
{
	return c == '\t' ? (column | 7) + 1 : column + 1;
}

#endif
