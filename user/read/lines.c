// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "read/lines.h"

#define BOM "\xef\xbb\xbf"

/* Takes over @fd. */
struct lines *lines_from_fd(int fd, const char *name)
{
	struct lines *lines = xcalloc(1, sizeof(*lines));

	lines->fd = fd;
	lines->name = name;
	return lines;
}

/* "-" is standard input. */
struct lines *lines_open(const char *path)
{
	bool is_stdin = streq(path, "-");
	int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		set_error("cannot open %s: %m", path);
		return NULL;
	}
	return lines_from_fd(fd, is_stdin ? "standard input" : path);
}

void lines_close(struct lines *lines)
{
	if (lines)
		close(lines->fd);
	free(lines);
}

static int refill(struct lines *lines)
{
	ssize_t got;

	lines->end -= lines->start;
	memmove(lines->buffer, lines->buffer + lines->start, lines->end);
	lines->start = 0;
	do {
		got = read(lines->fd, lines->buffer + lines->end,
			   sizeof(lines->buffer) - 1 - lines->end);
	} while (got < 0 && errno == EINTR);
	if (got < 0)
		return fail("cannot read %s: %m", lines->name);
	lines->end += got;
	lines->at_end = !got;
	return 0;
}

/* Look at the start of the input, to tell what it is. */
int lines_peek(struct lines *lines, const char **data, size_t *size)
{
	while (!lines->at_end && lines->end - lines->start < 4096)
		if (refill(lines))
			return -1;
	*data = lines->buffer + lines->start;
	*size = lines->end - lines->start;
	return 0;
}

/* A carriage return ends a line too, unless a newline is about to. */
static char *find_line_end(char *text, size_t len)
{
	char *newline = memchr(text, '\n', len), *end = newline ?: text + len;
	char *lone = memchr(text, '\r', end - text);

	return lone && lone + 1 < end && lone[1] != '\r' ? lone : newline;
}

/* What grep --color and the like leave in a file. Returns the new length. */
static size_t strip_colors(char *line, size_t len)
{
	char *at = line;

	while ((at = memchr(at, '\033', line + len - at))) {
		size_t size = at[1] == '[' ? 2 + strspn(at + 2, "0123456789;") : 0;

		if (size && (at[size] == 'm' || at[size] == 'K')) {
			len -= size + 1;
			memmove(at, at + size + 1, line + len - at + 1);
		} else {
			at++;
		}
	}
	return len;
}

/* Returns 1 with a line, 0 at the end, or -1. */
static int next_raw(struct lines *lines, char **line, size_t *len)
{
	char *newline;

	for (;;) {
		*line = lines->buffer + lines->start;
		*len = lines->end - lines->start;
		newline = find_line_end(*line, *len);
		if (newline || lines->at_end || *len > MAX_LINE)
			break;
		if (refill(lines))
			return -1;
	}
	if (!*len)
		return 0;

	lines->number++;
	lines->unterminated = !newline;
	if (newline)
		*len = newline - *line;
	if (*len > MAX_LINE)
		return fail("%s:%" PRIu64
			    ": the line is longer than %d bytes, which no recording's is",
			    lines->name, lines->number, MAX_LINE);
	if (memchr(*line, '\0', *len))
		return fail("%s:%" PRIu64
			    ": a zero byte, so the file is damaged; copy or record it again",
			    lines->name, lines->number);
	lines->start += *len + !!newline;
	return 1;
}

/*
 * The next line that is not blank, without blanks at its ends. It may be changed,
 * and lasts until the next call. Returns 1, 0 at the end, or -1.
 */
int lines_next(struct lines *lines, char **line)
{
	size_t len;
	int ret;

	while ((ret = next_raw(lines, line, &len)) > 0) {
		(*line)[len] = '\0';
		len = strip_colors(*line, len);
		while (len && strchr(" \t\r", (*line)[len - 1]))
			len--;
		(*line)[len] = '\0';
		if (skip_prefix(*line, BOM))
			*line += strlen(BOM);
		*line += strspn(*line, " \t");
		if (**line)
			break;
	}
	return ret;
}
