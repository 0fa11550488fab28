/* SPDX-License-Identifier: GPL-2.0-only */
/* Outputs. Each writes to a stream, and leaves it to the caller to check for errors. */
#ifndef KMAG_RENDER_RENDER_H
#define KMAG_RENDER_RENDER_H

#include <stdio.h>

#include "layout/picture.h"
#include "report/groupings.h"
#include "report/listing.h"
#include "report/timeline.h"

enum image_format { IMAGE_SVG, IMAGE_PDF, IMAGE_PNG, IMAGE_SOURCE };

/* Nodes with the same text are drawn in one box. */
typedef const char *cluster_fn(const struct node *node);

void render_histogram(FILE *out, const struct graph *graph, u32 nr_bars, enum image_format format);
void render_timeline(FILE *out, const struct timeline *timeline, enum image_format format);

void render_listing(FILE *out, const struct profile *profile, const struct listing *listing,
		    const string_list *source);

/* A table for people is a heading and rows. */
void render_heading(FILE *out, const struct graph *graph);
void render_rows(FILE *out, const struct table *table);
void render_table(FILE *out, const struct table *table, const struct graph *graph);
void render_tsv(FILE *out, const struct table *table, const struct graph *graph);
void render_json(FILE *out, const struct table *table, const struct graph *graph);

#endif
