// SPDX-License-Identifier: GPL-2.0-only
#include "model/explain.h"
#include "trace/trace-select.h"
#include "util/error.h"

static int check_options(const struct load_options *options, u32 use)
{
	const struct selection *selection = &options->selection;

	if (selection->min_calls || selection->indirect || selection->inside)
		return usage_error(
			"--min-calls, --indirect and --inside choose edges, which only counts have; leave them out, or add --by edge");
	if (options->weight && options->weight->metric && options->weight->metric != &metric_time)
		return fail("a trace has calls and times, and no %s; leave out --weight",
			    options->weight->name);
	if (selection->depth && !selection_narrows_paths(selection))
		return usage_error("--depth goes with --under or --above");
	if (options->show_inlined && !(use & TRACE_SHOWS_INLINED) &&
	    !selection_narrows_paths(selection))
		return usage_error(
			"an inlined function has no entry or return to trace, so in this view --inline goes only with --under or --above; --flow and --errors show such functions");
	return 0;
}

/* Does @globs name a function that the traced calls passed through only as an inlined one? */
static bool names_only_inlined(const struct trace_view *view, const string_list *globs)
{
	bool is_inlined = false;

	vec_for_each(point, &view->trace->points)
		if (function_id_matches(globs, point_function_id(view->profile, point)))
			return false;
	vec_for_each(route, &view->routes) {
		vec_for_each(frame, &route->frames) {
			if (!function_id_matches(globs, call_frame_id(view->profile, frame)))
				continue;
			if (!frame->is_inlined)
				return false;
			is_inlined = true;
		}
	}
	return is_inlined;
}

/* Adds the untraced functions that --under and --above can name. */
static void add_frames(function_id_list *functions, const struct trace_view *view)
{
	vec_for_each(route, &view->routes) {
		vec_for_each(frame, &route->frames) {
			struct function_id function = call_frame_id(view->profile, frame);
			struct function_marks marks =
				selection_mark_function(&view->options->selection, function);

			if (marks.is_under || marks.is_above)
				vec_push(functions, function);
		}
	}
}

/* Fails with ERR_EMPTY if a pattern of the selection matches no function of the recording. */
static int check_patterns(const struct trace_view *view)
{
	struct selection anywhere = view->options->selection;
	__cleanup(explainer_free) struct explainer explainer = { view->profile, &anywhere };
	const string_list *ends[] = { &anywhere.under, &anywhere.above };

	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		if (!view->options->show_inlined && ends[i]->nr &&
		    names_only_inlined(view, ends[i])) {
			set_error(
				"the compiler inlined '%s' wherever it ran; add --inline to see it",
				join(ends[i], ","));
			return ERR_EMPTY;
		}
	}
	anywhere.tasks = (string_list){};
	anywhere.contexts = 0;
	anywhere.cpus = (struct cpu_set){};
	anywhere.time = (struct time_range){};
	vec_for_each(point, &view->trace->points)
		vec_push(&explainer.present, point_function_id(view->profile, point));
	add_frames(&explainer.present, view);
	return check_selection_patterns(&explainer);
}

/* The rings of a flight recording name its tasks, whether or not its chains do. */
static int check_tasks(const struct trace_view *view)
{
	const struct selection *selection = &view->options->selection;
	__cleanup(keymap_free) struct keymap ids = {};
	__autofree string_list names = {};

	if (!view->flight)
		return check_task_patterns(view->profile, selection);
	vec_for_each(task, &view->trace->tasks)
		if (keymap_add(&ids, KEY(KEY_PTR(task->name))) == names.nr)
			vec_push(&names, task->name);
	return check_task_names(&names, selection);
}

static int check_members(const struct trace_view *view)
{
	vec_for_each(name, &view->focus->members) {
		const struct focus one = { .members = { (const char **)name, 1, 1 } };
		bool is_known = false;

		vec_for_each(member, &view->trace->members)
			is_known |= focus_has_member(&one, member);
		if (!is_known)
			return fail(
				"the trace has no member '%s'; name it with kmag trace --members",
				*name);
	}
	return 0;
}

static int check_object(const struct trace_view *view)
{
	if (!view->focus->object)
		return 0;
	vec_for_each(value, &view->trace->values)
		if (focus_has_object(view->focus, *value))
			return 0;
	set_error(
		"no traced call took or returned the object '%s'; --flow shows them as #N or &SYMBOL",
		view->focus->object);
	return ERR_EMPTY;
}

static bool shows_anything(const struct trace_view *view, u32 use)
{
	for (u32 i = 0; i < view->trace->calls.nr; i++)
		if (view->shown[i])
			return true;
	vec_for_each(change, &view->trace->changes)
		if (use & TRACE_SHOWS_CHANGES && trace_view_has_change(view, change))
			return true;
	return use & TRACE_SHOWS_PLAN;
}

/* Returns a selected function that is only a caller, unless a traced one is selected too. */
static const struct function *only_a_caller(const struct trace_view *view)
{
	const struct profile *profile = view->profile;

	for (u32 i = 0; i < view->trace->points.nr; i++)
		if (view->points[i].selected && !view->trace->points.at[i].refused)
			return NULL;
	vec_for_each(pair, &profile->pairs) {
		const struct function *caller =
			&profile->functions.at[profile->sites.at[pair->site].function];

		if (selection_has_function(&view->options->selection,
					   profile_function_id(profile, caller)))
			return caller;
	}
	return NULL;
}

/* Each pattern matches some function, but no call is selected. */
static int explain_no_call(const struct trace_view *view)
{
	__cleanup(explainer_free) struct explainer explainer = { view->profile,
								 &view->options->selection };
	const struct function *caller = only_a_caller(view);

	add_frames(&explainer.present, view);
	if (caller)
		set_error(
			"%s ran, but was not hooked, so the trace has no calls of it; --under shows what it called",
			source_name(caller->name));
	else if (check_selection_patterns(&explainer))
		return ERR_EMPTY;
	else if (view->focus->slower_ns)
		set_error("no selected call took %s or more; --times lists the longest",
			  duration_text(view->focus->slower_ns).text);
	else if (view->focus->object)
		set_error("nothing matches all of %s; leave out one of these",
			  view->caption.selection);
	else
		return explain_combination(&explainer);
	return ERR_EMPTY;
}

int trace_view_select(struct trace_view *view, const struct profile *profile, const char *path,
		      const struct load_options *options, const struct focus *focus, u32 use)
{
	int err;

	*view = (struct trace_view){};
	if (!has_calls_in_order(profile))
		return fail(
			"%s has only counts, and no calls in order; record with kmag trace, kmag record --last, or ftrace's function_graph",
			path);
	if (profile->flight.entries && !(use & TRACE_SHOWS_BOUNDS))
		return fail(
			"%s is a flight recording, which has the order of calls but not their returns or values; show it with --flow or --unusual, or record with kmag trace",
			path);
	err = check_options(options, use);
	if (err)
		return err;
	trace_view_init(view, profile, options, focus);
	if (!view->caption.selection)
		return 0;
	err = check_tasks(view)		   ?:
		      check_patterns(view) ?:
		      check_members(view)  ?:
					     check_object(view);
	if (err || !view->trace->calls.nr || shows_anything(view, use))
		return err;
	if (focus->slower_ns && use & TRACE_IGNORES_SLOWER)
		return 0;
	return explain_no_call(view);
}
