// SPDX-License-Identifier: GPL-2.0-only
/* The heaviest functions as horizontal bars, for gnuplot. */
#include <ctype.h>
#include <math.h>

#include "render/gnuplot/charts.h"
#include "render/gnuplot/gnuplot.h"
#include "render/style.h"
#include "util/intern.h"
#include "util/text.h"

#define BAR_HEIGHT 22

static void put_label(FILE *out, const char *text, const char *x, u32 row, const char *how)
{
	if (!*text)
		return;
	fputs("set label ", out);
	gnuplot_string(out, text);
	fprintf(out, " at %s, first %u %s front\n", x, row, how);
}

static struct short_text tic_text(const struct metric *metric, u64 value)
{
	return metric->is_time ? format_time(value, TIME_BOUND) : abbreviated(value);
}

/* Returns the left end of the axis. */
static double put_axis(FILE *out, const struct heat_scale *scale, const struct metric *metric)
{
	double low = pow(10, floor(log10((double)scale->least * 0.9)));
	/* Past the longest bar there is room for its number. */
	double high = (double)scale->most * pow((double)scale->most / low, 0.22);

	low = MAX(low, 0.5);
	fprintf(out, "set logscale x\nset xrange [%g:%g]\n", low, high);
	fprintf(out, "set xlabel '%s (log scale)'\nset xtics nomirror out scale 0.5 (",
		metric->noun);
	for (u64 tic = 1; tic <= scale->most; tic *= 10) {
		fprintf(out, "%s'%s' %" PRIu64 ".0", tic > 1 ? ", " : "",
			tic_text(metric, tic).text, tic);
		if ((double)scale->most < 300 * low)
			fprintf(out, ", '%s' %" PRIu64 ".0, '%s' %" PRIu64 ".0",
				tic_text(metric, 2 * tic).text, 2 * tic,
				tic_text(metric, 5 * tic).text, 5 * tic);
	}
	fputs(")\nset grid xtics back linestyle 100\nset border 1 linecolor rgb '" COLOR_QUIET
	      "'\n",
	      out);
	return low;
}

/* At least one listed node must have a weight. */
void render_histogram(FILE *out, const struct graph_view *view, u32 nr_bars,
		      enum image_format format)
{
	const struct graph *graph = view->graph;
	index_list bars = graph_view_listed(view);
	struct chart chart = { .width = 520 };
	struct heat_scale scale = {};
	const struct metric *metric = view->weights.metric;
	u32 nr_listed;
	double low;

	/* A function whose calls never returned has no time. */
	while (!view->weights.nodes[bars.at[bars.nr - 1]])
		bars.nr--;
	nr_listed = bars.nr;
	bars.nr = MIN(bars.nr, nr_bars);
	chart.height = bars.nr * BAR_HEIGHT;
	vec_for_each(id, &bars) {
		const struct node *node = &graph->nodes.at[*id];

		heat_include(&scale, node_weight(view, node));
		chart.left = MAX(chart.left, gnuplot_margin(node->name));
		chart.right = MAX(chart.right, gnuplot_margin(node_origin(node)));
	}

	gnuplot_begin(out, &view->caption,
		      bars.nr == nr_listed ? internf("%c%s by function", toupper(*metric->noun),
						     metric->noun + 1) :
					     internf("The %u %s of %s functions", bars.nr,
						     metric->superlative, grouped(nr_listed).text),
		      chart, format);
	low = put_axis(out, &scale, metric);
	fprintf(out, "set yrange [%u.5:0.5]\nunset ytics\nunset key\n", bars.nr);
	fputs("set style fill solid border linecolor rgb '#8a6d4b'\n", out);

	/*
	 * Names are labels: gnuplot reads a tic's text as a format, and splits a text in the
	 * data.
	 */
	for (u32 i = 0; i < bars.nr; i++) {
		const struct node *node = &graph->nodes.at[bars.at[i]];

		put_label(out, node->name, "graph 0", i + 1, "right offset -1,0");
		put_label(out, metric_exact(metric, node_weight(view, node)).text,
			  internf("first %" PRIu64 ".0", node_weight(view, node)), i + 1,
			  "left offset 0.6,0");
		put_label(out, node_origin(node), "graph 1", i + 1,
			  "left offset 1,0 textcolor rgb '" COLOR_QUIET "'");
	}

	fprintf(out,
		"plot '-' using 2:1:(%g):2:($1-0.36):($1+0.36):3 with boxxyerror linecolor rgb variable notitle\n",
		low);
	for (u32 i = 0; i < bars.nr; i++) {
		u64 weight = view->weights.nodes[bars.at[i]];

		fprintf(out, "%u %" PRIu64 " %u\n", i + 1, weight,
			heat_color(0.3 + 0.7 * heat_of(&scale, weight)));
	}
	fputs("e\n", out);
	vec_free(&bars);
}
