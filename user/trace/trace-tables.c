// SPDX-License-Identifier: GPL-2.0-only
#include "trace/drops.h"
#include "trace/error-text.h"
#include "trace/timings.h"
#include "trace/trace-tables.h"
#include "trace/trace-text.h"
#include "util/intern.h"

static struct cell copied_cell(const char *text)
{
	return text_cell(text && *text ? intern(text) : NULL);
}

static const struct column call_columns[] = {
	{ "ns", COLUMN_NUMBER },
	{ "pid", COLUMN_NUMBER },
	{ "task" },
	{ "cpu", COLUMN_NUMBER },
	{ "context" },
	{ "depth", COLUMN_NUMBER },
	{ "function" },
	{ "took_ns", COLUMN_NUMBER },
	{ "values" },
	{ "result" },
	{ "position" },
	{ "inlined" },
	{},
};

/* A flight recording has no values. That column says in which way took_ns is only a bound. */
#define VALUES_COLUMN 8

static struct row call_row(const struct trace_view *view, u32 id)
{
	const struct trace *trace = view->trace;
	const struct traced_call *call = &trace->calls.at[id];
	const struct point *point = call_point(trace, call);
	const struct task *task = &trace->tasks.at[call->task];
	__autofree char *values = values_text(trace, call);
	struct short_text buffer;

	return (struct row){ .cells = {
				     { !call->began_earlier, .number = call->ns },
				     { task->pid != UNKNOWN_PID, .number = task->pid },
				     text_cell(task->name),
				     { call->cpu != UNKNOWN_CPU, .number = call->cpu },
				     text_cell(kmag_context_name(call->context)),
				     number_cell(view->depth[id]),
				     text_cell(trace_view_name(view, point)),
				     { call->took_ns != NOT_RETURNED && call->bound != BOUND_UNKNOWN,
				       .number = call->took_ns },
				     copied_cell(view->flight ? bound_names[call->bound] : values),
				     copied_cell(result_text(trace, call, &buffer)),
				     copied_cell(
					     position_text(point_position(view->profile, point))),
				     text_cell(trace_view_inlined(view, id)),
			     } };
}

void tabulate_calls(struct table *table, const struct trace_view *view)
{
	*table = (struct table){ call_columns };
	if (view->flight) {
		table->columns = memcpy(table->weighed, call_columns, sizeof(call_columns));
		table->weighed[VALUES_COLUMN].name = "bound";
	}
	for (u32 i = 0; i < view->trace->calls.nr; i++)
		if (trace_view_lists(view, i))
			vec_push(&table->rows, call_row(view, i));
}

static struct cell percentile_cell(const struct timing *timing, u32 percent)
{
	return timing->times.nr ? number_cell(timing_percentile(timing, percent)) : (struct cell){};
}

void tabulate_times(struct table *table, const struct trace_view *view)
{
	static const struct column columns[] = {
		{ "calls", COLUMN_COUNT },	{ "function" },
		{ "total_ns", COLUMN_COUNT },	{ "self_ns", COLUMN_COUNT },
		{ "min_ns", COLUMN_COUNT },	{ "p50_ns", COLUMN_COUNT },
		{ "p90_ns", COLUMN_COUNT },	{ "p99_ns", COLUMN_COUNT },
		{ "max_ns", COLUMN_COUNT },	{ "unreturned", COLUMN_COUNT },
		{ "max_at_ns", COLUMN_NUMBER }, {},
	};
	timing_list timings = trace_timings(view);

	*table = (struct table){ columns };
	vec_for_each(timing, &timings)
		vec_push(&table->rows,
			 { .cells = { number_cell(timing->calls), text_cell(timing->name),
				      number_cell(timing->total_ns), number_cell(timing->self_ns),
				      percentile_cell(timing, 0), percentile_cell(timing, 50),
				      percentile_cell(timing, 90), percentile_cell(timing, 99),
				      percentile_cell(timing, 100),
				      number_cell(timing->calls - timing->times.nr),
				      timing->longest ? number_cell(timing->longest->ns) :
							(struct cell){} } });
	timings_free(&timings);
}

