/* SPDX-License-Identifier: GPL-2.0-only */
/* Converts a recording to a snapshot, or to another tool's format. */
#ifndef KMAG_RENDER_EXPORT_EXPORT_FILE_H
#define KMAG_RENDER_EXPORT_EXPORT_FILE_H

#include "graph/load.h"
#include "render/export/exporters.h"
#include "trace/trace-view.h"

/* A format has at most one of the renderers. With none, it is kmag's own snapshot. */
struct export_format {
	const char *name;
	const char *suffix; /* of a file name, which implies the format */
	void (*render_costs)(FILE *out, const struct costs *costs);
	void (*render_trace)(FILE *out, const struct trace_view *view);
	void (*render_coverage)(FILE *out, const struct coverage *coverage,
				const string_list *trees);
	u32 load_flags;
	bool is_binary;
};

/* The last has no name. */
extern const struct export_format export_formats[];

struct export_options {
	const struct export_format *format;
	const char *output;
	string_list source_trees;
	struct load_options load;
};

static inline bool export_is_snapshot(const struct export_format *format)
{
	return !format->render_costs && !format->render_trace && !format->render_coverage;
}

const struct export_format *export_format_for(const char *path);
int export_recording(const char *path, const struct export_options *options);

#endif
