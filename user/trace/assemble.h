/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Turns a trace's events into calls: sorted by time, each with its return and its parent, and
 * counted as edges and chains.
 */
#ifndef KMAG_TRACE_ASSEMBLE_H
#define KMAG_TRACE_ASSEMBLE_H

#include "trace/event-reader.h"

void events_assemble(struct event_reader *events);

#endif
