// SPDX-License-Identifier: GPL-2.0-only
#include "model/activity.h"
#include "model/intervals.h"

static void add_place(struct activity *activity, u32 cpu, enum kmag_context context)
{
	activity->contexts |= BIT(context);
	if (cpu != UNKNOWN_CPU)
		cpu_set_add(&activity->cpus, cpu);
}

/* @touches marks the pairs that the functions take part in. */
static void add_intervals(struct activity *activity, const struct profile *profile,
			  const bool *touches, const struct selection *selection)
{
	__cleanup(time_window_free) struct time_window scratch = {};
	const struct time_window *window = profile_window(profile, selection->time, &scratch);

	for (u32 i = 0; i < profile->pairs.nr; i++) {
		struct time_range span = window->spans.at[i];

		if (touches[i] && span.to_ns)
			span_include(&activity->time, span.from_ns, span.to_ns);
	}
	for (u32 i = 0; i < profile->edges.nr; i++) {
		struct edge edge = profile_edge(profile, i);

		activity->is_near |= touches[profile->edges.at[i].pair] && window->is_near.at[i] &&
				     selection_has_cpu_context(selection, edge.cpu, edge.context);
	}
}

static void add_traced_calls(struct activity *activity, const struct profile *profile,
			     const struct selection *which, const struct selection *selection)
{
	const struct trace *trace = &profile->trace;
	__autofree bool *chosen = xcalloc(trace->points.nr, sizeof(*chosen));

	for (u32 i = 0; i < trace->points.nr; i++)
		chosen[i] = selection_has_function(which, point_function_id(profile,
									    &trace->points.at[i]));
	vec_for_each(call, &trace->calls) {
		if (!chosen[call->point])
			continue;
		add_place(activity, call->cpu, call->context);
		span_include(&activity->time, call->ns, call->ns + 1);
		activity->is_counted = true;
		activity->is_selected |=
			selection_has_time(selection, call->ns) &&
			selection_has_cpu_context(selection, call->cpu, call->context);
	}
}

void find_activity(struct activity *activity, const struct profile *profile,
		   const struct selection *which, const struct selection *selection)
{
	__autofree u64 *calls = selection_count_edges(selection, profile);
	__autofree bool *chosen = xcalloc(profile->functions.nr, sizeof(*chosen));
	__autofree bool *touches = xcalloc(profile->pairs.nr, sizeof(*touches));

	*activity = (struct activity){};
	for (u32 i = 0; i < profile->functions.nr; i++)
		chosen[i] = selection_has_function(
			which, profile_function_id(profile, &profile->functions.at[i]));
	for (u32 i = 0; i < profile->edges.nr; i++) {
		struct edge edge = profile_edge(profile, i);

		if (!chosen[edge.callee] && !chosen[profile->sites.at[edge.site].function])
			continue;
		touches[profile->edges.at[i].pair] = true;
		add_place(activity, edge.cpu, edge.context);
		activity->is_counted |= chosen[edge.callee];
		activity->is_selected |= calls[i] != 0;
	}
	if (selection->time.to_ns)
		add_intervals(activity, profile, touches, selection);
	add_traced_calls(activity, profile, which, selection);
}
