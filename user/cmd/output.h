/* SPDX-License-Identifier: GPL-2.0-only */
/* Tables and call graphs, with their options, for the verbs that make them. */
#ifndef KMAG_CMD_OUTPUT_H
#define KMAG_CMD_OUTPUT_H

#include "cmd/input.h"
#include "render/image.h"

struct table_format {
	const char *name;
	void (*render)(FILE *out, const struct table *table, const struct graph *graph);
	u32 input_flags;
};

extern const struct option table_options[];
extern const struct table_format *table_format;
extern u32 row_limit; /* 0 unless it was given */

extern const struct option graph_options[];

int check_output(const char *path);
void print_table(FILE *out, const struct graph *graph, const struct grouping *grouping);
int prepare_image(struct image *image, enum image_tool tool, const char *path);
int finish_image(struct image *image, FILE *source, const char *what);
int draw_graph(struct image *image, const struct graph *graph);

#endif
