// SPDX-License-Identifier: GPL-2.0-only
#include "model/caption.h"
#include "model/loss.h"
#include "util/intern.h"
#include "util/text.h"

/* What was recorded, in one line. */
const char *profile_summary(const struct profile *profile)
{
	const struct metric *metric = profile_metric(profile);
	const char *text = metric_amount(metric, profile_total(profile));
	const char *cpus = cpu_set_text(&profile->cpus);
	const char *release = profile_kernel(profile)->release;

	if (metric == &metric_samples)
		text = internf("%s of %s", text, profile->event);
	else if (metric->unit_ns)
		text = internf("%s%s", text, profile->event + strlen(metric->name));
	if (profile->duration_ns)
		text = internf("%s in %s", text, duration_text(profile->duration_ns).text);
	if (*cpus)
		text = internf("%s on CPU%s %s", text, strpbrk(cpus, ",-") ? "s" : "", cpus);
	if (*cpus && profile->tracer && !profile_edge_cpus(profile, &(struct cpu_set){}))
		text = internf("%s and on unknown CPUs", text);
	if (profile->scope)
		text = internf("%s, for %s", text, profile->scope);
	return release ? internf("Linux %s: %s", release, text) : text;
}

/* Say why a function that ran may be absent. Returns NULL if all functions were hooked. */
const char *profile_hook_limits(const struct profile *profile)
{
	if (!profile->hooked.nr)
		return NULL;
	return internf("only part of the kernel was hooked (%s); the rest may have run unseen",
		       join(&profile->hooked, "; "));
}

/* Say which calls a trace has left out on purpose. */
static const char *describe_retention(const struct retention *kept)
{
	const char *slow = internf("took %s or more", duration_text(kept->slower_ns).text);

	return internf(
		"only the outermost calls that %s%s%s were kept, with all calls beneath them",
		kept->failed ? "met an error" : "", kept->failed && kept->slower_ns ? " or " : "",
		kept->slower_ns ? slow : "");
}

/* function_graph nests a tail call beneath its caller. Of other tracers, only it times calls. */
static bool is_function_graph(const struct profile *profile)
{
	vec_for_each(chain, &profile->chains)
		if (chain->ns)
			return profile->tracer && !profile->event;
	return false;
}

/* Name the objects whose tail calls cannot be repaired. Returns NULL if there are none. */
static const char *describe_unrepaired(const struct profile *profile)
{
	__autofree bool *lacks = profile_unresolved(profile);
	__autofree string_list names = {};

	for (u32 i = 0; i < profile->objects.nr; i++)
		if (lacks[i] && object_needs_source(&profile->objects.at[i]))
			add_once(&names, profile->objects.at[i].name);
	if (!names.nr || is_function_graph(profile))
		return NULL;
	return internf(
		"no debug file for %s: a tail call there is not repaired, and shows the wrong caller",
		join_some(&names, ", ", MAX_OBJECTS_NAMED));
}

/* Says what missing debug files have left unknown. */
const char *profile_lacks(const struct profile *profile)
{
	__autofree bool *lacks = profile_unresolved(profile);

	for (u32 i = 0; i < profile->objects.nr; i++)
		if (lacks[i] && object_needs_source(&profile->objects.at[i]))
			return "some source files";
	return "lines, inlined functions and local variables";
}

void caption_init(struct caption *caption, const struct profile *profile, const char *selection)
{
	*caption = (struct caption){ profile, profile_metric(profile), .selection = selection };
	profile_add_alerts(profile, &caption->alerts);
	if (profile->hooked.nr)
		vec_push(&caption->remarks, profile_hook_limits(profile));
	if (profile->flight.has_trigger)
		vec_push(&caption->remarks, trigger_text(profile));
	if (profile->flight.is_all)
		vec_push(&caption->remarks,
			 "the kernel printed this as it died, so only its last calls are counted");
	if (!trace_keeps_all(&profile->trace))
		vec_push(&caption->remarks, describe_retention(&profile->trace.kept));
	caption->unrepaired = describe_unrepaired(profile);
	if (caption->unrepaired)
		vec_push(&caption->remarks, caption->unrepaired);
}

void caption_copy(struct caption *copy, const struct caption *caption)
{
	*copy = (struct caption){ caption->profile, caption->metric, caption->title,
				  caption->selection, .unrepaired = caption->unrepaired };
	vec_for_each(alert, &caption->alerts)
		vec_push(&copy->alerts, *alert);
	vec_for_each(remark, &caption->remarks)
		vec_push(&copy->remarks, *remark);
}

void caption_free(struct caption *caption)
{
	vec_free(&caption->alerts);
	vec_free(&caption->remarks);
}

/* What was recorded and what is selected, in one line. */
const char *caption_title(const struct caption *caption)
{
	const char *title = caption->title ?: profile_summary(caption->profile);

	return caption->selection ? internf("%s; %s", title, caption->selection) : title;
}

/* Say why an output of the whole recording adds up to @shown of its @all calls, or return NULL. */
const char *caption_shortfall(const struct caption *caption, u64 shown, u64 all)
{
	if (shown >= all || caption->selection)
		return NULL;
	return internf(
		"left out %s call%s from a function to a part of itself, such as f.part.0; --raw keeps those",
		grouped(all - shown).text, plural(all - shown));
}
