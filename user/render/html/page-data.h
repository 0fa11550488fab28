/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the page's scripts are given. Each function adds keys to an open object;
 * user/web/types.js describes them.
 */
#ifndef KMAG_RENDER_HTML_PAGE_DATA_H
#define KMAG_RENDER_HTML_PAGE_DATA_H

#include "render/dot/dot.h"
#include "render/json.h"
#include "report/function-detail.h"

void view_heading(struct emitter *e, const struct graph *graph);
void view_sketch(struct emitter *e, const struct sketch *sketch, const char *svg);
void view_table(struct emitter *e, const char *key, const struct table *table);
void view_timeline(struct emitter *e, const struct timeline *timeline);
void view_function(struct emitter *e, const struct node *node);
void view_functions(struct emitter *e, const struct graph *graph);
void view_detail(struct emitter *e, const struct detail *detail, const struct profile *profile);
void view_listing(struct emitter *e, const struct listing *listing, const string_list *source);

#endif
