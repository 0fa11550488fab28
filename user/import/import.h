/* SPDX-License-Identifier: GPL-2.0-only */
/* What the importers of other tools' output share: the loop over lines, limits and warnings. */
#ifndef KMAG_IMPORT_IMPORT_H
#define KMAG_IMPORT_IMPORT_H

#include "input/lines.h"
#include "input/scan.h"
#include "model/profile.h"
#include "snapshot/read.h"

/* Limits on the input, which the manual states too. */
#define MAX_DEPTH 4096
#define MAX_NAMES 500000
#define MAX_PATHS 4000000
#define MAX_NAME_LEN 512

/* A part of a line, without a terminating zero. */
struct span {
	const char *at;
	size_t len;
};

#define SPAN(literal) ((struct span){ literal, sizeof(literal) - 1 })

/* Whose code a frame is. */
enum frame_side {
	FRAME_KERNEL,
	FRAME_USER,
	FRAME_LABEL, /* not code: a task's name, or a map's key */
	FRAME_UNPLACED, /* nothing has shown it yet */
	FRAME_LIKELY_USER, /* a program's, unless a kernel frame lies outside it */
};

/* A function on a stack, and the offset of its call to the next inner frame (0 if unknown). */
struct stack_frame {
	u32 function;
	u32 offset;
	enum frame_side side;
	const char *inlined_from; /* the file of an inlined function, if the tool gave it */
};

/* What a file has samples of: a perf event, a map of bpftrace, a hist trigger. */
struct sample_event {
	const char *name;
	const char *time_name; /* if its counts are times: what the profile calls the event */
	u64 total; /* the sum of its counts */
	u64 nr_stacks;
	u64 lost;
	bool has_code; /* some frame is not a label */
	bool is_wanted; /* --event does not rule it out */
	bool is_chosen;
};

struct stored_frame {
	struct stack_frame frame;
	u32 outer; /* an earlier stored frame, or NONE */
};

struct stored_count {
	u32 event, frame, cpu; /* @frame is the stack's innermost */
	u64 calls, period;
	const char *task; /* as in struct import */
};

/* The distinct stacks of all events, as a tree. A pipe cannot be read again for the largest. */
struct sample_store {
	VEC(struct sample_event) events;
	VEC(struct stored_frame) frames;
	VEC(struct stored_count) counts;
	struct keymap event_ids, frame_ids, count_ids;
};

struct import {
	struct lines *lines;
	struct profile *profile;
	const char *wanted_event; /* NULL for the one with the most samples */
	struct interval_use intervals;
	bool keeps_calls, keeps_tasks;
	u32 (*skim)(void *context); /* optional fast path; returns how many lines it read */

	VEC(struct stack_frame) stack; /* the stack being read, innermost frame first */
	const char *task; /* of that stack, if the tool names it apart from the frames; or NULL */
	bool knows_cpus;
	bool has_time;
	u64 first_ns, last_ns;
	struct sample_store samples;
	bool marks_kernel_frames; /* so an unplaced frame is not the kernel's */
	bool starts_with_task; /* an outermost frame that is not the kernel's is a task's name */
	bool is_single_spaced; /* two lines that were understood had no empty line between them */
	bool is_cut;
};

/*
 * What a line_reader returns: it used the line, did not understand it, or skipped it on purpose. A
 * negative value is an error.
 */
enum { LINE_READ, LINE_ODD, LINE_COMMENT };

typedef int line_reader(void *context, const char *line);

int import_lines(struct import *import, line_reader *read_line, void *context);
void import_finish(struct import *import);
void import_free(struct import *import);

void import_warn(struct import *import, const char *warning);
void import_kernel(struct import *import, struct span release);
int import_loss(struct import *import, u64 cpu, u64 events);
int import_too_large(void);
int import_check_count(const struct import *import, u64 count);
int import_check_limits(const struct import *import);

/* Does an empty line precede this one? In a paste with one after every line, it means nothing. */
static inline bool import_follows_gap(const struct import *import)
{
	return import->lines->after_blank && import->is_single_spaced;
}

static inline void import_time(struct import *import, u64 ns)
{
	import->first_ns = import->has_time ? MIN(import->first_ns, ns) : ns;
	import->last_ns = MAX(import->last_ns, ns);
	import->has_time = true;
}

static inline struct span span_of(const char *start, const char *end)
{
	return (struct span){ start, end - start };
}

static inline struct span span_from(const char *text)
{
	return (struct span){ text, strlen(text) };
}

static inline struct span span_trim(struct span span)
{
	const char *start = span.at, *end = start + span.len;

	while (start < end && is_blank(*start))
		start++;
	while (end > start && is_blank(end[-1]))
		end--;
	return span_of(start, end);
}

static inline bool span_is(struct span span, const char *text)
{
	return span.len == strlen(text) && memcmp(span.at, text, span.len) == 0;
}

#endif
