// SPDX-License-Identifier: GPL-2.0-only
/* Detects a file's format from its content, and calls that format's reader. */
#include <sys/stat.h>

#include "import/formats.h"
#include "import/importers.h"
#include "snapshot/read.h"
#include "util/intern.h"

#define HOW_TO_RECORD "take one with: cat /sys/kernel/debug/kmag/edges > FILE"

/* The default of the sysctl kernel.perf_event_max_stack. */
#define MAX_BPF_DEPTH 127

static int import_snapshot(struct import *import)
{
	if (import->drops_intervals)
		return read_without_intervals(import->lines, import->profile);
	return read_snapshot(import->lines, import->profile);
}

/*
 * A format is detected by its @sign anywhere in the first LINES_BUFFER bytes. Failing that, the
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

static const struct input_format *guess_format(struct lines *start)
{
	u32 votes[ARRAY_SIZE(formats)] = {}, nr_lines = 0, most = 0;
	/* In binary data a few lines match any format by chance, so require one in 20. */
	bool is_binary = memchr(start->buffer, 0, start->end);
	const struct input_format *best = NULL;
	char *line;
	int ret;

	while ((ret = lines_next(start, &line)) > 0) {
		nr_lines += *line != '#';
		for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
			if (formats[i].has_line && formats[i].has_line(line, start->indent))
				votes[i] += formats[i].per_stack ? MAX_BPF_DEPTH : 1;
	}
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		u32 least = formats[i].is_vague ? (nr_lines + 1) / 2 :
			    is_binary		? nr_lines / 20 :
						  0;

		if (votes[i] > most && votes[i] >= least) {
			most = votes[i];
			best = &formats[i];
		}
	}
	if (!best && !ret)
		set_error(
			"%s is not a kmag snapshot, nor a trace of ftrace, trace-cmd, perf script, bpftrace or bcc, nor folded stacks; " HOW_TO_RECORD,
			start->name);
	return best;
}

static const struct input_format *format_of(struct lines *lines)
{
	struct lines *start = lines_peek(lines);
	const struct input_format *format = NULL;

	if (start && !refuse_others(start)) {
		for (size_t i = 0; !format && i < ARRAY_SIZE(formats); i++)
			if (formats[i].sign && holds(start, formats[i].sign, 0, SIZE_MAX))
				format = &formats[i];
		format = format ?: guess_format(start);
	}
	lines_close(start);
	return format;
}

static int read_as(const struct input_format *format, struct lines *lines,
		   const struct read_options *options, struct profile *profile)
{
	struct import import = { lines, profile, options->event, options->drops_intervals };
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

/* Reads @lines as the format @name, without detection. */
int read_format(const char *name, struct lines *lines, const char *event, struct profile *profile)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (streq(formats[i].name, name))
			return read_as(&formats[i], lines, &(struct read_options){ event },
				       profile);
	return fail("there is no format %s", name);
}

int read_profile(const char *path, const struct read_options *options, struct profile *profile)
{
	struct lines *lines = lines_open(path);
	const struct input_format *format = lines ? format_of(lines) : NULL;
	int err = -1;

	if (format) {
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
