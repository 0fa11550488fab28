// SPDX-License-Identifier: GPL-2.0-only
#include "trace/flight-window.h"
#include "trace/folding.h"
#include "trace/trace-view.h"
#include "util/intern.h"

#define NO_TIMESTAMPS \
	"the trace has no timestamps, so starts are estimated from the order and the durations; set the option funcgraph-abstime"

#define NO_RETURNS \
	"only the ends of system calls and sleeps are seen: ≤ is the time until the next call elsewhere, ≥ until the last one beneath"

typedef VEC(struct path_marks) path_list;

struct function_id call_frame_id(const struct profile *profile, const struct call_frame *frame)
{
	const struct function *function = &profile->functions.at[frame->function];
	const struct object *object = function_object(profile, function);

	return (struct function_id){
		.name = frame->is_inlined ? frame->name : function->name,
		.module = object ? object->name : NULL,
		.file = frame->defined.file,
	};
}

/* With --raw, a clone such as f.isra.0 keeps its own name. */
const char *trace_view_name(const struct trace_view *view, const struct point *point)
{
	return view->options->raw && !point->is_mark ?
		       point_function_id(view->profile, point).name :
		       point->name;
}

/* With --inline, names the inlined functions between @call and its caller. Otherwise NULL. */
const char *trace_view_inlined(const struct trace_view *view, u32 call)
{
	return view->route_of ? view->routes.at[view->route_of[call]].inlined : NULL;
}

/* Is @call that of f.part.0 by f? In the source, that is still the one call of f. */
bool trace_view_continues(const struct trace_view *view, const struct traced_call *call)
{
	const struct trace *trace = view->trace;
	const struct point *point = call_point(trace, call);
	u32 caller = call_caller(trace, call);

	return !view->options->raw && caller != NONE && point->type == KMAG_POINT_CALL &&
	       trace->calls.at[caller].point != call->point &&
	       call_point(trace, &trace->calls.at[caller])->name == point->name &&
	       is_split_part(view->profile->functions.at[point->function].name);
}

/* Does @call run in another context than the call that it is shown in, or than a task? */
bool trace_view_enters_context(const struct trace_view *view, u32 call)
{
	const struct traced_call *calls = view->trace->calls.at;
	u32 parent = view->shown_parent[call];

	return calls[call].context != (parent == NONE ? KMAG_TASK : calls[parent].context);
}

bool focus_has_object(const struct focus *focus, struct captured value)
{
	const char *name = focus->object;
	u64 number;

	if (!name)
		return true;
	name += *name == '#' || *name == '&';
	if (value.kind == VALUE_SYMBOL)
		return streq(value.text, name);
	return value.kind == VALUE_OBJECT && parse_u64(name, 10, &number) && number == value.number;
}

/* A name in --members can be the whole path "a.b.c", or any run of its parts. */
bool focus_has_member(const struct focus *focus, const struct member *member)
{
	vec_for_each(wanted, &focus->members) {
		for (const char *part = member->name; part; part = strchr(part + 1, '.')) {
			const char *rest = skip_prefix(part + (*part == '.'), *wanted);

			if (rest && (!*rest || *rest == '.'))
				return true;
		}
	}
	return !focus->members.nr;
}

static bool is_in_focus(const struct trace_view *view, const struct traced_call *call)
{
	if (!view->focus->object)
		return true;
	for_each_variable(variable, view->trace, call_point(view->trace, call))
		if (focus_has_object(view->focus, call_value(view->trace, call, variable)))
			return true;
	return false;
}

static const char *inlined_text(const struct trace_view *view, const call_frame_list *frames)
{
	__autofree string_list names = {};

	for (u32 i = frames->nr; i--;) {
		const struct call_frame *frame = &frames->at[i];

		if (frame->is_inlined &&
		    !selection_mark_function(&view->options->selection,
					     call_frame_id(view->profile, frame))
			     .hidden)
			vec_push(&names, frame->name);
	}
	return names.nr ? join(&names, " > ") : NULL;
}

static void find_routes(struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__cleanup(repair_free) struct repair repair = {};
	__cleanup(keymap_free) struct keymap ids = {};

	repair_profile(&repair, view->profile, view->options->raw);
	view->route_of = xcalloc(trace->calls.nr, sizeof(*view->route_of));
	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		u32 id = call_caller(trace, call);
		const struct traced_call *caller = id == NONE ? NULL : &trace->calls.at[id];
		struct call_route route = {};

		view->route_of[i] = keymap_add(&ids, KEY(KEY_PAIR(call->origin, call->point),
							 caller ? caller->point : NONE,
							 caller && caller->origin == call->origin));
		if (view->route_of[i] < view->routes.nr)
			continue;
		route.frames = frames_above(view->profile, trace, &repair, call);
		if (view->options->show_inlined)
			route.inlined = inlined_text(view, &route.frames);
		vec_push(&view->routes, route);
	}
}

