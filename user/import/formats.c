// SPDX-License-Identifier: GPL-2.0-only
/* Detects a file's format from its content, and calls that format's reader. */
#include <sys/stat.h>

#include "import/formats.h"
#include "import/importers.h"
#include "snapshot/read.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define HOW_TO_RECORD "take one with: cat /sys/kernel/debug/kmag/edges > FILE"

/* The default of the sysctl kernel.perf_event_max_stack. */
#define MAX_BPF_DEPTH 127

/* How far into a log kmag looks for a trace. */
#define MAX_SEARCH_MIB 64

static int import_snapshot(struct import *import)
{
	return read_snapshot_for(import->lines, import->profile, import->intervals);
}

/*
 * A format is detected by its @sign anywhere in a window of LINES_BUFFER bytes. Failing that, the
 * format whose @has_line accepts the most lines there wins, and in a tie the earlier one.
 */
static const struct input_format {
	const char *name;
	int (*read)(struct import *import);
	const char *sign;
	bool (*has_line)(const char *line, u32 indent);
	bool is_vague; /* other text has such lines too, so half of all lines must match */
	bool per_stack; /* it has one such line for a stack, whose frames may pass for perf's */
} formats[] = {
	{ "snapshot", import_snapshot, KMAG_FORMAT_MAGIC },
	{ "trace-cmd", read_trace_dat, "\x17\x08\x44tracing" },
	{ "ftrace", read_ftrace, NULL, is_ftrace_line },
	{ "perf", read_perf, NULL, is_perf_line },
	{ "bpf", read_bpftrace, NULL, is_bpftrace_line, .per_stack = true },
	{ "bcc", read_bcc, NULL, is_bcc_line, .per_stack = true },
	{ "hist", read_hist, NULL, is_hist_line, .per_stack = true },
	{ "bcc", read_bcc, NULL, is_bcc_frame, true },
	{ "folded", read_folded, NULL, is_folded_line, true },
};

/* Files that are often passed by mistake, known by their first bytes. */
static const struct {
	const char *magic;
	const char *what;
} others[] = {
	{ "\177ELF", "an ELF file, not a recording; a debug file goes after --vmlinux" },
	{ "PERFILE2", "perf's own data; pipe it in with: perf script -i FILE | kmag VERB -" },
	{ "\x89PNG", "a picture, not a recording" },
	{ "%PDF", "a PDF file, not a recording" },
	{ "<?xml", "an SVG or XML file, not a recording" },
	{ "<svg", "a picture, not a recording" },
	{ "<!DOCTYPE", "a web page, not a recording" },
	{ "PK\3\4", "a zip archive; pipe the trace in with unzip -p" },
};

static bool holds(const struct lines *start, const char *sign, size_t from, size_t within)
{
	return start->end > from &&
	       memmem(start->buffer + from, MIN(start->end - from, within), sign, strlen(sign));
}

static int refuse_others(const struct lines *start)
{
	if (!start->end)
		return fail("%s is empty; " HOW_TO_RECORD, start->name);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (holds(start, others[i].magic, 0, strlen(others[i].magic)))
			return fail("%s is %s", start->name, others[i].what);
	if (holds(start, "ustar", 257, 5))
		return fail("%s is a tar archive; pipe the trace in with tar -xOf", start->name);
	return 0;
}

static size_t count_zeros(const struct lines *window)
{
	size_t nr = 0;

	for (size_t at = window->start; at < window->end; at++)
		nr += !window->buffer[at];
	return nr;
}

/* The lines of a window that each format accepts. */
struct ballot {
	u32 votes[ARRAY_SIZE(formats)];
	u32 nr_lines;
	bool is_binary, is_first, is_last;
};

/* Returns the score that @format needs. @has_ftrace: some lines are known to be ftrace's. */
static u32 least_score(const struct ballot *ballot, const struct input_format *format,
		       bool has_ftrace)
{
	/* A table of counts before ftrace's lines passes for folded stacks. */
	if (format->is_vague)
		return ballot->is_first && !has_ftrace ? (ballot->nr_lines + 1) / 2 : UINT32_MAX;
	/*
	 * A few lines match by chance in binary data. So they do in a log's oops, which must not
	 * hide an ftrace dump that follows.
	 */
	if (ballot->is_binary || (format->read != read_ftrace && (has_ftrace || !ballot->is_last)))
		return ballot->nr_lines / 20;
	return 0;
}

static const struct input_format *elect(const struct ballot *ballot)
{
	const struct input_format *best = NULL;
	bool has_ftrace = false;
	u32 most = 0;

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		u32 votes = ballot->votes[i];
		bool per_stack = formats[i].per_stack && !has_ftrace && !ballot->is_binary;
		u32 score = votes * (per_stack ? MAX_BPF_DEPTH : 1);

		if (score <= most || score < least_score(ballot, &formats[i], has_ftrace))
			continue;
		most = score;
		best = &formats[i];
		has_ftrace |= best->read == read_ftrace;
	}
	return best;
}

