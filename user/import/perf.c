// SPDX-License-Identifier: GPL-2.0-only
/*
 * Imports the output of perf script (tools/perf/builtin-script.c), and of simpleperf's
 * report_sample.py. A sample is a heading and then a line for each frame. Any field may be absent:
 *
 *   Web Content 190/191 [001] 53.675852:  10101010 cpu-clock: the event's own text
 *           ffffffffb02459ec __sys_bind+0x9c ([kernel.kallsyms])
 */
#include <stdio.h>

#include "import/border.h"
#include "import/importers.h"
#include "import/perf-heading.h"
#include "import/sample-events.h"
#include "import/stacks.h"
#include "util/intern.h"
#include "util/text.h"

#define ENDING_FRAMES 3
#define ENDING_BITS 10

/* perf record --off-cpu adds its sums at the end, on CPU 0 and at a time near 2^64. */
#define OFF_CPU_FAKE_NS (INT64_MAX - 100 * NSEC_PER_SEC)

struct perf_reader {
	struct import *import;
	frame_list frames;
	bool is_open; /* a sample is being read */
	bool is_interrupted; /* by an empty line, or by what may be a damaged heading */
	bool has_headings, has_sure_headings, has_times, has_frames;
	bool awaits_blank; /* the empty line that ends a call graph has not come yet */
	const char *task; /* NULL if perf did not print it */
	char event[MAX_NAME_LEN];
	struct chain_count count;
	u64 outermost[ENDING_FRAMES]; /* addresses of the sample's last frames so far */
	u64 endings[BIT(ENDING_BITS)]; /* hashes of @outermost, for some earlier samples */
};

/* perf starts each frame with its address. */
static bool parse_perf_frame(const char *text, struct frame_text *frame)
{
	parse_frame(span_from(text), frame);
	return frame->has_address && !skip_prefix(text, "0x") && *text != '#';
}

static int add_frame(struct perf_reader *perf, const struct frame_text *frame)
{
	perf->has_frames = true;
	memmove(perf->outermost + 1, perf->outermost, sizeof(perf->outermost) - sizeof(u64));
	perf->outermost[0] = frame->address;
	return frames_push(&perf->frames, frame);
}

/* Remembers this sample's outermost frames. Returns true if an earlier sample had the same. */
static bool remember_ending(struct perf_reader *perf)
{
	u64 hash = 1, *slot;
	bool is_known;

	for (u32 i = 0; i < ENDING_FRAMES; i++)
		hash = (hash ^ perf->outermost[i]) * 0x9e3779b97f4a7c15ULL;
	slot = &perf->endings[hash >> (64 - ENDING_BITS)];
	is_known = *slot == hash;
	*slot = hash;
	return is_known;
}

/* Counts the open sample, with its task's name as the outermost frame. */
static int end_sample(struct perf_reader *perf)
{
	bool was_open = perf->is_open;

	perf->is_open = perf->is_interrupted = perf->awaits_blank = false;
	if (!was_open) {
		perf->frames.nr = 0;
		return 0;
	}
	remember_ending(perf);
	frames_split(&perf->frames, 0, perf->frames.nr);
	if (perf->task)
		vec_push(&perf->frames, { perf->task, .side = FRAME_LABEL });
	return frames_count(perf->import, &perf->frames, perf->event, perf->count);
}

static void begin_sample(struct perf_reader *perf, const struct perf_heading *heading)
{
	struct span event = heading->event.len ? heading->event : SPAN("perf");
	bool is_made_up = heading->ns >= OFF_CPU_FAKE_NS;
	u32 cpu = is_made_up ? UNKNOWN_CPU : heading->cpu;
	u64 period = MIN(heading->period, MAX_CALLS);

	perf->is_open = true;
	memset(perf->outermost, 0, sizeof(perf->outermost));
	perf->task = heading->task.len ? intern_len(heading->task.at, heading->task.len) : NULL;
	snprintf(perf->event, sizeof(perf->event), "%.*s", (int)event.len, event.at);
	perf->count = (struct chain_count){ NONE, cpu, 1, period };
	/* Such a sample is a sum of waits, so only its period says how much it weighs. */
	if (period && skip_prefix(perf->event, "offcpu-time")) {
		sample_event(perf->import, event)->time_name = PERF_OFF_CPU_EVENT;
		perf->count = (struct chain_count){ NONE, cpu, period };
	}
	perf->import->knows_cpus |= cpu != UNKNOWN_CPU;
	if (heading->has_time && !is_made_up)
		import_time(perf->import, heading->ns);
}

