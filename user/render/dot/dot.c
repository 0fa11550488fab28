// SPDX-License-Identifier: GPL-2.0-only
/*
 * Nodes are numbered and labels are HTML, so text from a recording appears only in labels,
 * where dot_text() quotes it.
 */
#include "render/dot/dot.h"
#include "render/dot/edge-style.h"
#include "render/dot/stacking.h"
#include "render/style.h"
#include "util/intern.h"
#include "util/text.h"

#define FONTS FONT ",Verdana,sans-serif"

/* A little space between a label's lines, or a name's underscores would touch the line below. */
#define SPACER "<br/><font point-size=\"2\"> <br/></font>"

/* An edge with this share of its callee's weight needs no number of its own. */
#define MOST_WEIGHT 0.99

struct dot_writer {
	FILE *out;
	const struct picture *picture;
	const struct graph_view *view;
	const struct graph *graph;
	node_group_fn *cluster;
	bool plain_neighbours;
	bool with_ids;
	const char *dir; /* of an overview, or NULL */

	struct heat_scale node_heat, edge_heat;
	u32 *number; /* of each drawn node */
	struct stacking *stacking;
};

/* Quote @text for an HTML label. */
static void dot_text(FILE *out, const char *text)
{
	for (; *text; text++) {
		/* Even in HTML, dot expands \N and the like. */
		if (*text == '\\')
			fputs("\\\\", out);
		else if (strchr("&<>\"[]", *text))
			fprintf(out, "&#%d;", *text);
		else
			fputc(*text, out);
	}
}

static const char *weight_text(const struct dot_writer *d, u64 before, u64 after)
{
	const struct metric *metric = d->view->weights.metric;

	if (d->graph->is_diff && before != after)
		return internf("%s → %s", metric_brief(metric, before).text,
			       metric_brief(metric, after).text);
	return intern(metric_brief(metric, after).text);
}

static const char *exact_weight(const struct dot_writer *d, u64 weight)
{
	const struct metric *metric = d->view->weights.metric;

	return weight ? metric_amount(metric, weight) :
			internf("no %s", metric->is_time ? "time known" :
							   internf("%s counted", metric->unit));
}

/* Return "12×", or with another weight "12×  3.40 ms". */
static const char *node_numbers(const struct dot_writer *d, const struct node *node)
{
	u64 before = node_weight_before(d->view, node), weight = node_known_weight(d->view, node);
	const char *text = weight_text(d, before, weight);

	if (!node->calls && weight + before && graph_view_is_timed(d->view))
		return text;
	if (!node->calls && !d->dir)
		return node->host == NONE ? "" : "inlined";
	if (d->graph->metric->unit_ns)
		return weight || before ? text : "";
	if (!graph_view_is_reweighed(d->view))
		return weight || before ? internf("%s×", text) : "";
	if (d->graph->is_diff || d->dir)
		return weight || before ? text : "";
	return internf("%s×%s%s", abbreviated(node->calls).text, weight ? "  " : "",
		       weight ? text : "");
}

static void put_label(struct dot_writer *d, const struct node *node)
{
	const char *origin = d->cluster == node_file && node->defined.file ? "" : node_origin(node);
	const char *count = node_numbers(d, node);
	FILE *out = d->out;

	fprintf(out, "<font color=\"%s\">",
		node_marks(d->view, node)->selected ? COLOR_TEXT : COLOR_QUIET);
	dot_text(out, skip_prefix(node->name, d->dir ?: "") ?: node->name);
	fputs("</font>", out);
	if (!*origin && !*count)
		return;
	fprintf(out, SPACER "<font point-size=\"10.5\" color=\"%s\">",
		node_marks(d->view, node)->selected ? "#3c4043" : COLOR_QUIET);
	dot_text(out, origin);
	fprintf(out, "%s%s</font>", *origin && *count ? "  " : "", count);
}

