// SPDX-License-Identifier: GPL-2.0-only
#include "graph/tail-calls.h"
#include "model/selection.h"

/* With more candidate routes than this at one site, all calls from the site are uncertain. */
#define MAX_CANDIDATES 20000

/* A function that was counted at the site being solved. */
struct site_callee {
	struct pair *pair;
	u64 unexplained; /* its calls that have no route yet */
	u64 unspent; /* its calls that are not yet known to have ended in a jump */
	bool always_jumps; /* each call of it ends in a jump to a counted function */
	bool is_reached; /* by routes that start at the site */
	VEC(struct route) routes;
};

/* A route by which a callee may have been reached. */
struct candidate_route {
	u32 from; /* the callee that jumps, or NONE for the site itself */
	u32 to; /* NONE while the last hop is through a pointer, and so could lead to any callee */
	bool is_named; /* the last hop names its target */
	struct route route;
};

struct solver {
	const struct profile *profile;
	const bool *counted;
	index_list *jumps; /* for each function, its sites that are jumps */
	u32 *callee_of; /* for each function, its index in @callees, or NONE */

	u32 site;
	VEC(struct site_callee) callees;
	VEC(struct candidate_route) candidates;
};

static const struct function *function_at(const struct solver *s, u32 id)
{
	return &s->profile->functions.at[id];
}

static bool may_run_unseen(const struct solver *s, u32 id)
{
	return !s->counted[id] &&
	       (!profile_is_complete(s->profile) ||
		!(function_at(s, id)->traits & FUNCTION_HOOKABLE)) &&
	       function_at(s, id)->traits & FUNCTION_RESOLVED;
}

static bool is_on_route(const struct solver *s, const struct route *route, u32 function)
{
	for (u32 i = 0; i + 1 < route->nr_hops; i++)
		if (s->profile->sites.at[route->hops[i]].target == function)
			return true;
	return false;
}

/*
 * Add the candidates that continue @route with @hop. Returns whether all end in counted
 * functions.
 */
static bool explore(struct solver *s, u32 from, struct route route, u32 hop)
{
	const struct site *site = &s->profile->sites.at[hop];
	bool sure;

	if (route.nr_hops == MAX_HOPS || s->candidates.nr > MAX_CANDIDATES)
		return false;
	route.hops[route.nr_hops++] = hop;
	if (site->kind != SITE_DIRECT) {
		vec_push(&s->candidates, { from, NONE, false, route });
		return false;
	}
	if (site->target == NONE)
		return false;
	if (s->callee_of[site->target] != NONE) {
		vec_push(&s->candidates, { from, s->callee_of[site->target], true, route });
		return true;
	}
	if (!may_run_unseen(s, site->target) || is_on_route(s, &route, site->target))
		return profile_is_complete(s->profile);

	sure = !(function_at(s, site->target)->traits & FUNCTION_RETURNS);
	vec_for_each(jump, &s->jumps[site->target])
		sure &= explore(s, from, route, *jump);
	return sure;
}

static u32 last_caller(const struct solver *s, const struct route *route)
{
	return s->profile->sites.at[route->hops[route->nr_hops - 1]].function;
}

/*
 * Expand each jump through a pointer into a candidate for every callee, and drop duplicates:
 * all jumps from one function to one target are one candidate, and a named jump takes
 * precedence.
 */
static void settle_candidates(struct solver *s)
{
	typeof(s->candidates) found = s->candidates;
	struct keymap seen = {};

	s->candidates = (typeof(s->candidates)){};
	for (int named = 1; named >= 0; named--) {
		vec_for_each(candidate, &found) {
			const char *caller = source_name(
				function_at(s, last_caller(s, &candidate->route))->name);
			u32 first = named ? candidate->to : 0,
			    end = named ? first + 1 : s->callees.nr;

			for (u32 to = first; candidate->is_named == named && to < end; to++) {
				if (to == candidate->from || s->candidates.nr > MAX_CANDIDATES ||
				    keymap_add(&seen, KEY(candidate->from, to, KEY_PTR(caller))) <
					    s->candidates.nr)
					continue;
				vec_push(&s->candidates, *candidate);
				s->candidates.at[s->candidates.nr - 1].to = to;
			}
		}
	}
	keymap_free(&seen);
	vec_free(&found);
}

/*
 * Counting starts and stops in the middle of calls, so counts that should agree can differ a
 * little.
 */
static bool about_equal(u64 a, u64 b)
{
	return distance(a, b) <= MIN(MIN(a, b) / 100, 4);
}

/* How many more calls could have taken @candidate. */
static u64 remaining_calls(const struct solver *s, const struct candidate_route *candidate)
{
	if (candidate->from == NONE || !profile_is_complete(s->profile))
		return UINT64_MAX;
	return s->callees.at[candidate->from].unspent;
}

