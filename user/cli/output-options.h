/* SPDX-License-Identifier: GPL-2.0-only */
/* Text and tables, with their options, for the verbs that write them. */
#ifndef KMAG_CLI_OUTPUT_OPTIONS_H
#define KMAG_CLI_OUTPUT_OPTIONS_H

#include "graph/load.h"
#include "render/render.h"

struct table_format {
	const char *name;
	void (*render)(FILE *out, const struct table *table, const struct graph *graph);
	u32 input_flags;
};

extern const struct option output_options[], table_options[];
extern const char *output_path; /* "-" unless it was given */
extern const struct table_format *table_format;
extern u32 row_limit; /* 0 unless it was given */

int check_output(const char *path);
void print_table(FILE *out, const struct graph *graph, const struct grouping *grouping);

#endif