static struct row error_row(const struct trace_view *view, const error_list *errors,
			    const struct error_path *path, u32 step)
{
	u32 call = path->calls.at[step];

	return (struct row){ .cells = {
				     number_cell(path - errors->at + 1),
				     number_cell(path->count),
				     text_cell(path->syscall),
				     text_cell(error_text(path)),
				     number_cell(step),
				     text_cell(trace_view_call_name(view, call)),
				     copied_cell(error_position(view, path, step)),
				     text_cell(trace_view_inlined(view, call)),
				     text_cell(outcome_names[path->outcome]),
				     text_cell(error_origin(view, path).function),
				     copied_cell(path->message),
			     } };
}

/* A row for each function on each error's path. */
void tabulate_errors(struct table *table, const struct trace_view *view)
{
	static const struct column columns[] = {
		{ "path", COLUMN_NUMBER },
		{ "times", COLUMN_COUNT },
		{ "syscall" },
		{ "error" },
		{ "step", COLUMN_NUMBER },
		{ "function" },
		{ "position" },
		{ "inlined" },
		{ "outcome" },
		{ "origin" },
		{ "message" },
		{},
	};
	__cleanup(errors_free) error_list errors = trace_error_paths(view);

	*table = (struct table){ columns };
	vec_for_each(path, &errors)
		for (u32 i = 0; i < path->calls.nr; i++)
			if (!error_step_is_hidden(view, path, i))
				vec_push(&table->rows, error_row(view, &errors, path, i));
}

static struct row drop_row(const struct trace_view *view, const struct drop_group *group)
{
	const struct call_frame *dropper = group->frames.nr ? group->frames.at :
							      &(struct call_frame){};
	__autofree string_list way = {};

	for (u32 i = group->frames.nr; i--;)
		vec_push(&way, group->frames.at[i].name);
	return (struct row){ .cells = {
				     number_cell(group->packets),
				     text_cell(group->texts[DROP_REASON]),
				     text_cell(dropper->name),
				     copied_cell(position_text(dropper->at)),
				     copied_cell(group->texts[DROP_DEVICE]),
				     copied_cell(group->texts[DROP_PROTOCOL]),
				     copied_cell(group->texts[DROP_SOURCE]),
				     copied_cell(group->texts[DROP_DESTINATION]),
				     number_cell(group->bytes),
				     number_cell(view->trace->calls.at[group->first].ns),
				     copied_cell(join(&way, ";")),
			     } };
}

void tabulate_drops(struct table *table, const struct trace_view *view)
{
	static const struct column columns[] = {
		{ "packets", COLUMN_COUNT },
		{ "reason" },
		{ "function" },
		{ "position" },
		{ "device" },
		{ "protocol" },
		{ "source" },
		{ "destination" },
		{ "bytes", COLUMN_COUNT },
		{ "ns", COLUMN_NUMBER },
		{ "stack" },
		{},
	};
	__cleanup(drops_free) drop_list drops = trace_drops(view);

	*table = (struct table){ columns };
	vec_for_each(group, &drops)
		vec_push(&table->rows, drop_row(view, group));
}

static struct cell value_cell(const struct trace *trace, const struct value_type *type,
			      struct captured value)
{
	struct short_text buffer;

	return copied_cell(value_text(trace, type, value, &buffer));
}

/* Returns when each object was freed, by its number in @ids. The caller frees both. */
static u64 *times_of_frees(const struct trace *trace, struct keymap *ids)
{
	u64 *ns = xcalloc(trace->frees.nr, sizeof(*ns));

	vec_for_each(end, &trace->frees)
		ns[keymap_add(ids, KEY(end->object))] = end->ns;
	return ns;
}

