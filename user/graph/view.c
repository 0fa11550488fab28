// SPDX-License-Identifier: GPL-2.0-only
#include "graph/explain.h"
#include "graph/reach.h"
#include "graph/view.h"
#include "model/match.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

static bool is_selected(const struct selection *selection, const struct node *node)
{
	if (selection->functions.nr && !function_matches(&selection->functions, node->name))
		return false;
	if (selection->modules.nr &&
	    !(node->module && module_matches(&selection->modules, node->module)))
		return false;
	if (!selection->paths.nr)
		return true;
	if (!node->resolved)
		return path_guess_matches(&selection->paths, node->name, node->module);
	return node->defined.file && path_matches(&selection->paths, node->defined.file);
}

/* An interval goes by its middle, so ranges that meet share none. */
static void add_calls_in(const struct profile *profile, struct time_range range, u64 *calls)
{
	vec_for_each(interval, &profile->intervals) {
		u64 middle = (interval->from_ns + interval->to_ns) / 2;

		if (middle < range.from_ns || middle >= range.to_ns)
			continue;
		for (u32 i = 0; i < interval->nr_counts; i++) {
			const struct interval_count *count =
				&profile->interval_counts.at[interval->first_count + i];

			calls[count->edge] += count->calls;
		}
	}
}

bool selects_place(const struct selection *selection, u32 cpu, enum kmag_context context)
{
	return (!selection->contexts || selection->contexts & BIT(context)) &&
	       (cpu_set_has(&selection->cpus, cpu) || cpu_set_is_empty(&selection->cpus));
}

/* How many calls of each edge ran where and when the selection says. The caller frees the array. */
u64 *select_calls(const struct profile *profile, const struct selection *selection)
{
	u64 *calls = xcalloc(profile->edges.nr, sizeof(*calls));

	if (selection->time.to_ns)
		add_calls_in(profile, selection->time, calls);
	for (u32 i = 0; i < profile->edges.nr; i++) {
		const struct edge *edge = &profile->edges.at[i];

		if (!selects_place(selection, edge->cpu, edge->context))
			calls[i] = 0;
		else if (!selection->time.to_ns)
			calls[i] = edge->calls;
	}
	return calls;
}

static const char *describe_time(struct time_range range)
{
	const char *from = internf("--time %gs..", (double)range.from_ns / NSEC_PER_SEC);

	return range.to_ns == UINT64_MAX ?
		       from :
		       internf("%s%gs", from, (double)range.to_ns / NSEC_PER_SEC);
}

static const char *describe(const struct selection *selection)
{
	string_list words = {};
	const char *text;

	add_labelled_list(&words, "--filter", &selection->paths);
	add_labelled_list(&words, "--function", &selection->functions);
	add_labelled_list(&words, "--module", &selection->modules);
	add_labelled_list(&words, "--under", &selection->under);
	add_labelled_list(&words, "--above", &selection->above);
	if (selection->depth)
		vec_push(&words, internf("--depth %u", selection->depth));
	if (selection->indirect)
		vec_push(&words, "--indirect");
	add_labelled_list(&words, "--hide", &selection->hide);
	if (selection->inside)
		vec_push(&words, "--inside");
	if (selection->min_calls)
		vec_push(&words, internf("--min-calls %" PRIu64, selection->min_calls));
	if (selection->contexts)
		vec_push(&words, internf("--context %s", contexts_text(selection->contexts)));
	if (!cpu_set_is_empty(&selection->cpus))
		vec_push(&words, internf("--cpus %s", cpu_set_text(&selection->cpus)));
	if (selection->time.to_ns)
		vec_push(&words, describe_time(selection->time));
	text = words.nr ? join(&words, " ") : NULL;
	vec_free(&words);
	return text;
}

/* Returns whether anything is left to show. */
static bool mark_edges(struct graph *graph, const struct selection *selection)
{
	bool any = false;

	vec_for_each(edge, &graph->edges) {
		struct node *from = edge_caller(graph, edge), *to = edge_callee(graph, edge);
		bool wanted = graph_wants_pair(graph, edge->from, edge->to);

		if (edge->flow < selection->min_calls || from->unreached || to->unreached ||
		    (selection->indirect && !(edge->kinds & (EDGE_INDIRECT | EDGE_STATIC))))
			continue;
		edge->passes = wanted || from->hidden || to->hidden;
		edge->shown = wanted && !from->hidden && !to->hidden;
		to->listed = to->selected && !to->hidden && to->calls;
		any |= edge->shown || to->listed;
	}

	/* Where the walk began, the callers are out of reach; its calls are still of interest. */
	vec_for_each(node, &graph->nodes)
		if (!selection->indirect && node->selected && !node->hidden && node->is_origin &&
		    node->calls && node->calls >= selection->min_calls)
			any = node->listed = true;
	return any;
}

/* With --under and --above together, the depth is that of the whole path. */
static void mark_reach_in(struct graph *graph, const struct selection *selection,
			  enum kmag_context context)
{
	u32 *down = reach_from(graph, &selection->under, true, context);
	u32 *up = reach_from(graph, &selection->above, false, context);

	for (u32 i = 0; i < graph->nodes.nr; i++) {
		graph->nodes.at[i].unreached &= (u64)down[i] + up[i] > selection_depth(selection);
		graph->nodes.at[i].is_origin = (selection->under.nr && !down[i]) ||
					       (selection->above.nr && !up[i]);
	}
	free(down);
	free(up);
}

/*
 * A path stays in one context. Otherwise every function would lead to every other,
 * by way of the softirqs that run when a lock is dropped.
 */
static void mark_reach(struct graph *graph, const struct selection *selection)
{
	vec_for_each(node, &graph->nodes)
		node->unreached = true;
	for (int context = 0; context < KMAG_NR_CONTEXTS; context++)
		mark_reach_in(graph, selection, context);
	vec_push(
		&graph->remarks,
		"this is what is reachable through recorded pairs, not whole paths: a count includes calls that came another way");
}

/* Mark the nodes and links. Fails, with advice, if nothing is left. */
int select_apply(struct graph *graph, const struct selection *selection)
{
	graph->selection = describe(selection);
	graph->inside = selection->inside;
	graph->indirect = selection->indirect;
	graph->narrowed = selection->paths.nr || selection->functions.nr || selection->modules.nr;
	graph->min_calls = selection->min_calls;
	if (!graph->on_paths && (selection->under.nr || selection->above.nr))
		mark_reach(graph, selection);
	vec_for_each(node, &graph->nodes) {
		node->selected = (node->in.nr || node->out.nr) && !node->unreached &&
				 is_selected(selection, node);
		node->hidden = selection->hide.nr && function_matches(&selection->hide, node->name);
	}
	return mark_edges(graph, selection) ? 0 : explain_empty_selection(graph, selection);
}
