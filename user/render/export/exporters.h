/* SPDX-License-Identifier: GPL-2.0-only */
/* The formats of other tools. */
#ifndef KMAG_RENDER_EXPORT_EXPORTERS_H
#define KMAG_RENDER_EXPORT_EXPORTERS_H

#include <stdio.h>

#include "report/costs.h"

void render_pprof(FILE *out, const struct costs *costs);
void render_callgrind(FILE *out, const struct costs *costs);
void render_folded(FILE *out, const struct costs *costs);
void render_graph_json(FILE *out, const struct costs *costs);

/* Folded stacks have one number each. For samples that is by custom the period. */
static inline enum measure folded_measure(const struct costs *costs)
{
	return costs->graph->profile->event ? costs->nr_measures - 1 : MEASURE_COUNT;
}

#endif
