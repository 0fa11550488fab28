// SPDX-License-Identifier: GPL-2.0-only
#include "graph/diff.h"
#include "graph/path-select.h"
#include "report/call-tree.h"

static int heaviest_first(const void *left, const void *right, void *branches)
{
	const struct branch *a = (struct branch *)branches + *(const u32 *)left;
	const struct branch *b = (struct branch *)branches + *(const u32 *)right;

	return CMP(b->inclusive + b->inclusive_before, a->inclusive + a->inclusive_before) ?:
		       CMP(b->handoffs, a->handoffs)					   ?:
		       node_cmp(a->node, b->node);
}

/* Put the branches in order, and count the depths and totals. */
static void arrange(struct tree *tree)
{
	u32 nr = tree->branches.nr, *place;
	u32 *parents = xcalloc(nr, sizeof(*parents)), *by_rank = xcalloc(nr, sizeof(*by_rank));
	struct branch *old = tree->branches.at, *sorted = xcalloc(nr, sizeof(*sorted));

	for (u32 i = 0; i < nr; i++) {
		parents[i] = old[i].parent;
		by_rank[i] = i;
	}
	qsort_r(by_rank, nr, sizeof(*by_rank), heaviest_first, old);
	place = depth_first_order(parents, by_rank, nr);
	for (u32 i = 0; i < nr; i++) {
		struct branch *branch = &sorted[place[i]];

		*branch = old[i];
		if (branch->parent == NONE) {
			branch->depth = 0;
			tree->total += branch->inclusive;
			tree->total_before += branch->inclusive_before;
		} else {
			branch->parent = place[branch->parent];
			branch->depth = sorted[branch->parent].depth + 1;
		}
	}
	tree->branches.at = sorted;
	tree->branches.room = nr;
	free(old);
	free(place);
	free(by_rank);
	free(parents);
}

static void add_to_branch(struct branch *branch, const struct graph *graph, u32 id, bool is_new)
{
	const struct step *step = &graph->steps.at[id];
	struct position at = call_position(graph, step->site, step->frame);

	branch->at = is_new || (at.file == branch->at.file && at.line == branch->at.line) ?
			     at :
			     (struct position){};
	branch->kinds |= step->kinds;
	*(step_is_handoff(step) ? &branch->handoffs : &branch->calls) += step->calls;
	if (!step_is_handoff(step) && graph->step_of[step->chain] == id)
		branch->ns += graph->profile->chains.at[step->chain].ns;
}

/* A branch for each path of nodes. Returns whether each is wanted for its own sake. */
static bool *merge_steps(struct tree *tree, const struct graph *graph)
{
	u32 *branch_of = xcalloc(graph->steps.nr, sizeof(*branch_of));
	bool *wanted = xcalloc(graph->steps.nr, sizeof(*wanted));
	u64 *beyond = xcalloc(graph->steps.nr, sizeof(*beyond));
	struct keymap ids = {};

	/* What --depth cuts off still lies beneath the last step that it keeps. */
	vec_for_each(step, &graph->steps)
		if (!step->kept && step->parent != NONE)
			beyond[step->parent] += step->inclusive;
	for (u32 i = 0; i < graph->steps.nr; i++) {
		const struct step *step = &graph->steps.at[i];
		const struct node *node = &graph->nodes.at[step->node];
		u32 parent = step->parent == NONE ? NONE : branch_of[step->parent], id;
		bool is_new;

		branch_of[i] = step->kept ? parent : NONE;
		if (!step->kept || node->hidden)
			continue;
		id = branch_of[i] =
			keymap_add(&ids, KEY(parent, step->node, step_is_handoff(step)));
		is_new = id == tree->branches.nr;
		if (is_new)
			vec_push(&tree->branches, { .parent = parent, .node = node });
		add_to_branch(&tree->branches.at[id], graph, i, is_new);
		if (graph->narrowed && !node->selected)
			continue;
		tree->branches.at[id].own += step->own;
		tree->branches.at[id].period += step->own ? step->period : 0;
		tree->branches.at[id].inclusive += step->own + (graph->narrowed ? 0 : beyond[i]);
		wanted[id] |= step->calls || step->inclusive || node->is_origin;
	}
	keymap_free(&ids);
	free(beyond);
	free(branch_of);
	return wanted;
}

/* Keep the wanted branches that have enough calls, and those that lead to them. */
static void prune(struct tree *tree, bool *wanted, u64 min_calls)
{
	struct branch *branches = tree->branches.at;
	u32 *moved = xcalloc(tree->branches.nr, sizeof(*moved)), nr = 0;

	for (u32 i = tree->branches.nr; i--;) {
		u32 parent = branches[i].parent;

		wanted[i] &= branches[i].inclusive + branches[i].handoffs >= min_calls;
		if (parent == NONE)
			continue;
		branches[parent].inclusive += branches[i].inclusive;
		wanted[parent] |= wanted[i];
	}
	for (u32 i = 0; i < tree->branches.nr; i++) {
		u32 parent = branches[i].parent;

		wanted[i] &= parent == NONE || wanted[parent];
		if (!wanted[i])
			continue;
		branches[nr] = branches[i];
		branches[nr].parent = parent == NONE ? NONE : moved[parent];
		moved[i] = nr++;
	}
	tree->branches.nr = nr;
	free(moved);
}

void tree_compose(struct tree *tree, const struct graph *graph)
{
	bool *wanted;

	*tree = (struct tree){};
	wanted = merge_steps(tree, graph);
	prune(tree, wanted, graph->min_calls);
	free(wanted);
	arrange(tree);
}

/* The first tree is added without a @scale. */
static void add_side(struct tree *diff, struct keymap *ids, const struct tree *side, double scale)
{
	u32 *match_of = xcalloc(side->branches.nr, sizeof(*match_of));

	for (u32 i = 0; i < side->branches.nr; i++) {
		const struct branch *branch = &side->branches.at[i];
		u32 parent = branch->parent == NONE ? NONE : match_of[branch->parent];
		struct branch *match;

		if (branch->handoffs)
			continue;
		match_of[i] = keymap_add(ids, KEY(parent, KEY_PTR(branch->node->name)));
		if (match_of[i] == diff->branches.nr)
			vec_push(&diff->branches, { .parent = parent });
		match = &diff->branches.at[match_of[i]];
		match->node = branch->node;
		match->kinds |= branch->kinds;
		match->inclusive_before += scale ? 0 : branch->inclusive;
		if (!scale)
			continue;
		match->calls += scaled_count(branch->calls, scale);
		match->own += scaled_count(branch->own, scale);
		match->inclusive += scaled_count(branch->inclusive, scale);
	}
	free(match_of);
}

void tree_diff(struct tree *diff, const struct tree *before, const struct tree *after,
	       bool normalize)
{
	struct keymap ids = {};

	*diff = (struct tree){};
	add_side(diff, &ids, before, 0);
	add_side(diff, &ids, after,
		 normalize ? (double)MAX(before->total, 1) / (double)MAX(after->total, 1) : 1);
	keymap_free(&ids);
	arrange(diff);
}

void tree_free(struct tree *tree)
{
	vec_free(&tree->branches);
}
