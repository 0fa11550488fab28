// SPDX-License-Identifier: GPL-2.0-only
#include "model/activity.h"

static void add_time(struct activity *activity, u64 from_ns, u64 to_ns)
{
	struct time_range *time = &activity->time;

	time->from_ns = time->to_ns ? MIN(time->from_ns, from_ns) : from_ns;
	time->to_ns = MAX(time->to_ns, to_ns);
}

static void add_place(struct activity *activity, u32 cpu, enum kmag_context context)
{
	activity->contexts |= BIT(context);
	if (cpu != UNKNOWN_CPU)
		cpu_set_add(&activity->cpus, cpu);
}

static void add_intervals(struct activity *activity, const struct profile *profile,
			  const bool *touches, const struct selection *selection)
{
	vec_for_each(interval, &profile->intervals) {
		for (u32 i = 0; i < interval->nr_counts; i++) {
			u32 id = profile->interval_counts.at[interval->first_count + i].edge;
			const struct edge *edge = &profile->edges.at[id];

			if (!touches[id])
				continue;
			add_time(activity, interval->from_ns, interval->to_ns);
			activity->is_near |=
				interval_overlaps(interval, selection->time) &&
				selection_has_cpu_context(selection, edge->cpu, edge->context);
		}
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
		add_time(activity, call->ns, call->ns + 1);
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
	__autofree bool *touches = xcalloc(profile->edges.nr, sizeof(*touches));

	*activity = (struct activity){};
	for (u32 i = 0; i < profile->functions.nr; i++)
		chosen[i] = selection_has_function(
			which, profile_function_id(profile, &profile->functions.at[i]));
	for (u32 i = 0; i < profile->edges.nr; i++) {
		const struct edge *edge = &profile->edges.at[i];

		touches[i] = chosen[edge->callee] || chosen[profile->sites.at[edge->site].function];
		if (!touches[i])
			continue;
		add_place(activity, edge->cpu, edge->context);
		activity->is_counted |= chosen[edge->callee];
		activity->is_selected |= calls[i] != 0;
	}
	add_intervals(activity, profile, touches, selection);
	add_traced_calls(activity, profile, which, selection);
}