static u32 fill_of(const struct dot_writer *d, const struct node *node)
{
	u64 before = node_weight_before(d->view, node), weight = node_known_weight(d->view, node);

	if (!node_marks(d->view, node)->selected)
		return d->plain_neighbours ? 0xffffff : 0xf1f3f4;
	if (d->graph->is_diff && weight > before)
		return before ? 0xd9ebfa : 0x8fc4f0;
	if (d->graph->is_diff)
		return weight ? 0xfde6cf : 0xf9b572;
	if (node->host != NONE)
		return 0xe9f5e9;
	return weight ? heat_color(heat_of(&d->node_heat, weight)) : 0xffffff;
}

static u32 outline_of(const struct dot_writer *d, const struct node *node)
{
	if (!node_marks(d->view, node)->selected)
		return d->plain_neighbours ? 0xffffff : 0xc4c7cb;
	return node->host != NONE ? 0x6aa36d : 0x7d7468;
}

static void put_node(struct dot_writer *d, u32 id)
{
	const struct node *node = &d->graph->nodes.at[id];

	fprintf(d->out, "\tn%u [label=<", d->number[id]);
	put_label(d, node);
	/* A tooltip is expanded twice, so it takes no text from the recording. */
	fprintf(d->out, ">, fillcolor=\"#%06x\", color=\"#%06x\", tooltip=\"%s\"", fill_of(d, node),
		outline_of(d, node), exact_weight(d, node_known_weight(d->view, node)));
	if (d->plain_neighbours && !node_marks(d->view, node)->selected)
		fputs(", shape=plaintext", d->out);
	if (d->with_ids)
		fprintf(d->out, ", id=\"box%u\"", d->number[id]);
	fputs("];\n", d->out);
}

/* dot cannot keep nodes in a column, so a stack is one node, with a port for each function. */
static void put_stack(struct dot_writer *d, u32 id)
{
	FILE *out = d->out;

	if (d->stacking[id].top == NONE)
		put_node(d, id);
	if (d->stacking[id].top != id)
		return;

	fprintf(out,
		"\tn%u [shape=plain, style=\"\", tooltip=\" \", label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"0\">\n",
		d->number[id]);
	for (;;) {
		const struct node *node = &d->graph->nodes.at[id];
		const struct drawn_edge *down = d->stacking[id].down;

		fprintf(out,
			"\t\t<tr><td port=\"p%u\"><table style=\"rounded\" border=\"1\" cellspacing=\"0\" cellpadding=\"4\" bgcolor=\"#%06x\" color=\"#%06x\"",
			d->number[id], fill_of(d, node), outline_of(d, node));
		/* dot keeps a table's id only if the table is a link. */
		if (d->with_ids)
			fprintf(out, " id=\"box%u\" href=\"#\"", d->number[id]);
		fputs("><tr><td border=\"0\">", out);
		put_label(d, node);
		fputs("</td></tr></table></td></tr>\n", out);
		if (!down)
			break;
		fprintf(out,
			"\t\t<tr><td><font point-size=\"9\" color=\"%s\">▼ %s</font></td></tr>\n",
			edge_style_of(d->graph, down)->color, edge_style_of(d->graph, down)->word);
		id = down->to;
	}
	fputs("\t</table>>];\n", out);
}

static void put_nodes(struct dot_writer *d)
{
	VEC(index_list) clusters = {};
	struct keymap ids = {};

	vec_for_each(id, &d->picture->nodes) {
		const char *name = d->cluster ? d->cluster(&d->graph->nodes.at[*id]) : NULL;
		u32 cluster;

		if (!name) {
			put_stack(d, *id);
			continue;
		}
		cluster = keymap_add(&ids, KEY(KEY_PTR(name)));
		while (cluster >= clusters.nr)
			vec_push(&clusters, {});
		vec_push(&clusters.at[cluster], *id);
	}

	vec_for_each(members, &clusters) {
		fprintf(d->out, "\tsubgraph cluster_%td {\n\tlabel=<", members - clusters.at);
		dot_text(d->out, d->cluster(&d->graph->nodes.at[members->at[0]]));
		fputs(">; labelloc=t; fontsize=13; tooltip=\" \";\n"
		      "\tstyle=\"rounded,filled\"; color=\"#b8c4d6\"; fillcolor=\"#f5f8fc\";\n",
		      d->out);
		vec_for_each(id, members)
			put_stack(d, *id);
		fputs("\t}\n", d->out);
		vec_free(members);
	}
	vec_free(&clusters);
	keymap_free(&ids);
}

