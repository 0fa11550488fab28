/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes a trace's view from a user's options, or says why they do not apply or keep nothing. */
#ifndef KMAG_TRACE_TRACE_SELECT_H
#define KMAG_TRACE_TRACE_SELECT_H

#include "trace/trace-view.h"

/* What the output does with the view. */
enum trace_use {
	TRACE_SHOWS_INLINED = BIT(0), /* it names the inlined functions that lead to a call */
	TRACE_SHOWS_CHANGES = BIT(1), /* which --time can select without their calls */
	TRACE_SHOWS_PLAN = BIT(2), /* it has something to show even if no call is selected */
	TRACE_IGNORES_SLOWER = BIT(3), /* it has a part to which --slower does not apply */
	TRACE_SHOWS_BOUNDS =
		BIT(4), /* it can show a time as a bound, as a flight recording needs */
};

/* @path names the trace in errors. The caller frees @view, also after a failure. */
int trace_view_select(struct trace_view *view, const struct profile *profile, const char *path,
		      const struct load_options *options, const struct focus *focus, u32 use);

#endif
