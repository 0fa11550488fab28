// SPDX-License-Identifier: GPL-2.0-only
/*
 * The call graph, for Graphviz. Nodes are numbered and labels are HTML, so text
 * from a recording appears in one kind of place only, through put_text().
 */
#include "render/columns.h"
#include "render/render.h"
#include "render/style.h"
#include "util/intern.h"
#include "util/text.h"

#define COLOR_ARROW "#50555b"
#define HELPERS_NAMED 3

/* An arrow with this share of its callee's calls needs no number of its own. */
#define MOST_CALLS 0.99

struct drawing {
	FILE *out;
	const struct picture *picture;
	const struct graph *graph;
	cluster_fn *cluster;
	struct heat_scale node_heat, link_heat;
	u32 *number; /* of each drawn node */
	struct stacking *stacking;
};

static void put_text(FILE *out, const char *text)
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

static void put_label(struct drawing *d, const struct node *node)
{
	const char *origin = d->cluster == node_file && node->defined.file ? "" : node_origin(node);
	FILE *out = d->out;

	fprintf(out, "<font color=\"%s\">", node->selected ? COLOR_TEXT : COLOR_QUIET);
	put_text(out, node->name);
	fputs("</font>", out);
	if (!*origin && !node->calls)
		return;
	fprintf(out, "<br/><font point-size=\"10\" color=\"%s\">",
		node->selected ? "#3c4043" : COLOR_QUIET);
	put_text(out, origin);
	if (node->calls)
		fprintf(out, "%s%s×", *origin ? "  " : "", abbreviated(node->calls).text);
	fputs("</font>", out);
}

static u32 fill_of(const struct drawing *d, const struct node *node)
{
	return node->selected ? heat_color(heat_of(&d->node_heat, node->calls)) : 0xf1f3f4;
}

static u32 outline_of(const struct node *node)
{
	return node->selected ? 0x8a6d4b : 0xc4c7cb;
}

