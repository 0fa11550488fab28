/* SPDX-License-Identifier: GPL-2.0-only */
/* What the numbers of a profile measure: their unit, how they are printed, and how they add up. */
#ifndef KMAG_MODEL_METRIC_H
#define KMAG_MODEL_METRIC_H

#include "util/text.h"

struct profile;

enum metric_rule {
	/* A unit belongs to one call of one function, so the values of functions can be added. */
	METRIC_PER_CALL,
	/*
	 * A unit belongs to every function on a stack. It counts once for a group of functions,
	 * however many of the stack's frames lie in the group.
	 */
	METRIC_PER_STACK,
};

struct metric {
	const char *name; /* in legends, and in files for programs: "calls" */
	const char *title; /* in headings: "Calls" */
	const char *unit; /* after a number, in the singular: "call" */
	/* in "the most-called functions"; only for a profile's own counts */
	const char *participle;
	const char *more; /* in "warmer is more often" */
	enum metric_rule rule;
	struct short_text (*format)(u64 value); /* for a label in a picture */

	/*
	 * The rest is for a metric that a profile has beside its counts, to weigh by. The value
	 * of a chain without a selected call is left out.
	 */
	void (*add_chain_values)(const struct profile *profile,
				 u64 *values); /* one for each chain */
	bool includes_callees; /* a chain's value includes those of the chains beneath it */
	const char *a_value; /* in "an arrow has a time" */
	const char *how_to_record; /* the cure, if no chain has a value */
};

extern const struct metric metric_calls, metric_samples, metric_hits, metric_time, metric_period;

/* A profile's event starts with one of these if its counts are times, as from bcc's offcputime. */
#define MICROSECONDS_EVENT "microseconds "
#define NANOSECONDS_EVENT "nanoseconds "

/* A value of --weight. */
struct weight_choice {
	const char *name;
	const struct metric *metric; /* NULL for the profile's own counts */
};

/* Ends with a zeroed item. */
extern const struct weight_choice weight_choices[];

static inline bool metric_is_per_stack(const struct metric *metric)
{
	return metric->rule == METRIC_PER_STACK;
}

const struct metric *profile_metric(const struct profile *profile);
u64 profile_total(const struct profile *profile);
const char *metric_amount(const struct metric *metric, u64 value);

#endif