void tabulate_changes(struct table *table, const struct trace_view *view)
{
	static const struct column columns[] = {
		{ "ns", COLUMN_NUMBER },
		{ "object" },
		{ "member" },
		{ "from" },
		{ "to" },
		{ "function" },
		{ "blame" },
		{ "task" },
		{ "freed_ns", COLUMN_NUMBER },
		{},
	};
	const struct trace *trace = view->trace;
	__cleanup(keymap_free) struct keymap freed = {};
	__autofree u64 *freed_ns = times_of_frees(trace, &freed);

	*table = (struct table){ columns };
	vec_for_each(change, &trace->changes) {
		const struct member *member = &trace->members.at[change->member];
		const struct traced_call *call = &trace->calls.at[change->call];
		u32 end = change->object.kind == VALUE_OBJECT ?
				  keymap_find(&freed, KEY(change->object.number)) :
				  NONE;

		if (trace_view_has_change(view, change))
			vec_push(&table->rows,
				 { .cells = { number_cell(change->ns),
					      value_cell(trace, &member->type, change->object),
					      text_cell(member->name),
					      value_cell(trace, &member->type, change->from),
					      value_cell(trace, &member->type, change->to),
					      text_cell(trace_view_call_name(view, change->call)),
					      text_cell(blame_names[change->blame]),
					      text_cell(task_text(&trace->tasks.at[call->task])),
					      end == NONE ? (struct cell){} :
							    number_cell(freed_ns[end]) } });
	}
}

/* A row for each member, with how often it or a part of it was seen to change. */
void tabulate_layout(struct table *table, const struct trace_view *view)
{
	static const struct column columns[] = {
		{ "bit_offset", COLUMN_NUMBER },
		{ "bits", COLUMN_NUMBER },
		{ "type" },
		{ "member" },
		{ "changes", COLUMN_COUNT },
		{},
	};
	const struct trace *trace = view->trace;
	u64 *changes = xcalloc(trace->members.nr, sizeof(*changes));

	*table = (struct table){ columns };
	vec_for_each(change, &trace->changes)
		changes[change->member] += trace_view_has_change(view, change);
	vec_for_each(field, &trace->layout) {
		u64 nr = 0;

		for (u32 i = 0; i < trace->members.nr; i++)
			if (trace->members.at[i].bit_offset - field->bit_offset < field->type.bits)
				nr += changes[i];
		vec_push(&table->rows,
			 { .cells = { number_cell(field->bit_offset), number_cell(field->type.bits),
				      text_cell(field->type.name), text_cell(field->name),
				      nonzero_cell(nr) } });
	}
	free(changes);
}

/* A row for each variable, or one for a point that has none. */
void tabulate_points(struct table *table, const struct trace_view *view)
{
	static const struct column columns[] = {
		{ "function" }, { "position" },
		{ "symbol" },	{ "offset", COLUMN_NUMBER },
		{ "module" },	{ "refused" },
		{ "variable" }, { "type" },
		{ "absent" },	{},
	};
	const struct profile *profile = view->profile;
	__autofree index_list points = trace_view_points(view);

	*table = (struct table){ columns };
	vec_for_each(id, &points) {
		const struct point *point = &view->trace->points.at[*id];
		const struct function *function = &profile->functions.at[point->function];
		struct row row = {
			.cells = { text_cell(point->name),
				   copied_cell(position_text(point_position(profile, point))),
				   text_cell(function->name), number_cell(point->offset),
				   text_cell(profile_function_id(profile, function).module),
				   text_cell(point->refused) }
		};

		if (!point->nr_variables)
			vec_push(&table->rows, row);
		for_each_variable(variable, view->trace, point) {
			row.cells[6] = text_cell(variable->name);
			row.cells[7] = text_cell(variable->type.name);
			row.cells[8] = text_cell(variable->absent);
			vec_push(&table->rows, row);
		}
	}
}
