// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "graph/build.h"
#include "model/match.h"
#include "trace/trace-view.h"
#include "util/intern.h"

enum point_marks { MARK_SELECTED = BIT(0), MARK_UNDER = BIT(1), MARK_ABOVE = BIT(2) };

struct position point_position(const struct profile *profile, const struct point *point)
{
	return point->at.file ? point->at : profile->functions.at[point->function].defined;
}

const char *position_text(struct position position)
{
	return position.file ? internf("%s:%u", position.file, position.line) : "";
}

const char *task_text(const struct task *task)
{
	return internf("%s/%u", task->name, task->pid);
}

static u32 mark_point(const struct profile *profile, const struct selection *selection,
		      const struct point *point)
{
	const struct function *function = &profile->functions.at[point->function];
	const char *name = point->type == KMAG_POINT_LINE ? point->name : function->name;
	const char *file = point_position(profile, point).file;
	bool selected =
		(!selection->functions.nr || function_matches(&selection->functions, name)) &&
		(!selection->modules.nr ||
		 module_matches(&selection->modules, function_object(profile, function)->name)) &&
		(!selection->paths.nr || (file && path_matches(&selection->paths, file))) &&
		!function_matches(&selection->hide, name);

	return (selected ? MARK_SELECTED : 0) |
	       (function_matches(&selection->under, name) ? MARK_UNDER : 0) |
	       (function_matches(&selection->above, name) ? MARK_ABOVE : 0);
}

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

/* For each call, 1 more than how far it is from a marked one, or 0. The caller frees it. */
static u32 *measure_reach(const struct trace *trace, const u32 *marks, enum point_marks mark)
{
	u32 *reach = xcalloc(trace->calls.nr, sizeof(*reach));

	for (u32 n = 0; n < trace->calls.nr; n++) {
		u32 i = mark == MARK_UNDER ? n : trace->calls.nr - 1 - n;
		u32 parent = trace->calls.at[i].parent;

		if (marks[trace->calls.at[i].point] & mark)
			reach[i] = 1;
		if (parent == NONE)
			continue;
		if (mark == MARK_UNDER && !reach[i] && reach[parent])
			reach[i] = reach[parent] + 1;
		if (mark == MARK_ABOVE && reach[i] && (!reach[parent] || reach[parent] > reach[i]))
			reach[parent] = reach[i] + 1;
	}
	return reach;
}

static bool is_reached(const string_list *globs, u32 reach, u32 depth)
{
	return !globs->nr || (reach && (!depth || reach - 1 <= depth));
}

static bool is_in_time(struct time_range range, u64 ns)
{
	return !range.to_ns || (ns >= range.from_ns && ns < range.to_ns);
}

void trace_view_init(struct trace_view *view, const struct profile *profile,
		     const struct selection *selection, const struct focus *focus)
{
	const struct trace *trace = &profile->trace;
	u32 *marks = xcalloc(trace->points.nr, sizeof(*marks)), *under, *above;

	*view = (struct trace_view){ profile, trace, focus,
				     .shown = xcalloc(trace->calls.nr, sizeof(*view->shown)),
				     .depth = xcalloc(trace->calls.nr, sizeof(*view->depth)) };
	graph_build(&view->graph, profile, &(struct selection){}, GRAPH_RAW);
	for (u32 i = 0; i < trace->points.nr; i++)
		marks[i] = mark_point(profile, selection, &trace->points.at[i]);
	under = measure_reach(trace, marks, MARK_UNDER);
	above = measure_reach(trace, marks, MARK_ABOVE);

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];

		view->shown[i] = marks[call->point] & MARK_SELECTED &&
				 is_reached(&selection->under, under[i], selection->depth) &&
				 is_reached(&selection->above, above[i], selection->depth) &&
				 selects_place(selection, call->cpu, call->context) &&
				 is_in_time(selection->time, call->ns) &&
				 (!focus->object || has_the_object(view, call));
		if (call->parent != NONE)
			view->depth[i] = view->depth[call->parent] + view->shown[call->parent];
	}
	free(above);
	free(under);
	free(marks);
}

void trace_view_free(struct trace_view *view)
{
	graph_free(&view->graph);
	free(view->shown);
	free(view->depth);
}

/* As --members takes them: whole, or by the name of any level. */
bool trace_view_has_member(const struct trace_view *view, u32 member)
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

const char *blame_text(const struct trace *trace, const struct change *change)
{
	const char *name = call_point(trace, &trace->calls.at[change->call])->name;

	if (change->blame == BLAME_SURE)
		return name;
	return internf(change->blame == BLAME_LIKELY ? "%s?" : "(before %s)", name);
}

char *values_text(const struct trace *trace, const struct traced_call *call)
{
	const char *separator = "";
	struct short_text buffer;
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		out_of_memory();
	for_each_variable(variable, trace, call_point(trace, call)) {
		if (is_result(variable) || variable->role == ROLE_CONDITION)
			continue;
		fprintf(out, "%s%s=%s", separator, variable->name,
			variable_text(trace, call, variable, &buffer));
		separator = ", ";
	}
	if (fclose(out))
		out_of_memory();
	return text;
}

const char *result_text(const struct trace *trace, const struct traced_call *call,
			struct short_text *buffer)
{
	for_each_variable(variable, trace, call_point(trace, call))
		if (is_result(variable) && call->took_ns != NOT_RETURNED)
			return variable_text(trace, call, variable, buffer);
	return NULL;
}
