/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses the line that starts a sample of perf script. */
#ifndef KMAG_IMPORT_PERF_HEADING_H
#define KMAG_IMPORT_PERF_HEADING_H

#include "import/import.h"

struct perf_heading {
	struct span task, event;
	u32 cpu; /* or UNKNOWN_CPU */
	u64 ns, period;
	bool has_pid, has_time;
	const char *rest; /* the event's own text, or a frame */
};

bool parse_perf_heading(const char *line, struct perf_heading *heading);

/* Without a time or an event, a name and a number could also be a title. */
static inline bool is_sure_heading(const struct perf_heading *heading)
{
	return heading->has_time || heading->event.len;
}

#endif