static bool is_open(const struct solver *s, const struct candidate_route *candidate)
{
	return s->callees.at[candidate->to].unexplained && remaining_calls(s, candidate);
}

static void take(struct solver *s, const struct candidate_route *candidate, u64 calls)
{
	struct site_callee *to = &s->callees.at[candidate->to];
	struct route route = candidate->route;

	route.calls = about_equal(calls, to->unexplained) ? to->unexplained :
							    MIN(calls, to->unexplained);
	to->unexplained -= route.calls;
	vec_push(&to->routes, route);
	if (candidate->from != NONE) {
		u64 *unspent = &s->callees.at[candidate->from].unspent;

		*unspent = about_equal(*unspent, route.calls) ?
				   0 :
				   *unspent - MIN(*unspent, route.calls);
	}
}

/*
 * A summary of the candidates that can still explain calls, and lead to one callee or start
 * from it.
 */
struct open_candidates {
	u32 nr, nr_named;
	const struct candidate_route *last, *last_named;
	u64 named_remaining;
};

static struct open_candidates open_candidates_of(const struct solver *s, u32 id, bool leading_to)
{
	struct open_candidates open = {};

	vec_for_each(candidate, &s->candidates) {
		if ((leading_to ? candidate->to : candidate->from) != id || !is_open(s, candidate))
			continue;
		open.nr++;
		open.last = candidate;
		if (!candidate->is_named)
			continue;
		open.nr_named++;
		open.last_named = candidate;
		open.named_remaining += MIN(remaining_calls(s, candidate), MAX_CALLS);
	}
	return open;
}

/*
 * The rules follow, the surest first. Each returns whether it explained calls of the callee
 * @id, or jumps by it.
 *
 * Only one candidate leads to the callee, so all its calls came that way.
 */

static bool by_only_way_in(struct solver *s, u32 id)
{
	struct open_candidates in = open_candidates_of(s, id, true);

	if (in.nr == 1)
		take(s, in.last, UINT64_MAX);
	return in.nr == 1;
}

/*
 * The callee always ends in a jump and has only one candidate, so all its calls went on that
 * way.
 */
static bool by_only_way_out(struct solver *s, u32 id)
{
	struct open_candidates out = open_candidates_of(s, id, false);

	if (!s->callees.at[id].always_jumps || out.nr != 1)
		return false;
	take(s, out.last, s->callees.at[id].unspent);
	return true;
}

/*
 * The functions that jump to the callee by name have, together, as many calls left as it lacks
 * routes for. With b=3, c=4 and d=7, where b and c both jump to d, both always did.
 */
static bool by_named_counts(struct solver *s, u32 id)
{
	struct open_candidates in = open_candidates_of(s, id, true);

	if (!in.nr_named || !about_equal(in.named_remaining, s->callees.at[id].unexplained))
		return false;
	take(s, in.last_named, remaining_calls(s, in.last_named));
	return true;
}

/*
 * The callee has as many calls left as the targets of its named jumps lack routes for, and no
 * other function names those. With b=7, c=3 and d=4, where b jumps to c or d, each call of b
 * ended in one of these jumps.
 */
static bool by_named_sum(struct solver *s, u32 id)
{
	u64 lacking = 0;

	vec_for_each(candidate, &s->candidates)
		if (candidate->from == id && candidate->is_named && is_open(s, candidate))
			lacking += open_candidates_of(s, candidate->to, true).nr_named == 1 ?
					   s->callees.at[candidate->to].unexplained :
					   MAX_CALLS;
	if (!lacking || !about_equal(lacking, s->callees.at[id].unspent) ||
	    !profile_is_complete(s->profile))
		return false;
	vec_for_each(candidate, &s->candidates)
		if (candidate->from == id && candidate->is_named && is_open(s, candidate))
			take(s, candidate, UINT64_MAX);
	return true;
}

/*
 * At a direct call, the one named jump to the callee wins over pointers that could lead
 * anywhere.
 */
static bool by_name(struct solver *s, u32 id)
{
	struct open_candidates in = open_candidates_of(s, id, true);

	if (in.nr_named != 1 || s->profile->sites.at[s->site].kind != SITE_DIRECT)
		return false;
	take(s, in.last_named, remaining_calls(s, in.last_named));
	return true;
}

static bool has_named_jump(const struct solver *s, u32 from, u32 to)
{
	vec_for_each(candidate, &s->candidates)
		if (candidate->from == from && candidate->to == to && candidate->is_named)
			return true;
	return false;
}

/*
 * Exactly one function has as many calls left as the callee lacks routes for, and no other
 * callee lacks that many.
 */
