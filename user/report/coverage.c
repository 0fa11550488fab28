// SPDX-License-Identifier: GPL-2.0-only
#include "model/hook-filter.h"
#include "report/coverage.h"
#include "util/intern.h"
#include "util/text.h"

#define MAX_HOSTS_NAMED 2

const char *const cover_status_names[] = { "missed", "ran", "unknown" };

struct node_facts {
	bool was_seen, ran_anywhere;
	bool has_entry; /* a symbol that is not just a part of the function */
	enum cover_doubt entry_doubt, part_doubt;
};

struct object_facts {
	bool has_calls, has_init_calls;
	bool has_unread_build;
};

struct judge {
	struct coverage *coverage;
	const struct graph *graph;
	const struct profile *profile;
	struct node_facts *nodes;
	struct object_facts *objects;
	bool hooked_by_address;
	struct keymap seen_inlined;
	struct keymap name_ids; /* of each name and alias, with the file */
	index_list named; /* the function for each key of @name_ids */
};

static struct key name_key(const char *name, struct position defined)
{
	return KEY(KEY_PTR(name), KEY_PTR(defined.file));
}

static void see_pair(struct judge *j, const struct call_pair *pair, bool is_selected)
{
	const struct site *site = &j->profile->sites.at[pair->site];
	struct location entry = j->profile->functions.at[pair->callee].entry;
	u32 ends[] = { site->function, pair->callee };

	if (entry.object != NONE) {
		j->objects[entry.object].has_calls = true;
		j->objects[entry.object].has_init_calls |= entry.init;
	}
	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		j->nodes[j->graph->node_of[ends[i]]].ran_anywhere = true;
		j->nodes[j->graph->node_of[ends[i]]].was_seen |= is_selected;
	}
	for (u32 i = 1; is_selected && i < site->nr_frames; i++) {
		const struct frame *frame = &j->profile->frames.at[site->first_frame + i];

		keymap_add(&j->seen_inlined, name_key(frame->name, frame->defined));
	}
}

/* Only edges show what ran. A chain or a hand-off may name a function that did not. */
static void see_calls(struct judge *j, const struct selection *where)
{
	__autofree u64 *selected = selection_count_pairs(where, j->profile);
	__autofree u64 *all = selection_count_pairs(&select_all, j->profile);

	for (u32 i = 0; i < j->profile->pairs.nr; i++)
		if (all[i])
			see_pair(j, &j->profile->pairs.at[i], selected[i]);
	/* Tail-call repair finds callers that no return address names. */
	vec_for_each(site_edge, &j->graph->site_edges)
		if (site_edge->pair != NONE && site_edge->kinds & EDGE_TAIL &&
		    !(site_edge->kinds & EDGE_UNCERTAIN))
			j->nodes[j->graph->edges.at[site_edge->edge].from].was_seen = true;
}

/* Imports, samples and traces may lack calls of a function that they know. */
static bool counts_all_calls(const struct profile *profile)
{
	return !profile->tracer && !profile->event && !profile->trace.points.nr;
}

static enum cover_doubt doubt_of(const struct judge *j, u32 id)
{
	const struct survey *survey = &j->coverage->survey;
	const struct function *function = &j->profile->functions.at[id];
	const struct object_facts *object = &j->objects[function->entry.object];
	bool has_code = survey->objects.at[function->entry.object].has_code;
	enum hook_state state;

	if (has_code && !(function->traits & FUNCTION_HOOKABLE))
		return DOUBT_UNHOOKABLE;
	/* Init code is there to be hooked only while its module loads. */
	if (id < survey->is_init.nr && survey->is_init.at[id] && !object->has_init_calls)
		return DOUBT_INIT;
	if (!counts_all_calls(j->profile))
		return DOUBT_NOT_ALL_CALLS;
	state = profile_hook_state(j->profile, function);
	if (state == HOOK_OFF)
		return DOUBT_UNHOOKED;
	if (j->profile->dropped)
		return DOUBT_DROPPED;
	if (!has_code)
		return DOUBT_NO_CODE;
	/* Hooking by address passes over a module that loads later. */
	if (state != HOOK_ON || object->has_unread_build ||
	    (j->hooked_by_address && !object->has_calls &&
	     !object_is_vmlinux(function_object(j->profile, function))))
		return DOUBT_MAYBE_UNHOOKED;
	return DOUBT_NONE;
}

