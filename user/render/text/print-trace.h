/* SPDX-License-Identifier: GPL-2.0-only */
/* The views of a trace, with their options, for the verbs that show one. */
#ifndef KMAG_RENDER_TEXT_PRINT_TRACE_H
#define KMAG_RENDER_TEXT_PRINT_TRACE_H

#include "cli/output-options.h"
#include "trace/trace-view.h"

enum view { VIEW_FLOW, VIEW_TIMES, VIEW_ERRORS, VIEW_CHANGES, VIEW_LAYOUT, VIEW_POINTS, NR_VIEWS };

extern const struct option view_options[], focus_options[];
extern struct focus focus;
extern bool views[NR_VIEWS];

bool has_trace_options(void);
int check_views(const struct trace *trace);
int story_begin(struct story *story, const struct profile *profile, const char *path);
void tell(FILE *out, const struct story *story);

#endif
