/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The data that a page's scripts get. Each function adds keys to an open JSON object;
 * user/web/types.js describes them.
 */
#ifndef KMAG_RENDER_HTML_PAGE_DATA_H
#define KMAG_RENDER_HTML_PAGE_DATA_H

#include "render/dot/dot.h"
#include "render/json.h"
#include "report/function-detail.h"
#include "report/listing.h"
#include "report/rows.h"
#include "report/timeline.h"

const char *goal_text(const struct graph_view *view);

void page_heading(struct json_writer *json, const struct graph_view *view);
void page_graph(struct json_writer *json, const struct dot_graph *dot_graph, const char *svg);
void page_table(struct json_writer *json, const char *key, const struct table *table,
		const struct profile *profile);
void page_timeline(struct json_writer *json, const struct timeline *timeline);
void page_function(struct json_writer *json, const struct graph_view *view,
		   const struct node *node);
void page_functions(struct json_writer *json, const struct graph_view *view);
void page_detail(struct json_writer *json, const struct detail *detail,
		 const struct profile *profile);
void page_listing(struct json_writer *json, const struct listing *listing,
		  const string_list *source, bool is_diff);

#endif
