/* SPDX-License-Identifier: GPL-2.0-only */
/* The formats in which a table can be printed, and the limit on its rows. */
#ifndef KMAG_RENDER_TABLE_FORMAT_H
#define KMAG_RENDER_TABLE_FORMAT_H

#include "render/text/table-text.h"
#include "report/row-choice.h"

struct table_format {
	const char *name;
	void (*render)(FILE *out, const struct table *table, const struct caption *caption);
	u32 load_flags; /* for recording_select() */
};

/* The first is the default. The last has no name. */
extern const struct table_format table_formats[];

struct table_options {
	const struct table_format *format;
	u32 limit; /* on the rows; 0 leaves it to the report */
	struct row_choice rows; /* only for the tables of --by */
};

/* Is the format aligned text, rather than one for programs? */
static inline bool table_is_text(const struct table_options *options)
{
	return options->format->render == render_table;
}

void print_table(FILE *out, struct table *table, const struct caption *caption,
		 const struct table_options *options);

#endif
