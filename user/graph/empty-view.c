// SPDX-License-Identifier: GPL-2.0-only
#include "graph/empty-view.h"
#include "model/activity.h"
#include "model/explain.h"
#include "util/error.h"
#include "util/intern.h"

/* The caller frees the result. */
static struct explainer explainer_of(const struct graph_view *view)
{
	const struct selection *selection = view->selection;
	struct explainer explainer = { view->graph->profile, selection };
	/* The paths are those of all CPUs, contexts and tasks. */
	bool takes_all = !selection_narrows_places(selection);

	vec_for_each(node, &view->graph->nodes)
		if (node_has_edges(node) || (node->on_path && takes_all))
			vec_push(&explainer.present, node_function_id(node));
	return explainer;
}

static int explain_no_edges(const struct graph_view *view)
{
	const struct profile *profile = view->graph->profile;
	struct activity all;

	find_activity(&all, profile, &select_all, view->selection);
	if (all.is_near)
		set_error("the share of %s is less than one call; widen the range",
			  view->caption.selection);
	else
		set_error("no call matches %s; the recording has --context %s%s%s, and lasts %s",
			  view->caption.selection, contexts_text(all.contexts),
			  cpu_set_is_empty(&all.cpus) ? "" : " and --cpus ",
			  cpu_set_text(&all.cpus), duration_text(profile->duration_ns).text);
	return add_hook_limits(profile);
}

/* Returns 0 unless --min-calls is too high for all that the other options select. */
static int explain_min_calls(const struct graph_view *view)
{
	u64 most = 0;

	vec_for_each(edge, &view->graph->edges)
		if (view->nodes[edge->from].selected || view->nodes[edge->to].selected)
			most = MAX(most, edge->calls);
	if (!most || most >= view->selection->min_calls)
		return 0;
	set_error("nothing matches %s; the busiest edge has %s calls", view->caption.selection,
		  grouped(most).text);
	return ERR_EMPTY;
}

int explain_empty_view(const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	__cleanup(explainer_free) struct explainer explainer = explainer_of(view);
	struct cpu_set cpus = {};

	if (!graph->profile->calls) {
		set_error(
			"the recording holds no calls; see that counting was enabled, and that the work ran on a counted CPU");
		return add_hook_limits(graph->profile);
	}
	profile_edge_cpus(graph->profile, &cpus);
	if (cpu_set_is_empty(&cpus) && !cpu_set_is_empty(&view->selection->cpus)) {
		set_error("the recording does not say on which CPU anything ran; leave out --cpus");
		return ERR_EMPTY;
	}
	if (check_task_patterns(graph->profile, view->selection) ||
	    check_selection_patterns(&explainer))
		return ERR_EMPTY;
	if (!graph->edges.nr && !graph->on_paths)
		return explain_no_edges(view);
	return explain_min_calls(view) ?: explain_combination(&explainer);
}

/* No selected function matches @globs. */
int explain_no_function(const struct graph_view *view, const string_list *globs)
{
	__cleanup(explainer_free) struct explainer explainer = explainer_of(view);

	if (!check_function_patterns(&explainer, globs))
		set_error("'%s' ran, but is not in the selection", join(globs, ","));
	return ERR_EMPTY;
}

/*
 * If the selected functions made calls but have none of their own, a table of functions has no
 * rows. Returns why, or else NULL.
 */
const char *uncounted_remark(const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	const struct profile *profile = graph->profile;
	u32 first = NONE;

	if (!selection_narrows_functions(view->selection) || profile->event ||
	    graph_view_is_timed(view))
		return NULL;
	for (u32 i = 0; i < graph->nodes.nr; i++) {
		if (view->nodes[i].selected && graph->nodes.at[i].calls)
			return NULL;
		if (view->nodes[i].selected && first == NONE)
			first = i;
	}
	if (first != NONE && graph->nodes.at[first].host != NONE)
		return internf("%s ran, but has no count: it was inlined",
			       graph->nodes.at[first].name);
	for (u32 i = 0; first != NONE && graph->nodes.at[first].out.nr && i < profile->functions.nr;
	     i++)
		if (graph->node_of[i] == first && graph->nodes.at[first].module)
			return describe_uncounted(profile, &profile->functions.at[i]);
	return NULL;
}
