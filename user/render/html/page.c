// SPDX-License-Identifier: GPL-2.0-only
#include "render/html/assets.h"
#include "render/html/flow-data.h"
#include "render/html/page-data.h"
#include "render/html/page.h"
#include "render/style.h"
#include "report/groupings.h"
#include "util/error.h"
#include "util/intern.h"

static void put_tables(struct json_writer *json, const struct graph_view *view)
{
	json_open(json, "tables", '{');
	for (const struct grouping *by = groupings_for(view->graph); by->name; by++) {
		struct table table;

		if (!streq(by->name, "function") && !streq(by->name, "edge"))
			continue;
		report_build(&table, view, by);
		page_table(json, by->name, &table, view->graph->profile);
		vec_free(&table.rows);
	}
	json_close(json, '}');
}

/* A selection that does not suit the calls in order costs the page only that view. */
static bool put_flow(struct json_writer *json, const struct comparison *comparison)
{
	/* All calls of a flight recording would make a page of many megabytes. */
	const struct focus focus = { .is_on_trigger = true };
	__cleanup(trace_view_free) struct trace_view view = {};
	int err;

	if (!has_flow(comparison))
		return false;
	err = select_flow(&view, comparison, comparison->options, &focus);
	json_open(json, "flow", '{');
	if (err)
		json_text(json, "error", intern(last_error()));
	else
		page_flow(json, &view);
	json_close(json, '}');
	return !err;
}

/*
 * @svg is dot's layout of @dot_graph, with DOT_FOR_PAGE. Returns whether the page holds a trace's
 * calls, and so its captured values.
 */
bool render_page(FILE *out, const struct comparison *comparison, const struct dot_graph *dot_graph,
		 const char *svg)
{
	const struct graph_view *view = comparison->view;
	struct json_writer json = { out };
	bool has_calls;

	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	      "script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n<title>",
	      out);
	xml_text(out, caption_title(&view->caption));
	fprintf(out, "</title>\n<style>\n%s%s%s</style>\n", asset_find("base.css"),
		asset_find("views.css"), asset_find("flow.css"));
	fputs("<body>\n<noscript>This page needs JavaScript. For a picture that does not, "
	      "run: kmag plot -o FILE.svg</noscript>\n"
	      "<script id=\"data\" type=\"application/json\">",
	      out);
	json_open(&json, NULL, '{');
	page_heading(&json, dot_graph->picture.view);
	page_graph(&json, dot_graph, svg);
	json_text(&json, "selection", view->caption.selection);
	put_tables(&json, view);
	has_calls = put_flow(&json, comparison);
	json_close(&json, '}');
	fputs("</script>\n<script>\n", out);
	asset_put_script(out, "page-file.js");
	fputs("</script>\n</html>\n", out);
	return has_calls;
}
