// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "model/errno-results.h"
#include "model/error-links.h"
#include "trace/error-paths.h"

const char *const outcome_names[NR_OUTCOMES] = { "netlink", "syscall", "ended", "handled" };

/* What a call's callers and later calls say about it. */
struct call_facts {
	u64 times; /* for how many trees its own stands */
	u32 answer; /* the call that sent its error to a netlink socket, or NONE */
	bool is_start; /* it is the outermost system call, or with --under, selected call */
	bool in_start; /* it is, or lies beneath, such a call */
};

struct error_tracker {
	const struct trace_view *view;
	const struct trace *trace;
	struct error_link *links;
	struct call_facts *facts;
	struct keymap path_ids, ids;
	error_list paths;
};

/* Does the path of an error end at this call? */
static bool is_top(const struct error_tracker *tracker, u32 id)
{
	u32 caller = call_caller(tracker->trace, &tracker->trace->calls.at[id]);

	return tracker->links[id].error && (tracker->facts[id].is_start || caller == NONE ||
					    tracker->links[caller].source != id);
}

/* Returns the errno that @call sends in a netlink answer, or 0. */
static u32 netlink_errno(const struct trace *trace, const struct traced_call *call)
{
	const struct variable *error = point_netlink_error(trace, call_point(trace, call));

	return error ? value_errno(&error->type, call_value(trace, call, error)) : 0;
}

/* An answer's error comes from the last failure of that kind beneath the call that answers. */
static void find_answered(struct error_tracker *tracker, u32 answer, u32 error)
{
	const struct traced_call *calls = tracker->trace->calls.at;
	u32 caller = call_caller(tracker->trace, &calls[answer]);

	for (u32 i = answer; caller != NONE && --i > caller;) {
		if (calls[i].task == calls[answer].task &&
		    calls[i].context == calls[answer].context && tracker->links[i].error == error &&
		    is_top(tracker, i)) {
			if (tracker->facts[i].answer != NONE)
				break;
			tracker->facts[i].answer = answer;
			return;
		}
	}
	/* No traced function returned the error, so the answer is all that there is. */
	tracker->links[answer].error = error;
	tracker->facts[answer].answer = answer;
}

static void find_facts(struct error_tracker *tracker)
{
	const struct trace_view *view = tracker->view;
	const struct trace *trace = tracker->trace;

	vec_for_each(repeat, &trace->repeats)
		tracker->facts[repeat->call].times = repeat->nr;
	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		struct call_facts *facts = &tracker->facts[i];
		u32 caller = call_caller(trace, call), error = netlink_errno(trace, call);
		bool is_nested = caller != NONE && tracker->facts[caller].in_start;

		facts->times += caller == NONE ? 1 : tracker->facts[caller].times;
		facts->answer = NONE;
		facts->is_start = !is_nested && (view->options->selection.under.nr ?
							 view->matches[i] :
							 !!point_syscall(call_point(trace, call)));
		facts->in_start = is_nested || facts->is_start;
		/* The functions around a system call only hand its result on. */
		if (facts->is_start && caller != NONE && tracker->links[caller].source == i)
			for (u32 inner = i;
			     caller != NONE && tracker->links[caller].source == inner;
			     inner = caller, caller = call_caller(trace, &trace->calls.at[caller]))
				tracker->links[caller].error = 0;
		if (error)
			find_answered(tracker, i, error);
	}
}

static enum error_outcome outcome_of(const struct error_tracker *tracker, u32 top)
{
	const struct traced_call *call = &tracker->trace->calls.at[top];
	const struct call_facts *facts = &tracker->facts[top];

	if (facts->answer != NONE)
		return OUTCOME_NETLINK;
	if (facts->is_start && point_syscall(call_point(tracker->trace, call)))
		return OUTCOME_SYSCALL;
	if (facts->is_start || call->context != KMAG_TASK ||
	    call_caller(tracker->trace, call) == NONE)
		return OUTCOME_ENDED;
	return OUTCOME_HANDLED;
}