static bool by_equal_counts(struct solver *s, u32 id)
{
	u64 lacking = s->callees.at[id].unexplained;
	const struct candidate_route *match = NULL;

	/* Among the many targets of a pointer, equal counts are too common to prove anything. */
	if (s->profile->sites.at[s->site].kind != SITE_DIRECT &&
	    !open_candidates_of(s, id, true).nr_named)
		return false;
	vec_for_each(candidate, &s->candidates) {
		if (candidate->to != id || !is_open(s, candidate) ||
		    !about_equal(remaining_calls(s, candidate), lacking))
			continue;
		/* If the callee jumps to that function by name, that explains the equal counts. */
		if (!candidate->is_named && has_named_jump(s, id, candidate->from))
			continue;
		if (match)
			return false;
		match = candidate;
	}
	vec_for_each(candidate, &s->candidates)
		if (match && candidate != match && candidate->from == match->from &&
		    is_open(s, candidate) &&
		    about_equal(s->callees.at[candidate->to].unexplained, lacking))
			return false;
	if (match)
		take(s, match, lacking);
	return match;
}

/*
 * No jump names the callee, and it has more calls than the other functions could have made
 * through pointers. So it is a target of the site itself.
 */
static bool by_excess(struct solver *s, u32 id)
{
	const struct candidate_route *from_site = NULL;
	u64 remaining = 0;

	vec_for_each(candidate, &s->candidates) {
		if (candidate->to != id || !is_open(s, candidate))
			continue;
		if (candidate->is_named || (candidate->from == NONE && from_site))
			return false;
		if (candidate->from == NONE)
			from_site = candidate;
		else
			remaining += MIN(remaining_calls(s, candidate), MAX_CALLS);
	}
	if (!from_site || remaining >= s->callees.at[id].unexplained)
		return false;
	take(s, from_site, UINT64_MAX);
	return true;
}

static void apply_rules(struct solver *s)
{
	static bool (*const rules[])(struct solver *, u32) = {
		by_only_way_in, by_only_way_out, by_named_counts, by_named_sum,
		by_name,	by_equal_counts, by_excess,
	};

	for (size_t rule = 0; rule < ARRAY_SIZE(rules);) {
		bool progress = false;

		for (u32 id = 0; id < s->callees.nr; id++)
			progress |= rules[rule](s, id);
		rule = progress ? 0 : rule + 1;
	}
}

static bool has_way_from_site(const struct solver *s, const struct site_callee *callee)
{
	vec_for_each(route, &callee->routes) {
		u32 from = s->profile->sites.at[route->hops[0]].function;

		if (route->hops[0] == s->site || s->callees.at[s->callee_of[from]].is_reached)
			return true;
	}
	return callee->unexplained;
}

static void mark_reached(struct solver *s)
{
	for (bool progress = true; progress;) {
		progress = false;
		vec_for_each(callee, &s->callees)
			if (!callee->is_reached && has_way_from_site(s, callee))
				progress = callee->is_reached = true;
	}
}

static void doubt_unreached(struct site_callee *callee)
{
	if (callee->is_reached)
		return;
	callee->routes.nr = 0;
	callee->unexplained = callee->pair->calls;
}

/*
 * Equal counts can also be explained by a circle of jumps that nothing enters, which cannot
 * have run. Mark as uncertain the functions at which the site may have entered the circle, and
 * then any that are still not reached.
 */
static void open_circles(struct solver *s)
{
	mark_reached(s);
	vec_for_each(candidate, &s->candidates)
		if (candidate->from == NONE)
			doubt_unreached(&s->callees.at[candidate->to]);
	mark_reached(s);
	vec_for_each(callee, &s->callees)
		doubt_unreached(callee);
}

/* Without debug files, all that is known is that f.part.0 continues a call of f. */
static void pair_up_parts(struct solver *s)
{
	vec_for_each(part, &s->callees) {
		const struct function *function = function_at(s, part->pair->callee);

		if (function->traits & FUNCTION_RESOLVED || !is_split_part(function->name))
			continue;
		vec_for_each(whole, &s->callees) {
			if (function_at(s, whole->pair->callee)->name !=
			    source_name(function->name))
				continue;
			part->pair->is_continuation = true;
			part->pair->first_half = whole->pair->callee;
		}
	}
}

static void solve(struct solver *s)
{
	explore(s, NONE, (struct route){}, s->site);
	for (u32 i = 0; i < s->callees.nr; i++) {
		u32 id = s->callees.at[i].pair->callee, traits = function_at(s, id)->traits;
		bool always = traits & FUNCTION_RESOLVED && !(traits & FUNCTION_RETURNS);

		vec_for_each(jump, &s->jumps[id])
			always &= explore(s, i, (struct route){}, *jump);
		s->callees.at[i].always_jumps = always && profile_is_complete(s->profile);
	}
	/*
	 * A search that was cut short may have missed a route, even if few candidates would
	 * remain.
	 */
	if (s->candidates.nr <= MAX_CANDIDATES)
		settle_candidates(s);
	if (s->candidates.nr > MAX_CANDIDATES)
		return;
	apply_rules(s);
	open_circles(s);
}

