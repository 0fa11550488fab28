// SPDX-License-Identifier: GPL-2.0-only
/* A call graph's legend: what was recorded, how to read it, and what was cut or lost. */
#include "render/legend.h"
#include "render/looks.h"
#include "render/style.h"
#include "util/intern.h"
#include "util/text.h"

#define HELPERS_NAMED 3

/* For an HTML label. */
void dot_text(FILE *out, const char *text)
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

static void put_row(FILE *out, const char *color, const char *text)
{
	if (!text)
		return;
	fprintf(out, "\t\t<tr><td align=\"left\"><font color=\"%s\">", color);
	dot_text(out, text);
	fputs("</font></td></tr>\n", out);
}

static const char *boxes_text(const struct picture *picture)
{
	const struct graph *graph = picture->graph;
	bool outside = false, inlined = false;

	if (graph->is_diff)
		return "Box: function, file, calls before → after. Blue: new, or if pale, more. Orange: gone, or if pale, fewer. Grey: unchanged.";
	vec_for_each(id, &picture->nodes) {
		outside |= !graph->nodes.at[*id].selected;
		inlined |= graph->nodes.at[*id].host != NONE;
	}
	return internf(
		"Box: function, file, calls; warmer is more often (log scale).%s%s An arrow has a number unless it brings all the calls.",
		outside ? " Grey: outside the selection." : "",
		inlined ? " Green: inlined, so not counted." : "");
}

static void put_arrows_row(FILE *out, const struct picture *picture)
{
	if (!picture->arrows.nr)
		return;
	fputs("\t\t<tr><td align=\"left\">", out);
	for (const struct look *look = looks; look->color; look++) {
		bool used = false;

		vec_for_each(arrow, &picture->arrows)
			used |= look_of(arrow) == look;
		if (!used)
			continue;
		fprintf(out, "<font color=\"%s\">", look->color);
		dot_text(out, internf("%s %s", look->sample, look->meaning));
		fputs("&#8195;&#8195;</font>", out);
	}
	fputs("</td></tr>\n", out);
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
		"Drawn: %s of %s functions, those that lead to most %s%s. See more with --nodes N, --nodes all or a narrower --filter.",
		grouped(picture->nodes.nr).text, grouped(picture->nr_candidates).text,
		picture->graph->is_diff ? "change" : "calls", faint);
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

void dot_legend(FILE *out, const struct picture *picture)
{
	const struct graph *graph = picture->graph;

	fputs("\tlabel=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"2\">\n"
	      "\t\t<tr><td align=\"left\"><font point-size=\"18\">",
	      out);
	dot_text(out, graph_title(graph));
	fputs("</font></td></tr>\n", out);
	vec_for_each(alert, &graph->alerts)
		put_row(out, COLOR_LOSS, *alert);
	vec_for_each(remark, &graph->remarks)
		put_row(out, COLOR_TEXT, *remark);
	put_row(out, COLOR_QUIET, boxes_text(picture));
	put_arrows_row(out, picture);
	put_row(out, COLOR_QUIET, cut_text(picture));
	put_row(out, COLOR_QUIET, folded_text(picture));
	fputs("\t\t<tr><td height=\"12\"></td></tr></table>>;\n", out);
}
