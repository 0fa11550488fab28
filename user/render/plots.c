// SPDX-License-Identifier: GPL-2.0-only
/* Checks the requested pictures, loads what they need, and draws them in turn. */
#include "render/plots.h"
#include "util/error.h"
#include "util/log.h"

static const struct {
	enum image_tool tool;
	u32 load_flags;
	draw_fn *draw;
	bool shows_trace; /* and so selects from the calls in order, not from the counts */
} plots[NR_PLOTS] = {
	[PLOT_GRAPH] = { TOOL_DOT, 0, draw_graph },
	[PLOT_HISTOGRAM] = { TOOL_GNUPLOT, 0, draw_histogram },
	[PLOT_FLAME] = { TOOL_NONE, LOAD_NEEDS_CHAINS, draw_flame },
	[PLOT_LATENCY] = { TOOL_GNUPLOT, LOAD_KEEP_CALLS, draw_latency, true },
	[PLOT_HISTORY] = { TOOL_GNUPLOT, 0, draw_history, true },
	[PLOT_TIMELINE] = { TOOL_GNUPLOT, LOAD_NEEDS_INTERVALS, draw_timeline },
};

/* Sets up an image for each of @paths, and adds what the pictures need to @load_flags. */
static int prepare_images(struct image *images, const char *const *paths, u32 *load_flags)
{
	for (int i = 0; i < NR_PLOTS; i++)
		for (int j = 0; paths[i] && j < i; j++)
			if (paths[j] && streq(paths[i], paths[j]))
				return usage_error("each picture needs a file of its own");
	for (int i = 0; i < NR_PLOTS; i++) {
		int err = prepare_image(&images[i], plots[i].tool, paths[i]);

		if (err)
			return err;
		if (paths[i])
			*load_flags |= plots[i].load_flags;
		if (paths[i] && images[i].is_page)
			*load_flags |= LOAD_KEEP_CALLS;
	}
	return 0;
}

static int draw_images(struct image *images, const struct comparison *comparison,
		       const struct plot_options *options)
{
	const char *const *paths = options->paths;
	bool skip_histogram = paths[PLOT_GRAPH] && paths[PLOT_HISTOGRAM] &&
			      !has_histogram(comparison->view);
	int err = 0;

	if (skip_histogram)
		note("no histogram: the selected functions call others, but no call of them was counted");
	for (int i = 0; !err && i < NR_PLOTS; i++)
		if (paths[i] && !(i == PLOT_HISTOGRAM && skip_histogram))
			err = plots[i].draw(&images[i], comparison, &options->draw);
	return err;
}

static bool needs_counts(const char *const *paths)
{
	for (int i = 0; i < NR_PLOTS; i++)
		if (paths[i] && !plots[i].shows_trace)
			return true;
	return false;
}

int plot_recording(const char *path, const struct plot_options *options)
{
	__cleanup(comparison_free) struct comparison comparison = {};
	struct image images[NR_PLOTS];
	u32 flags = 0;
	int err = prepare_images(images, options->paths, &flags);

	err = err ?: comparison_read(&comparison, path, NULL, &options->load, flags);
	if (!err && needs_counts(options->paths))
		err = comparison_select(&comparison, &options->load, false, flags);
	return err ?: draw_images(images, &comparison, options);
}
