// SPDX-License-Identifier: GPL-2.0-only
#include "render/dot/edge-style.h"

enum { PLAIN, RESIDUAL, INFERRED, FIRST_MARKED };

/* Styles differ in shape as well as colour. From FIRST_MARKED on, the first that fits is used. */
/* clang-format off */
const struct edge_style edge_styles[] = {
	[PLAIN] = { 0, "#50555b", "", "", "──▸", "call" },
	[RESIDUAL] = { 0, "#50555b", ", style=dotted", "", "····▸", "by way of functions not drawn" },
	[INFERRED] = { 0, "#8d939a", ", arrowhead=vee", "inferred", "──>", "to a function that left the stack by a tail call" },
	{ EDGE_HANDOFF, "#c2185b", ", style=dashed", "hand-off", "╌╌╌▸", "hand-off: queued or woken, to go on elsewhere" },
	{ EDGE_UNCERTAIN, "#c25e00", ", taillabel=\"?\"", "?", "?─▸", "uncertain: may be another function's tail call" },
	{ EDGE_INLINED, "#2e7d32", ", arrowhead=odot", "inlined", "──○", "inlined" },
	{ EDGE_UNSEEN, "#8d939a", ", arrowhead=vee", "not counted", "──>", "to a function that was not hooked" },
	{ EDGE_INDIRECT, "#00789e", ", arrowhead=empty, arrowsize=0.8", "pointer", "──▷", "through a pointer" },
	{ EDGE_STATIC, "#00789e", ", arrowhead=odiamond, arrowsize=0.8", "static call", "──◇", "static call" },
	{ EDGE_TAIL, "#7b3fb5", ", arrowhead=normalnormal", "tail call", "─▸▸", "tail call" },
	{},
};
/* clang-format on */

const struct edge_style *edge_style_of(const struct graph *graph, const struct drawn_edge *drawn)
{
	const struct edge_style *style = &edge_styles[FIRST_MARKED];
	/* Samples count on every edge, so there a count does not prove a plain call. */
	bool is_counted = drawn->edge && drawn->edge->calls && !metric_is_per_stack(graph->metric);
	u32 kinds = EDGE_HANDOFF;

	if (drawn_edge_is_residual(drawn))
		return &edge_styles[RESIDUAL];
	if (drawn->edge)
		kinds = drawn->edge->kinds & ~(is_counted ? EDGE_UNCOUNTED : 0);
	while (style->color && !(kinds & style->kinds))
		style++;
	/*
	 * Sampling hooks nothing, so there an unseen function can only come from tail-call
	 * repair.
	 */
	if (style->kinds == EDGE_UNSEEN && metric_is_per_stack(graph->metric))
		return &edge_styles[INFERRED];
	return style->color ? style : &edge_styles[PLAIN];
}
