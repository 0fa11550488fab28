/* SPDX-License-Identifier: GPL-2.0-only */
/* What the importers of other tools' output share: the loop over lines, limits and warnings. */
#ifndef KMAG_IMPORT_IMPORT_H
#define KMAG_IMPORT_IMPORT_H

#include "input/lines.h"
#include "model/profile.h"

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

/* A function on a stack, and the offset of its call to the next inner frame (0 if unknown). */
struct stack_frame {
	u32 function;
	u32 offset;
};

struct import {
	struct lines *lines;
	struct profile *profile;
	const char *wanted_event; /* NULL for the first */
	bool drops_intervals;
	u32 (*skim)(void *context); /* optional fast path; returns how many lines it read */

	VEC(struct stack_frame) stack; /* the stack being read, innermost frame first */
	bool knows_cpus;
	bool has_time;
	u64 first_ns, last_ns;
	struct keymap event_ids; /* all events seen; they count towards MAX_NAMES */
	string_list other_events;
	u64 nr_other_samples;
	VEC(u64) last_sample; /* for each edge, the @nr_stacks at which it was last counted */
	u64 nr_stacks;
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
int import_check_count(const struct import *import, u64 count);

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

static inline bool span_is(struct span span, const char *text)
{
	return span.len == strlen(text) && memcmp(span.at, text, span.len) == 0;
}

#endif
