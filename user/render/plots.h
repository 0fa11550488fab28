/* SPDX-License-Identifier: GPL-2.0-only */
/* Draws any set of pictures from one recording, which is loaded once. */
#ifndef KMAG_RENDER_PLOTS_H
#define KMAG_RENDER_PLOTS_H

#include "render/draw.h"

enum plot_kind {
	PLOT_GRAPH,
	PLOT_HISTOGRAM,
	PLOT_FLAME,
	PLOT_LATENCY,
	PLOT_HISTORY,
	PLOT_TIMELINE,
	NR_PLOTS
};

struct plot_options {
	const char *paths[NR_PLOTS]; /* NULL for a picture that is not wanted */
	struct draw_options draw;
	struct load_options load;
};

int plot_recording(const char *path, const struct plot_options *options);

#endif
