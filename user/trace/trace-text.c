// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "trace/trace-text.h"
#include "util/intern.h"

const char *position_text(struct position position)
{
	if (position.file && position.line)
		return internf("%s:%u", position.file, position.line);
	return position.file ?: "";
}

const char *frame_text(const struct call_frame *frame)
{
	if (!frame->is_inlined && !frame->is_jump)
		return frame->name;
	return internf("%s (%s)", frame->name, frame->is_inlined ? "inlined" : "tail call");
}

const char *task_text(const struct task *task)
{
	return task->pid == UNKNOWN_PID ? task->name : internf("%s/%u", task->name, task->pid);
}

const char *blame_text(const struct trace_view *view, const struct change *change)
{
	const char *name = trace_view_call_name(view, change->call);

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
		if (variable->role != ROLE_NAME)
			fprintf(out, "%s%s=%s", separator, variable->name,
				variable_text(trace, call, variable, &buffer));
		else if (call_value(trace, call, variable).kind == VALUE_STRING)
			fprintf(out, " %s", variable_text(trace, call, variable, &buffer));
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
		if (is_result(variable) && call_has_result(trace, call, variable))
			return variable_text(trace, call, variable, buffer);
	return NULL;
}

/* A flight recording has the results of only those system calls that it saw return. */
bool call_has_result(const struct trace *trace, const struct traced_call *call,
		     const struct variable *result)
{
	return call->took_ns != NOT_RETURNED &&
	       (!trace->is_flight || call_value(trace, call, result).kind != VALUE_NONE);
}

const char *const bound_names[] = { NULL, "upper", "lower", "unknown" };

/* Writes @ns with the sign of its @bound. */
struct short_text bounded_text(u64 ns, enum bound bound)
{
	static const char *const signs[] = { "", "≤", "≥" };
	struct short_text result = { "?" };

	if (bound != BOUND_UNKNOWN)
		snprintf(result.text, sizeof(result.text), "%s%.24s", signs[bound],
			 latency_text(ns).text);
	return result;
}
