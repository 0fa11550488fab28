// SPDX-License-Identifier: GPL-2.0-only
/*
 * A call that fails got its error from the last call within it that returned the same error. If
 * there is none, the error arose in the call itself.
 */
#include "model/errno-results.h"
#include "trace/error-paths.h"
#include "trace/trace-text.h"
#include "util/intern.h"

struct error_tracker {
	const struct profile *profile;
	const struct trace *trace;
	u32 *errors; /* each call's errno, or 0 */
	u32 *sources; /* for each call, the call that it got its error from, or NONE */
	bool has_syscalls; /* some of the hooked functions are system calls */
	struct keymap path_ids, ids;
	error_list paths;
};

/*
 * Link each failed call to the one that it got its error from. A clone's result is believed
 * only if its caller returns the same.
 */
static void link_errors(struct error_tracker *tracker)
{
	const struct trace *trace = tracker->trace;

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		bool doubtful = false;
		u32 error = call_errno(trace, call, &doubtful);
		bool passed_on = error && call_passes_errno_up(tracker->profile, call) &&
				 tracker->errors[call->parent];

		tracker->errors[i] = doubtful && !passed_on ? 0 : error;
		tracker->sources[i] = NONE;
		if (passed_on)
			tracker->sources[call->parent] = i;
	}
}

static void add_path(struct error_tracker *tracker, u32 top)
{
	const struct trace *trace = tracker->trace;
	const struct point *point = call_point(trace, &trace->calls.at[top]);
	struct error_path path = { tracker->errors[top], 1, point_syscall(point),
				   .is_guess = point->negative_results != NEGATIVE_IS_ERRNO };
	u32 way = NONE, bottom = top, id;

	for (u32 i = top; i != NONE; i = tracker->sources[i]) {
		way = keymap_add(&tracker->path_ids, KEY(way, trace->calls.at[i].point,
							 i == top ? 0 : trace->calls.at[i].origin));
		bottom = i;
	}
	id = keymap_add(&tracker->ids, KEY(way, path.error));
	if (id < tracker->paths.nr) {
		tracker->paths.at[id].count++;
		return;
	}
	for (; bottom != top; bottom = trace->calls.at[bottom].parent)
		vec_push(&path.calls, bottom);
	vec_push(&path.calls, top);
	vec_push(&tracker->paths, path);
}

static bool shows_any(const struct trace_view *view, const struct error_tracker *tracker, u32 top)
{
	while (top != NONE && !view->shown[top])
		top = tracker->sources[top];
	return top != NONE;
}

/*
 * Is the search for errors to start at this call, unless it has started further out? It starts at
 * the system calls; with --under at the selected calls; and otherwise at the outermost calls.
 */
static bool is_start(const struct trace_view *view, const struct error_tracker *tracker, u32 id)
{
	const struct traced_call *call = &view->trace->calls.at[id];

	if (view->options->selection.under.nr)
		return view->matches[id];
	return tracker->has_syscalls ? point_syscall(call_point(view->trace, call)) != NULL :
				       call_caller(view->trace, call) == NONE;
}

error_list trace_error_paths(const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	struct error_tracker tracker = { view->profile, trace,
					 xcalloc(trace->calls.nr, sizeof(u32)),
					 xcalloc(trace->calls.nr, sizeof(u32)) };
	/* is or lies within such a call */
	bool *inside = xcalloc(trace->calls.nr, sizeof(*inside));

	vec_for_each(point, &trace->points)
		tracker.has_syscalls |= !point->refused && point_syscall(point);
	link_errors(&tracker);
	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		u32 caller = call_caller(trace, call);
		bool is_nested = caller != NONE && inside[caller];

		inside[i] = is_nested || is_start(view, &tracker, i);
		if (inside[i] && !is_nested && tracker.errors[i] && shows_any(view, &tracker, i))
			add_path(&tracker, i);
	}
	keymap_free(&tracker.path_ids);
	keymap_free(&tracker.ids);
	free(tracker.sources);
	free(tracker.errors);
	free(inside);
	return tracker.paths;
}

void errors_free(error_list *errors)
{
	vec_for_each(path, errors)
		vec_free(&path->calls);
	vec_free(errors);
}

/* The result is interned. */
const char *error_text(const struct error_path *path)
{
	return path->is_guess ? guessed_errno_text(path->error) :
				intern(errno_text(path->error).text);
}

/* The path in one sentence, which is interned. */
const char *error_summary(const struct trace_view *view, const struct error_path *path)
{
	u32 top = path->calls.at[path->calls.nr - 1];
	const struct traced_call *call = &view->trace->calls.at[top];

	return internf("%s%s %s %s, which arose in %s (%s time%s, first at %.3f ms in %s)",
		       path->syscall ?: trace_view_call_name(view, top), path->syscall ? "(2)" : "",
		       path->is_guess ? "returned" : "failed with", error_text(path),
		       trace_view_call_name(view, path->calls.at[0]), grouped(path->count).text,
		       plural(path->count), (double)call->ns / NSEC_PER_MSEC,
		       task_text(&view->trace->tasks.at[call->task]));
}

/* A path is listed whole if one of its calls is selected, but for the functions of --hide. */
bool error_step_is_hidden(const struct trace_view *view, const struct error_path *path, u32 step)
{
	return view->points[view->trace->calls.at[path->calls.at[step]].point].hidden;
}

/* A tail call leaves no return address, but if the code has only one such jump, it was that one. */
static const struct site *find_jump(const struct profile *profile, u32 from, u32 to)
{
	const struct site *found = NULL;

	vec_for_each(site, &profile->sites) {
		if (site->function != from || !site->is_jump || site->target != to)
			continue;
		if (found)
			return NULL;
		found = site;
	}
	return found;
}

/*
 * Return the line at which the path's @step-th function got the error; for the first, where it
 * is defined.
 */
struct position error_position(const struct trace_view *view, const struct error_path *path,
			       u32 step)
{
	const struct profile *profile = view->profile;
	const struct trace *trace = view->trace;
	const struct point *point = call_point(trace, &trace->calls.at[path->calls.at[step]]);
	const struct traced_call *inner = step ? &trace->calls.at[path->calls.at[step - 1]] : NULL;
	const struct site *site =
		inner ? &profile->sites.at[trace->origins.at[inner->origin].site] : NULL;

	if (site && source_name(profile->functions.at[site->function].name) != point->name)
		site = find_jump(profile, point->function, call_point(trace, inner)->function);
	if (site && site->nr_frames && profile->frames.at[site->first_frame].at.file)
		return profile->frames.at[site->first_frame].at;
	return point_position(profile, point);
}