static void keep_routes(struct solver *s, struct repair *repair, struct site_callee *callee,
			bool raw)
{
	if (callee->unexplained)
		vec_push(&callee->routes, { callee->unexplained, !raw, 1, { s->site } });
	callee->pair->first_route = repair->routes.nr;
	callee->pair->nr_routes = callee->routes.nr;
	vec_for_each(route, &callee->routes)
		vec_push(&repair->routes, *route);
	vec_free(&callee->routes);
}

static void repair_site(struct solver *s, struct repair *repair, struct pair **pairs, u32 nr,
			bool raw)
{
	const struct site *site = &s->profile->sites.at[pairs[0]->site];

	/*
	 * A site without an offset stands for all sites of a function, and the rules do not
	 * hold for that.
	 */
	raw |= s->profile->tracer && !site->offset;
	s->site = pairs[0]->site;
	s->callees.nr = s->candidates.nr = 0;
	for (u32 i = 0; i < nr; i++) {
		s->callee_of[pairs[i]->callee] = i;
		vec_push(&s->callees, { pairs[i], pairs[i]->calls, pairs[i]->calls });
	}
	if (!raw) {
		solve(s);
		pair_up_parts(s);
	}
	vec_for_each(callee, &s->callees) {
		keep_routes(s, repair, callee, raw);
		s->callee_of[callee->pair->callee] = NONE;
	}
}

static int pair_cmp(const void *left, const void *right, void *context)
{
	const struct pair *a = *(struct pair *const *)left, *b = *(struct pair *const *)right;
	const struct profile *profile = context;
	const struct function *f = &profile->functions.at[a->callee],
			      *g = &profile->functions.at[b->callee];

	return CMP(a->site, b->site)		?:
		       strcmp(f->name, g->name) ?:
						  CMP(f->entry.offset, g->entry.offset);
}

/*
 * Sum the edges over all CPUs and contexts: between a call and its jump, a task can migrate or
 * an interrupt can begin.
 */
static void add_pairs(struct repair *repair, const struct profile *profile)
{
	__autofree u64 *calls = selection_count_pairs(&select_all, profile);

	for (u32 i = 0; i < profile->pairs.nr; i++) {
		const struct call_pair *recorded = &profile->pairs.at[i];
		u32 id;

		if (!calls[i])
			continue;
		id = keymap_add(&repair->pair_ids, KEY(recorded->site, recorded->callee));
		if (id == repair->pairs.nr)
			vec_push(&repair->pairs, { recorded->site, recorded->callee });
		repair->pairs.at[id].calls += calls[i];
		repair->counted[recorded->callee] = true;
	}
}

/* Find the routes of all calls in @profile. If @raw, each call goes straight from its site. */
void repair_profile(struct repair *repair, const struct profile *profile, bool raw)
{
	u32 nr_functions = profile->functions.nr;
	VEC(struct pair *) sorted = {};
	struct solver s = {
		.profile = profile,
		.jumps = xcalloc(nr_functions, sizeof(*s.jumps)),
		.callee_of = xcalloc(nr_functions, sizeof(*s.callee_of)),
	};

	*repair = (struct repair){ .counted = xcalloc(nr_functions, sizeof(bool)) };
	s.counted = repair->counted;
	memset(s.callee_of, 0xff, nr_functions * sizeof(*s.callee_of));
	for (u32 i = 0; i < profile->sites.nr; i++)
		if (profile->sites.at[i].is_jump)
			vec_push(&s.jumps[profile->sites.at[i].function], i);

	add_pairs(repair, profile);
	vec_for_each(pair, &repair->pairs)
		vec_push(&sorted, pair);
	vec_sort_with(&sorted, pair_cmp, (void *)profile);
	for (u32 first = 0, end = 0; first < sorted.nr; first = end) {
		while (end < sorted.nr && sorted.at[end]->site == sorted.at[first]->site)
			end++;
		repair_site(&s, repair, sorted.at + first, end - first, raw);
	}

	for (u32 i = 0; i < nr_functions; i++)
		vec_free(&s.jumps[i]);
	free(s.jumps);
	free(s.callee_of);
	vec_free(&s.callees);
	vec_free(&s.candidates);
	vec_free(&sorted);
}

void repair_free(struct repair *repair)
{
	keymap_free(&repair->pair_ids);
	vec_free(&repair->pairs);
	vec_free(&repair->routes);
	free(repair->counted);
}
