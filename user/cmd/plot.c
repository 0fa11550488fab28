// SPDX-License-Identifier: GPL-2.0-only
/* kmag plot, also installed as kmag-plot: draws pictures of a recording. */
#include "cli/load-options.h"
#include "cli/output-options.h"
#include "cli/verb.h"
#include "render/plots.h"

#define DEFAULT_GRAPH "kmag-graph.svg"
#define DEFAULT_HISTOGRAM "kmag-histogram.svg"

/* clang-format off */
static const struct option own_options[] = {
	{ "output", 'o', "FILE", OPT_STRING(struct plot_options, paths[PLOT_GRAPH]),
	  "draw the call graph: .svg, .pdf, .png, .dot or .html (" DEFAULT_GRAPH ")" },
	{ "histogram", 0, "FILE", OPT_STRING(struct plot_options, paths[PLOT_HISTOGRAM]),
	  "draw the most-called functions: .svg, .pdf, .png, .gp (" DEFAULT_HISTOGRAM ")" },
	{ "timeline", 0, "FILE", OPT_STRING(struct plot_options, paths[PLOT_TIMELINE]),
	  "draw call rates over time; needs a recording made with --interval" },
	{ "flame", 0, "FILE", OPT_STRING(struct plot_options, paths[PLOT_FLAME]),
	  "draw a flame graph: .svg; needs a recording with chains" },
	{ "latency", 0, "FILE", OPT_STRING(struct plot_options, paths[PLOT_LATENCY]),
	  "draw histograms of how long calls took; needs a trace" },
	{ "history", 0, "FILE", OPT_STRING(struct plot_options, paths[PLOT_HISTORY]),
	  "draw the values of a struct's members over time; needs a trace of a struct" },
	{},
};
/* clang-format on */

static bool names_a_picture(const struct plot_options *options)
{
	for (int i = 0; i < NR_PLOTS; i++)
		if (options->paths[i])
			return true;
	return false;
}

static int run_plot(void *parsed, const struct arguments *arguments)
{
	struct plot_options *options = parsed;
	const struct focus *focus = &options->draw.focus;
	const char **paths = options->paths;

	if ((focus->object || focus->members.nr) && !paths[PLOT_LATENCY] && !paths[PLOT_HISTORY])
		return usage_error("--members and --object go with --history or --latency");
	if (has_flame_options(&options->draw.flame) && !paths[PLOT_FLAME])
		return usage_error("--zoom and --highlight go with --flame");
	if (!names_a_picture(options)) {
		paths[PLOT_GRAPH] = DEFAULT_GRAPH;
		paths[PLOT_HISTOGRAM] = DEFAULT_HISTOGRAM;
	}
	return plot_recording(recording_operand(arguments, 0), options);
}

static const struct option_group groups[] = {
	{ "Pictures", own_options },
	{ "", histogram_options, offsetof(struct plot_options, draw) },
	{ "Call graph", graph_options, offsetof(struct plot_options, draw) },
	{ "Flame graph", flame_options, offsetof(struct plot_options, draw.flame) },
	{ "For a trace", focus_options, offsetof(struct plot_options, draw.focus) },
	LOAD_GROUPS(struct plot_options, load),
	{},
};

const struct verb plot_verb = {
	.name = "plot",
	.synopsis = "[FILE]",
	.summary = "Draw the call graph, and a histogram of the most-called functions",
	.groups = groups,
	VERB_OPTIONS(struct plot_options),
	.max_operands = 1,
	.run = run_plot,
};
