// SPDX-License-Identifier: GPL-2.0-only
#include "model/trace-prune.h"

/* The first point for calls stays in any case, as the sign that calls were traced. */
static void prune_points(struct trace *trace)
{
	__autofree bool *ran = xcalloc(trace->points.nr, sizeof(*ran));
	__autofree u32 *new_id = xcalloc(trace->points.nr, sizeof(*new_id));
	u32 nr = 0, types = 0;

	vec_for_each(call, &trace->calls)
		ran[call->point] = true;
	for (u32 i = 0; i < trace->points.nr; i++) {
		struct point point = trace->points.at[i];

		if (!ran[i] && point.type == KMAG_POINT_CALL && types & BIT(point.type) &&
		    !point.is_root && !point.refused)
			continue;
		types |= BIT(point.type);
		new_id[i] = nr;
		trace->points.at[nr++] = point;
	}
	trace->points.nr = nr;
	vec_for_each(call, &trace->calls)
		call->point = new_id[call->point];
}

static void prune_constants(struct trace *trace)
{
	__autofree typeof(trace->constants) all = trace->constants;
	__cleanup(keymap_free) struct keymap sets = {};

	vec_for_each(point, &trace->points)
		for_each_variable(variable, trace, point)
			keymap_add(&sets, KEY(variable->type.set));
	trace->constants = (typeof(all)){};
	keymap_free(&trace->constant_ids);
	vec_for_each(constant, &all)
		if (keymap_find(&sets, KEY(constant->set)) != NONE)
			trace_add_constant(trace, *constant);
}

void trace_prune_plan(struct trace *trace)
{
	prune_points(trace);
	prune_constants(trace);
}
