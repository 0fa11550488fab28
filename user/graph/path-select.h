/* SPDX-License-Identifier: GPL-2.0-only */
/* Passes over the steps of a graph: --under, --above, and the counts of whole paths. */
#ifndef KMAG_GRAPH_PATH_SELECT_H
#define KMAG_GRAPH_PATH_SELECT_H

#include "graph/view.h"

void select_paths(struct graph *graph, const struct selection *selection);
void mark_nodes_on_paths(struct graph *graph, const struct selection *selection);
u32 *depth_first_order(const u32 *parents, const u32 *by_rank, u32 nr);

static inline bool share_is_selected(const struct profile *profile,
				     const struct selection *selection, const struct share *share)
{
	return selects_place(selection, share->cpu, profile->chains.at[share->chain].context);
}

static inline enum kmag_context step_context(const struct graph *graph, const struct step *step)
{
	return graph->profile->chains.at[step->chain].context;
}

static inline bool step_is_handoff(const struct step *step)
{
	return step->kinds & ARC_HANDOFF;
}

#endif
