// SPDX-License-Identifier: GPL-2.0-only
#include "render/draw.h"
#include "render/text/print-trace.h"
#include "util/log.h"

#define DEFAULT_GRAPH "kmag-graph.svg"
#define DEFAULT_HISTOGRAM "kmag-histogram.svg"

/* The timeline is last, since it may add a remark that is for itself alone. */
enum { GRAPH, HISTOGRAM, FLAME, LATENCY, HISTORY, TIMELINE, NR_PLOTS };

static struct plot {
	enum image_tool tool;
	u32 needs;
	draw_fn *draw;
	const char *path; /* NULL if it is not wanted */
	struct image image;
} plots[NR_PLOTS] = {
	[GRAPH] = { TOOL_DOT, 0, draw_graph },
	[HISTOGRAM] = { TOOL_GNUPLOT, 0, draw_histogram },
	[FLAME] = { TOOL_NONE, INPUT_NEEDS_CHAINS, draw_flame },
	[LATENCY] = { TOOL_GNUPLOT, 0, draw_latency },
	[HISTORY] = { TOOL_GNUPLOT, 0, draw_history },
	[TIMELINE] = { TOOL_GNUPLOT, INPUT_NEEDS_INTERVALS, draw_timeline },
};

#define for_each_plot(item)                                                     \
	for (struct plot * (item) = plots; (item) < plots + NR_PLOTS; (item)++) \
		if ((item)->path)

/* clang-format off */
static const struct option options[] = {
	{ "output", 'o', "FILE", parse_string, &plots[GRAPH].path,
	  "the call graph: .svg, .pdf, .png, .dot or .html (" DEFAULT_GRAPH ")" },
	{ "histogram", 0, "FILE", parse_string, &plots[HISTOGRAM].path,
	  "the most-called functions: .svg, .pdf, .png or .gp (" DEFAULT_HISTOGRAM ")" },
	{ "timeline", 0, "FILE", parse_string, &plots[TIMELINE].path,
	  "call rates over time; needs intervals" },
	{ "flame", 0, "FILE", parse_string, &plots[FLAME].path,
	  "a flame graph of the calls: .svg; needs chains" },
	{ "latency", 0, "FILE", parse_string, &plots[LATENCY].path,
	  "histograms of how long calls took; needs a trace" },
	{ "history", 0, "FILE", parse_string, &plots[HISTORY].path,
	  "members over time; needs a trace of a struct" },
	{},
};
/* clang-format on */

static void choose_defaults(void)
{
	for_each_plot(plot)
		return;
	plots[GRAPH].path = DEFAULT_GRAPH;
	plots[HISTOGRAM].path = DEFAULT_HISTOGRAM;
}

static int prepare_plots(u32 *needs)
{
	for_each_plot(plot)
		for_each_plot(other)
			if (other != plot && streq(other->path, plot->path))
				return usage_error("each picture needs a file of its own");
	for_each_plot(plot) {
		int err = prepare_image(&plot->image, plot->tool, plot->path);

		if (err)
			return err;
		*needs |= plot->needs;
	}
	return 0;
}

static int draw_plots(const struct comparison *comparison)
{
	int err = 0;

	if (plots[GRAPH].path && plots[HISTOGRAM].path && !has_histogram(comparison->graph)) {
		note("no histogram: the selected functions call others, but no call of them was counted");
		plots[HISTOGRAM].path = NULL;
	}
	for_each_plot(plot)
		err = err ?: plot->draw(&plot->image, comparison);
	return err;
}

static int run_plot(const struct arguments *arguments)
{
	struct comparison comparison = {};
	u32 needs = 0;
	int err;

	if ((focus.object || focus.members.nr) && !plots[LATENCY].path && !plots[HISTORY].path)
		return usage_error("--members and --object go with --history or --latency");
	choose_defaults();
	err = prepare_plots(&needs)						       ?:
		      comparison_read(&comparison, input_path(arguments), NULL, needs) ?:
		      comparison_select(&comparison, needs)			       ?:
		      draw_plots(&comparison);
	comparison_free(&comparison);
	return err;
}

const struct verb plot_verb = {
	.name = "plot",
	.synopsis = "[FILE]",
	.summary = "Draw the call graph, and a histogram of the most-called functions",
	.options = (const struct option_group[]){ { "Pictures", options },
						  { "", histogram_options },
						  { "Call graph", graph_options },
						  { "Of a trace", focus_options },
						  INPUT_OPTIONS,
						  {} },
	.max_words = 1,
	.run = run_plot,
};
