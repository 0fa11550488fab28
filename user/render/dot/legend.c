// SPDX-License-Identifier: GPL-2.0-only
#include "render/dot/legend.h"
#include "util/intern.h"
#include "util/text.h"

#define HELPERS_NAMED 3
#define SEE_MORE "--nodes N, --nodes all or a narrower --filter"

#define DIFF_COLORS \
	"Blue: new, or if pale, more. Orange: gone, or if pale, fewer. Grey: unchanged, or outside the selection."

static const char *boxes_text(const struct picture *picture)
{
	const struct graph_view *view = picture->view;
	const struct metric *weight = view->weights.metric;
	const struct graph *graph = view->graph;
	const char *numbers = graph->metric->noun;
	bool outside = false, inlined = false, unhooked = false;

	if (graph->is_diff)
		return internf("Box: function, file, %s before → after. " DIFF_COLORS,
			       weight->noun);
	if (graph_view_is_reweighed(view))
		numbers = internf("%s, %s in and beneath it", numbers, weight->noun);
	vec_for_each(id, &picture->nodes) {
		const struct node *node = &graph->nodes.at[*id];

		outside |= !view->nodes[*id].selected;
		inlined |= node->host != NONE;
		unhooked |= graph_view_is_reweighed(view) && !graph_view_is_timed(view) &&
			    node->host == NONE && !node->calls;
	}
	return internf(
		"Box: function, file, %s; warmer is %s (log scale).%s%s%s An arrow has a number unless it brings all the %s.",
		numbers, weight->more, outside ? " Grey: outside the selection." : "",
		unhooked ? " White: not hooked." : "",
		!inlined			   ? "" :
		metric_is_per_stack(graph->metric) ? " Green: inlined." :
						     " Green: inlined, so not counted.",
		weight->noun);
}

static void add_styles(struct legend *legend, const struct picture *picture)
{
	for (const struct edge_style *style = edge_styles; style->color; style++) {
		bool used = false;

		vec_for_each(drawn, &picture->edges)
			used |= edge_style_of(picture->view->graph, drawn) == style;
		if (used)
			vec_push(&legend->edge_styles, style);
	}
}

static const char *ranked_by(const struct picture *picture)
{
	return picture->view->graph->is_diff ? "change" : picture->view->weights.metric->noun;
}

static void add_cut(struct legend *legend, const struct picture *picture, const char *nodes,
		    const char *cure)
{
	const char *faint = "";

	if (picture->nodes.nr >= picture->nr_candidates && !picture->nr_faint)
		return;
	if (picture->nr_faint)
		faint = internf(", without %u %s edge%s", picture->nr_faint,
				picture->view->weights.metric->is_time ? "brief" : "rare",
				plural(picture->nr_faint));
	vec_push(&legend->cuts,
		 internf("Drawn: %s of %s %s, those that lead to most %s%s. See more with %s.",
			 grouped(picture->nodes.nr).text, grouped(picture->nr_candidates).text,
			 nodes, ranked_by(picture), faint, cure));
}

static void add_folded(struct legend *legend, const struct picture *picture)
{
	string_list names = {};

	vec_for_each(id, &picture->folded)
		if (names.nr < HELPERS_NAMED)
			vec_push(&names, picture->view->graph->nodes.at[*id].name);
	if (names.nr)
		vec_push(&legend->cuts,
			 internf("Folded away: %u helper%s that everything calls (%s%s).",
				 picture->folded.nr, plural(picture->folded.nr), join(&names, ", "),
				 picture->folded.nr > names.nr ? ", …" : ""));
	vec_free(&names);
}

void legend_of_functions(struct legend *legend, const struct picture *picture)
{
	*legend = (struct legend){ .boxes = boxes_text(picture) };
	add_styles(legend, picture);
	add_cut(legend, picture, "functions", SEE_MORE);
	add_folded(legend, picture);
}

void legend_of_parts(struct legend *legend, const struct picture *picture, const char *dir)
{
	const char *part = *dir ? internf("a part of %s", dir) : "a subsystem";
	const char *unit = picture->view->weights.metric->noun;

	*legend = (struct legend){};
	if (picture->view->graph->is_diff)
		legend->boxes = internf(
			"Box: %s, and the %s of its changed functions, before → after. " DIFF_COLORS,
			part, unit);
	else
		legend->boxes = internf(
			"Box: %s, and the %s of its functions; warmer is more (log scale).%s Arrow: the %s from one to the other.",
			part, unit, *dir ? " Grey: outside it." : "", unit);
	add_cut(legend, picture, "parts", "--nodes all");
}

void legend_free(struct legend *legend)
{
	vec_free(&legend->edge_styles);
	vec_free(&legend->cuts);
}