/* Returns the items that @route adds to a path, the outermost first. Their parents are not set. */
static path_list mark_route(const struct trace_view *view, const struct call_route *route)
{
	path_list items = {};

	for (u32 i = route->frames.nr; i--;) {
		const struct call_frame *frame = &route->frames.at[i];
		struct function_marks marks = selection_mark_function(
			&view->options->selection, call_frame_id(view->profile, frame));

		if (!frame->is_inlined || view->options->show_inlined)
			vec_push(&items, { NONE, marks.is_under, marks.is_above });
	}
	return items;
}

/* Sets @matches by --under, --above and --depth. As in a chain, untraced callers count. */
static void mark_paths(struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__autofree path_list *routes = xcalloc(view->routes.nr, sizeof(*routes));
	__autofree u32 *item_of = xcalloc(trace->calls.nr, sizeof(*item_of));
	__autofree path_list items = {};

	for (u32 i = 0; i < view->routes.nr; i++)
		routes[i] = mark_route(view, &view->routes.at[i]);
	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		const struct function_marks *marks = &view->points[call->point];
		u32 caller = call_caller(trace, call);

		item_of[i] = caller == NONE ? NONE : item_of[caller];
		if (items.nr && trace_view_continues(view, call))
			continue;
		vec_for_each(item, &routes[view->route_of[i]]) {
			vec_push(&items, { item_of[i], item->is_under, item->is_above });
			item_of[i] = items.nr - 1;
		}
		vec_push(&items, { item_of[i], marks->is_under, marks->is_above });
		item_of[i] = items.nr - 1;
	}
	selection_mark_paths(&view->options->selection, items.at, items.nr);
	for (u32 i = 0; i < trace->calls.nr; i++)
		view->matches[i] = items.at[item_of[i]].kept;
	for (u32 i = 0; i < view->routes.nr; i++)
		vec_free(&routes[i]);
}

/* Returns when each call ended. For one whose return was not seen, that is the last event beneath it. */
static u64 *find_ends(const struct trace *trace)
{
	u64 *ends = xcalloc(trace->calls.nr, sizeof(*ends));

	for (u32 i = trace->calls.nr; i--;) {
		const struct traced_call *call = &trace->calls.at[i];

		if (call->took_ns == NOT_RETURNED || call->bound)
			ends[i] = MAX(ends[i], call->ns + call_least_ns(call));
		else
			ends[i] = call->ns + call->took_ns;
		if (call->parent != NONE)
			ends[call->parent] = MAX(ends[call->parent], ends[i]);
	}
	return ends;
}

/* Leaves shown only the outermost calls that took as long as --slower says, and those beneath. */
static void keep_slow_calls(struct trace_view *view)
{
	const struct trace *trace = view->trace;
	u64 least = view->focus->slower_ns;
	/* The kernel has seen for how long a call went on that did not return. */
	bool all_are_slow = !trace->kept.failed && trace->kept.slower_ns >= least;
	__autofree u64 *ends = find_ends(trace);

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		u32 parent = view->shown_parent[i];

		if (parent != NONE)
			view->shown[i] &= view->shown[parent];
		else if (!all_are_slow || call->parent != NONE || call->took_ns != NOT_RETURNED)
			view->shown[i] &= ends[i] - call->ns >= least;
	}
}

static void mark_calls(struct trace_view *view)
{
	const struct selection *selection = &view->options->selection;
	const struct trace *trace = view->trace;
	bool by_paths = selection_narrows_paths(selection);

	if (by_paths)
		mark_paths(view);
	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		const struct function_marks *marks = &view->points[call->point];
		u32 parent = call->parent;

		view->matches[i] = (!by_paths || view->matches[i]) && marks->selected &&
				   !marks->hidden &&
				   selection_has_cpu_context(selection, call->cpu, call->context) &&
				   selection_has_task(selection, call_task_name(trace, call)) &&
				   is_in_focus(view, call);
		view->shown[i] = view->matches[i] && selection_has_time(selection, call->ns);
		if (parent != NONE && !view->shown[parent])
			parent = view->shown_parent[parent];
		view->shown_parent[i] = parent;
		view->depth[i] = parent == NONE ? 0 : view->depth[parent] + 1;
	}
}

/* Spells the selection and the focus as options. Returns NULL if they keep everything. */
static const char *describe(const struct trace_view *view)
{
	const char *selection = selection_text(&view->options->selection);
	__autofree string_list words = {};

	if (selection)
		vec_push(&words, selection);
	if (view->focus->object)
		vec_push(&words, internf("--object %s", view->focus->object));
	if (view->focus->slower_ns)
		vec_push(&words,
			 internf("--slower %s", duration_text(view->focus->slower_ns).text));
	add_labelled_list(&words, "--members", &view->focus->members);
	return words.nr ? join(&words, " ") : NULL;
}

/* Returns NULL unless @profile is a flight recording. */
static struct flight_calls *replay_flight(const struct profile *profile, bool raw)
{
	struct flight_calls *calls = profile->flight.entries ? xcalloc(1, sizeof(*calls)) : NULL;

	if (calls)
		flight_calls_init(calls, profile, raw);
	return calls;
}

static void add_remark(struct trace_view *view, const char *remark)
{
	if (remark)
		vec_push(&view->caption.remarks, remark);
}

