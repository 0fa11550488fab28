// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build.h"
#include "graph/view-sums.h"
#include "model/hook-filter.h"
#include "report/listing.h"

struct lister {
	const struct graph *graph;
	const struct profile *profile;
	const string_list *globs;
	bool knows_sites;
	bool is_partial; /* the graph lacks the calls of some CPUs, contexts, paths or times */
	const bool *is_idle;
	listing_list listings;
	struct keymap ids;
};

static struct listing *listing_of(struct lister *l, const char *name, struct position defined)
{
	u32 id = keymap_add(&l->ids, KEY(KEY_PTR(name), KEY_PTR(defined.file)));

	if (id == l->listings.nr)
		vec_push(&l->listings, { .name = name, .defined = defined });
	return &l->listings.at[id];
}

/* Add @call to the listing of each wanted function among the site's frames. */
static void add_call(struct lister *l, const struct site *site, struct listed_call call)
{
	const struct frame *frames = l->profile->frames.at + site->first_frame;
	const struct node *host = &l->graph->nodes.at[l->graph->node_of[site->function]];

	for (u32 i = 0; i < site->nr_frames; i++) {
		const char *name = i ? frames[i].name : host->name;
		bool has_inner = i + 1 < site->nr_frames;
		struct listing *listing;

		/*
		 * DWARF shows a split function as inlined into itself; the inner frame has the
		 * line.
		 */
		if (!function_id_matches(l->globs, i ? frame_function_id(&frames[i]) :
						       node_function_id(host)) ||
		    (has_inner && frames[i + 1].name == frames[i].name))
			continue;
		listing = listing_of(l, name, i ? frames[i].defined : host->defined);
		listing->is_inlined |= name != host->name;
		call.at = frames[i].at;
		call.inlined = has_inner && frames[i + 1].name != call.callee ? frames[i + 1].name :
										NULL;
		vec_push(&listing->lines, call);
	}
}

static bool was_counted_at(const struct lister *l, u32 node, u32 site)
{
	vec_for_each(pair, &l->profile->pairs)
		if (pair->site == site && l->graph->node_of[pair->callee] == node)
			return true;
	return false;
}

/*
 * Repair finds which function jumped, but not from which line, so any of its jumps to that
 * target may have run. So may any jump of a function that was counted at the site of an
 * uncertain call.
 */
static bool jump_may_have_run(const struct lister *l, const struct site *site)
{
	const struct graph *graph = l->graph;
	u32 from = graph->node_of[site->function];

	vec_for_each(site_edge, &graph->site_edges) {
		const struct graph_edge *edge = &graph->edges.at[site_edge->edge];
		u32 host = edge_caller(graph, edge)->host;

		if (site->target != NONE && edge->to != graph->node_of[site->target])
			continue;
		if (site_edge->kinds & EDGE_TAIL && (edge->from == from || host == from))
			return true;
		if (site_edge->kinds & EDGE_UNCERTAIN &&
		    (!graph->nodes.at[from].calls || was_counted_at(l, from, site_edge->site)))
			return true;
	}
	return false;
}

static bool is_wanted(const struct lister *l, const struct site *site)
{
	const struct frame *frames = l->profile->frames.at + site->first_frame;
	const struct node *host = &l->graph->nodes.at[l->graph->node_of[site->function]];

	for (u32 i = 0; i < site->nr_frames; i++)
		if (function_id_matches(l->globs, frame_function_id(&frames[i])))
			return true;
	return function_id_matches(l->globs, node_function_id(host));
}

/*
 * Was each call of a hooked function counted at its site? Not so with samples, or sites without
 * offsets.
 */
static bool knows_sites(const struct profile *profile)
{
	vec_for_each(pair, &profile->pairs) {
		const struct site *site = &profile->sites.at[pair->site];

		if (!site->offset &&
		    function_object(profile, &profile->functions.at[site->function]))
			return false;
	}
	return !profile->dropped && !metric_is_per_stack(profile_metric(profile));
}

/* Would the call at the direct @site have been counted there, had it run? */
static bool was_watched(const struct lister *l, const struct site *site)
{
	const struct function *target = &l->profile->functions.at[site->target];

	if (!l->knows_sites)
		return false;
	/* A function with calls is hooked. But a jump is counted at the site of an earlier call. */
	if (l->graph->nodes.at[l->graph->node_of[site->target]].calls)
		return !site->is_jump;
	return !is_split_part(target->name) && profile_hook_state(l->profile, target) == HOOK_ON;
}

/* Does the recording have a call that @site may have made? A jump is counted at another site. */
static bool may_be_recorded(const struct profile *profile, const struct site *site)
{
	vec_for_each(pair, &profile->pairs)
		if (site->is_jump ? site->target == NONE || pair->callee == site->target :
				    &profile->sites.at[pair->site] == site)
			return true;
	return false;
}

static void add_uncounted_site(struct lister *l, const struct site *site)
{
	const struct function *target =
		site->target == NONE ? NULL : &l->profile->functions.at[site->target];
	struct listed_call call = { .kinds = site_edge_kinds(site), .fate = CALL_NEVER_RAN };

	if (target) {
		call.callee = source_name(target->name);
		call.is_to_part = is_split_part(target->name);
		/* Calls that the compiler has added are on no line of the source. */
		if (streq(call.callee, "__stack_chk_fail") ||
		    (is_split_part(target->name) &&
		     l->graph->node_of[site->target] == l->graph->node_of[site->function]))
			return;
	}
	if (!profile_is_complete(l->profile) || (site->is_jump && jump_may_have_run(l, site)) ||
	    (site->kind == SITE_DIRECT && !(target && target->traits & FUNCTION_HOOKABLE)))
		call.fate = CALL_UNKNOWN;
	if ((target && was_watched(l, site)) ||
	    (l->is_idle && l->is_idle[l->graph->node_of[site->function]]))
		call.fate = CALL_NEVER_RAN;
	if (call.fate == CALL_NEVER_RAN && l->is_partial && may_be_recorded(l->profile, site))
		call.fate = CALL_UNSELECTED;
	add_call(l, site, call);
}

