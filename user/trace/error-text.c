// SPDX-License-Identifier: GPL-2.0-only
#include "model/errno-results.h"
#include "trace/error-text.h"
#include "trace/trace-text.h"
#include "util/intern.h"

const char *error_text(const struct error_path *path)
{
	return path->is_guess ? guessed_errno_text(path->error) :
				intern(errno_text(path->error).text);
}

/* A tail call leaves no return address, but if the code has only one such jump, it was that one. */
static const struct site *find_jump(const struct profile *profile, u32 from, u32 to)
{
	const struct site *found = NULL;

	vec_for_each(site, &profile->sites) {
		if (site->function != from || !site->is_jump ||
		    (site->target != to && site->kind != SITE_INDIRECT))
			continue;
		if (found)
			return NULL;
		found = site;
	}
	return found;
}

/* Returns the line at which @outer made the call @inner. Its line is 0 if that is unknown. */
static struct position line_of_call(const struct profile *profile, u32 outer, u32 inner)
{
	const struct trace *trace = &profile->trace;
	const struct point *point = call_point(trace, &trace->calls.at[outer]);
	const struct traced_call *call = &trace->calls.at[inner];
	const struct site *site = &profile->sites.at[trace->origins.at[call->origin].site];
	const char *caller = source_name(profile->functions.at[site->function].name);

	if (caller != point->name && !(point_syscall(point) && skip_prefix(caller, SYSCALL_BODY)))
		site = find_jump(profile, point->function, call_point(trace, call)->function);
	if (site && site->nr_frames && profile->frames.at[site->first_frame].at.file)
		return profile->frames.at[site->first_frame].at;
	return (struct position){ point_position(profile, point).file };
}

/* Returns the last call that @id made, or NONE. */
static u32 last_callee(const struct trace *trace, u32 id)
{
	const struct traced_call *call = &trace->calls.at[id];
	u32 last = NONE;

	for (u32 i = id + 1;
	     i < trace->calls.nr && trace->calls.at[i].ns - call->ns <= call->took_ns; i++)
		if (call_caller(trace, &trace->calls.at[i]) == id &&
		    !call_is_hit(trace, &trace->calls.at[i]))
			last = i;
	return last;
}

/* Describes the lines of one call, from @first on. They may lie in several inlined functions of @name. */
static struct error_origin origin_at_lines(const struct trace *trace,
					   const struct error_line *first, const char *name)
{
	struct error_origin origin = { first->function, first->at, ORIGIN_LINE,
				       position_text(first->at) };
	const struct error_line *end = first;

	while (end < trace->error_lines.at + trace->error_lines.nr && end->call == first->call)
		end++;
	for (const struct error_line *line = first + 1; line < end; line++) {
		if (line->function != first->function)
			origin.function = name;
		origin.text = internf("%s%s%s", origin.text, line + 1 < end ? ", " : " or ",
				      line->at.file == line[-1].at.file ?
					      internf("%u", line->at.line) :
					      position_text(line->at));
	}
	return origin;
}

struct error_origin error_origin(const struct trace_view *view, const struct error_path *path)
{
	const struct trace *trace = view->trace;
	u32 id = path->calls.at[0], last;
	const struct error_line *line = first_error_line(trace, id);
	const char *name = trace_view_call_name(view, id);
	struct position at = {
		point_position(view->profile, call_point(trace, &trace->calls.at[id])).file
	};

	if (line)
		return origin_at_lines(trace, line, name);
	last = last_callee(trace, id);
	if (last != NONE)
		at = line_of_call(view->profile, id, last);
	return (struct error_origin){ name, at, at.line ? ORIGIN_AFTER_CALL : ORIGIN_FILE,
				      position_text(at) };
}

/* Returns where the path's @step-th function got the error, or for the first, where that arose. */
const char *error_position(const struct trace_view *view, const struct error_path *path, u32 step)
{
	struct error_origin origin;

	if (step)
		return position_text(line_of_call(view->profile, path->calls.at[step],
						  path->calls.at[step - 1]));
	origin = error_origin(view, path);
	return origin.kind == ORIGIN_AFTER_CALL ? internf("after %s", origin.text) : origin.text;
}

static const char *origin_phrase(struct error_origin origin)
{
	if (origin.kind == ORIGIN_FILE)
		return origin.function;
	return internf("%s%s at %s", origin.function,
		       origin.kind == ORIGIN_AFTER_CALL ? ", after the call" : "", origin.text);
}

static const char *failure_phrase(const struct trace_view *view, const struct error_path *path)
{
	u32 top = path->calls.at[path->calls.nr - 1];
	const struct traced_call *call = &view->trace->calls.at[top];
	const char *name = trace_view_call_name(view, top);
	struct short_text buffer;

	if (path->outcome == OUTCOME_NETLINK && path->message)
		return internf("a netlink request failed with %s and the message %s",
			       error_text(path),
			       value_text(view->trace, NULL,
					  (struct captured){ VALUE_STRING, .text = path->message },
					  &buffer));
	if (path->outcome == OUTCOME_NETLINK)
		return internf("a netlink request failed with %s", error_text(path));
	if (path->syscall)
		name = internf("%s(2)", path->syscall);
	if (call->context != KMAG_TASK)
		name = internf("in a %s, %s", kmag_context_name(call->context), name);
	return internf("%s %s %s", name, path->is_guess ? "returned" : "failed with",
		       error_text(path));
}

/* The path in one sentence. */
const char *error_summary(const struct trace_view *view, const struct error_path *path)
{
	const struct traced_call *call = &view->trace->calls.at[path->calls.at[path->calls.nr - 1]];

	return internf("%s, which arose in %s%s (%s time%s, first at %.3f ms in %s)",
		       failure_phrase(view, path), origin_phrase(error_origin(view, path)),
		       path->outcome == OUTCOME_HANDLED ?
			       internf(", and was handled by %s",
				       trace_view_call_name(view, call->parent)) :
			       "",
		       grouped(path->count).text, plural(path->count),
		       (double)call->ns / NSEC_PER_MSEC,
		       task_text(&view->trace->tasks.at[call->task]));
}