void trace_view_init(struct trace_view *view, const struct profile *profile,
		     const struct load_options *options, const struct focus *focus)
{
	struct flight_calls *flight = replay_flight(profile, options->raw);
	const struct trace *trace = flight ? &flight->trace : &profile->trace;
	u32 nr = trace->calls.nr;

	*view = (struct trace_view){ profile,
				     trace,
				     flight,
				     options,
				     focus,
				     .points = xcalloc(trace->points.nr, sizeof(*view->points)),
				     .matches = xcalloc(nr, sizeof(*view->matches)),
				     .shown = xcalloc(nr, sizeof(*view->shown)),
				     .folded = xcalloc(nr, sizeof(*view->folded)),
				     .depth = xcalloc(nr, sizeof(*view->depth)),
				     .shown_parent = xcalloc(nr, sizeof(*view->shown_parent)) };
	caption_init(&view->caption, profile, describe(view));
	if (flight)
		view->estimated = NO_RETURNS;
	else if (profile->tracer && !profile->duration_ns)
		view->estimated = NO_TIMESTAMPS;
	add_remark(view, view->estimated);
	for (u32 i = 0; i < trace->points.nr; i++)
		view->points[i] = selection_mark_function(
			&options->selection, point_function_id(profile, &trace->points.at[i]));
	if (view->caption.selection || options->show_inlined || trace_has_hits(trace))
		find_routes(view);
	mark_calls(view);
	if (focus->slower_ns)
		keep_slow_calls(view);
	if (focus->is_on_trigger && profile->flight.has_trigger && !view->caption.selection)
		add_remark(view, keep_trigger_calls(view));
	if (trace->is_whole && !focus->shows_helpers &&
	    !selection_narrows_functions(&options->selection))
		fold_helpers(view);
}

void trace_view_free(struct trace_view *view)
{
	caption_free(&view->caption);
	if (view->flight)
		flight_calls_free(view->flight);
	free(view->flight);
	vec_for_each(route, &view->routes)
		vec_free(&route->frames);
	vec_free(&view->routes);
	free(view->points);
	free(view->matches);
	free(view->shown);
	free(view->folded);
	free(view->depth);
	free(view->shown_parent);
	free(view->route_of);
}

/* --time goes by when the change was seen, which may be long after its call began. */
bool trace_view_has_change(const struct trace_view *view, const struct change *change)
{
	return (view->focus->slower_ns ? view->shown : view->matches)[change->call] &&
	       selection_has_time(&view->options->selection, change->ns) &&
	       focus_has_member(view->focus, &view->trace->members.at[change->member]) &&
	       focus_has_object(view->focus, change->object);
}

/* Returns the first @limit listed calls task by task, the earliest task first; hits by time. */
index_list trace_view_flow(const struct trace_view *view, u32 limit)
{
	const struct trace *trace = view->trace;
	__autofree VEC(index_list) tasks = {};
	__cleanup(keymap_free) struct keymap ids = {};
	index_list order = {};

	for (u32 i = 0; limit && i < trace->calls.nr; i++) {
		u32 id;

		if (!trace_view_lists(view, i))
			continue;
		id = keymap_add(&ids,
				KEY(trace_has_only_hits(trace) ? 0 : trace->calls.at[i].task));
		while (id >= tasks.nr)
			vec_push(&tasks, {});
		vec_push(&tasks.at[id], i);
		limit--;
	}
	vec_for_each(calls, &tasks) {
		vec_for_each(id, calls)
			vec_push(&order, *id);
		vec_free(calls);
	}
	return order;
}

/* Returns the frames of a hit, from its own line outwards, but for those of --hide. */
call_frame_list trace_view_backtrace(const struct trace_view *view, u32 hit)
{
	const struct point *point = call_point(view->trace, &view->trace->calls.at[hit]);
	const char *host = source_name(view->profile->functions.at[point->function].name);
	call_frame_list frames = {};

	vec_push(&frames, { point->function, point->name, .at = point->at,
			    .is_inlined = host != point->name });
	vec_for_each(frame, &view->routes.at[view->route_of[hit]].frames) {
		struct function_id function = call_frame_id(view->profile, frame);

		if (selection_mark_function(&view->options->selection, function).hidden)
			continue;
		vec_push(&frames, *frame);
		if (view->options->raw)
			frames.at[frames.nr - 1].name = function.name;
	}
	return frames;
}

/* Does the selection choose among the calls of one function? */
static bool narrows_calls(const struct trace_view *view)
{
	const struct selection *selection = &view->options->selection;

	return selection_narrows_paths(selection) || selection_narrows_places(selection) ||
	       selection->time.to_ns || view->focus->object;
}

/* Returns the selected points: by their function, and if calls are chosen, by those. */
index_list trace_view_points(const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__autofree bool *ran = xcalloc(trace->points.nr, sizeof(*ran));
	bool must_run = narrows_calls(view);
	index_list list = {};

	for (u32 i = 0; i < trace->calls.nr; i++)
		ran[trace->calls.at[i].point] |= view->shown[i];
	for (u32 i = 0; i < trace->points.nr; i++)
		if (view->points[i].selected && !view->points[i].hidden && (ran[i] || !must_run))
			vec_push(&list, i);
	return list;
}
