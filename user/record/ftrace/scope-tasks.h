/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows from events which tasks are in the scope, as the module does with its probes. */
#ifndef KMAG_RECORD_FTRACE_SCOPE_TASKS_H
#define KMAG_RECORD_FTRACE_SCOPE_TASKS_H

#include "record/ftrace/event-formats.h"
#include "record/recorder.h"

enum task_role {
	TASK_OUTSIDE,
	TASK_INSIDE,
	TASK_OWN, /* a thread of kmag */
	TASK_JOINING, /* the command, before it executes */
};

struct known_task {
	u32 pid, tgid;
	enum task_role role;
	bool has_exited;
};

/* Ids are the kernel's own, which differ from kmag's in a PID namespace. */
struct scope_tasks {
	enum kmag_scope_type type;
	const char *cgroup; /* from the root of the hierarchy, with a slash at each end */
	struct keymap ids;
	VEC(struct known_task) tasks;
};

int scope_tasks_init(struct scope_tasks *scope, const struct recorder_setup *setup, u32 own_pid);
void scope_tasks_free(struct scope_tasks *scope);
void scope_tasks_note(struct scope_tasks *scope, const struct event_formats *formats,
		      const void *event);
enum task_role scope_tasks_role(const struct scope_tasks *scope, u32 pid);
u32 scope_tasks_processes_left(const struct scope_tasks *scope);

#endif
