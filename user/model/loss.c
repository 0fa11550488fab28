// SPDX-License-Identifier: GPL-2.0-only
#include "model/loss.h"
#include "model/metric.h"
#include "util/intern.h"
#include "util/text.h"

#define COUNTERS (BIT(RECORDER_MODULE) | BIT(RECORDER_RECORD))
#define OTHER_TRACERS (BIT(RECORDER_FTRACE) | BIT(RECORDER_PERF) | BIT(RECORDER_OTHER))

const char *const recorder_names[NR_RECORDERS] = { "module", "record", "trace",
						   "ftrace", "perf",   "other" };

static enum recorder_kind tracer_kind(const char *tracer)
{
	if (streq(tracer, "ftrace") || streq(tracer, "trace-cmd"))
		return RECORDER_FTRACE;
	return streq(tracer, "perf") ? RECORDER_PERF : RECORDER_OTHER;
}

/*
 * Which of the module and "kmag record" counted? Only the tools write a scope. A merged
 * recording that does not name its recorders may come from either.
 */
static u32 counters_of(const struct profile *profile)
{
	if (profile_is_sum(profile))
		return COUNTERS;
	return BIT(profile->scope ? RECORDER_RECORD : RECORDER_MODULE);
}

u32 who_dropped(const struct profile *profile)
{
	if (!profile->dropped || profile->dropped_by)
		return profile->dropped_by;
	/*
	 * A tracer's profile with a size for tables is merged, and does not say whose loss this
	 * is.
	 */
	if (profile->tracer)
		return BIT(tracer_kind(profile->tracer)) | (profile->entries ? COUNTERS : 0);
	/* "kmag trace" and the ftrace engine have buffers, not tables. */
	if (profile->trace.points.nr || profile->engines == BIT(KMAG_ENGINE_FTRACE) ||
	    (profile_is_sum(profile) && !profile->entries))
		return BIT(RECORDER_TRACE);
	return counters_of(profile);
}

u32 who_unchained(const struct profile *profile)
{
	if (!profile->unchained[KMAG_UNCHAINED_FULL])
		return 0;
	return profile->unchained_by ?: counters_of(profile);
}

/* Spell a table's @size as an option, a module parameter or both, as @recorders take it. */
static const char *size_setting(u32 recorders, const char *option, const char *parameter, u32 size)
{
	if (!(recorders & BIT(RECORDER_RECORD)))
		return internf("%s=%u", parameter, size);
	if (!(recorders & BIT(RECORDER_MODULE)))
		return internf("%s %u", option, size);
	return internf("%s %u (for the module, %s=%u)", option, size, parameter, size);
}

/* The setting that would have kept the dropped calls, or NULL if no table was full. */
const char *larger_tables(const struct profile *profile)
{
	u32 recorders = who_dropped(profile);

	if (!(recorders & COUNTERS))
		return NULL;
	return size_setting(recorders, "--entries", "entries",
			    kmag_larger_entries(profile->entries));
}

static const char *tracer_buffers(u32 recorders)
{
	static const char *const ftrace = "buffer_size_kb, or trace-cmd record -b";
	static const char *const perf = "perf record -m";

	if (recorders & BIT(RECORDER_FTRACE))
		return recorders & BIT(RECORDER_PERF) ? internf(" (%s; %s)", ftrace, perf) :
							internf(" (%s)", ftrace);
	return recorders & BIT(RECORDER_PERF) ? internf(" (%s)", perf) : "";
}

static const char *dropped_text(const struct profile *profile)
{
	double all = (double)profile->dropped + (double)profile_total(profile);
	u32 recorders = who_dropped(profile);
	string_list causes = {};
	const char *text;

	if (recorders & COUNTERS)
		vec_push(&causes,
			 internf("dropped because the tables were full; record again with %s",
				 larger_tables(profile)));
	if (recorders & BIT(RECORDER_TRACE))
		vec_push(&causes,
			 "dropped for lack of room; trace less, or with a larger --buffer");
	if (recorders & OTHER_TRACERS)
		vec_push(&causes,
			 internf("lost by the tracer; trace less, or with a larger buffer%s",
				 tracer_buffers(recorders)));
	text = internf("%s %s%s (%.3g%%) %s%s", grouped(profile->dropped).text,
		       recorders & OTHER_TRACERS ? "event" : profile_metric(profile)->unit,
		       plural(profile->dropped), 100 * (double)profile->dropped / all,
		       causes.nr > 1 ? "lost. Some were " : "", join(&causes, ". Some were "));
	vec_free(&causes);
	return text;
}

static const char *unchained_text(const struct profile *profile, enum kmag_unchained why)
{
	u64 calls = profile->unchained[why];
	const char *cause = internf("the chain was deeper than %d calls", KMAG_CHAIN_DEPTH);

	if (why == KMAG_UNCHAINED_FULL)
		cause = internf("the table of chains was full; record again with %s",
				size_setting(who_unchained(profile), "--chain-entries",
					     "chain_entries",
					     MIN(4 * profile->chain_entries, KMAG_ENTRIES_MAX)));
	return internf("%s call%s (%.3g%%) counted without a chain, because %s",
		       grouped(calls).text, plural(calls),
		       100 * (double)calls / (double)MAX(profile->calls, calls), cause);
}

/*
 * The module's warning names its parameter, since the module cannot know that "kmag record" set
 * it up.
 */
static const char *warning_text(const struct profile *profile, const char *warning)
{
	const char *cure = strstr(warning, "; use more chain_entries");

	if (!cure || (profile->unchained_by ?: counters_of(profile)) != BIT(RECORDER_RECORD))
		return warning;
	return internf("%.*s; use more --chain-entries", (int)(cure - warning), warning);
}

/* Add a sentence to @alerts for each loss and each warning of the recording. */
void profile_add_alerts(const struct profile *profile, string_list *alerts)
{
	if (profile->dropped)
		vec_push(alerts, dropped_text(profile));
	for (int why = 0; why < KMAG_NR_UNCHAINED; why++)
		if (profile->unchained[why])
			vec_push(alerts, unchained_text(profile, why));
	vec_for_each(warning, &profile->warnings)
		vec_push(alerts, warning_text(profile, *warning));
}
