// SPDX-License-Identifier: GPL-2.0-only
/* How long calls took: a histogram for each function, all over one axis, for gnuplot. */
#include "render/gnuplot/charts.h"
#include "render/gnuplot/gnuplot.h"
#include "render/style.h"
#include "trace/timings.h"
#include "util/intern.h"

#define ROW_HEIGHT 64
#define BUCKET_WIDTH 52
#define MIN_BUCKETS 6

/* The share of a row that its highest bar takes. The rest is for the counts above the bars. */
#define BAR_HEIGHT 0.66

static const char *summary_of(const struct timing *timing)
{
	return internf("median %s, longest %s", latency_text(timing_percentile(timing, 50)).text,
		       latency_text(timing_percentile(timing, 100)).text);
}

static double height_of(const struct timing *timing, u32 bucket)
{
	u64 most = 1;

	for (u32 i = 0; i < NR_BUCKETS; i++)
		most = MAX(most, timing->buckets[i]);
	return MAX(BAR_HEIGHT * (double)timing->buckets[bucket] / (double)most, 0.02);
}

static void put_labels(FILE *out, const struct timing *timing, u32 row)
{
	fputs("set label ", out);
	gnuplot_string(out, timing->name);
	fprintf(out, " at graph 0, first %u.3 right offset -1,0\n", row);
	fprintf(out,
		"set label '%s' at graph 1, first %u.3 left offset 1,0 textcolor rgb '" COLOR_QUIET
		"'\n",
		summary_of(timing), row);
	fprintf(out, "set arrow from graph 0, first %u to graph 1, first %u nohead linestyle 100\n",
		row, row);
	for (u32 i = 0; i < NR_BUCKETS; i++)
		if (timing->buckets[i])
			fprintf(out, "set label '%s' at %u.5, %.3f center front\n",
				abbreviated(timing->buckets[i]).text, i,
				row + height_of(timing, i) + 0.14);
}

static void put_axes(FILE *out, u32 first, u32 end, u32 nr_rows)
{
	fprintf(out, "set xrange [%u:%u]\nset yrange [0:%u]\nunset ytics\nunset key\n", first, end,
		nr_rows);
	fputs("set xlabel 'time from entry to return (log scale)'\nset xtics nomirror out scale 0.5 (",
	      out);
	for (u32 i = first; i <= end; i++)
		fprintf(out, "%s'%s' %u", i > first ? ", " : "",
			format_time(bucket_start(i), TIME_BOUND).text, i);
	fputs(")\nset grid xtics back linestyle 100\nset border 1 linecolor rgb '" COLOR_QUIET "'\n"
	      "set style fill solid border linecolor rgb '#8a6d4b'\n",
	      out);
}

static void put_chart(FILE *out, const struct trace_view *view, const timing_list *rows, u32 nr_all,
		      enum image_format format)
{
	struct chart chart = { .height = rows->nr * ROW_HEIGHT };
	u32 first = NR_BUCKETS, end = 0;

	vec_for_each(timing, rows) {
		u32 from, to;

		used_buckets(timing, &from, &to);
		first = MIN(first, from);
		end = MAX(end, to);
		chart.left = MAX(chart.left, gnuplot_margin(timing->name));
		chart.right = MAX(chart.right, gnuplot_margin(summary_of(timing)));
	}
	for (; end - first < MIN_BUCKETS && first; end++)
		first--;
	chart.width = (end - first) * BUCKET_WIDTH;

	gnuplot_begin(
		out, &view->caption,
		rows->nr == nr_all ?
			"Calls by how long they took" :
			internf("Calls by how long they took, for the %u of %s functions with most %s",
				rows->nr, grouped(nr_all).text,
				timings_go_by_calls(view) ? "calls" : "time"),
		chart, format);
	put_axes(out, first, end, rows->nr);
	for (u32 i = 0; i < rows->nr; i++)
		put_labels(out, &rows->at[i], rows->nr - 1 - i);
	fprintf(out,
		"plot '-' using 1:2:($1+0.04):($1+0.96):2:($2+$3) with boxxyerror linecolor rgb '#%06x'\n",
		heat_color(0.7));
	for (u32 i = 0; i < rows->nr; i++)
		for (u32 bucket = 0; bucket < NR_BUCKETS; bucket++)
			if (rows->at[i].buckets[bucket])
				fprintf(out, "%u %u %.3f\n", bucket, rows->nr - 1 - i,
					height_of(&rows->at[i], bucket));
	fputs("e\n", out);
}

void render_latency(FILE *out, const struct trace_view *view, u32 limit, enum image_format format)
{
	timing_list timings = trace_timings(view), rows = {};
	u32 nr = 0;

	vec_for_each(timing, &timings)
		if (timing->times.nr && nr++ < limit)
			vec_push(&rows, *timing);
	if (rows.nr)
		put_chart(out, view, &rows, nr, format);
	vec_free(&rows);
	timings_free(&timings);
}
