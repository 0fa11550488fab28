// SPDX-License-Identifier: GPL-2.0-only
/* A trace in the Trace Event Format: a thread for each task, and times in microseconds. */
#include "render/json.h"
#include "render/trace-outputs.h"
#include "util/intern.h"

/* A trace knows no processes, and idle tasks share a number, so threads go by our own. */
#define PROCESS 1

#define CPU_KEY "on CPU"
#define LINE_KEY "at line"

static void put_micros(struct json_writer *e, const char *key, u64 ns)
{
	fprintf(e->out, ",\"%s\":%" PRIu64 ".%03u", key, ns / 1000, (u32)(ns % 1000));
}

static void open_event(struct json_writer *e, const char *phase, const char *name, u32 task, u64 ns)
{
	fputc('\n', e->out);
	json_open(e, NULL, '{');
	json_text(e, "ph", phase);
	json_text(e, "name", name);
	json_number(e, "pid", PROCESS);
	json_number(e, "tid", (s64)task + 2);
	put_micros(e, "ts", ns);
}

static void close_event(struct json_writer *e)
{
	json_close(e, '}');
	json_close(e, '}');
}

static void put_name(struct json_writer *e, const char *what, u32 task, const char *name)
{
	open_event(e, "M", what, task, 0);
	json_open(e, "args", '{');
	json_text(e, "name", name);
	close_event(e);
}

/* Of two equal keys a viewer keeps one, so the later gets its variable's number. */
static const char *key_of(const struct trace *trace, const struct point *point,
			  const struct variable *variable)
{
	const struct variable *first = &trace->variables.at[point->first_variable];
	bool is_taken = streq(variable->name, CPU_KEY) || streq(variable->name, LINE_KEY);

	for (const struct variable *other = first; !is_taken && other < variable; other++)
		is_taken = other->name == variable->name;
	return is_taken ? internf("%s (%td)", variable->name, variable - first + 1) :
			  variable->name;
}

/* A call without a return is an instant, like a hit: nobody knows how long it took. */
static void put_call(struct json_writer *e, const struct trace_view *view,
		     const struct traced_call *call)
{
	const struct trace *trace = view->trace;
	const struct point *point = call_point(trace, call);
	bool returned = call->took_ns != NOT_RETURNED;
	struct short_text buffer;

	open_event(e, returned ? "X" : "i", point->name, call->task, call->ns);
	if (returned)
		put_micros(e, "dur", call->took_ns);
	json_text(e, "cat", kmag_context_name(call->context));
	json_open(e, "args", '{');
	json_number(e, CPU_KEY, call->cpu);
	if (point->type == KMAG_POINT_LINE)
		json_text(e, LINE_KEY, position_text(point->at));
	for_each_variable(variable, trace, point)
		if (variable->role != ROLE_CONDITION && (returned || !is_result(variable)))
			json_text(e, key_of(trace, point, variable),
				  variable_text(trace, call, variable, &buffer));
	close_event(e);
}

static void put_change(struct json_writer *e, const struct trace *trace,
		       const struct change *change)
{
	const struct member *member = &trace->members.at[change->member];
	struct short_text buffer;

	open_event(e, "i", member->name, trace->calls.at[change->call].task, change->ns);
	json_text(e, "cat", "change");
	json_open(e, "args", '{');
	json_text(e, "object", value_text(trace, &member->type, change->object, &buffer));
	json_text(e, "from", value_text(trace, &member->type, change->from, &buffer));
	json_text(e, "to", value_text(trace, &member->type, change->to, &buffer));
	json_text(e, "by", blame_text(trace, change));
	close_event(e);
}

void render_chrome(FILE *out, const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	const char *title = graph_title(&view->graph);
	struct json_writer e = { out };

	/* The one text that every viewer shows. */
	if (view->graph.alerts.nr)
		title = internf("%s; %s", title, join(&view->graph.alerts, "; "));
	json_open(&e, NULL, '{');
	json_text(&e, "displayTimeUnit", "ns");
	json_open(&e, "traceEvents", '[');
	put_name(&e, "process_name", 0, title);
	for (u32 i = 0; i < trace->tasks.nr; i++)
		put_name(&e, "thread_name", i, task_text(&trace->tasks.at[i]));
	for (u32 i = 0; i < trace->calls.nr; i++)
		if (view->shown[i])
			put_call(&e, view, &trace->calls.at[i]);
	vec_for_each(change, &trace->changes)
		if (trace_view_has_change(view, change))
			put_change(&e, trace, change);
	json_close(&e, ']');
	json_close(&e, '}');
	fputc('\n', out);
}
