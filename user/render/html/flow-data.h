/* SPDX-License-Identifier: GPL-2.0-only */
/* A trace's calls in order and its errors, as the JSON that web/flow-calls.js describes. */
#ifndef KMAG_RENDER_HTML_FLOW_DATA_H
#define KMAG_RENDER_HTML_FLOW_DATA_H

#include "render/json.h"
#include "report/comparison.h"
#include "trace/trace-select.h"

static inline bool has_flow(const struct comparison *comparison)
{
	return has_calls_in_order(&comparison->recording.profile) && !comparison->base.path;
}

/* The caller frees @view, also after a failure. */
static inline int select_flow(struct trace_view *view, const struct comparison *comparison,
			      const struct load_options *options, const struct focus *focus)
{
	return trace_view_select(view, &comparison->recording.profile, comparison->recording.path,
				 options, focus, TRACE_SHOWS_INLINED | TRACE_SHOWS_BOUNDS);
}

void page_flow(struct json_writer *json, const struct trace_view *view);

#endif
