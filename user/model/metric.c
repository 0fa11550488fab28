// SPDX-License-Identifier: GPL-2.0-only
#include "model/metric.h"
#include "model/profile.h"
#include "model/time-shares.h"
#include "util/intern.h"

static void for_each_count(const struct profile *profile, chain_value_fn *take, void *context)
{
	for_each_chain_count(count, profile)
		take((struct chain_value){ count->chain, count->cpu, count->calls }, context);
}

const struct metric metric_calls = {
	.name = "calls",
	.title = "Calls",
	.unit = "call",
	.noun = "calls",
	.superlative = "most-called",
	.more = "more often",
	.rule = METRIC_PER_CALL,
	.for_each_value = for_each_count,
};

const struct metric metric_samples = {
	.name = "samples",
	.title = "Samples",
	.unit = "sample",
	.noun = "samples",
	.superlative = "most-sampled",
	.more = "more often",
	.rule = METRIC_PER_STACK,
	.for_each_value = for_each_count,
};

/* A hit of a traced line has a stack, so files for programs call it a sample. */
const struct metric metric_hits = {
	.name = "samples",
	.title = "Samples",
	.unit = "hit",
	.noun = "hits",
	.superlative = "most-sampled",
	.more = "more often",
	.rule = METRIC_PER_STACK,
	.for_each_value = for_each_count,
};

/* Off-CPU tools sum the time of each stack. Their numbers keep the unit that they printed. */
static const struct metric metric_microseconds = {
	.name = "microseconds",
	.title = "Microseconds",
	.unit = "microsecond",
	.noun = "time",
	.superlative = "longest-waiting",
	.more = "longer",
	.rule = METRIC_PER_STACK,
	.unit_ns = 1000,
	.for_each_value = for_each_count,
};

static const struct metric metric_nanoseconds = {
	.name = "nanoseconds",
	.title = "Nanoseconds",
	.unit = "nanosecond",
	.noun = "time",
	.superlative = "longest-waiting",
	.more = "longer",
	.rule = METRIC_PER_STACK,
	.unit_ns = 1,
	.for_each_value = for_each_count,
};

static u64 chain_time(const struct chain *chain)
{
	return chain->ns;
}

static void for_each_cpu_time(const struct profile *profile, chain_value_fn *take, void *context)
{
	vec_for_each(item, &profile->times.cpu)
		if (item->chain != NONE)
			take((struct chain_value){ item->chain, item->cpu, item->time.ns },
			     context);
}

static void for_each_wait(const struct profile *profile, chain_value_fn *take, void *context)
{
	vec_for_each(wait, &profile->times.waits)
		if (wait->chain != NONE)
			take((struct chain_value){ wait->chain, wait->cpu,
						   wait->blocked_ns + wait->runnable_ns },
			     context);
}

static void for_each_time(const struct profile *profile, chain_value_fn *take, void *context)
{
	if (!profile->times.taken)
		for_each_time_share(profile, take, context);
	for_each_cpu_time(profile, take, context);
	for_each_wait(profile, take, context);
}

static const struct metric metric_cpu = {
	.name = "cpu",
	.title = "Nanoseconds",
	.unit = "nanosecond",
	.noun = "CPU time",
	.column = "cpu_ns",
	.superlative = "costliest",
	.more = "longer",
	.rule = METRIC_PER_STACK,
	.is_time = true,
	.for_each_value = for_each_cpu_time,
	.a_value = "a sample of CPU time",
	.how_to_record = HOW_TO_TIME ", for a second or more",
};

/* The time off a CPU: blocked, or runnable. */
const struct metric metric_wait = {
	.name = "wait",
	.title = "Nanoseconds",
	.unit = "nanosecond",
	.noun = "waiting time",
	.column = "wait_ns",
	.superlative = "longest-waiting",
	.more = "longer",
	.rule = METRIC_PER_STACK,
	.is_time = true,
	.for_each_value = for_each_wait,
	.a_value = "a wait",
	.how_to_record = HOW_TO_TIME,
};

