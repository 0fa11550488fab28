// SPDX-License-Identifier: GPL-2.0-only
#include "graph/view-sums.h"
#include "report/function-listing.h"

/* Lines are compared from the top of their function, which moves between releases. */
static s64 line_within(const struct listing *listing, const struct listed_call *call)
{
	return (s64)call->at.line - listing->defined.line;
}

static bool goes_by_pointer(const struct listed_call *call)
{
	return call->kinds & (EDGE_INDIRECT | EDGE_STATIC);
}

/*
 * Return the call of @after that stands for @old: the nearest one to the same callee. What ran
 * through a pointer, or in an inlined function, is listed only where it ran, so it must be on
 * the same line.
 */
static struct listed_call *counterpart(const struct listing *after, const struct listing *before,
				       const struct listed_call *old)
{
	u64 least = goes_by_pointer(old) || old->inlined ? 1 : UINT64_MAX;
	struct listed_call *best = NULL;

	vec_for_each(call, &after->lines) {
		u64 apart = imaxabs(line_within(after, call) - line_within(before, old));

		if (call->callee == old->callee && call->inlined == old->inlined && apart < least) {
			best = call;
			least = apart;
		}
	}
	return best;
}

/*
 * Add a row for @old, which only ran before. It takes over the row that says that its line's
 * pointer or inlined function made no call. Without such a line in @after, it gets no position.
 */
static struct listed_call *add_gone(struct listing *after, const struct listing *before,
				    const struct listed_call *old)
{
	struct listed_call gone = *old;

	gone.at = (struct position){};
	gone.weight = 0;
	gone.fate = gone.fate_before = CALL_NEVER_RAN;
	vec_for_each(call, &after->lines) {
		if (line_within(after, call) != line_within(before, old) ||
		    call->inlined != old->inlined || !(old->inlined || goes_by_pointer(call)))
			continue;
		gone.at = call->at;
		if (call->fate != CALL_COUNTED && call->fate_before != CALL_COUNTED) {
			*call = gone;
			return call;
		}
	}
	vec_push(&after->lines, gone);
	return &after->lines.at[after->lines.nr - 1];
}

/*
 * Give @after the counts of @before too, and multiply its own by @scale. If the function ran in
 * only one recording, the listing of the other is zeroed.
 */
static void compare(struct listing *after, const struct listing *before, double scale)
{
	if (!after->name) {
		after->name = before->name;
		after->defined = before->defined;
		vec_for_each(old, &before->lines) {
			struct listed_call call = *old;

			call.weight = 0;
			call.fate = old->fate == CALL_COUNTED ? CALL_NEVER_RAN : old->fate;
			vec_push(&after->lines, call);
		}
	}
	vec_for_each(call, &after->lines) {
		call->weight = scaled_weight(call->weight, scale);
		call->fate_before = call->fate == CALL_COUNTED ? CALL_NEVER_RAN : call->fate;
	}
	vec_for_each(old, &before->lines) {
		struct listed_call *call = counterpart(after, before, old);

		if (!call && old->fate == CALL_COUNTED)
			call = add_gone(after, before, old);
		if (!call || (call->fate_before == CALL_COUNTED && old->fate != CALL_COUNTED))
			continue;
		call->fate_before = old->fate;
		call->weight_before += old->weight;
	}
}

/* Return the listing of the function of @node, or a zeroed one if @view has no calls of it. */
static struct listing listing_in(const struct graph_view *view, const struct node *node)
{
	const char *name = node->name;
	__cleanup(listings_free)
		listing_list all = list_calls(view, &(string_list){ &name, 1 }, NULL);
	struct listing found = {};

	vec_for_each(listing, &all) {
		if (listing->name != name || listing->defined.file != node->defined.file)
			continue;
		found = *listing;
		*listing = (struct listing){};
	}
	return found;
}

/* The function that the diff's node @id stands for may have another file on each @side. */
static struct listing listing_on_side(const struct diff_side *side, u32 id)
{
	for (u32 i = 0; i < side->view->graph->nodes.nr; i++)
		if (side->node_of[i] == id)
			return listing_in(side->view, &side->view->graph->nodes.at[i]);
	return (struct listing){};
}

/* The caller frees the listing's lines. */
struct listing list_function_calls(const struct graph_view *view, const struct node *node)
{
	u32 id = node - view->graph->nodes.at;
	struct listing listing, before;

	if (view->sides) {
		listing = listing_on_side(&view->sides[SIDE_AFTER], id);
		before = listing_on_side(&view->sides[SIDE_BEFORE], id);
		compare(&listing, &before, view->sides[SIDE_AFTER].scale);
		vec_free(&before.lines);
	} else {
		listing = listing_in(view, node);
	}
	/* A function that was only woken or queued has source, but no calls. */
	return listing.name ? listing : (struct listing){ node->name, node->defined };
}
