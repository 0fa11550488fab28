/* SPDX-License-Identifier: GPL-2.0-only */
/* The trace events that the ftrace engine reads, and their fields. */
#ifndef KMAG_RECORD_FTRACE_EVENT_FORMATS_H
#define KMAG_RECORD_FTRACE_EVENT_FORMATS_H

#include "record/ftrace/instance.h"

enum event_kind {
	EVENT_FUNCTION,
	EVENT_SOFTIRQ_RAISE,
	EVENT_SOFTIRQ_ENTRY,
	EVENT_SOFTIRQ_EXIT,
	EVENT_MARKER,
	EVENT_NEW_TASK,
	EVENT_EXEC,
	EVENT_EXIT,
	EVENT_CGROUP_MOVE,
	EVENT_MODULE_LOAD,
	NR_EVENT_KINDS
};

/* Every event starts like the kernel's struct trace_entry. */
struct event_header {
	uint16_t type;
	u8 flags, preempt_count;
	u32 pid;
};

struct event_formats {
	struct tep_handle *tep;
	struct tep_event *of[NR_EVENT_KINDS]; /* NULL if the kernel has no such event */
};

void event_formats_read(struct event_formats *formats);
void event_formats_free(struct event_formats *formats);
int event_enable(const struct event_formats *formats, enum event_kind kind,
		 const struct instance *instance);

enum event_kind event_kind_of(const struct event_formats *formats, const void *event);
enum kmag_context event_context(const struct event_header *event);
u64 event_number(const struct event_formats *formats, const void *event, const char *field);
const char *event_text(const struct event_formats *formats, const void *event, const char *field);

#endif
