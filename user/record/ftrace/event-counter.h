/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads two instances and counts the scope's calls. One has the calls and the softirqs. The other
 * has the rare events that change the scope, which a flood of calls then cannot push out.
 */
#ifndef KMAG_RECORD_FTRACE_EVENT_COUNTER_H
#define KMAG_RECORD_FTRACE_EVENT_COUNTER_H

#include "record/ftrace/edge-counts.h"
#include "record/ftrace/scope-tasks.h"

/* Whose softirqs a CPU runs, by the rules of kmod/scope/softirq.c. */
struct softirq_state {
	u32 raised_by_scope, raised_by_others; /* a bit for each softirq */
	bool serves_scope, serves_others; /* of the handler that runs */
};

struct scope_change {
	u64 ns;
	void *event;
};

struct event_counter {
	struct event_formats formats;
	struct instance calls, changes;
	int marker; /* the trace_marker of @changes */
	u32 own_pid;

	struct scope_tasks scope;
	bool only_own_softirqs;
	bool hides_others; /* ftrace logs the calls of the scope's tasks alone */
	struct softirq_state *softirqs; /* for each cursor of @calls */
	struct function_filter filter;
	struct edge_counts counts;
	u32 site_offset, ip_offset; /* in a call's event */

	u64 nr_unseen_softirqs; /* runs that served the scope in a task whose calls were not logged */
	string_list unhooked_modules;
	VEC(struct scope_change) pending; /* read from @changes, in the order of time */
};

u64 event_counter_sync(struct event_counter *counter);
void event_counter_advance(struct event_counter *counter, u64 until_ns);

#endif
