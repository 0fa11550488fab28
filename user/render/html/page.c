// SPDX-License-Identifier: GPL-2.0-only
/* One HTML file that needs no other: the graph, the histogram and the tables. */
#include "graph/diff.h"
#include "render/html/assets.h"
#include "render/html/page-data.h"
#include "render/html/page.h"
#include "render/style.h"

static void put_tables(struct json_writer *e, const struct graph *graph)
{
	json_open(e, "tables", '{');
	for (const struct grouping *by = graph->is_diff ? diff_groupings : groupings; by->name;
	     by++) {
		struct table table;

		if (!streq(by->name, "function") && !streq(by->name, "edge"))
			continue;
		report_build(&table, graph, by);
		page_table(e, by->name, &table);
		vec_free(&table.rows);
	}
	json_close(e, '}');
}

/* @svg is the layout of @dot_graph, for a page. */
void render_page(FILE *out, const struct graph *graph, const struct dot_graph *dot_graph,
		 const char *svg)
{
	struct json_writer e = { out };

	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	      "script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n<title>",
	      out);
	xml_text(out, graph_title(graph));
	fprintf(out, "</title>\n<style>\n%s%s</style>\n", asset_find("base.css"),
		asset_find("views.css"));
	fputs("<body>\n<noscript>This page needs JavaScript. For a picture that does not, "
	      "run: kmag plot -o FILE.svg</noscript>\n"
	      "<script id=\"data\" type=\"application/json\">",
	      out);
	json_open(&e, NULL, '{');
	page_heading(&e, dot_graph->picture.graph);
	page_graph(&e, dot_graph, svg);
	put_tables(&e, graph);
	json_close(&e, '}');
	fputs("</script>\n<script>\n", out);
	asset_put_script(out, "page-file.js");
	fputs("</script>\n</html>\n", out);
}
