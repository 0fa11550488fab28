// SPDX-License-Identifier: GPL-2.0-only
#include "trace/flight-window.h"
#include "util/intern.h"

/* How many calls are shown before a trigger that came in no system call. */
#define LAST_CALLS 1000

static void keep_tree(const struct trace *trace, u32 root, bool *kept)
{
	kept[root] = true;
	for (u32 i = root + 1; i < trace->calls.nr; i++)
		kept[i] = trace->calls.at[i].parent != NONE && kept[trace->calls.at[i].parent];
}

/* Keeps the last calls of @task before @ns, or of all tasks for NONE. Returns how many. */
static u32 keep_last(const struct trace *trace, u32 task, u64 ns, bool *kept)
{
	u32 nr = 0;

	for (u32 i = trace->calls.nr; i-- && nr < LAST_CALLS;) {
		const struct traced_call *call = &trace->calls.at[i];

		kept[i] = call->ns <= ns && (task == NONE || call->task == task);
		nr += kept[i] && !call_point(trace, call)->is_mark;
	}
	return nr;
}

const char *keep_trigger_calls(struct trace_view *view)
{
	const struct flight *flight = &view->profile->flight;
	const struct trace *trace = view->trace;
	__autofree bool *kept = xcalloc(trace->calls.nr, sizeof(*kept));
	const char *what = "that system call";

	if (view->flight->syscall != NONE)
		keep_tree(trace, view->flight->syscall, kept);
	else if (keep_last(trace, view->flight->task, flight->trigger.ns, kept))
		what = "that task's last calls";
	else if (keep_last(trace, NONE, flight->trigger.ns, kept))
		what = "the last calls of other tasks, as the rings have none of that one";
	else
		return NULL;
	/* A trigger that came in no known call lies beneath none. */
	if (view->flight->mark != NONE)
		kept[view->flight->mark] = true;
	for (u32 i = trace->calls.nr; i--;) {
		if (kept[i] && trace->calls.at[i].parent != NONE)
			kept[trace->calls.at[i].parent] = true;
		view->shown[i] &= kept[i];
	}
	return internf("showing %s; --all, or a selection, takes all %s calls", what,
		       grouped(flight_nr_calls(flight)).text);
}