static void find_unread_builds(struct judge *j)
{
	const struct object *objects = j->profile->objects.at;

	for (u32 i = 0; i < j->profile->objects.nr; i++)
		for (u32 k = 0;
		     j->coverage->survey.objects.at[i].lacks_file && k < j->profile->objects.nr;
		     k++)
			j->objects[k].has_unread_build |= objects[k].name == objects[i].name;
}

static void judge_nodes(struct judge *j)
{
	find_unread_builds(j);
	vec_for_each(phrase, &j->profile->hooked)
		j->hooked_by_address |= skip_prefix(*phrase, "paths ") || strchr(*phrase, '@');
	for (u32 i = 0; i < j->profile->functions.nr; i++) {
		const struct function *function = &j->profile->functions.at[i];
		struct node_facts *node = &j->nodes[j->graph->node_of[i]];
		enum cover_doubt *doubt;

		/* A cold part has no hook, and is entered only from its function. */
		if (function->entry.object == NONE || is_cold_part(function->name))
			continue;
		node->has_entry |= !is_split_part(function->name);
		doubt = is_split_part(function->name) ? &node->part_doubt : &node->entry_doubt;
		*doubt = MAX(*doubt, doubt_of(j, i));
	}
	j->coverage->is_idle = xcalloc(j->graph->nodes.nr, sizeof(bool));
	for (u32 i = 0; i < j->graph->nodes.nr; i++)
		j->coverage->is_idle[i] = !j->nodes[i].was_seen && !j->nodes[i].entry_doubt &&
					  !j->nodes[i].part_doubt;
}

static void add_name(struct judge *j, const char *name, struct position defined, u32 id)
{
	if (keymap_add(&j->name_ids, name_key(name, defined)) == j->named.nr)
		vec_push(&j->named, id);
}

static void add_copy(struct judge *j, const struct code_copy *copy)
{
	const struct function *symbol = &j->profile->functions.at[copy->function];
	u32 id = keymap_find(&j->name_ids, name_key(copy->name, copy->defined));
	struct covered_function *function;

	id = id < j->named.nr ? j->named.at[id] : j->coverage->functions.nr;
	if (id == j->coverage->functions.nr)
		vec_push(&j->coverage->functions, { copy->name, copy->defined });
	add_name(j, copy->name, copy->defined, id);
	/* An inlined copy has the name in the source, which may be any of the symbol's. */
	for (const char *at = copy->is_inlined ? NULL : symbol->aliases; at && *at;) {
		size_t len = strcspn(at, ",");

		add_name(j, intern_len(at, len), copy->defined, id);
		at += len + (at[len] == ',');
	}
	function = &j->coverage->functions.at[id];
	add_once(&function->modules, function_object(j->profile, symbol)->name);
	function->was_seen |= keymap_find(&j->seen_inlined, name_key(copy->name, copy->defined)) !=
			      NONE;
	vec_push(copy->is_inlined ? &function->hosts : &function->nodes,
		 j->graph->node_of[copy->function]);
}

static int index_cmp(const void *left, const void *right)
{
	return CMP(*(const u32 *)left, *(const u32 *)right);
}

static void sort_unique(index_list *list)
{
	u32 nr = 0;

	vec_sort(list, index_cmp);
	vec_for_each(item, list)
		if (!nr || list->at[nr - 1] != *item)
			list->at[nr++] = *item;
	list->nr = nr;
}

static bool are_idle(const struct coverage *coverage, const index_list *nodes)
{
	vec_for_each(node, nodes)
		if (!coverage->is_idle[*node])
			return false;
	return true;
}

static void judge_function(const struct judge *j, struct covered_function *function)
{
	bool has_entry = false;

	sort_unique(&function->nodes);
	sort_unique(&function->hosts);
	vec_for_each(id, &function->nodes) {
		const struct node_facts *node = &j->nodes[*id];

		function->calls += j->graph->nodes.at[*id].calls;
		function->was_seen |= node->was_seen;
		function->ran_unselected |= node->ran_anywhere && !node->was_seen;
		function->doubt = MAX(function->doubt, node->entry_doubt);
		has_entry |= node->has_entry;
	}
	if (!has_entry)
		function->doubt = DOUBT_INLINED;
	else if (!function->doubt && !are_idle(j->coverage, &function->hosts))
		function->doubt = DOUBT_ALSO_INLINED;

	/* What can never be missed is not counted as run either, which would flatter the share. */
	if (function->calls || (function->was_seen && function->doubt < DOUBT_UNHOOKED))
		function->status = COVER_RAN;
	else
		function->status = function->doubt ? COVER_UNKNOWN : COVER_MISSED;
}

