/* SPDX-License-Identifier: GPL-2.0-only */
/* Chooses which of a file's events to read, since samples of different events do not add up. */
#ifndef KMAG_IMPORT_SAMPLE_EVENTS_H
#define KMAG_IMPORT_SAMPLE_EVENTS_H

#include "import/import.h"
#include "model/metric.h"

/* Values of a sample_event's @time_name. */
#define OFF_CPU_EVENT MICROSECONDS_EVENT "off the CPU"
#define BLOCKED_EVENT MICROSECONDS_EVENT "blocked"
#define PERF_OFF_CPU_EVENT NANOSECONDS_EVENT "off the CPU"

/* The event of ftrace's stacks that follow none: those of a trigger, or of trace_dump_stack(). */
#define NO_EVENT "stacktrace"

struct sample_event *sample_event(struct import *import, struct span name);
int choose_events(struct import *import);

#endif