static int read_heading(struct perf_reader *perf, const struct perf_heading *heading)
{
	struct frame_text frame;
	u64 lost;

	if (end_sample(perf))
		return -1;
	perf->has_headings = true;
	perf->has_sure_headings |= is_sure_heading(heading);
	perf->has_times |= heading->has_time;
	if (heading->event.len && skip_prefix(heading->event.at, "PERF_RECORD_"))
		return span_is(heading->event, "PERF_RECORD_LOST") &&
				       scan(heading->rest, "lost %d", &lost) ?
			       import_loss(perf->import, heading->cpu, lost) :
			       LINE_READ;

	/* Without a call graph, the sample's only frame is on the heading's line. */
	if (!parse_perf_frame(heading->rest, &frame) || !frame.object.len) {
		if (perf->import->lines->unterminated)
			return LINE_ODD;
		begin_sample(perf, heading);
		return LINE_READ;
	}
	begin_sample(perf, heading);
	return add_frame(perf, &frame);
}

/* Ends a sample whose next frames cannot be told from those of a sample that lost its heading. */
static int end_interrupted(struct perf_reader *perf)
{
	if (perf->awaits_blank &&
	    frames_push_name(&perf->frames, SPAN(KMAG_NAME_UNKNOWN), FRAME_UNPLACED))
		return -1;
	return end_sample(perf);
}

static int read_frame(struct perf_reader *perf, const struct frame_text *frame)
{
	const struct lines *lines = perf->import->lines;

	/* If perf printed no headings, only empty lines separate the samples. */
	if (!perf->has_headings && (lines->after_blank || lines->number == 1)) {
		if (end_sample(perf))
			return -1;
		begin_sample(perf, &(struct perf_heading){ .cpu = UNKNOWN_CPU });
	} else if (perf->is_interrupted && end_interrupted(perf)) {
		return -1;
	}
	/* A complete frame without a newline means that an editor trimmed the file's end. */
	perf->awaits_blank = !lines->unterminated;
	return perf->is_open ? add_frame(perf, frame) : LINE_ODD;
}

/*
 * Reads what a sample may have beside its frames: FILE:LINE or OBJECT[ADDRESS] for the frame above,
 * or simpleperf's fields of a tracepoint.
 */
static bool read_detail(struct perf_reader *perf, const char *line)
{
	const struct lines *lines = perf->import->lines;

	if (!perf->is_open || !lines->indent || lines->unterminated || perf->is_interrupted)
		return false;
	if (streq(line, "tracing data:") || scan(line, "%w~:", NULL))
		return true;
	if (!scan(strrchr(line, ':'), ":%d", NULL) && !scan(strrchr(line, '['), "[%x]", NULL))
		return false;
	/* With source lines, perf puts this mark after the line and not after the frame. */
	if (perf->frames.nr && has_suffix(line, " (inlined)"))
		perf->frames.at[perf->frames.nr - 1].is_inlined = true;
	return true;
}

static bool is_harmless_message(const char *line)
{
	static const char *const patterns[] = {
		"Warning:$",
		"Check IO/CPU overload!$",
		"%d out of order events recorded",
		"Found invalid callchains!$",
		"Consider reporting to ",
		"[ perf record: ",
	};

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (scan(line, patterns[i], NULL))
			return true;
	return false;
}

/* Reads what perf writes to standard error, which a user may have saved in the same file. */
static bool read_message(struct import *import, const char *line)
{
	u64 n[2];

	if (scan(line, "Processed %d events and lost %d chunks", n))
		import_warn(import,
			    internf("perf lost %s chunk%s of events; give perf record a larger -m",
				    grouped(n[1]).text, plural(n[1])));
	else if (scan(line, "Processed %d samples and lost %f", n))
		import_warn(import, internf("perf lost %g%% of its samples; sample less often",
					    (double)n[1] / NSEC_PER_SEC));
	else if (scan(line, "%d out of %d events were discarded", n))
		import_warn(import, internf("perf lost %s sample%s with an invalid call chain",
					    grouped(n[0]).text, plural(n[0])));
	else
		return is_harmless_message(line);
	return true;
}

