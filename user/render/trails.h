/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables of profile/trails.h for people: a paragraph for each backtrace or stack. */
#ifndef KMAG_RENDER_TRAILS_H
#define KMAG_RENDER_TRAILS_H

#include "render/render.h"

void render_backtraces(FILE *out, const struct table *table, const struct graph *graph);
void render_stacks(FILE *out, const struct table *table, const struct graph *graph);

#endif
