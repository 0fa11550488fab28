// SPDX-License-Identifier: GPL-2.0-only
/* A struct's members over time, with a curve for each member of each object, for gnuplot. */
#include "render/gnuplot/charts.h"
#include "render/gnuplot/gnuplot.h"
#include "render/style.h"
#include "util/intern.h"

#define MAX_LEVELS 40
#define MAX_LABEL 60

struct curve {
	const char *title;
	index_list changes;
};

struct history {
	const struct trace *trace;
	VEC(struct curve) curves;
	bool by_name; /* the values are no amounts, so each gets a level of the y axis */
	struct keymap level_ids;
	string_list levels;
};

static int curve_cmp(const void *left, const void *right)
{
	const struct curve *a = left, *b = right;

	return CMP(b->changes.nr, a->changes.nr) ?: CMP(a->changes.at[0], b->changes.at[0]);
}

static void find_curves(struct history *history, const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	struct short_text buffer;
	struct keymap ids = {};

	vec_for_each(change, &trace->changes) {
		const struct member *member = &trace->members.at[change->member];
		const char *title;
		u32 id;

		if (!trace_view_has_change(view, change))
			continue;
		title = internf("%s %s", value_text(trace, &member->type, change->object, &buffer),
				member->name);
		id = keymap_add(&ids, KEY(KEY_PTR(title)));
		while (id >= history->curves.nr)
			vec_push(&history->curves, { title });
		vec_push(&history->curves.at[id].changes, change - trace->changes.at);
	}
	vec_sort(&history->curves, curve_cmp);
	keymap_free(&ids);
}

static bool is_amount(const struct trace *trace, const struct change *change)
{
	const struct value_type *type = &trace->members.at[change->member].type;

	return !type->set && (type->class == CLASS_SIGNED || type->class == CLASS_UNSIGNED) &&
	       change->from.kind == VALUE_NUMBER && change->to.kind == VALUE_NUMBER;
}

static double height_of(struct history *history, const struct change *change, struct captured value)
{
	const struct value_type *type = &history->trace->members.at[change->member].type;
	struct short_text buffer;
	const char *text;
	u32 level;

	if (!history->by_name)
		return type->class == CLASS_SIGNED ? (double)(s64)value.number :
						     (double)value.number;
	text = intern(value_text(history->trace, type, value, &buffer));
	level = keymap_add(&history->level_ids, KEY(KEY_PTR(text)));
	if (level == history->levels.nr)
		vec_push(&history->levels, text);
	return level;
}

static u32 margin_for(const char *text)
{
	return 30 + (u32)(1.1 * CHAR_WIDTH * MIN(text_width(text), MAX_LABEL));
}

/* Choose the chart's size, and give each value its level. */
static struct chart measure(struct history *history, u32 nr_curves, u64 *end_ns)
{
	struct chart chart = { .width = 820, .height = 380, .left = 90 };
	const struct change *changes = history->trace->changes.at;

	for (u32 i = 0; i < nr_curves; i++)
		vec_for_each(id, &history->curves.at[i].changes)
			history->by_name |= !is_amount(history->trace, &changes[*id]);
	for (u32 i = 0; i < nr_curves; i++) {
		chart.right = MAX(chart.right, 40 + margin_for(history->curves.at[i].title));
		vec_for_each(id, &history->curves.at[i].changes) {
			height_of(history, &changes[*id], changes[*id].from);
			height_of(history, &changes[*id], changes[*id].to);
			*end_ns = MAX(*end_ns, changes[*id].ns);
		}
	}
	vec_for_each(level, &history->levels)
		chart.left = MAX(chart.left, margin_for(*level));
	chart.height = MAX(chart.height, 18 * MIN(history->levels.nr, MAX_LEVELS));
	return chart;
}

/* The levels are labels, since gnuplot reads a tic's text as a format. */
static void put_levels(FILE *out, const string_list *levels)
{
	fprintf(out, "set yrange [-0.5:%u.5]\nset ytics 1 format ''\n", levels->nr - 1);
	for (u32 i = 0; i < levels->nr; i += 1 + (levels->nr - 1) / MAX_LEVELS) {
		fputs("set label ", out);
		gnuplot_string(out, levels->at[i]);
		fprintf(out, " at graph 0, first %u right offset -1,0\n", i);
	}
}

/* A curve ends at its last change: what became of the object after that is not known. */
static void put_curve(FILE *out, struct history *history, u32 nth)
{
	fprintf(out, "$curve%u << END\n", nth);
	vec_for_each(id, &history->curves.at[nth].changes) {
		const struct change *change = &history->trace->changes.at[*id];
		double ms = (double)change->ns / NSEC_PER_MSEC;

		fprintf(out, "%.6f %.17g NaN\n", ms, height_of(history, change, change->from));
		fprintf(out, "%.6f %.17g %.17g\n", ms, height_of(history, change, change->to),
			height_of(history, change, change->to));
	}
	fputs("END\n", out);
}

static void put_chart(FILE *out, struct history *history, const struct trace_view *view,
		      enum image_format format)
{
	u32 nr = MIN(history->curves.nr, MAX_CURVES);
	const char *heading = internf("struct %s over time", view->trace->structure);
	u64 end_ns = 1;
	struct chart chart = measure(history, nr, &end_ns);

	if (nr < history->curves.nr)
		heading = internf(
			"%s: the %u busiest of %u curves; choose with --members and --object",
			heading, nr, history->curves.nr);
	gnuplot_begin(out, &view->caption, heading, chart, format);
	fprintf(out, "set xrange [0:%.9f]\n", 1.02 * (double)end_ns / NSEC_PER_MSEC);
	gnuplot_curve_axes(out, "milliseconds");
	fputs("set offsets 0, 0, graph 0.04, graph 0.04\n", out);
	if (history->by_name)
		put_levels(out, &history->levels);
	for (u32 i = 0; i < nr; i++)
		put_curve(out, history, i);
	for (u32 i = 0; i < nr; i++) {
		/* Thinner each time, so that equal values do not hide each other. */
		fprintf(out,
			"%s $curve%u using 1:3 with points pointtype 7 pointsize 0.7 linecolor rgb '%s' notitle, "
			"$curve%u using 1:2 with lines linewidth %.1f linecolor rgb '%s' title ",
			i ? "," : "plot", i, curve_colors[i], i, 3 - 0.4 * i, curve_colors[i]);
		gnuplot_string(out, history->curves.at[i].title);
	}
	fputc('\n', out);
}

void render_history(FILE *out, const struct trace_view *view, enum image_format format)
{
	struct history history = { view->trace };

	find_curves(&history, view);
	if (history.curves.nr)
		put_chart(out, &history, view, format);
	vec_for_each(curve, &history.curves)
		vec_free(&curve->changes);
	vec_free(&history.curves);
	vec_free(&history.levels);
	keymap_free(&history.level_ids);
}
