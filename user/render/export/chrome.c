// SPDX-License-Identifier: GPL-2.0-only
/* A trace in the Trace Event Format: a thread for each task, and times in microseconds. */
#include "render/export/exporters.h"
#include "render/json.h"
#include "trace/trace-text.h"
#include "util/intern.h"

/* A trace has no process IDs, and all idle tasks have PID 0, so the threads are numbered here. */
#define PROCESS 1

#define CPU_KEY "on CPU"
#define LINE_KEY "at line"
#define INLINED_KEY "through inlined"
#define BOUND_KEY "the duration is"
#define EARLIER_KEY "began earlier"

/*
 * Older versions of Perfetto multiply a time by 1000 as a double and round down, which can lose a
 * nanosecond. They then drop a call that seems to start before the previous one has ended. Where
 * that would happen, a tenth of a nanosecond is added.
 */
static void put_time(struct json_writer *json, const char *key, u64 ns)
{
	if ((u64)((double)ns / 1000 * 1000) < ns)
		json_fixed(json, key, 10 * ns + 1, 4);
	else
		json_fixed(json, key, ns, 3);
}

static void open_event(struct json_writer *json, const char *phase, const char *name, u32 task,
		       u64 ns)
{
	fputc('\n', json->out);
	json_open(json, NULL, '{');
	json_text(json, "ph", phase);
	json_text(json, "name", name);
	json_number(json, "pid", PROCESS);
	json_number(json, "tid", (s64)task + 2);
	put_time(json, "ts", ns);
}

static void close_event(struct json_writer *json)
{
	json_close(json, '}');
	json_close(json, '}');
}

static void put_name(struct json_writer *json, const char *what, u32 task, const char *name)
{
	open_event(json, "M", what, task, 0);
	json_open(json, "args", '{');
	json_text(json, "name", name);
	close_event(json);
}

/* A viewer keeps only one of two equal keys, so the second gets its variable's number appended. */
static const char *key_of(const struct trace *trace, const struct point *point,
			  const struct variable *variable)
{
	const struct variable *first = &trace->variables.at[point->first_variable];
	bool is_taken = streq(variable->name, CPU_KEY) || streq(variable->name, LINE_KEY) ||
			streq(variable->name, INLINED_KEY);

	if (variable->role == ROLE_NAME)
		return internf("name of %s", variable->name);
	for (const struct variable *other = first; !is_taken && other < variable; other++)
		is_taken = other->name == variable->name;
	return is_taken ? internf("%s (%td)", variable->name, variable - first + 1) :
			  variable->name;
}

/* A call without a return has no known duration, so it is an instant event, like a hit. */
static void put_call(struct json_writer *json, const struct trace_view *view,
		     const struct traced_call *call, struct time_range time)
{
	static const char *const bounds[] = { NULL, "an upper bound", "a lower bound", "unknown" };
	const struct trace *trace = view->trace;
	const struct point *point = call_point(trace, call);
	bool returned = call->took_ns != NOT_RETURNED &&
			(call->took_ns || call->bound != BOUND_UNKNOWN);
	const char *inlined = trace_view_inlined(view, call - trace->calls.at);
	struct short_text buffer;

	open_event(json, returned ? "X" : "i", trace_view_name(view, point), call->task,
		   time.from_ns);
	if (returned)
		put_time(json, "dur", time.to_ns - time.from_ns);
	json_text(json, "cat", kmag_context_name(call->context));
	json_open(json, "args", '{');
	if (call->cpu != UNKNOWN_CPU)
		json_number(json, CPU_KEY, call->cpu);
	if (point->type == KMAG_POINT_LINE)
		json_text(json, LINE_KEY, position_text(point->at));
	if (inlined)
		json_text(json, INLINED_KEY, inlined);
	if (call->bound)
		json_text(json, BOUND_KEY, bounds[call->bound]);
	if (call->began_earlier)
		json_flag(json, EARLIER_KEY, true);
	for_each_variable(variable, trace, point)
		if (variable->role != ROLE_CONDITION &&
		    (!is_result(variable) || call_has_result(trace, call, variable)))
			json_text(json, key_of(trace, point, variable),
				  variable_text(trace, call, variable, &buffer));
	close_event(json);
}

static void put_change(struct json_writer *json, const struct trace_view *view,
		       const struct change *change)
{
	const struct trace *trace = view->trace;
	const struct member *member = &trace->members.at[change->member];
	struct short_text buffer;

	open_event(json, "i", member->name, trace->calls.at[change->call].task, change->ns);
	json_text(json, "cat", "change");
	json_open(json, "args", '{');
	json_text(json, "object", value_text(trace, &member->type, change->object, &buffer));
	json_text(json, "from", value_text(trace, &member->type, change->from, &buffer));
	json_text(json, "to", value_text(trace, &member->type, change->to, &buffer));
	json_text(json, "by", blame_text(view, change));
	close_event(json);
}

/*
 * Perfetto drops a call that starts within another and ends after it. function_graph prints seven
 * digits of a duration, so callees can seem to outlast their caller; they are cut off at its end.
 */
static void put_calls(struct json_writer *json, const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__autofree u64 *end_ns = xcalloc(trace->calls.nr, sizeof(*end_ns));

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];

		end_ns[i] = call->parent == NONE ? UINT64_MAX : end_ns[call->parent];
		if (call->took_ns != NOT_RETURNED)
			end_ns[i] = MIN(end_ns[i], call->ns + call->took_ns);
		if (view->shown[i])
			put_call(json, view, call,
				 (struct time_range){ MIN(call->ns, end_ns[i]), end_ns[i] });
	}
}

void render_chrome(FILE *out, const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	const char *title = caption_title(&view->caption);
	struct json_writer json = { out };

	/* Alerts and remarks go into the process's name, the one text that every viewer shows. */
	if (view->caption.alerts.nr)
		title = internf("%s; %s", title, join(&view->caption.alerts, "; "));
	if (view->caption.remarks.nr)
		title = internf("%s; %s", title, join(&view->caption.remarks, "; "));
	json_open(&json, NULL, '{');
	json_text(&json, "displayTimeUnit", "ns");
	json_open(&json, "traceEvents", '[');
	put_name(&json, "process_name", 0, title);
	for (u32 i = 0; i < trace->tasks.nr; i++)
		put_name(&json, "thread_name", i, task_text(&trace->tasks.at[i]));
	put_calls(&json, view);
	vec_for_each(change, &trace->changes)
		if (trace_view_has_change(view, change))
			put_change(&json, view, change);
	json_close(&json, ']');
	json_close(&json, '}');
	fputc('\n', out);
}
