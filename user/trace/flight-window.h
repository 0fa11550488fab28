/* SPDX-License-Identifier: GPL-2.0-only */
/* Narrows the view of a flight recording to what has set it off. */
#ifndef KMAG_TRACE_FLIGHT_WINDOW_H
#define KMAG_TRACE_FLIGHT_WINDOW_H

#include "trace/trace-view.h"

/* Returns a remark that says what is left. */
const char *keep_trigger_calls(struct trace_view *view);

#endif
