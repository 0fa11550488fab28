// SPDX-License-Identifier: GPL-2.0-only
#include "record/ftrace/event-formats.h"
#include "util/error.h"
#include "util/intern.h"

/* From the kernel's enum trace_flag_type. */
enum { FLAG_HARDIRQ = 0x08, FLAG_SOFTIRQ = 0x10, FLAG_NMI = 0x40 };

static const struct event_name {
	const char *system, *name;
} names[NR_EVENT_KINDS] = {
	[EVENT_FUNCTION] = { "ftrace", "function" },
	[EVENT_SOFTIRQ_RAISE] = { "irq", "softirq_raise" },
	[EVENT_SOFTIRQ_ENTRY] = { "irq", "softirq_entry" },
	[EVENT_SOFTIRQ_EXIT] = { "irq", "softirq_exit" },
	[EVENT_MARKER] = { "ftrace", "print" },
	[EVENT_NEW_TASK] = { "task", "task_newtask" },
	[EVENT_EXEC] = { "sched", "sched_process_exec" },
	[EVENT_EXIT] = { "sched", "sched_process_exit" },
	[EVENT_CGROUP_MOVE] = { "cgroup", "cgroup_attach_task" },
	[EVENT_MODULE_LOAD] = { "module", "module_load" },
};

void event_formats_read(struct event_formats *formats)
{
	*formats = (struct event_formats){ tep_alloc() };
	if (!formats->tep)
		out_of_memory();
	for (int kind = 0; kind < NR_EVENT_KINDS; kind++) {
		int size;
		__autofree char *text = tracefs_event_file_read(NULL, names[kind].system,
								names[kind].name, "format", &size);

		/* The fields are parsed even if the format for printing is not understood. */
		if (text)
			tep_parse_event(formats->tep, text, size, names[kind].system);
		formats->of[kind] =
			tep_find_event_by_name(formats->tep, names[kind].system, names[kind].name);
	}
}

void event_formats_free(struct event_formats *formats)
{
	tep_free(formats->tep);
}

int event_enable(const struct event_formats *formats, enum event_kind kind,
		 const struct instance *instance)
{
	if (!formats->of[kind])
		return fail("this kernel has no trace event %s; use the module", names[kind].name);
	return instance_set(instance,
			    internf("events/%s/%s/enable", names[kind].system, names[kind].name),
			    "1");
}

/* Returns NR_EVENT_KINDS for any other event. */
enum event_kind event_kind_of(const struct event_formats *formats, const void *event)
{
	int kind = 0, type = ((const struct event_header *)event)->type;

	while (kind < NR_EVENT_KINDS && (!formats->of[kind] || formats->of[kind]->id != type))
		kind++;
	return kind;
}

enum kmag_context event_context(const struct event_header *event)
{
	if (event->flags & FLAG_NMI)
		return KMAG_NMI;
	if (event->flags & FLAG_HARDIRQ)
		return KMAG_HARDIRQ;
	return event->flags & FLAG_SOFTIRQ ? KMAG_SOFTIRQ : KMAG_TASK;
}

u64 event_number(const struct event_formats *formats, const void *event, const char *field)
{
	unsigned long long value = 0;

	tep_read_number_field(tep_find_field(formats->of[event_kind_of(formats, event)], field),
			      event, &value);
	return value;
}

/* For a field of type __data_loc, which has a length in its high half and a position in the low. */
const char *event_text(const struct event_formats *formats, const void *event, const char *field)
{
	u64 place = event_number(formats, event, field);
	const char *text = (const char *)event + (place & UINT16_MAX);

	return intern_len(text, strnlen(text, place >> 16));
}
