/* SPDX-License-Identifier: GPL-2.0-only */
/* A report in aligned columns, and as TSV. The caller checks the stream for errors. */
#ifndef KMAG_RENDER_TEXT_TABLE_TEXT_H
#define KMAG_RENDER_TEXT_TABLE_TEXT_H

#include <stdio.h>

#include "model/caption.h"
#include "report/rows.h"

void render_heading(FILE *out, const struct caption *caption);
void render_rows(FILE *out, const struct table *table);
void render_table(FILE *out, const struct table *table, const struct caption *caption);
void render_tsv(FILE *out, const struct table *table, const struct caption *caption);

#endif