static void put_end(struct dot_writer *d, u32 id, char side)
{
	if (d->stacking[id].top == NONE)
		fprintf(d->out, "n%u", d->number[id]);
	else
		fprintf(d->out, "n%u:p%u:%c", d->number[d->stacking[id].top], d->number[id], side);
}

/* An edge needs a number unless it brings nearly all of its callee's weight. Returns NULL for none. */
static const char *edge_label(const struct dot_writer *d, const struct drawn_edge *drawn)
{
	const struct node *to = &d->graph->nodes.at[drawn->to];
	u64 before = edge_weight_before(d->view, drawn->edge);
	u64 of_callee = node_known_weight(d->view, to) + node_weight_before(d->view, to);

	if (!drawn->weight && !before)
		return NULL;
	return (double)(drawn->weight + before) < MOST_WEIGHT * (double)of_callee ?
		       weight_text(d, before, drawn->weight) :
		       NULL;
}

static bool is_main_edge(const struct dot_writer *d, const struct drawn_edge *drawn)
{
	__autofree edge_list ranked = graph_view_ranked(d->view, &d->graph->nodes.at[drawn->to].in);

	return ranked.nr && drawn->edge == ranked.at[0];
}

static void put_counts(struct dot_writer *d, const struct drawn_edge *drawn)
{
	bool is_unproven = drawn->edge && drawn->edge->kinds & EDGE_UNPROVEN;
	bool is_main = is_main_edge(d, drawn);
	double heat = is_unproven ? 0 : heat_of(&d->edge_heat, drawn->rank);
	const char *label;

	fprintf(d->out, ", penwidth=%.1f, weight=%d", 0.7 + 1.6 * heat, is_main ? 4 : 1);
	if (drawn->handoffs && !drawn->weight) {
		fprintf(d->out, ", tooltip=\"%s hand-off%s\"", grouped(drawn->handoffs).text,
			plural(drawn->handoffs));
		label = intern(abbreviated(drawn->handoffs).text);
	} else {
		fprintf(d->out, ", tooltip=\"%s\"", exact_weight(d, drawn->weight));
		label = edge_label(d, drawn);
	}
	if (label)
		fprintf(d->out, ", label=\"%s\"", label);
}

static void put_drawn_edge(struct dot_writer *d, const struct drawn_edge *drawn)
{
	if (d->stacking[drawn->from].down == drawn)
		return;
	fputc('\t', d->out);
	put_end(d, drawn->from, 'e');
	fputs(" -> ", d->out);
	put_end(d, drawn->to, 'w');
	fprintf(d->out, " [color=\"%s\"%s", edge_style_of(d->graph, drawn)->color,
		edge_style_of(d->graph, drawn)->attributes);
	if (d->with_ids)
		fprintf(d->out, ", id=\"arrow%u_%u\"", d->number[drawn->from],
			d->number[drawn->to]);
	if (!drawn_edge_is_residual(drawn))
		put_counts(d, drawn);
	else if (drawn->weight)
		fprintf(d->out, ", penwidth=1.4, tooltip=\"%s\", label=\"%s\"",
			exact_weight(d, drawn->weight),
			weight_text(d, drawn->weight, drawn->weight));
	else
		fputs(", penwidth=1.4, tooltip=\" \"", d->out);
	fputs("];\n", d->out);
}

static void put_row(FILE *out, const char *color, const char *text)
{
	fprintf(out, "\t\t<tr><td align=\"left\"><font color=\"%s\">", color);
	dot_text(out, text);
	fputs("</font></td></tr>\n", out);
}

