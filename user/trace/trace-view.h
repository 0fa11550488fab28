/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A trace as an output shows it: with a selection's marks and a caption, as a graph_view has
 * them for counts.
 */
#ifndef KMAG_TRACE_TRACE_VIEW_H
#define KMAG_TRACE_TRACE_VIEW_H

#include "model/caption.h"
#include "model/selection.h"

/* What --object and --members keep of a trace, beyond the selection. */
struct focus {
	const char *object; /* "3", "#3" or a symbol; or NULL */
	string_list members;
};

struct trace_view {
	const struct profile *profile;
	const struct trace *trace;
	const struct focus *focus;
	struct caption caption;
	bool *shown; /* for each call */
	u32 *depth; /* for each call, how many shown calls enclose it */
	const char *why_empty; /* if the selection keeps none of the calls; else NULL */
};

void trace_view_init(struct trace_view *view, const struct profile *profile,
		     const struct selection *selection, const struct focus *focus);
int trace_view_select(struct trace_view *view, const struct profile *profile, const char *path,
		      const struct selection *selection, const struct focus *focus);
void trace_view_free(struct trace_view *view);

bool trace_view_has_change(const struct trace_view *view, const struct change *change);

#endif
