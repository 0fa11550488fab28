/* SPDX-License-Identifier: GPL-2.0-only */
/* What the numbers of a profile measure: their unit, how they are printed, and how they add up. */
#ifndef KMAG_MODEL_METRIC_H
#define KMAG_MODEL_METRIC_H

#include "util/text.h"

struct chain;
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

/* What a chain's calls on one CPU add to a metric. */
struct chain_value {
	u32 chain;
	u32 cpu;
	u64 value;
};

/* There is a value for each chain and CPU, so they are passed one by one and never listed. */
typedef void chain_value_fn(struct chain_value item, void *context);

struct metric {
	const char *name; /* in files for programs: "calls" */
	const char *title; /* of an event in the callgrind format: "Calls" */
	const char *unit; /* after a number, in the singular: "call" */
	const char *noun; /* in legends: "the calls", "the time" */
	const char *column; /* of a table, in place of "calls" */
	const char *superlative; /* in "the 30 most-called" */
	const char *more; /* in "warmer is more often" */
	enum metric_rule rule;
	bool is_time; /* people get it in units, and programs in nanoseconds */
	u32 unit_ns; /* if a profile's own counts are times, the length of one; else 0 */

	/* No value includes those of the chains beneath its own. */
	void (*for_each_value)(const struct profile *profile, chain_value_fn *take, void *context);
	/*
	 * Set if a trace has the metric for a chain together with all beneath it. The chain
	 * values are then only shares, which say how to divide the chain's own part among CPUs.
	 */
	u64 (*inclusive_value)(const struct chain *chain);

	/* These two are for a metric that a profile may lack. */
	const char *a_value; /* in "nothing has a time" */
	const char *how_to_record;
};

extern const struct metric metric_calls, metric_samples, metric_hits, metric_time, metric_period;
extern const struct metric metric_wait;

#define HOW_TO_TIME "use kmag record --times"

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
const char *profile_counts_text(const struct profile *profile);
bool metric_is_timed(const struct metric *metric, const struct profile *profile);
bool metric_includes_callees(const struct metric *metric, const struct profile *profile);
bool profile_has_metric(const struct profile *profile, const struct metric *metric);

struct short_text metric_brief(const struct metric *metric, u64 value);
struct short_text metric_exact(const struct metric *metric, u64 value);
const char *metric_amount(const struct metric *metric, u64 value);

#endif
