// SPDX-License-Identifier: GPL-2.0-only
#include "graph/empty-view.h"
#include "model/explain.h"
#include "util/error.h"

/* The caller frees the list. */
static function_id_list functions_that_ran(const struct graph *graph)
{
	function_id_list functions = {};

	vec_for_each(node, &graph->nodes)
		if (node_has_edges(node) || node->on_path)
			vec_push(&functions, node_function_id(node));
	return functions;
}

static void explain_no_edges(const struct graph_view *view)
{
	const struct profile *profile = view->graph->profile;
	struct cpu_set cpus = {};
	u32 contexts = 0;

	if (!profile->calls) {
		set_error(
			"the recording holds no calls; see that counting was enabled, and that the work ran on a counted CPU");
		return;
	}
	profile_edge_cpus(profile, &cpus);
	if (cpu_set_is_empty(&cpus) && !cpu_set_is_empty(&view->selection->cpus)) {
		set_error("the recording does not say on which CPU anything ran; leave out --cpus");
		return;
	}
	vec_for_each(edge, &profile->edges)
		contexts |= BIT(edge->context);
	set_error("no call matches %s; the recording has --context %s%s%s, and lasts %s",
		  view->caption.selection, contexts_text(contexts),
		  cpu_set_is_empty(&cpus) ? "" : " and --cpus ", cpu_set_text(&cpus),
		  duration_text(profile->duration_ns).text);
}

/* Each pattern matches something, so it is their combination or --min-calls. */
static void explain_combination(const struct graph_view *view)
{
	u64 most = 0;

	vec_for_each(edge, &view->graph->edges)
		if (view->nodes[edge->from].selected || view->nodes[edge->to].selected)
			most = MAX(most, edge->calls);
	if (most && most < view->selection->min_calls)
		set_error("nothing matches %s; the busiest edge has %s calls",
			  view->caption.selection, grouped(most).text);
	else
		set_error("nothing matches all of %s; leave out one of these",
			  view->caption.selection);
}

int explain_empty_view(const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	__autofree function_id_list known = functions_that_ran(graph);

	if (!graph->edges.nr && !graph->on_paths)
		explain_no_edges(view);
	else if (!check_selection_patterns(view->selection, graph->profile, &known))
		explain_combination(view);
	return add_hook_limits(graph->profile);
}

/* No selected function matches @globs. */
int explain_no_function(const struct graph_view *view, const string_list *globs)
{
	__autofree function_id_list known = functions_that_ran(view->graph);

	if (!check_function_patterns(globs, view->graph->profile, &known))
		set_error("'%s' is not in the selection", join(globs, ","));
	return add_hook_limits(view->graph->profile);
}
