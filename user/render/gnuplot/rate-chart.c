// SPDX-License-Identifier: GPL-2.0-only
/* Call rates over time, for gnuplot. */
#include "render/gnuplot/charts.h"
#include "render/gnuplot/gnuplot.h"
#include "util/intern.h"
#include "util/text.h"

/* The width in pixels of the key's sample of a curve. */
#define KEY_SAMPLE 46

_Static_assert(TIMELINE_FUNCTIONS <= MAX_CURVES, "each function needs a colour");

static void put_step(FILE *out, const struct timeline *timeline, u32 step, u64 ns)
{
	fprintf(out, "%.9f", (double)ns / NSEC_PER_SEC);
	for (u32 i = 0; i <= timeline->nodes.nr; i++)
		fprintf(out, " %.6g", MAX(timeline->rates[step][i], 1e-9));
	fputc('\n', out);
}

static void put_axes(FILE *out, const struct timeline *timeline)
{
	double most = 10;

	for (u32 i = 0; i < timeline->nr_steps; i++)
		most = MAX(most, timeline->rates[i][0]);
	fprintf(out, "set xrange [%.9f:%.9f]\nset yrange [%g:%g]\n",
		(double)timeline->from_ns / NSEC_PER_SEC, (double)timeline->to_ns / NSEC_PER_SEC,
		MAX(most / 1e4, 0.9), most * 1.5);
	fprintf(out, "set ylabel '%ss a second (log scale)'\n", timeline->caption.metric->unit);
	/* gnuplot's six digits would give all ticks of a short range one label. */
	fputs("set format x '%.13g'\nset logscale y\nset format y '%.0s%c'\n", out);
	gnuplot_curve_axes(out, "seconds");
}

void render_timeline(FILE *out, const struct timeline *timeline, enum image_format format)
{
	const struct graph *graph = timeline->view->graph;
	struct chart chart = { .width = 820, .height = 380, .left = 90, .right = 240 };

	vec_for_each(id, &timeline->nodes)
		chart.right =
			MAX(chart.right, KEY_SAMPLE + gnuplot_margin(graph->nodes.at[*id].name));
	gnuplot_begin(out, &timeline->caption,
		      internf("Call rates, in steps of %s", duration_text(timeline->step_ns).text),
		      chart, format);
	put_axes(out, timeline);

	fputs("$rates << END\n", out);
	for (u32 i = 0; i < timeline->nr_steps; i++) {
		put_step(out, timeline, i, timeline_step(timeline, i).from_ns);
		put_step(out, timeline, i, timeline_step(timeline, i).to_ns);
	}
	fprintf(out,
		"END\nplot $rates using 1:2 with filledcurves x1 fillcolor rgb '#e3e6ea' title 'all %sfunctions'",
		selection_narrows_functions(timeline->view->selection) ? "selected " : "");
	for (u32 i = 0; i < timeline->nodes.nr; i++) {
		/* Thinner each time, so that equal rates do not hide each other. */
		fprintf(out,
			", \\\n\t$rates using 1:%u with lines linewidth %.1f linecolor rgb '%s' title ",
			i + 3, 3.5 - 0.5 * i, curve_colors[i]);
		gnuplot_string(out, graph->nodes.at[timeline->nodes.at[i]].name);
	}
	fputc('\n', out);
}