/* A title, a message or a frame can parse as a heading with few fields. */
static bool is_likely_heading(const struct perf_reader *perf, const struct perf_heading *heading)
{
	if (perf->has_times && !heading->has_time && !heading->has_pid)
		return false;
	return is_sure_heading(heading) ||
	       (!perf->import->lines->indent && !perf->has_sure_headings);
}

static int read_any(struct perf_reader *perf, const char *line)
{
	const struct lines *lines = perf->import->lines;
	const char *release = scan(line, "# os release :~", NULL);
	struct frame_text frame;
	struct perf_heading heading;
	bool is_frame = parse_perf_frame(line, &frame);

	if (release)
		import_kernel(perf->import, (struct span){ release, strcspn(release, " \t") });
	if (scan(line, "#~", NULL) || streq(line, "#") ||
	    (!lines->indent && read_message(perf->import, line)))
		return LINE_COMMENT;
	/* A heading such as "dd 29776" also parses as a frame, since "dd" is hex. */
	if (!(is_frame && frame.object.len && !strchr(line, ':')) &&
	    parse_perf_heading(line, &heading) && is_likely_heading(perf, &heading))
		return read_heading(perf, &heading);
	if (is_frame &&
	    (frame.object.len || frame.is_inlined || (lines->indent && !lines->unterminated)))
		return read_frame(perf, &frame);
	return read_detail(perf, line) ? LINE_READ : LINE_ODD;
}

static int read_line(void *context, const char *line)
{
	struct perf_reader *perf = context;
	const struct lines *lines = perf->import->lines;
	int verdict;

	perf->awaits_blank &= !lines->after_blank;
	/* Before the first frame, empty and odd lines may be the rest of a tracepoint's text. */
	perf->is_interrupted |= perf->frames.nr && import_follows_gap(perf->import);
	verdict = read_any(perf, line);
	if (verdict != LINE_ODD)
		return verdict;
	perf->is_interrupted |= perf->frames.nr || import_follows_gap(perf->import);
	/* Drop a truncated sample: without its outer frames it would hang from the wrong root. */
	if (lines->unterminated && !lines->after_blank && lines->indent)
		perf->is_open = false;
	return LINE_ODD;
}

/* Is the stack's outermost frame nameless, or a function that has callers in other stacks? */
static bool may_lack_outer_frames(const struct perf_reader *perf)
{
	const char *outermost = perf->frames.at[perf->frames.nr - 1].name;

	return stacks_have_caller_of(perf->import, outermost) ||
	       (perf->import->samples.counts.nr && *outermost == '[');
}

/*
 * A last sample without its empty line was either truncated or pasted. Keep it unless its
 * outermost frames suggest truncation.
 */
static int end_last_sample(struct perf_reader *perf)
{
	if (perf->is_open && perf->awaits_blank && !perf->import->lines->after_blank &&
	    !remember_ending(perf) && may_lack_outer_frames(perf)) {
		perf->is_open = false;
		import_warn(
			perf->import,
			"left out the last sample: no empty line ends it, so it may be cut off");
	}
	return end_sample(perf);
}

bool is_perf_line(const char *line, u32 indent)
{
	struct frame_text frame;
	struct perf_heading heading;

	if (*line == '#')
		return scan(line, "# perf version :", NULL);
	if (parse_perf_frame(line, &frame) &&
	    (frame.object.len || (indent >= 8 && has_kernel_address(&frame))))
		return true;
	return parse_perf_heading(line, &heading) && heading.has_time && heading.event.len;
}

int read_perf(struct import *import)
{
	const char *cure = "record with perf record -g, and print with perf script";
	struct perf_reader perf = { .import = import };
	int err = import_lines(import, read_line, &perf) ?: end_last_sample(&perf);

	vec_free(&perf.frames);
	if (err)
		return -1;
	if (!perf.has_frames)
		return fail("%s has no stacks; %s", import->lines->name, cure);
	return stacks_finish(import, cure);
}
