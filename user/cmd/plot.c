// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/output.h"

#define DEFAULT_GRAPH "kmag-graph.svg"
#define DEFAULT_HISTOGRAM "kmag-histogram.svg"
#define DEFAULT_BARS 30
#define MAX_BARS 1000

static const char *graph_path, *histogram_path, *timeline_path;
static u32 nr_bars = DEFAULT_BARS;

/* clang-format off */
static const struct option options[] = {
	{ "output", 'o', "FILE", parse_string, &graph_path,
	  "the call graph: .svg, .pdf, .png or .dot" },
	{ "histogram", 0, "FILE", parse_string, &histogram_path,
	  "the most-called functions: .svg, .pdf, .png or .gp" },
	{ "timeline", 0, "FILE", parse_string, &timeline_path,
	  "call rates over time, likewise; needs intervals" },
	{ "bars", 0, "N", parse_limit, &nr_bars, "how many the histogram shows (30)" },
	{},
};
/* clang-format on */

static int draw_histogram(struct image *image, const struct graph *graph)
{
	bool any = false;
	FILE *source;

	vec_for_each(node, &graph->nodes)
		any |= node->listed;
	if (!any && graph_path) {
		note("no histogram: the selected functions call others, but no call of them was counted");
		return 0;
	}
	if (!any)
		return fail(
			"the selected functions call others, but no call of them was counted; draw the graph, with -o FILE");

	source = image_begin(image);
	render_histogram(source, graph, MIN(nr_bars, MAX_BARS), image->format);
	return finish_image(image, source, "the most-called functions");
}

static int draw_timeline(struct image *image, const struct graph *graph)
{
	FILE *source = image_begin(image);
	struct timeline timeline;

	timeline_compose(&timeline, graph, selection.time);
	render_timeline(source, &timeline, image->format);
	timeline_free(&timeline);
	return finish_image(image, source, "call rates over time");
}

static bool same_path(const char *a, const char *b)
{
	return a && b && streq(a, b);
}

static int plot(const struct arguments *arguments)
{
	struct image graph, histogram, timeline;
	struct input input;
	int err;

	if (!graph_path && !histogram_path && !timeline_path) {
		graph_path = DEFAULT_GRAPH;
		histogram_path = DEFAULT_HISTOGRAM;
	}
	if (same_path(graph_path, histogram_path) || same_path(graph_path, timeline_path) ||
	    same_path(histogram_path, timeline_path))
		return usage_error("each picture needs a file of its own");
	err = prepare_image(&graph, TOOL_DOT, graph_path)		      ?:
		      prepare_image(&histogram, TOOL_GNUPLOT, histogram_path) ?:
		      prepare_image(&timeline, TOOL_GNUPLOT, timeline_path);
	if (err)
		return err;

	err = input_load(&input, input_path(arguments), timeline_path ? INPUT_NEEDS_INTERVALS : 0);
	if (!err && graph_path)
		err = draw_graph(&graph, &input.graph);
	if (!err && histogram_path)
		err = draw_histogram(&histogram, &input.graph);
	if (!err && timeline_path)
		err = draw_timeline(&timeline, &input.graph);
	input_free(&input);
	return err;
}

const struct verb plot_verb = {
	.name = "plot",
	.synopsis = "[FILE]",
	.summary = "Draw the call graph, and a histogram of the most-called functions",
	.options =
		(const struct option_group[]){
			{ "Pictures", options }, { "", graph_options }, INPUT_OPTIONS, {} },
	.max_words = 1,
	.run = plot,
};
