// SPDX-License-Identifier: GPL-2.0-only
#include "import/import.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define MAX_QUOTE 80

/* Counts lines that were not understood, and keeps the first. */
struct odd_lines {
	u64 nr;
	u64 number; /* line number of the first */
	const char *text;
};

struct line_stats {
	struct odd_lines all;
	struct odd_lines inner; /* those after the first line that was understood */
	u64 nr_enclosed; /* how many of @inner precede a line that was understood */
	bool began;
};

static void add_odd(struct odd_lines *odd, const struct lines *lines, const char *line)
{
	if (odd->nr++)
		return;
	odd->number = lines->number;
	odd->text = intern_len(line, strnlen(line, MAX_QUOTE));
}

static const char *describe_odd(const struct odd_lines *odd)
{
	return internf("%s line%s not understood; the first is line %" PRIu64,
		       grouped(odd->nr).text, odd->nr == 1 ? " was" : "s were", odd->number);
}

/*
 * Odd lines before or after the trace, such as a prompt, get only a note. Odd lines inside it may
 * be lost calls, so they also become a warning in every output. Only the note quotes the line,
 * since it could hold anything.
 */
static void report_odd(struct import *import, const struct line_stats *stats)
{
	const struct odd_lines *odd = stats->nr_enclosed ? &stats->inner : &stats->all;

	if (stats->nr_enclosed)
		import_warn(import, describe_odd(odd));
	if (odd->nr)
		note("%s: %s: '%s'", import->lines->name, describe_odd(odd), odd->text);
}

int import_check_limits(const struct import *import)
{
	const struct profile *profile = import->profile;
	const struct sample_store *samples = &import->samples;

	if (profile->functions.nr + samples->events.nr > MAX_NAMES)
		return fail("more than %s different names, which is the most that kmag reads",
			    grouped(MAX_NAMES).text);
	if (profile->edges.nr + profile->nr_chain_counts + profile->chains.nr > MAX_PATHS ||
	    samples->frames.nr + samples->counts.nr > MAX_PATHS ||
	    profile->task_counts.nr > MAX_PATHS)
		return fail(
			"more than %s different pairs and chains, which is the most that kmag reads",
			grouped(MAX_PATHS).text);
	return 0;
}

/* Tells a shell prompt from a truncated line: no line of a trace ends in one of these signs. */
static bool is_prompt(const struct lines *lines, const char *line)
{
	return strchr("$#%`", line[lines->len - 1]);
}

static void mark_trace_line(struct line_stats *stats)
{
	stats->began = true;
	stats->nr_enclosed = stats->inner.nr;
}

static int next_line(struct import *import, void *context, struct line_stats *stats, char **line)
{
	if (import->skim && import->skim(context))
		mark_trace_line(stats);
	return lines_next(import->lines, line);
}

/*
 * Passes each line to @read_line. If the last line has no newline and truncation could have
 * changed its meaning, @read_line must return LINE_ODD.
 */
int import_lines(struct import *import, line_reader *read_line, void *context)
{
	struct lines *lines = import->lines;
	struct line_stats stats = {};
	char *line;
	int ret;

	lines->drops_zeros = true;
	while ((ret = next_line(import, context, &stats, &line)) > 0) {
		int verdict = read_line(context, line);

		if (verdict < 0 || import_check_limits(import))
			return fail("%s:%" PRIu64 ": %s; give kmag a part of the trace",
				    lines->name, lines->number, last_error());
		if (verdict == LINE_READ) {
			import->is_single_spaced |= stats.began && !lines->after_blank;
			mark_trace_line(&stats);
			if (lines->unterminated && !stream_is_cut(lines->stream))
				note("%s ends without a newline, so it may be cut off",
				     lines->name);
		} else if (verdict == LINE_ODD && lines->unterminated && !is_prompt(lines, line)) {
			import->is_cut = true;
		} else if (verdict == LINE_ODD) {
			add_odd(&stats.all, lines, line);
			if (stats.began)
				add_odd(&stats.inner, lines, line);
		}
	}
	import->is_cut |= stream_is_cut(lines->stream);
	if (!ret)
		report_odd(import, &stats);
	return ret;
}

void import_finish(struct import *import)
{
	struct profile *profile = import->profile;

	if (import->is_cut)
		import_warn(import, internf("the trace is cut off in line %" PRIu64
					    ", and was read up to there",
					    import->lines->number));
	profile->duration_ns = import->last_ns - import->first_ns;
	/* ftrace's readers keep their state for each CPU, and so take a missing column for CPU 0. */
	if (!import->knows_cpus)
		profile_forget_cpus(profile);
	profile_edge_cpus(profile, &profile->cpus);
}

void import_free(struct import *import)
{
	vec_free(&import->stack);
	vec_free(&import->samples.events);
	vec_free(&import->samples.frames);
	vec_free(&import->samples.counts);
	keymap_free(&import->samples.event_ids);
	keymap_free(&import->samples.frame_ids);
	keymap_free(&import->samples.count_ids);
}

/* Adds @warning to the profile, unless it is there already. */
void import_warn(struct import *import, const char *warning)
{
	add_once(&import->profile->warnings, intern(warning));
}

/* Records the kernel's release. If the input names several, the first is kept. */
void import_kernel(struct import *import, struct span release)
{
	u32 id = profile_object(import->profile, intern(VMLINUX), 1);
	struct object *kernel = &import->profile->objects.at[id];

	if (kernel->release || !release.len || release.len > MAX_NAME_LEN)
		return;
	kernel->release = intern_len(release.at, release.len);
	kernel->machine = intern("-");
	kernel->version = intern("");
}

/* Records that the tracer lost @events on @cpu. Returns LINE_READ, or LINE_ODD if out of range. */
int import_loss(struct import *import, u64 cpu, u64 events)
{
	if (cpu > UNKNOWN_CPU || events > MAX_CALLS - import->profile->dropped)
		return LINE_ODD;
	if (events)
		profile_add_drop(import->profile,
				 (struct drop){ cpu == UNKNOWN_CPU ? 0 : cpu, events });
	return LINE_READ;
}

int import_too_large(void)
{
	return fail("the counts add up to more than a recording can hold");
}

/* Fails if @count more calls would take the total above MAX_CALLS. */
int import_check_count(const struct import *import, u64 count)
{
	return count > MAX_CALLS - import->profile->calls ? import_too_large() : 0;
}
