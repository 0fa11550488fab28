/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables of report/chain-report.h for people: a paragraph for each backtrace or stack. */
#ifndef KMAG_RENDER_TEXT_CHAIN_TEXT_H
#define KMAG_RENDER_TEXT_CHAIN_TEXT_H

#include "render/text/table-text.h"

void render_backtraces(FILE *out, const struct table *table, const struct caption *caption);
void render_stacks(FILE *out, const struct table *table, const struct caption *caption);

#endif
