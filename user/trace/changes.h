/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the members of a traced struct that changed between two captures of an object, and the
 * call that changed them: the innermost traced call that was passed the object and was running
 * between the two.
 */
#ifndef KMAG_TRACE_CHANGES_H
#define KMAG_TRACE_CHANGES_H

#include "trace/event-reader.h"

/* @calls maps the module's call ids to the trace's calls, whose times count from @start_ns. */
void find_changes(struct event_reader *events, const struct keymap *calls, u64 start_ns);

#endif