static const char *netlink_message(const struct trace *trace, u32 answer)
{
	const struct traced_call *call = &trace->calls.at[answer];
	const struct variable *name =
		point_variable(trace, call_point(trace, call), NETLINK_EXTACK, ROLE_NAME);
	struct captured value = name ? call_value(trace, call, name) : (struct captured){};

	return value.kind == VALUE_STRING ? value.text : NULL;
}

static struct error_path describe_path(const struct error_tracker *tracker, u32 top)
{
	const struct point *point = call_point(tracker->trace, &tracker->trace->calls.at[top]);
	const struct call_facts *facts = &tracker->facts[top];
	bool is_answered = facts->answer != NONE;

	return (struct error_path){
		.error = tracker->links[top].error,
		.count = facts->times,
		.outcome = outcome_of(tracker, top),
		.syscall = point_syscall(point),
		.message = is_answered ? netlink_message(tracker->trace, facts->answer) : NULL,
		.is_guess = !is_answered && point->negative_results != NEGATIVE_IS_ERRNO,
	};
}

static void add_path(struct error_tracker *tracker, u32 top)
{
	const struct trace *trace = tracker->trace;
	struct error_path path = describe_path(tracker, top);
	u32 way = NONE, bottom = top, id;
	const struct error_line *line;

	/* An inner -1 that may be no errno is nearly always "none" or "less". */
	if (path.is_guess && path.error == EPERM && !tracker->facts[top].is_start &&
	    call_caller(trace, &trace->calls.at[top]) != NONE)
		return;
	for (u32 i = top; i != NONE; i = tracker->links[i].source) {
		way = keymap_add(&tracker->path_ids, KEY(way, trace->calls.at[i].point,
							 i == top ? 0 : trace->calls.at[i].origin));
		bottom = i;
	}
	line = first_error_line(trace, bottom);
	id = keymap_add(&tracker->ids,
			KEY(KEY_PAIR(way, line ? line->at.line : 0),
			    KEY_PAIR(path.error, path.outcome), KEY_PTR(path.message)));
	if (id < tracker->paths.nr) {
		tracker->paths.at[id].count =
			MIN(tracker->paths.at[id].count + path.count, MAX_CALLS);
		return;
	}
	for (; bottom != top; bottom = trace->calls.at[bottom].parent)
		vec_push(&path.calls, bottom);
	vec_push(&path.calls, top);
	vec_push(&tracker->paths, path);
}

static bool selects_any(const struct error_tracker *tracker, u32 top)
{
	for (u32 i = top; i != NONE; i = tracker->links[i].source)
		if (trace_view_selects(tracker->view, i))
			return true;
	return false;
}

/* Every program gets these as it looks for files, waits or is signalled. */
bool error_is_routine(u32 error)
{
	return error == ENOENT || error == EAGAIN || error == ECHILD || error == ENODATA ||
	       error == EINTR || error >= FIRST_KERNEL_ERRNO;
}

static int path_cmp(const void *left, const void *right)
{
	const struct error_path *a = left, *b = right;

	return CMP(a->outcome, b->outcome)					   ?:
		       CMP(!a->message, !b->message)				   ?:
		       CMP(error_is_routine(a->error), error_is_routine(b->error)) ?:
		       CMP(a->calls.at[a->calls.nr - 1], b->calls.at[b->calls.nr - 1]);
}

error_list trace_error_paths(const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__autofree struct error_link *links = link_errors(view->profile);
	__autofree struct call_facts *facts = xcalloc(trace->calls.nr, sizeof(*facts));
	struct error_tracker tracker = { view, trace, links, facts };

	find_facts(&tracker);
	for (u32 i = 0; i < trace->calls.nr; i++)
		if (is_top(&tracker, i) && selects_any(&tracker, i))
			add_path(&tracker, i);
	vec_sort(&tracker.paths, path_cmp);
	keymap_free(&tracker.path_ids);
	keymap_free(&tracker.ids);
	return tracker.paths;
}

void errors_free(error_list *errors)
{
	vec_for_each(path, errors)
		vec_free(&path->calls);
	vec_free(errors);
}

/* A path is listed whole if one of its calls is selected, but for the functions of --hide. */
bool error_step_is_hidden(const struct trace_view *view, const struct error_path *path, u32 step)
{
	return view->points[view->trace->calls.at[path->calls.at[step]].point].hidden;
}
