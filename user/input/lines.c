// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <unistd.h>

#include "input/line-cleanup.h"
#include "input/lines.h"
#include "input/scan.h"

/* A console that is taken over, as in a panic, breaks its line off and prints this before the whole. */
#define REPLAY_NOTICE "** replaying previous printk message **"
#define REPLAY_LOOKAHEAD 128

/* Takes ownership of @fd. @name is for messages. */
struct lines *lines_from_fd(int fd, const char *name)
{
	struct lines *lines = xcalloc(1, sizeof(*lines));

	lines->stream = stream_open(fd, name);
	lines->name = name;
	return lines;
}

/* Opens @path, or standard input for "-". Returns NULL after an error. */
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
		stream_close(lines->stream);
	free(lines);
}

static int refill(struct lines *lines)
{
	ssize_t got;

	lines->end -= lines->start;
	memmove(lines->buffer, lines->buffer + lines->start, lines->end);
	lines->start = 0;
	got = stream_read(lines->stream, lines->buffer + lines->end, LINES_BUFFER - lines->end);
	if (got < 0)
		return -1;
	lines->end += got;
	lines->bytes += got;
	lines->at_end = !got;
	if (lines->progress)
		lines->progress(lines, got);
	return 0;
}

/*
 * Returns a second reader over the next LINES_BUFFER bytes, for detecting the format without
 * consuming the input; or NULL.
 */
struct lines *lines_peek(struct lines *lines)
{
	struct lines *copy;

	while (!lines->at_end && lines->end - lines->start + STREAM_READ_MIN <= LINES_BUFFER)
		if (refill(lines))
			return NULL;
	copy = memcpy(xrealloc(NULL, 1, sizeof(*copy)), lines,
		      offsetof(struct lines, buffer) + lines->end);
	copy->stream = NULL;
	copy->at_end = copy->drops_zeros = true;
	return copy;
}

/* Finds the newline, or a carriage return that is not part of a CRLF. NULL if there is none. */
static char *find_line_end(struct lines *lines, char *text, size_t len)
{
	char *newline, *end, *lone, *after;

	len = MIN(len, MAX_LINE + 2);
	newline = memchr(text, '\n', len);
	end = newline ?: text + len;
	lines->is_plain = !has_odd_bytes(text, end - text);
	if (lines->is_plain)
		return newline;
	lone = memchr(text, '\r', end - text);
	for (after = lone; after && after < end && *after == '\r';)
		after++;
	if (lone && (after < end || (!newline && lines->at_end)))
		return lone;
	return newline;
}

/* Returns 1 with a line, 0 at the end, or -1. */
static int next_raw(struct lines *lines, char **line, size_t *len)
{
	size_t ahead = lines->drops_replayed ? REPLAY_LOOKAHEAD : 0;
	char *newline;

	for (;;) {
		*line = lines->buffer + lines->start;
		*len = lines->end - lines->start;
		newline = find_line_end(lines, *line, *len);
		if (lines->at_end || (newline ? newline + ahead < *line + *len : *len > MAX_LINE))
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
			    ": the line is longer than %d bytes, which is the most that kmag reads",
			    lines->name, lines->number, MAX_LINE);
	if (!lines->is_plain && !lines->drops_zeros && memchr(*line, '\0', *len))
		return fail("%s:%" PRIu64
			    ": a zero byte, so the file is damaged; copy or record it again",
			    lines->name, lines->number);
	lines->start += *len + !!newline;
	(*line)[*len] = '\0';
	return 1;
}

static char *trim(struct lines *lines, char *line, size_t len)
{
	char *end = line + (lines->is_plain ? len : strip_odd_bytes(line, len));
	u32 indent = 0;

	while (end > line && is_blank(end[-1]))
		end--;
	*end = '\0';
	if (!is_blank(*line))
		line += margin_len(line);
	for (; is_blank(*line); line++)
		indent = next_column(indent, *line);
	lines->indent = indent;
	lines->len = end - line;
	return line;
}

static bool is_replayed(const struct lines *lines)
{
	const char *next = lines->buffer + lines->start;
	const char *notice = memmem(next, MIN(lines->end - lines->start, REPLAY_LOOKAHEAD),
				    REPLAY_NOTICE, strlen(REPLAY_NOTICE));

	return notice && !memchr(next, '\n', notice - next) && !memchr(next, '\r', notice - next);
}

/*
 * Sets @line to the next line that is not blank, trimmed at both ends. The caller may change it,
 * and it lasts until the next call. Returns 1, 0 at the end, or -1.
 */
int lines_next(struct lines *lines, char **line)
{
	size_t len;
	int ret;

	lines->after_blank = false;
	while ((ret = next_raw(lines, line, &len)) > 0) {
		if (lines->drops_replayed && is_replayed(lines))
			continue;
		*line = trim(lines, *line, len);
		if (**line)
			break;
		lines->after_blank = true;
	}
	return ret;
}

/* As lines_next(), for text in which blanks and empty lines have a meaning. */
int lines_next_whole(struct lines *lines, char **line)
{
	int ret = next_raw(lines, line, &lines->len);

	if (ret > 0 && !lines->is_plain)
		lines->len = strip_odd_bytes(*line, lines->len);
	return ret;
}
