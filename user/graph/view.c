// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>

#include "graph/explain.h"
#include "graph/reach.h"
#include "graph/view.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

static bool is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?[") != NULL;
}

bool path_matches(const string_list *patterns, const char *file)
{
	const char *inner = file + (*file == '/');

	vec_for_each(item, patterns) {
		/* The path counts with a leading slash, which a pattern may match. */
		const char *rooted = *item + (**item == '/');

		if (is_glob(*item) ? fnmatch(rooted, inner, 0) == 0 :
				     strstr(inner, *item) || skip_prefix(inner, rooted))
			return true;
	}
	return false;
}

/* With no source path to go by: does a pattern's last word occur in the names? */
bool path_guess_matches(const string_list *patterns, const struct node *node)
{
	vec_for_each(item, patterns) {
		char *copy = xstrdup(*item), *rest = copy, *word, *last = NULL;
		bool matches;

		while ((word = strsep(&rest, "/*?[].")))
			if (strlen(word) > 1)
				last = word;
		matches = last && (strstr(node->name, last) ||
				   (!streq(node->module, VMLINUX) && strstr(node->module, last)));
		free(copy);
		if (matches)
			return true;
	}
	return false;
}

static bool any_glob_matches(const string_list *globs, const char *name)
{
	vec_for_each(glob, globs)
		if (streq(*glob, name) || fnmatch(*glob, name, 0) == 0)
			return true;
	return false;
}

/* "f" also matches the compiler's clones, such as "f.isra.0". */
bool function_matches(const string_list *globs, const char *name)
{
	return any_glob_matches(globs, name) ||
	       (strchr(name, '.') && any_glob_matches(globs, source_name(name)));
}

/* The kernel spells "dm-crypt" as "dm_crypt". */
bool module_matches(const string_list *globs, const char *name)
{
	char *dashed = strreplace(xstrdup(name), '_', '-');
	bool matches = any_glob_matches(globs, name) || any_glob_matches(globs, dashed);

	free(dashed);
	return matches;
}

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
		return path_guess_matches(&selection->paths, node);
	return node->defined.file && path_matches(&selection->paths, node->defined.file);
}

/* An interval goes by its middle, so ranges that meet share none. */
static void add_calls_in(const struct profile *profile, struct time_range range, u64 *calls)
{
	vec_for_each(interval, &profile->intervals) {
		u64 middle = (interval->from_ns + interval->to_ns) / 2;

		if (middle < range.from_ns || middle >= range.to_ns)
			continue;
		for (u32 i = 0; i < interval->nr_samples; i++) {
			const struct sample *sample =
				&profile->samples.at[interval->first_sample + i];

			calls[sample->edge] += sample->calls;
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

const char *contexts_text(u32 contexts)
{
	string_list names = {};
	const char *text;

	for (int i = 0; i < KMAG_NR_CONTEXTS; i++)
		if (contexts & BIT(i))
			vec_push(&names, kmag_context_name(i));
	text = join(&names, ",");
	vec_free(&names);
	return text;
}

static void describe_list(string_list *words, const char *option, const string_list *items)
{
	if (items->nr)
		vec_push(words, internf("%s %s", option, join(items, ",")));
}

/* Adds a phrase for each way in which @selection limits what is hooked. */
void describe_hooked(string_list *phrases, const struct selection *selection)
{
	describe_list(phrases, "functions", &selection->functions);
	describe_list(phrases, "exclude", &selection->hide);
	describe_list(phrases, "modules", &selection->modules);
	describe_list(phrases, "paths", &selection->paths);
	describe_list(phrases, "calls beneath", &selection->under);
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

	describe_list(&words, "--filter", &selection->paths);
	describe_list(&words, "--function", &selection->functions);
	describe_list(&words, "--module", &selection->modules);
	describe_list(&words, "--under", &selection->under);
	describe_list(&words, "--above", &selection->above);
	if (selection->depth)
		vec_push(&words, internf("--depth %u", selection->depth));
	if (selection->indirect)
		vec_push(&words, "--indirect");
	describe_list(&words, "--hide", &selection->hide);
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
static bool mark_links(struct graph *graph, const struct selection *selection)
{
	bool any = false;

	vec_for_each(link, &graph->links) {
		struct node *from = link_from(graph, link), *to = link_to(graph, link);
		bool wanted = graph_wants_pair(graph, link->from, link->to);

		if (link->flow < selection->min_calls || from->unreached || to->unreached ||
		    (selection->indirect && !(link->kinds & (ARC_INDIRECT | ARC_STATIC))))
			continue;
		link->passes = wanted || from->hidden || to->hidden;
		link->shown = wanted && !from->hidden && !to->hidden;
		to->listed = to->selected && !to->hidden && to->calls;
		any |= link->shown || to->listed;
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
	return mark_links(graph, selection) ? 0 : explain_empty_selection(graph, selection);
}
