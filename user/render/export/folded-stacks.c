// SPDX-License-Identifier: GPL-2.0-only
/* Folded stacks, as FlameGraph's stackcollapse-perf.pl --kernel writes them. */
#include "render/export/exporters.h"

#define KERNEL_MARK "_[k]"

/*
 * Escape what would end the frame, make the line a comment or a quotation, look like
 * KERNEL_MARK, or be the dash that separates two stacks.
 */
static void put_frame(FILE *out, const struct node *node)
{
	bool is_mark = streq(node->name, "-") || has_suffix(node->name, KERNEL_MARK);

	for (const char *at = node->name; *at; at++) {
		if (*at == ';' || (at == node->name && strchr("#> ", *at)) || (is_mark && !at[1]))
			fprintf(out, "\\x%02x", *at);
		else
			fputc_unlocked(*at, out);
	}
	if (node->module)
		fputs(KERNEL_MARK, out);
}

void render_folded(FILE *out, const struct costs *costs)
{
	VEC(const struct node *) path = {};

	for (u32 i = 0; i < costs->tree.nodes.nr; i++) {
		const struct tree_node *tree_node = &costs->tree.nodes.at[i];
		u64 weight = costs->of[i].self[costs->chosen];

		path.nr = tree_node->depth;
		vec_push(&path, tree_node->node);
		if (!weight)
			continue;
		vec_for_each(node, &path) {
			fputs(node == path.at ? "" : ";", out);
			put_frame(out, *node);
		}
		fprintf(out, " %" PRIu64 "\n", weight);
	}
	vec_free(&path);
}
