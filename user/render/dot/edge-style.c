// SPDX-License-Identifier: GPL-2.0-only
#include "render/dot/edge-style.h"

enum { PLAIN, BRIDGE, INFERRED, FIRST_MARKED };

/* Shapes differ as well as colours. Of the marked ones, the first that fits is used. */
/* clang-format off */
const struct look looks[] = {
	[PLAIN] = { 0, "#50555b", "", "", "──▸", "call" },
	[BRIDGE] = { 0, "#50555b", ", style=dotted", "", "····▸", "by way of functions not drawn" },
	[INFERRED] = { 0, "#8d939a", ", arrowhead=vee", "inferred", "──>", "to a function that left the stack by a tail call" },
	{ ARC_HANDOFF, "#c2185b", ", style=dashed", "hand-off", "╌╌╌▸", "hand-off: queued or woken, to go on elsewhere" },
	{ ARC_UNCERTAIN, "#c25e00", ", taillabel=\"?\"", "?", "?─▸", "uncertain: may be another function's tail call" },
	{ ARC_INLINED, "#2e7d32", ", arrowhead=odot", "inlined", "──○", "inlined" },
	{ ARC_UNSEEN, "#8d939a", ", arrowhead=vee", "not counted", "──>", "to a function that was not hooked" },
	{ ARC_INDIRECT, "#00789e", ", arrowhead=empty, arrowsize=0.8", "pointer", "──▷", "through a pointer" },
	{ ARC_STATIC, "#00789e", ", arrowhead=odiamond, arrowsize=0.8", "static call", "──◇", "static call" },
	{ ARC_TAIL, "#7b3fb5", ", arrowhead=normalnormal", "tail call", "─▸▸", "tail call" },
	{},
};
/* clang-format on */

const struct look *look_of(const struct graph *graph, const struct arrow *arrow)
{
	const struct look *look = &looks[FIRST_MARKED];
	u32 kinds;

	if (!arrow->link)
		return &looks[BRIDGE];
	kinds = arrow->link->kinds & ~(arrow->link->calls ? ARC_UNCOUNTED : 0);
	while (look->color && !(kinds & look->kinds))
		look++;
	/* Sampling hooks nothing: there, only the repair of tail calls adds such a function. */
	if (look->kinds == ARC_UNSEEN && graph->profile->event)
		return &looks[INFERRED];
	return look->color ? look : &looks[PLAIN];
}