/* CPU time and waits together, or what the calls of a trace took. */
const struct metric metric_time = {
	.name = "time",
	.title = "Nanoseconds",
	.unit = "nanosecond",
	.noun = "time",
	.column = "time_ns",
	.superlative = "slowest",
	.more = "longer",
	.rule = METRIC_PER_STACK,
	.is_time = true,
	.for_each_value = for_each_time,
	.inclusive_value = chain_time,
	.a_value = "a time",
	.how_to_record = HOW_TO_TIME
	", or record with kmag trace, or with the function_graph tracer",
};

static void for_each_period(const struct profile *profile, chain_value_fn *take, void *context)
{
	for_each_chain_count(count, profile)
		take((struct chain_value){ count->chain, count->cpu, count->period }, context);
}

/* The number of events that samples stand for. */
const struct metric metric_period = {
	.name = "period",
	.title = "Period",
	.unit = "event",
	.noun = "events",
	.column = "period",
	.superlative = "costliest",
	.more = "more",
	.rule = METRIC_PER_STACK,
	.for_each_value = for_each_period,
	.a_value = "a period",
	.how_to_record = "read the output of perf script with the field period",
};

const struct weight_choice weight_choices[] = {
	{ "calls", NULL },	  { "time", &metric_time },	{ "cpu", &metric_cpu },
	{ "wait", &metric_wait }, { "period", &metric_period }, {},
};

/* The metric of the counts in @profile's edges and chains. */
const struct metric *profile_metric(const struct profile *profile)
{
	if (!profile->event)
		return &metric_calls;
	if (skip_prefix(profile->event, MICROSECONDS_EVENT))
		return &metric_microseconds;
	if (skip_prefix(profile->event, NANOSECONDS_EVENT))
		return &metric_nanoseconds;
	return trace_has_only_hits(&profile->trace) ? &metric_hits : &metric_samples;
}

/* A sample is counted in every edge of its stack, but in only one chain. */
u64 profile_total(const struct profile *profile)
{
	return metric_is_per_stack(profile_metric(profile)) ? profile->chained : profile->calls;
}

/* Return "calls", "samples of cycles" or "microseconds off the CPU". */
const char *profile_counts_text(const struct profile *profile)
{
	const struct metric *metric = profile_metric(profile);

	if (metric->unit_ns)
		return profile->event;
	return profile->event ? internf("%s of %s", metric->name, profile->event) : metric->name;
}

static void note_value(struct chain_value item, void *found)
{
	*(bool *)found |= item.value != 0;
}

/* Does @metric have a value for every function that ran, hooked or not? */
bool metric_is_timed(const struct metric *metric, const struct profile *profile)
{
	return metric->is_time && profile->times.taken;
}

/* Does @profile have @metric only for a chain together with all beneath it? */
bool metric_includes_callees(const struct metric *metric, const struct profile *profile)
{
	return metric->inclusive_value && !profile->times.taken;
}

/* Does any chain of @profile have a value in @metric? */
bool profile_has_metric(const struct profile *profile, const struct metric *metric)
{
	bool found = false;

	if (metric_includes_callees(metric, profile)) {
		vec_for_each(chain, &profile->chains)
			if (metric->inclusive_value(chain))
				return true;
		return false;
	}
	metric->for_each_value(profile, note_value, &found);
	return found;
}

/* For a label in a picture: "12.3k" or "2.50 ms". */
struct short_text metric_brief(const struct metric *metric, u64 value)
{
	if (metric->unit_ns)
		return latency_text(value * metric->unit_ns);
	return metric->is_time ? latency_text(value) : abbreviated(value);
}

/* For a table: "12,345" or "2.50 ms". */
struct short_text metric_exact(const struct metric *metric, u64 value)
{
	return metric->is_time ? latency_text(value) : grouped(value);
}

/* Return "1 call", "1,234 samples" or "2.50 ms", interned. */
const char *metric_amount(const struct metric *metric, u64 value)
{
	if (metric->is_time)
		return intern(latency_text(value).text);
	return internf("%s %s%s", grouped(value).text, metric->unit, plural(value));
}