static int same_call_cmp(const struct listed_call *a, const struct listed_call *b)
{
	return strcmp_null(a->at.file, b->at.file) ?:
		       CMP(a->at.line, b->at.line) ?:
						     strcmp_null(a->inlined, b->inlined);
}

static int merge_order(const void *left, const void *right)
{
	const struct listed_call *a = left, *b = right;

	return same_call_cmp(a, b) ?: strcmp_null(a->callee, b->callee) ?: CMP(a->fate, b->fate);
}

static int shown_order(const void *left, const void *right)
{
	const struct listed_call *a = left, *b = right;

	return same_call_cmp(a, b)		 ?:
		       CMP(a->fate, b->fate)	 ?:
		       CMP(b->weight, a->weight) ?:
						   strcmp_null(a->callee, b->callee);
}

/* Leave one item for each callee of a line, and weigh it. */
static void merge_calls(struct listing *listing, const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	__autofree u32 *line_of = xcalloc(graph->site_edges.nr, sizeof(*line_of));
	struct listed_call *lines = listing->lines.at;
	__autofree u64 *weights = NULL;
	u32 nr = 0;

	for (u32 i = 0; i < graph->site_edges.nr; i++)
		line_of[i] = NONE;
	vec_sort(&listing->lines, merge_order);
	vec_for_each(call, &listing->lines) {
		if (!nr || same_call_cmp(&lines[nr - 1], call) ||
		    lines[nr - 1].callee != call->callee)
			lines[nr++] = *call;
		if (call->fate != CALL_COUNTED)
			continue;
		lines[nr - 1].kinds |= call->kinds;
		line_of[call->site_edge - graph->site_edges.at] = nr - 1;
	}
	listing->lines.nr = nr;
	weights = graph_view_sum_site_edges(view, line_of, nr);
	for (u32 i = 0; i < nr; i++)
		lines[i].weight = weights[i];
}

/* Of an inlined function's calls, keep those that ran, or else one. */
static void drop_idle_inlined(struct listing *listing)
{
	struct listed_call *lines = listing->lines.at;
	u32 nr = 0;

	vec_sort(&listing->lines, shown_order);
	vec_for_each(call, &listing->lines)
		if (!nr || !call->inlined || call->fate == CALL_COUNTED ||
		    same_call_cmp(&lines[nr - 1], call))
			lines[nr++] = *call;
	listing->lines.nr = nr;
}

static int listing_cmp(const void *left, const void *right)
{
	const struct listing *a = left, *b = right;

	return CMP(b->weight, a->weight)	?:
		       strcmp(a->name, b->name) ?:
						  strcmp_null(a->defined.file, b->defined.file);
}

/* A view selects only functions that have edges. */
static bool is_selected(const struct lister *l, const struct graph_view *view, u32 id)
{
	const struct node *node = &l->graph->nodes.at[id];

	return view->nodes[id].selected ||
	       (l->is_idle && !node_has_edges(node) &&
		selection_has_function(view->selection, node_function_id(node)));
}

/*
 * Return a listing for each function that matches @globs and ran. With @is_idle, which marks the
 * nodes that are known not to have run, also for any other whose call sites the profile has.
 */
listing_list list_calls(const struct graph_view *view, const string_list *globs,
			const bool *is_idle)
{
	const struct graph *graph = view->graph;
	const struct profile *profile = graph->profile;
	struct lister l = { graph,
			    profile,
			    globs,
			    knows_sites(profile),
			    !graph_takes_all(profile, view->selection),
			    is_idle };
	bool *ran = xcalloc(profile->sites.nr, sizeof(*ran));

	vec_for_each(node, &graph->nodes)
		if ((node->calls || node->out.nr) && node_marks(view, node)->selected &&
		    function_id_matches(globs, node_function_id(node)))
			listing_of(&l, node->name, node->defined)->weight +=
				node->host == NONE ? node_known_weight(view, node) : 0;
	vec_for_each(site_edge, &graph->site_edges) {
		const struct graph_edge *edge = &graph->edges.at[site_edge->edge];
		bool counted = !(site_edge->kinds & EDGE_UNCOUNTED);

		if (site_edge->site == NONE || site_edge->kinds & EDGE_INLINED)
			continue;
		ran[site_edge->site] = true;
		if (edge_marks(view, edge)->shown)
			add_call(&l, &profile->sites.at[site_edge->site],
				 (struct listed_call){
					 .callee = edge_callee(graph, edge)->name,
					 .kinds = site_edge->kinds & ~EDGE_UNSEEN,
					 .callee_file = edge_callee(graph, edge)->defined.file,
					 .site_edge = site_edge,
					 .fate = counted ? CALL_COUNTED : CALL_UNKNOWN });
	}
	vec_for_each(site, &profile->sites)
		if (site->kind && !ran[site - profile->sites.at] &&
		    is_selected(&l, view, graph->node_of[site->function]) && is_wanted(&l, site))
			add_uncounted_site(&l, site);

	vec_for_each(listing, &l.listings) {
		merge_calls(listing, view);
		drop_idle_inlined(listing);
	}
	vec_sort(&l.listings, listing_cmp);
	keymap_free(&l.ids);
	free(ran);
	return l.listings;
}

void listings_free(listing_list *listings)
{
	vec_for_each(listing, listings)
		vec_free(&listing->lines);
	vec_free(listings);
}
