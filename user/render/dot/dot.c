// SPDX-License-Identifier: GPL-2.0-only
/*
 * The call graph, for Graphviz. Nodes are numbered and labels are HTML, so text
 * from a recording appears in one kind of place only, through dot_text().
 */
#include "render/dot/dot.h"
#include "render/dot/edge-style.h"
#include "render/dot/stacking.h"
#include "render/style.h"
#include "util/intern.h"
#include "util/text.h"

#define FONTS FONT ",Verdana,sans-serif"

/* Or the underscores of a name would touch the line below. */
#define SPACER "<br/><font point-size=\"2\"> <br/></font>"

/* An arrow with this share of its callee's calls needs no number of its own. */
#define MOST_CALLS 0.99

struct drawing {
	FILE *out;
	const struct picture *picture;
	const struct graph *graph;
	cluster_fn *cluster;
	bool plain_neighbours;
	bool with_ids;
	const char *dir; /* of an overview, or NULL */
	struct graph_times times;
	struct heat_scale node_heat, edge_heat;
	u32 *number; /* of each drawn node */
	struct stacking *stacking;
};

/* For an HTML label. */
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

static const char *count_text(const struct graph *graph, u64 before, u64 calls)
{
	if (graph->is_diff && before != calls)
		return internf("%s → %s", abbreviated(before).text, abbreviated(calls).text);
	return intern(abbreviated(calls).text);
}

static const char *exact_count(const struct drawing *d, u64 calls)
{
	const char *unit = profile_unit(d->graph->profile);

	return calls ? internf("%s %s%s", grouped(calls).text, unit, plural(calls)) :
		       internf("no %s counted", unit);
}

static u64 node_weight(const struct drawing *d, const struct node *node)
{
	return d->times.node_ns ? d->times.node_ns[node - d->graph->nodes.at] : node->calls;
}

/* A hand-off that bridges nodes is no link of the graph's, and has no time. */
static u64 edge_weight(const struct drawing *d, const struct graph_edge *edge)
{
	if (!d->times.edge_ns)
		return edge->flow;
	return edge_only_hands_off(edge) ? 0 : d->times.edge_ns[edge - d->graph->edges.at];
}

static void put_label(struct drawing *d, const struct node *node)
{
	const char *origin = d->cluster == node_file && node->defined.file ? "" : node_origin(node);
	const char *count = node->host == NONE ? "" : "inlined";
	FILE *out = d->out;

	if (node->calls || node->calls_before)
		count = internf("%s×", count_text(d->graph, node->calls_before, node->calls));
	if (d->times.node_ns && node->calls && node_weight(d, node))
		count = internf("%s  %s", count, time_text(node_weight(d, node)).text);
	fprintf(out, "<font color=\"%s\">", node->selected ? COLOR_TEXT : COLOR_QUIET);
	dot_text(out, skip_prefix(node->name, d->dir ?: "") ?: node->name);
	fputs("</font>", out);
	if (!*origin && !*count)
		return;
	fprintf(out, SPACER "<font point-size=\"10.5\" color=\"%s\">",
		node->selected ? "#3c4043" : COLOR_QUIET);
	dot_text(out, origin);
	fprintf(out, "%s%s</font>", *origin && *count ? "  " : "", count);
}

static u32 fill_of(const struct drawing *d, const struct node *node)
{
	if (!node->selected)
		return d->plain_neighbours ? 0xffffff : 0xf1f3f4;
	if (d->graph->is_diff && node->calls > node->calls_before)
		return node->calls_before ? 0xd9ebfa : 0x8fc4f0;
	if (d->graph->is_diff)
		return node->calls ? 0xfde6cf : 0xf9b572;
	if (node->host != NONE)
		return 0xe9f5e9;
	return node->calls ? heat_color(heat_of(&d->node_heat, node_weight(d, node))) : 0xffffff;
}

static u32 outline_of(const struct drawing *d, const struct node *node)
{
	if (!node->selected)
		return d->plain_neighbours ? 0xffffff : 0xc4c7cb;
	return node->host != NONE ? 0x6aa36d : 0x7d7468;
}

static void put_node(struct drawing *d, u32 id)
{
	const struct node *node = &d->graph->nodes.at[id];

	fprintf(d->out, "\tn%u [label=<", d->number[id]);
	put_label(d, node);
	/* A tooltip is expanded twice, so it takes no text from the recording. */
	fprintf(d->out, ">, fillcolor=\"#%06x\", color=\"#%06x\", tooltip=\"%s\"", fill_of(d, node),
		outline_of(d, node), exact_count(d, node->calls));
	if (d->plain_neighbours && !node->selected)
		fputs(", shape=plaintext", d->out);
	if (d->with_ids)
		fprintf(d->out, ", id=\"box%u\"", d->number[id]);
	fputs("];\n", d->out);
}

/* To dot a stack is one node, with a port for each function: it cannot keep nodes in a row. */
static void put_stack(struct drawing *d, u32 id)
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
		/* Only a table that is a link keeps its id. */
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