static void put_node(struct drawing *d, u32 id)
{
	const struct node *node = &d->graph->nodes.at[id];

	fprintf(d->out, "\tn%u [label=<", d->number[id]);
	put_label(d, node);
	/* A tooltip is expanded twice, so it takes no text from the recording. */
	fprintf(d->out, ">, fillcolor=\"#%06x\", color=\"#%06x\", tooltip=\"%s call%s\"];\n",
		fill_of(d, node), outline_of(node), grouped(node->calls).text, plural(node->calls));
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
		const struct arrow *down = d->stacking[id].down;

		fprintf(out,
			"\t\t<tr><td port=\"p%u\"><table style=\"rounded\" border=\"1\" cellspacing=\"0\" cellpadding=\"3\" bgcolor=\"#%06x\" color=\"#%06x\"><tr><td border=\"0\">",
			d->number[id], fill_of(d, node), outline_of(node));
		put_label(d, node);
		fputs("</td></tr></table></td></tr>\n", out);
		if (!down)
			break;
		fprintf(out, "\t\t<tr><td><font point-size=\"9\" color=\"" COLOR_ARROW
			     "\">▼</font></td></tr>\n");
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
		if (cluster == clusters.nr)
			vec_push(&clusters, {});
		vec_push(&clusters.at[cluster], *id);
	}

	vec_for_each(members, &clusters) {
		fprintf(d->out, "\tsubgraph cluster_%td {\n\tlabel=<", members - clusters.at);
		put_text(d->out, d->cluster(&d->graph->nodes.at[members->at[0]]));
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

static void put_arrow(struct drawing *d, const struct arrow *arrow)
{
	const struct link *link = arrow->link;
	double heat;

	if (d->stacking[arrow->from].down == arrow)
		return;
	fputc('\t', d->out);
	put_end(d, arrow->from, 'e');
	fputs(" -> ", d->out);
	put_end(d, arrow->to, 'w');
	fputs(" [", d->out);
	if (!link) {
		fputs("style=dotted, penwidth=1.4, tooltip=\"by way of functions not drawn\"];\n",
		      d->out);
		return;
	}
	heat = heat_of(&d->link_heat, link->calls);
	fprintf(d->out, "penwidth=%.1f, weight=%d, tooltip=\"%s call%s\"", 0.7 + 1.8 * heat,
		(link == link_to(d->graph, link)->in.at[0] ? 4 : 1), grouped(link->calls).text,
		plural(link->calls));
	if ((double)link->calls < MOST_CALLS * (double)link_to(d->graph, link)->calls)
		fprintf(d->out, ", label=\"%s\"", abbreviated(link->calls).text);
	if (!link_from(d->graph, link)->selected || !link_to(d->graph, link)->selected)
		fputs(", color=\"#a8adb3\"", d->out);
	fputs("];\n", d->out);
}

static void put_legend_row(FILE *out, const char *color, const char *text)
{
	if (!text)
		return;
	fprintf(out, "\t\t<tr><td align=\"left\"><font color=\"%s\">", color);
	put_text(out, text);
	fputs("</font></td></tr>\n", out);
}

static const char *key_text(const struct drawing *d)
{
	const char *text =
		"Box: function, file, calls; warmer is more often (log scale).  ──▸ and ▼: calls, with their number unless they are all of the box's";
	bool outside = false, bridges = false;

	vec_for_each(id, &d->picture->nodes)
		outside |= !d->graph->nodes.at[*id].selected;
	vec_for_each(arrow, &d->picture->arrows)
		bridges |= !arrow->link;
	return internf("%s.%s%s", text, bridges ? "  ····▸ by way of functions not drawn." : "",
		       outside ? "  Grey: outside the selection." : "");
}

static const char *cut_text(const struct picture *picture)
{
	const char *faint = "";

	if (picture->nodes.nr == picture->nr_candidates && !picture->nr_faint)
		return NULL;
	if (picture->nr_faint)
		faint = internf(", without %u rare edge%s", picture->nr_faint,
				plural(picture->nr_faint));
	return internf(
		"Drawn: %s of %s functions, those that lead to most calls%s. See more with --nodes N, --nodes all or a narrower --filter.",
		grouped(picture->nodes.nr).text, grouped(picture->nr_candidates).text, faint);
}

static const char *folded_text(const struct picture *picture)
{
	string_list names = {};
	const char *text = NULL;

	vec_for_each(id, &picture->folded)
		if (names.nr < HELPERS_NAMED)
			vec_push(&names, picture->graph->nodes.at[*id].name);
	if (names.nr)
		text = internf("Folded away: %u helper%s that everything calls (%s%s).",
			       picture->folded.nr, plural(picture->folded.nr), join(&names, ", "),
			       picture->folded.nr > names.nr ? ", …" : "");
	vec_free(&names);
	return text;
}

static void put_legend(struct drawing *d)
{
	const struct profile *profile = d->graph->profile;
	FILE *out = d->out;

	fputs("\tlabel=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"2\">\n"
	      "\t\t<tr><td align=\"left\"><font point-size=\"18\">",
	      out);
	put_text(out, graph_title(d->graph));
	fputs("</font></td></tr>\n", out);
	put_legend_row(out, COLOR_LOSS, profile_loss(profile));
	vec_for_each(warning, &profile->warnings)
		put_legend_row(out, COLOR_LOSS, *warning);
	put_legend_row(out, COLOR_QUIET, profile_limits(profile));
	put_legend_row(out, COLOR_QUIET, key_text(d));
	put_legend_row(out, COLOR_QUIET, cut_text(d->picture));
	put_legend_row(out, COLOR_QUIET, folded_text(d->picture));
	fputs("\t\t<tr><td height=\"12\"></td></tr></table>>;\n", out);
}

/* Unless it is @compact, each function is a node and each arrow an edge, as programs expect. */
void render_dot(FILE *out, const struct picture *picture, cluster_fn *cluster, bool compact)
{
	const struct graph *graph = picture->graph;
	struct drawing d = { .out = out, .picture = picture, .graph = graph, .cluster = cluster };

	d.stacking = plan_columns(picture, cluster, compact);
	d.number = xcalloc(graph->nodes.nr, sizeof(*d.number));
	vec_for_each(id, &picture->nodes) {
		d.number[*id] = id - picture->nodes.at;
		if (graph->nodes.at[*id].selected)
			heat_include(&d.node_heat, graph->nodes.at[*id].calls);
	}
	vec_for_each(arrow, &picture->arrows)
		if (arrow->link)
			heat_include(&d.link_heat, arrow->link->calls);

	fputs("digraph kmag {\n"
	      "\trankdir=LR; ranksep=0.4; nodesep=0.16; pad=0.25; tooltip=\" \";\n"
	      "\tfontname=\"" FONT "\"; fontsize=12; labelloc=t; labeljust=l;\n"
	      "\tnode [shape=box, style=\"rounded,filled\", fontname=\"" FONT "\", fontsize=13,\n"
	      "\t      fontcolor=\"" COLOR_TEXT
	      "\", color=\"#8a6d4b\", margin=\"0.08,0.04\", height=0.3];\n"
	      "\tedge [fontname=\"" FONT "\", fontsize=9, fontcolor=\"" COLOR_QUIET
	      "\", color=\"" COLOR_ARROW "\",\n"
	      "\t      arrowsize=0.6];\n",
	      out);
	put_nodes(&d);
	vec_for_each(arrow, &picture->arrows)
		put_arrow(&d, arrow);
	/* Last, or the clusters would inherit it. */
	put_legend(&d);
	fputs("}\n", out);
	free(d.stacking);
	free(d.number);
}
