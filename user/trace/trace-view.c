// SPDX-License-Identifier: GPL-2.0-only

#include "model/explain.h"
#include "trace/trace-view.h"
#include "util/error.h"
#include "util/intern.h"

#define NO_TIMESTAMPS \
	"the trace has no timestamps, so starts are estimated from the order and the durations; set the option funcgraph-abstime"

static bool is_the_object(const struct focus *focus, struct captured value)
{
	const char *name = focus->object + (*focus->object == '#' || *focus->object == '&');
	u64 number;

	if (value.kind == VALUE_SYMBOL)
		return streq(value.text, name);
	return value.kind == VALUE_OBJECT && parse_u64(name, 10, &number) && number == value.number;
}

static bool has_the_object(const struct trace_view *view, const struct traced_call *call)
{
	for_each_variable(variable, view->trace, call_point(view->trace, call))
		if (is_the_object(view->focus, call_value(view->trace, call, variable)))
			return true;
	return false;
}

static void mark_calls(struct trace_view *view, const struct selection *selection)
{
	const struct trace *trace = view->trace;
	__autofree struct function_marks *points = xcalloc(trace->points.nr, sizeof(*points));
	__autofree struct path_marks *paths = xcalloc(trace->calls.nr, sizeof(*paths));

	for (u32 i = 0; i < trace->points.nr; i++)
		points[i] = selection_mark_function(
			selection, point_function_id(view->profile, &trace->points.at[i]));
	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];

		paths[i] = (struct path_marks){ call->parent, points[call->point].is_under,
						points[call->point].is_above };
	}
	selection_mark_paths(selection, paths, trace->calls.nr);

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];

		view->shown[i] = paths[i].kept && points[call->point].selected &&
				 !points[call->point].hidden &&
				 selection_has_cpu_context(selection, call->cpu, call->context) &&
				 selection_has_time(selection, call->ns) &&
				 (!view->focus->object || has_the_object(view, call));
		if (call->parent != NONE)
			view->depth[i] = view->depth[call->parent] + view->shown[call->parent];
	}
}

/* @focus must outlive the view. */
void trace_view_init(struct trace_view *view, const struct profile *profile,
		     const struct selection *selection, const struct focus *focus)
{
	const struct trace *trace = &profile->trace;

	*view = (struct trace_view){ profile, trace, focus,
				     .shown = xcalloc(trace->calls.nr, sizeof(*view->shown)),
				     .depth = xcalloc(trace->calls.nr, sizeof(*view->depth)) };
	caption_init(&view->caption, profile, NULL);
	if (profile->tracer && !profile->duration_ns)
		vec_push(&view->caption.remarks, NO_TIMESTAMPS);
	mark_calls(view, selection);
}

void trace_view_free(struct trace_view *view)
{
	caption_free(&view->caption);
	free(view->shown);
	free(view->depth);
}

/* Does --members name the member? A name can be the whole path "a.b.c", or any run of its parts. */
static bool trace_view_has_member(const struct trace_view *view, u32 member)
{
	const char *name = view->trace->members.at[member].name;

	vec_for_each(wanted, &view->focus->members) {
		for (const char *part = name; part; part = strchr(part + 1, '.')) {
			const char *rest = skip_prefix(part + (*part == '.'), *wanted);

			if (rest && (!*rest || *rest == '.'))
				return true;
		}
	}
	return !view->focus->members.nr;
}

bool trace_view_has_change(const struct trace_view *view, const struct change *change)
{
	return view->shown[change->call] && trace_view_has_member(view, change->member) &&
	       (!view->focus->object || is_the_object(view->focus, change->object));
}

/* Fail with ERR_EMPTY if a pattern of @selection matches no function of the recording. */
static int check_patterns(const struct profile *profile, const struct selection *selection)
{
	struct selection anywhere = *selection;
	__cleanup(explainer_free) struct explainer explainer = { profile, &anywhere };

	anywhere.contexts = 0;
	anywhere.cpus = (struct cpu_set){};
	anywhere.time = (struct time_range){};
	vec_for_each(point, &profile->trace.points)
		vec_push(&explainer.present, point_function_id(profile, point));
	return check_selection_patterns(&explainer);
}

/* Return a function that @one keeps and that is only a caller, unless it keeps a traced one. */
static const struct function *only_a_caller(const struct profile *profile,
					    const struct selection *one)
{
	vec_for_each(point, &profile->trace.points)
		if (!point->refused &&
		    selection_has_function(one, point_function_id(profile, point)))
			return NULL;
	vec_for_each(edge, &profile->edges) {
		const struct function *caller =
			&profile->functions.at[profile->sites.at[edge->site].function];

		if (selection_has_function(one, profile_function_id(profile, caller)))
			return caller;
	}
	return NULL;
}

/* Say why @view shows no call, if @selection is the reason. Else return NULL. */
static const char *explain_no_calls(const struct trace_view *view,
				    const struct selection *selection)
{
	const struct profile *profile = view->profile;
	const struct explainer explainer = { profile, selection };
	const struct function *caller;

	for (u32 i = 0; i < view->trace->calls.nr; i++)
		if (view->shown[i])
			return NULL;
	if (!selection_text(selection) || !view->trace->calls.nr)
		return NULL;

	caller =
		only_a_caller(profile, selection) ?:
			only_a_caller(profile, &(struct selection){ .functions = selection->under }) ?:
			only_a_caller(profile,
				      &(struct selection){ .functions = selection->above });
	if (caller)
		return internf("%s ran, but was not hooked, so the trace has no calls of it",
			       source_name(caller->name));
	if (check_selection_patterns(&explainer))
		return intern(last_error());
	if (view->focus->object)
		return NULL;
	explain_combination(&explainer);
	return intern(last_error());
}

/* Fails if a name of --members matches no member of the trace. */
static int check_members(const struct trace_view *view)
{
	vec_for_each(name, &view->focus->members) {
		struct focus one = { .members = { (const char **)name, 1, 1 } };
		struct trace_view probe = { .trace = view->trace, .focus = &one };
		u32 member = 0;

		while (member < view->trace->members.nr && !trace_view_has_member(&probe, member))
			member++;
		if (member == view->trace->members.nr)
			return fail(
				"the trace has no member '%s'; name it with kmag trace --members",
				*name);
	}
	return 0;
}

/*
 * As trace_view_init(), but checks the options. @path names the trace in errors.
 * The caller frees @view, also after a failure.
 */
int trace_view_select(struct trace_view *view, const struct profile *profile, const char *path,
		      const struct selection *selection, const struct focus *focus)
{
	*view = (struct trace_view){};
	if (!profile->trace.points.nr)
		return fail(
			"%s has only counts, and no calls in order; record with kmag trace, or ftrace's function_graph",
			path);
	if (selection->min_calls || selection->indirect || selection->inside)
		return usage_error(
			"--min-calls, --indirect and --inside are for counts, not for calls in order");
	if (selection->depth && !selection_narrows_paths(selection))
		return usage_error("--depth goes with --under or --above");
	trace_view_init(view, profile, selection, focus);
	view->why_empty = explain_no_calls(view, selection);
	return check_patterns(profile, selection) ?: check_members(view);
}
