// SPDX-License-Identifier: GPL-2.0-only
#include "model/metric.h"
#include "model/profile.h"
#include "util/intern.h"

const struct metric metric_calls = {
	.name = "calls",
	.title = "Calls",
	.unit = "call",
	.participle = "called",
	.more = "more often",
	.rule = METRIC_PER_CALL,
	.format = abbreviated,
};

const struct metric metric_samples = {
	.name = "samples",
	.title = "Samples",
	.unit = "sample",
	.participle = "sampled",
	.more = "more often",
	.rule = METRIC_PER_STACK,
	.format = abbreviated,
};

/* A hit of a traced line has a stack, so files for programs call it a sample. */
const struct metric metric_hits = {
	.name = "samples",
	.title = "Samples",
	.unit = "hit",
	.participle = "sampled",
	.more = "more often",
	.rule = METRIC_PER_STACK,
	.format = abbreviated,
};

static void add_times(const struct profile *profile, u64 *values)
{
	for (u32 i = 0; i < profile->chains.nr; i++)
		values[i] += profile->chains.at[i].ns;
}

const struct metric metric_time = {
	.name = "time",
	.title = "Nanoseconds",
	.unit = "nanosecond",
	.more = "longer",
	.rule = METRIC_PER_STACK,
	.format = latency_text,
	.add_chain_values = add_times,
	.includes_callees = true,
	.a_value = "a time",
	.how_to_record = "record with kmag trace",
};

/* The number of events that samples stand for. Only exports use it. */
const struct metric metric_period = {
	.name = "period",
	.title = "Period",
	.unit = "event",
	.more = "more",
	.rule = METRIC_PER_STACK,
	.format = abbreviated,
};

const struct weight_choice weight_choices[] = {
	{ "calls", NULL },
	{ "time", &metric_time },
	{},
};

/* The metric of the counts in @profile's edges and chains. */
const struct metric *profile_metric(const struct profile *profile)
{
	if (!profile->event)
		return &metric_calls;
	return trace_has_lines(&profile->trace) ? &metric_hits : &metric_samples;
}

/* A sample is counted in every edge of its stack, but in only one chain. */
u64 profile_total(const struct profile *profile)
{
	return metric_is_per_stack(profile_metric(profile)) ? profile->chained : profile->calls;
}

/* Return "1 call" or "1,234 samples", interned. */
const char *metric_amount(const struct metric *metric, u64 value)
{
	return internf("%s %s%s", grouped(value).text, metric->unit, plural(value));
}