static void put_nodes(struct drawing *d)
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

static void put_end(struct drawing *d, u32 id, char side)
{
	if (d->stacking[id].top == NONE)
		fprintf(d->out, "n%u", d->number[id]);
	else
		fprintf(d->out, "n%u:p%u:%c", d->number[d->stacking[id].top], d->number[id], side);
}

static void put_counts(struct drawing *d, const struct graph_edge *edge)
{
	const struct node *to = edge_callee(d->graph, edge);
	double heat = edge->kinds & EDGE_UNPROVEN ? 0 :
						    heat_of(&d->edge_heat, edge_weight(d, edge));

	fprintf(d->out, ", penwidth=%.1f, weight=%d", 0.7 + 1.6 * heat,
		edge == to->in.at[0] ? 4 : 1);
	if (edge->handoffs && !edge->calls) {
		fprintf(d->out, ", tooltip=\"%s hand-off%s\", label=\"%s\"",
			grouped(edge->handoffs).text, plural(edge->handoffs),
			abbreviated(edge->handoffs).text);
		return;
	}
	fprintf(d->out, ", tooltip=\"%s\"", exact_count(d, edge->calls));
	if (d->times.edge_ns) {
		if (edge->calls &&
		    (double)edge_weight(d, edge) < MOST_CALLS * (double)node_weight(d, to))
			fprintf(d->out, ", label=\"%s\"", time_text(edge_weight(d, edge)).text);
		return;
	}
	if ((edge->calls || edge->calls_before) &&
	    (double)(edge->calls + edge->calls_before) <
		    MOST_CALLS * (double)(to->calls + to->calls_before))
		fprintf(d->out, ", label=\"%s\"",
			count_text(d->graph, edge->calls_before, edge->calls));
}

static void put_drawn_edge(struct drawing *d, const struct drawn_edge *drawn_edge)
{
	const struct graph_edge *edge = drawn_edge->edge;

	if (d->stacking[drawn_edge->from].down == drawn_edge)
		return;
	fputc('\t', d->out);
	put_end(d, drawn_edge->from, 'e');
	fputs(" -> ", d->out);
	put_end(d, drawn_edge->to, 'w');
	fprintf(d->out, " [color=\"%s\"%s", edge_style_of(d->graph, drawn_edge)->color,
		edge_style_of(d->graph, drawn_edge)->attributes);
	if (d->with_ids)
		fprintf(d->out, ", id=\"arrow%u_%u\"", d->number[drawn_edge->from],
			d->number[drawn_edge->to]);
	if (edge)
		put_counts(d, edge);
	else if (drawn_edge->calls && !d->times.edge_ns)
		fprintf(d->out, ", penwidth=1.4, tooltip=\"%s\", label=\"%s\"",
			exact_count(d, drawn_edge->calls), abbreviated(drawn_edge->calls).text);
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

static void put_legend(FILE *out, const struct graph *graph, const struct legend *legend)
{
	fputs("\tlabel=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"2\">\n"
	      "\t\t<tr><td align=\"left\"><font point-size=\"18\">",
	      out);
	dot_text(out, graph_title(graph));
	fputs("</font></td></tr>\n", out);
	vec_for_each(alert, &graph->alerts)
		put_row(out, COLOR_LOSS, *alert);
	vec_for_each(remark, &graph->remarks)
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
	const struct graph *graph = picture->graph;
	struct drawing d = { out,
			     picture,
			     graph,
			     dot_graph->cluster,
			     dot_graph->plain_neighbours,
			     purpose == DOT_FOR_PAGE,
			     dot_graph->overview.dir,
			     dot_graph->times };

	/* An overview is not deep, and a stack would hide the counts of its arrows. */
	d.stacking = plan_stacking(picture, d.cluster, purpose != DOT_AS_SOURCE && !d.dir);
	d.number = xcalloc(graph->nodes.nr, sizeof(*d.number));
	vec_for_each(id, &picture->nodes) {
		d.number[*id] = id - picture->nodes.at;
		if (graph->nodes.at[*id].selected)
			heat_include(&d.node_heat, node_weight(&d, &graph->nodes.at[*id]));
	}
	vec_for_each(drawn_edge, &picture->drawn_edges)
		if (drawn_edge->edge)
			heat_include(&d.edge_heat, edge_weight(&d, drawn_edge->edge));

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
	/* From the system calls down to the drivers, as kernels are drawn. */
	if (d.dir)
		fputs("\trankdir=TB; ranksep=0.2; nodesep=0.3; node [margin=\"0.14,0.05\"];\n",
		      out);
	put_nodes(&d);
	vec_for_each(drawn_edge, &picture->drawn_edges)
		put_drawn_edge(&d, drawn_edge);
	/* Last, or the clusters would inherit it. */
	if (purpose != DOT_FOR_PAGE)
		put_legend(out, graph, &dot_graph->legend);
	fputs("}\n", out);
	free(d.stacking);
	free(d.number);
}