static int covered_cmp(const void *left, const void *right)
{
	const struct covered_function *a = left, *b = right;

	return strcmp_null(a->defined.file, b->defined.file) ?:
		       CMP(a->defined.line, b->defined.line) ?:
							       strcmp(a->name, b->name);
}

/*
 * Gives each function of @coverage's survey its status. @view is of the surveyed profile, and
 * @where says on which CPUs and in which contexts a call counts.
 */
void coverage_judge(struct coverage *coverage, const struct graph_view *view,
		    const struct selection *where)
{
	const struct profile *profile = view->graph->profile;
	__autofree struct node_facts *nodes = xcalloc(view->graph->nodes.nr, sizeof(*nodes));
	__autofree struct object_facts *objects = xcalloc(profile->objects.nr, sizeof(*objects));
	struct judge j = { coverage, view->graph, profile, nodes, objects };

	coverage->view = view;
	coverage->can_miss = counts_all_calls(profile) && !profile->dropped;
	see_calls(&j, where);
	judge_nodes(&j);
	/* Symbols go first, since they bring the aliases. */
	for (int inlined = 0; inlined < 2; inlined++)
		vec_for_each(copy, &coverage->survey.copies)
			if (copy->is_inlined == inlined)
				add_copy(&j, copy);
	vec_for_each(function, &coverage->functions)
		judge_function(&j, function);
	vec_sort(&coverage->functions, covered_cmp);

	keymap_free(&j.seen_inlined);
	keymap_free(&j.name_ids);
	vec_free(&j.named);
}

void coverage_free(struct coverage *coverage)
{
	vec_for_each(function, &coverage->functions) {
		vec_free(&function->modules);
		vec_free(&function->nodes);
		vec_free(&function->hosts);
	}
	vec_free(&coverage->functions);
	free(coverage->is_idle);
	caption_free(&coverage->caption);
	survey_free(&coverage->survey);
}

/* Is @function missed, or inlined only into functions that did not run? */
bool cannot_have_run(const struct coverage *coverage, const struct covered_function *function)
{
	return function->status == COVER_MISSED ||
	       (function->doubt == DOUBT_INLINED && !function->was_seen && function->hosts.nr &&
		are_idle(coverage, &function->hosts) && are_idle(coverage, &function->nodes));
}

/* Names the hosts of @function: all of them, or else those that may have run. */
static const char *hosts_text(const struct coverage *coverage,
			      const struct covered_function *function, bool all)
{
	__autofree string_list names = {};

	vec_for_each(host, &function->hosts)
		if (all || !coverage->is_idle[*host])
			vec_push(&names, coverage->view->graph->nodes.at[*host].name);
	return names.nr ? internf(" into %s", join_some(&names, ", ", MAX_HOSTS_NAMED)) : "";
}

static const char *doubt_text(const struct coverage *coverage,
			      const struct covered_function *function)
{
	static const char *const texts[] = {
		[DOUBT_MAYBE_UNHOOKED] = "perhaps not hooked",
		[DOUBT_NO_CODE] = "no machine code to show whether ftrace can hook it",
		[DOUBT_DROPPED] = "calls were dropped",
		[DOUBT_NOT_ALL_CALLS] = "not in the recording",
		[DOUBT_UNHOOKED] = "not hooked",
		[DOUBT_INIT] = "init code",
		[DOUBT_UNHOOKABLE] = "ftrace cannot hook it",
	};

	if (function->doubt == DOUBT_ALSO_INLINED)
		return internf("not called, but also inlined%s",
			       hosts_text(coverage, function, false));
	if (function->doubt != DOUBT_INLINED)
		return texts[function->doubt];
	if (cannot_have_run(coverage, function))
		return internf("inlined%s, which did not run",
			       hosts_text(coverage, function, true));
	return internf("inlined%s", hosts_text(coverage, function, false));
}

/* Says why @function has no count, or returns NULL. */
const char *cover_note(const struct coverage *coverage, const struct covered_function *function)
{
	if (function->calls)
		return NULL;
	if (function->status == COVER_MISSED)
		return function->ran_unselected ? "ran outside the selection" : NULL;
	if (function->status == COVER_RAN)
		return function->hosts.nr ? "inlined; seen as a caller" : "seen only as a caller";
	return function->was_seen ?
		       internf("%s; seen as a caller", doubt_text(coverage, function)) :
		       doubt_text(coverage, function);
}