static void put_styles_row(FILE *out, const struct legend *legend)
{
	if (!legend->edge_styles.nr)
		return;
	fputs("\t\t<tr><td align=\"left\">", out);
	vec_for_each(style, &legend->edge_styles) {
		fprintf(out, "<font color=\"%s\">", (*style)->color);
		dot_text(out, internf("%s %s", (*style)->sample, (*style)->meaning));
		fputs("&#8195;&#8195;</font>", out);
	}
	fputs("</td></tr>\n", out);
}

static void put_legend(FILE *out, const struct caption *caption, const struct legend *legend)
{
	fputs("\tlabel=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"2\">\n"
	      "\t\t<tr><td align=\"left\"><font point-size=\"18\">",
	      out);
	dot_text(out, caption_title(caption));
	fputs("</font></td></tr>\n", out);
	vec_for_each(alert, &caption->alerts)
		put_row(out, COLOR_LOSS, *alert);
	vec_for_each(remark, &caption->remarks)
		put_row(out, COLOR_TEXT, *remark);
	put_row(out, COLOR_QUIET, legend->boxes);
	put_styles_row(out, legend);
	vec_for_each(cut, &legend->cuts)
		put_row(out, COLOR_QUIET, *cut);
	fputs("\t\t<tr><td height=\"12\"></td></tr></table>>;\n", out);
}

void render_dot(FILE *out, const struct dot_graph *dot_graph, enum dot_purpose purpose)
{
	const struct picture *picture = &dot_graph->picture;
	const struct graph_view *view = picture->view;
	const struct graph *graph = view->graph;
	struct dot_writer d = {
		.out = out,
		.picture = picture,
		.view = view,
		.graph = graph,
		.cluster = dot_graph->cluster,
		.plain_neighbours = dot_graph->plain_neighbours,
		.with_ids = purpose == DOT_FOR_PAGE,
		.dir = dot_graph->overview.dir,
	};

	/* An overview is not deep, and a stack would hide the counts of its arrows. */
	d.stacking = plan_stacking(picture, d.cluster, purpose != DOT_AS_SOURCE && !d.dir);
	d.number = xcalloc(graph->nodes.nr, sizeof(*d.number));
	vec_for_each(id, &picture->nodes) {
		d.number[*id] = id - picture->nodes.at;
		if (view->nodes[*id].selected)
			heat_include(&d.node_heat, node_weight(view, &graph->nodes.at[*id]));
	}
	vec_for_each(drawn, &picture->edges)
		heat_include(&d.edge_heat, drawn->rank);

	fputs("digraph kmag {\n"
	      "\trankdir=LR; ranksep=0.4; nodesep=0.16; pad=0.25; newrank=true; tooltip=\" \";\n"
	      "\tfontname=\"" FONTS "\"; fontsize=12; labelloc=t; labeljust=l;\n"
	      "\tnode [shape=box, style=\"rounded,filled\", fontname=\"" FONTS
	      "\", fontsize=13.5,\n"
	      "\t      fontcolor=\"" COLOR_TEXT
	      "\", color=\"#8a6d4b\", margin=\"0.08,0.04\", height=0.3];\n"
	      "\tedge [fontname=\"" FONTS "\", fontsize=9, fontcolor=\"" COLOR_QUIET "\",\n"
	      "\t      arrowsize=0.6];\n",
	      out);
	/*
	 * An overview goes from the system calls down to the drivers, as kernels are usually
	 * drawn.
	 */
	if (d.dir)
		fputs("\trankdir=TB; ranksep=0.2; nodesep=0.3; node [margin=\"0.14,0.05\"];\n",
		      out);
	put_nodes(&d);
	vec_for_each(drawn, &picture->edges)
		put_drawn_edge(&d, drawn);
	/* The legend is the graph's label. It comes last, or the clusters would inherit it. */
	if (purpose != DOT_FOR_PAGE)
		put_legend(out, &view->caption, &dot_graph->legend);
	fputs("}\n", out);
	free(d.stacking);
	free(d.number);
}
