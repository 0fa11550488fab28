// SPDX-License-Identifier: GPL-2.0-only
#include "graph/explain.h"
#include "model/match.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/suggest.h"
#include "util/text.h"

enum kind { PATHS, FUNCTIONS, MODULES };

static bool is_inlined(const struct profile *profile, const string_list *globs)
{
	vec_for_each(edge, &profile->edges) {
		const struct site *site = &profile->sites.at[edge->site];

		for (u32 i = 1; i < site->nr_frames; i++)
			if (function_matches(globs, profile->frames.at[site->first_frame + i].name))
				return true;
	}
	return false;
}

/* Fails if no function of the graph matches any of @patterns. */
static int check_patterns(const struct graph *graph, const string_list *patterns, enum kind kind)
{
	static const char *const what[] = { "source path", "function", "module" };
	string_list known = {};
	bool found = !patterns->nr;
	int err = 0;

	for (u32 i = 0; i < graph->nodes.nr && !found; i++) {
		const struct node *node = &graph->nodes.at[i];
		const char *file = node->defined.file;

		if (!node->in.nr && !node->out.nr && !node->on_path)
			continue;
		if (kind == FUNCTIONS || (kind == PATHS && !node->resolved)) {
			found = kind == PATHS ?
					path_guess_matches(patterns, node->name, node->module) :
					function_matches(patterns, node->name);
			vec_push(&known, node->name);
		} else if (kind == MODULES && node->module) {
			found = module_matches(patterns, node->module);
			vec_push(&known, node->module);
		} else if (kind == PATHS && file) {
			found = path_matches(patterns, file);
			for (; strlen(file) > 1; file = path_dir(file))
				vec_push(&known, file);
		}
	}
	if (!found)
		err = fail("no %s in the recording matches '%s'; the nearest are: %s", what[kind],
			   join(patterns, ","), near_matches(patterns->at[0], &known));
	if (!found && kind == FUNCTIONS && is_inlined(graph->profile, patterns))
		err = fail("the compiler inlined '%s' wherever it ran; add --inline to see it",
			   join(patterns, ","));
	vec_free(&known);
	return err;
}

static int explain_no_edges(const struct graph *graph)
{
	struct cpu_set cpus = {};
	u32 contexts = 0;

	if (!graph->profile->calls)
		return fail(
			"the recording holds no calls; see that counting was enabled, and that the work ran on a counted CPU");
	vec_for_each(edge, &graph->profile->edges) {
		cpu_set_add(&cpus, edge->cpu);
		contexts |= BIT(edge->context);
	}
	return fail(
		"no call matches %s; the recording has --context %s and --cpus %s, and lasts %s",
		graph->selection, contexts_text(contexts), cpu_set_text(&cpus),
		duration_text(graph->profile->duration_ns).text);
}

static int explain(const struct graph *graph, const struct selection *selection)
{
	u64 most = 0;

	if (!graph->edges.nr && !graph->on_paths)
		return explain_no_edges(graph);
	if (check_patterns(graph, &selection->paths, PATHS) ||
	    check_patterns(graph, &selection->functions, FUNCTIONS) ||
	    check_patterns(graph, &selection->under, FUNCTIONS) ||
	    check_patterns(graph, &selection->above, FUNCTIONS) ||
	    check_patterns(graph, &selection->modules, MODULES))
		return -1;

	vec_for_each(edge, &graph->edges)
		if (edge_caller(graph, edge)->selected || edge_callee(graph, edge)->selected)
			most = MAX(most, edge->calls);
	if (most && most < selection->min_calls)
		return fail("nothing matches %s; the busiest edge has %s calls", graph->selection,
			    grouped(most).text);
	return fail("nothing matches all of %s; leave out one of these", graph->selection);
}

static int add_limits(const struct graph *graph)
{
	const char *limits = profile_limits(graph->profile);

	return limits ? fail("%s. Mind that %s", last_error(), limits) : -1;
}

/* Always fails. */
int explain_empty_selection(const struct graph *graph, const struct selection *selection)
{
	explain(graph, selection);
	return add_limits(graph);
}

/* Always fails. */
int explain_no_function(const struct graph *graph, const string_list *globs)
{
	if (!check_patterns(graph, globs, FUNCTIONS))
		set_error("'%s' is not in the selection", join(globs, ","));
	return add_limits(graph);
}
