// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <kmag/format.h>

#include "snapshot/snapshot-text.h"
#include "util/log.h"
#include "util/text.h"

/* Returns what a dying kernel has printed in @line, whatever its log has put before that; or NULL. */
static char *after_margin(char *line)
{
	char *margin = strstr(line, KMAG_CONSOLE_MARGIN);

	return margin ? margin + strlen(KMAG_CONSOLE_MARGIN) : NULL;
}

/* Finds and checks the version line. Skips any text above it, such as a shell prompt. */
int snapshot_text_start(struct snapshot_text *text)
{
	struct lines *lines = text->lines;
	const char *rest = NULL;
	u64 version;
	char *line;
	int ret;

	lines->drops_zeros = lines->drops_replayed = true;
	while (!rest && (ret = lines_next(lines, &line)) > 0) {
		text->is_in_log = after_margin(line);
		rest = skip_prefix(after_margin(line) ?: line, KMAG_FORMAT_MAGIC " ");
	}
	/* A serial line adds a few zeros to a log, and a panic may cut a line short. */
	lines->drops_zeros = lines->drops_replayed = text->is_in_log;
	if (ret < 0)
		return -1;
	if (!rest || !parse_u64(rest + strspn(rest, " \t"), 10, &version) || !version)
		return fail("%s has no line '" KMAG_FORMAT_MAGIC
			    " VERSION'; copy or record it again",
			    lines->name);
	if (version > KMAG_FORMAT_VERSION)
		return fail("%s has format version %" PRIu64
			    ", and this kmag reads up to %d; use a newer kmag",
			    lines->name, version, KMAG_FORMAT_VERSION);
	return 0;
}

/* As lines_next(), but skips a log's other messages. */
int snapshot_text_next(struct snapshot_text *text, char **line)
{
	int ret;

	while ((ret = lines_next(text->lines, line)) > 0 && text->is_in_log) {
		*line = after_margin(*line);
		if (*line)
			break;
	}
	return ret;
}

/* Skips text below the "# end" line, but refuses counts or a second snapshot there. */
static int read_rest(struct lines *lines)
{
	char *line;
	int ret;

	while ((ret = lines_next(lines, &line)) > 0)
		if (isdigit((unsigned char)*line) || skip_prefix(line, KMAG_FORMAT_MAGIC))
			return fail(
				"%s:%" PRIu64
				": more follows the end of the snapshot; keep one snapshot in a file",
				lines->name, lines->number);
	return ret;
}

/* A log may go on through later boots, and later deaths. */
static int read_rest_of_log(struct lines *lines)
{
	char *line;
	int ret;

	while ((ret = lines_next(lines, &line)) > 0)
		if (skip_prefix(after_margin(line) ?: "", KMAG_FORMAT_MAGIC))
			note("%s:%" PRIu64
			     ": a later recording starts here; to read that one, cut off the lines above it",
			     lines->name, lines->number);
	return ret;
}

/* Reads what follows the "# end" line. */
int snapshot_text_finish(struct snapshot_text *text)
{
	return text->is_in_log ? read_rest_of_log(text->lines) : read_rest(text->lines);
}