/* Sets @format to that of the lines in @window, or to NULL. */
static int guess_format(struct lines *window, bool is_last, const struct input_format **format)
{
	struct ballot ballot = { .is_binary = count_zeros(window),
				 .is_first = !window->number,
				 .is_last = is_last };
	char *line;
	int ret;

	while ((ret = lines_next(window, &line)) > 0) {
		ballot.nr_lines += *line != '#';
		for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
			if (formats[i].has_line && formats[i].has_line(line, window->indent))
				ballot.votes[i]++;
	}
	*format = elect(&ballot);
	return *format ? 0 : ret;
}

/* Sets @format to that of the next window of @lines, or to NULL. Consumes nothing. */
static int detect_format(struct lines *lines, const struct input_format **format)
{
	struct lines *window = lines_peek(lines);
	int err = !window ? -1 : lines->number ? 0 : refuse_others(window);

	*format = NULL;
	for (size_t i = 0; !err && !*format && i < ARRAY_SIZE(formats); i++)
		if (formats[i].sign && holds(window, formats[i].sign, 0, SIZE_MAX))
			*format = &formats[i];
	if (!err && !*format)
		err = guess_format(window, lines->at_end, format);
	lines_close(window);
	return err;
}

/* Consumes most of a window. The rest may be a trace's header, and is seen again in the next. */
static int skip_window(struct lines *lines)
{
	u64 bytes = lines->bytes;
	char *line;
	int ret = 1;

	lines->drops_zeros = true;
	while (ret > 0 && lines->start < LINES_BUFFER - MAX_LINE && lines->bytes == bytes)
		ret = lines_next(lines, &line);
	lines->drops_zeros = false;
	return ret < 0 ? ret : 0;
}

/* Returns the format of @lines, or NULL. In a long log, consumes lines that precede the trace. */
static const struct input_format *format_of(struct lines *lines)
{
	const struct input_format *format;
	bool gives_up;

	for (;;) {
		if (detect_format(lines, &format) || format)
			return format;
		gives_up = lines->bytes >> 20 >= MAX_SEARCH_MIB;
		/* A serial line adds a few zeros to a log; binary data has many more. */
		if (lines->at_end || gives_up || count_zeros(lines) > LINES_BUFFER / 1000)
			break;
		if (skip_window(lines))
			return NULL;
	}
	set_error(
		"%s%s is not a kmag snapshot, nor a trace of ftrace, trace-cmd, perf script, bpftrace, bcc or a hist trigger, nor folded stacks; " HOW_TO_RECORD,
		gives_up ? internf("the first %d MiB of ", MAX_SEARCH_MIB) : "", lines->name);
	return NULL;
}

static int read_as(const struct input_format *format, struct lines *lines,
		   const struct read_options *options, struct profile *profile)
{
	struct import import = { lines,
				 profile,
				 options->event,
				 options->intervals,
				 options->keeps_calls,
				 options->keeps_tasks };
	int err = format->read(&import);

	if (!err && format->read != import_snapshot) {
		profile->tracer = intern(format->name);
		import_finish(&import);
	}
	import_free(&import);
	if (!err && options->event && !profile->event)
		return fail("%s has calls, not samples; leave out --event", lines->name);
	return err;
}

/* Reads @lines as the format @name, without detection, and keeps all that it has. */
int read_format(const char *name, struct lines *lines, const char *event, struct profile *profile)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (streq(formats[i].name, name))
			return read_as(&formats[i], lines,
				       &(struct read_options){ event, .keeps_calls = true,
							       .keeps_tasks = true },
				       profile);
	return fail("there is no format %s", name);
}

int read_profile(const char *path, const struct read_options *options, struct profile *profile)
{
	struct lines *lines = lines_open(path);
	const struct input_format *format = lines ? format_of(lines) : NULL;
	int err = -1;

	if (format) {
		if (lines->number)
			note("%s: skipped the first %s lines, which hold no trace", lines->name,
			     grouped(lines->number).text);
		lines->progress = options->progress;
		err = read_as(format, lines, options, profile);
	}
	lines_close(lines);
	return err;
}

/* Returns the name of the format of the file at @path, or NULL if it is not a recording. */
const char *recording_format(const char *path)
{
	const struct input_format *format;
	struct lines *lines;
	struct stat status;

	if (streq(path, "-") || stat(path, &status) || !S_ISREG(status.st_mode))
		return NULL;
	lines = lines_open(path);
	format = lines ? format_of(lines) : NULL;
	lines_close(lines);
	return format ? format->name : NULL;
}
