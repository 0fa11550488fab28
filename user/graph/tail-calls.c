// SPDX-License-Identifier: GPL-2.0-only
#include "graph/tail-calls.h"

/* Past this many possible routes at one site, all its calls are uncertain. */
#define MAX_OPTIONS 20000

/* A function that was counted at the site in hand. */
struct entrant {
	struct pair *pair;
	u64 unexplained; /* calls of it that have no route yet */
	u64 unspent; /* calls of it that have not been found to end in a jump */
	bool always_jumps; /* to something that is counted */
	bool is_reached; /* by routes that start at the site */
	VEC(struct route) routes;
};

/* A way in which an entrant may have been reached. */
struct option {
	u32 from; /* an entrant, or NONE for the site itself */
	u32 to; /* NONE while its last hop is through a pointer, and so fits all */
	bool is_named; /* the last hop names its target */
	struct route route;
};

struct solver {
	const struct profile *profile;
	const bool *counted;
	index_list *jumps; /* the sites of each function that are jumps */
	u32 *entrant_of; /* each function, or NONE */

	u32 site;
	VEC(struct entrant) entrants;
	VEC(struct option) options;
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

/* Add the options that go on from @route with @hop. Returns whether all end in counted code. */
static bool explore(struct solver *s, u32 from, struct route route, u32 hop)
{
	const struct site *site = &s->profile->sites.at[hop];
	bool sure;

	if (route.nr_hops == MAX_HOPS || s->options.nr > MAX_OPTIONS)
		return false;
	route.hops[route.nr_hops++] = hop;
	if (site->kind != SITE_DIRECT) {
		vec_push(&s->options, { from, NONE, false, route });
		return false;
	}
	if (site->target == NONE)
		return false;
	if (s->entrant_of[site->target] != NONE) {
		vec_push(&s->options, { from, s->entrant_of[site->target], true, route });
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

/* Jumps from one function to one target are one option; a named jump stands for a pointer too. */
static void settle_options(struct solver *s)
{
	typeof(s->options) found = s->options;
	struct keymap seen = {};

	s->options = (typeof(s->options)){};
	for (int named = 1; named >= 0; named--) {
		vec_for_each(option, &found) {
			const char *caller =
				source_name(function_at(s, last_caller(s, &option->route))->name);
			u32 first = named ? option->to : 0,
			    end = named ? first + 1 : s->entrants.nr;

			for (u32 to = first; option->is_named == named && to < end; to++) {
				if (to == option->from || s->options.nr > MAX_OPTIONS ||
				    keymap_add(&seen, KEY(option->from, to, KEY_PTR(caller))) <
					    s->options.nr)
					continue;
				vec_push(&s->options, *option);
				s->options.at[s->options.nr - 1].to = to;
			}
		}
	}
	keymap_free(&seen);
	vec_free(&found);
}

/* Counting starts and stops in mid-call, so counts that should agree may be a little off. */
static bool about_equal(u64 a, u64 b)
{
	return distance(a, b) <= MIN(MIN(a, b) / 100, 4);
}

/* How many more calls could have taken this option. */
static u64 room_of(const struct solver *s, const struct option *option)
{
	if (option->from == NONE || !profile_is_complete(s->profile))
		return UINT64_MAX;
	return s->entrants.at[option->from].unspent;
}

static bool is_open(const struct solver *s, const struct option *option)
{
	return s->entrants.at[option->to].unexplained && room_of(s, option);
}

static void take(struct solver *s, const struct option *option, u64 calls)
{
	struct entrant *to = &s->entrants.at[option->to];
	struct route route = option->route;

	route.calls = about_equal(calls, to->unexplained) ? to->unexplained :
							    MIN(calls, to->unexplained);
	to->unexplained -= route.calls;
	vec_push(&to->routes, route);
	if (option->from != NONE) {
		u64 *unspent = &s->entrants.at[option->from].unspent;

		*unspent = about_equal(*unspent, route.calls) ?
				   0 :
				   *unspent - MIN(*unspent, route.calls);
	}
}

/* The open options that lead to an entrant, or start from it. */
struct choice {
	u32 nr, nr_named;
	const struct option *last, *last_named;
	u64 named_room;
};

static struct choice choice_of(const struct solver *s, u32 id, bool leading_to)
{
	struct choice choice = {};

	vec_for_each(option, &s->options) {
		if ((leading_to ? option->to : option->from) != id || !is_open(s, option))
			continue;
		choice.nr++;
		choice.last = option;
		if (!option->is_named)
			continue;
		choice.nr_named++;
		choice.last_named = option;
		choice.named_room += MIN(room_of(s, option), MAX_CALLS);
	}
	return choice;
}

/* The rules, from the surest down. Each returns whether it explained some calls of, or by, @id. */

static bool by_only_way_in(struct solver *s, u32 id)
{
	struct choice in = choice_of(s, id, true);

	if (in.nr == 1)
		take(s, in.last, UINT64_MAX);
	return in.nr == 1;
}

static bool by_only_way_out(struct solver *s, u32 id)
{
	struct choice out = choice_of(s, id, false);

	if (!s->entrants.at[id].always_jumps || out.nr != 1)
		return false;
	take(s, out.last, s->entrants.at[id].unspent);
	return true;
}

/* Named jumps that have exactly the calls to give. */
static bool by_named_counts(struct solver *s, u32 id)
{
	struct choice in = choice_of(s, id, true);

	if (!in.nr_named || !about_equal(in.named_room, s->entrants.at[id].unexplained))
		return false;
	take(s, in.last_named, room_of(s, in.last_named));
	return true;
}

/* Named jumps whose targets, which no other names, lack exactly the calls that this one has left. */
static bool by_named_sum(struct solver *s, u32 id)
{
	u64 lacking = 0;

	vec_for_each(option, &s->options)
		if (option->from == id && option->is_named && is_open(s, option))
			lacking += choice_of(s, option->to, true).nr_named == 1 ?
					   s->entrants.at[option->to].unexplained :
					   MAX_CALLS;
	if (!lacking || !about_equal(lacking, s->entrants.at[id].unspent) ||
	    !profile_is_complete(s->profile))
		return false;
	vec_for_each(option, &s->options)
		if (option->from == id && option->is_named && is_open(s, option))
			take(s, option, UINT64_MAX);
	return true;
}

/* Where the site's own target is known, a named jump beats a pointer that might lead anywhere. */
static bool by_name(struct solver *s, u32 id)
{
	struct choice in = choice_of(s, id, true);

	if (in.nr_named != 1 || s->profile->sites.at[s->site].kind != SITE_DIRECT)
		return false;
	take(s, in.last_named, room_of(s, in.last_named));
	return true;
}

static bool has_named_jump(const struct solver *s, u32 from, u32 to)
{
	vec_for_each(option, &s->options)
		if (option->from == from && option->to == to && option->is_named)
			return true;
	return false;
}

/* Exactly one function has as many calls left as this one lacks, and the other way round. */
static bool by_equal_counts(struct solver *s, u32 id)
{
	u64 lacking = s->entrants.at[id].unexplained;
	const struct option *match = NULL;

	/* Among the many targets of a pointer, equal counts are too common to prove anything. */
	if (s->profile->sites.at[s->site].kind != SITE_DIRECT && !choice_of(s, id, true).nr_named)
		return false;
	vec_for_each(option, &s->options) {
		if (option->to != id || !is_open(s, option) ||
		    !about_equal(room_of(s, option), lacking))
			continue;
		/* The counts are equal because this one jumps there, and not the reverse. */
		if (!option->is_named && has_named_jump(s, id, option->from))
			continue;
		if (match)
			return false;
		match = option;
	}
	vec_for_each(option, &s->options)
		if (match && option != match && option->from == match->from && is_open(s, option) &&
		    about_equal(s->entrants.at[option->to].unexplained, lacking))
			return false;
	if (match)
		take(s, match, lacking);
	return match;
}

/* No jump names it, and the pointers of the others cannot account for it: it is the site's target. */
static bool by_excess(struct solver *s, u32 id)
{
	const struct option *from_site = NULL;
	u64 room = 0;

	vec_for_each(option, &s->options) {
		if (option->to != id || !is_open(s, option))
			continue;
		if (option->is_named || (option->from == NONE && from_site))
			return false;
		if (option->from == NONE)
			from_site = option;
		else
			room += MIN(room_of(s, option), MAX_CALLS);
	}
	if (!from_site || room >= s->entrants.at[id].unexplained)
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

		for (u32 id = 0; id < s->entrants.nr; id++)
			progress |= rules[rule](s, id);
		rule = progress ? 0 : rule + 1;
	}
}

static bool has_way_from_site(const struct solver *s, const struct entrant *entrant)
{
	vec_for_each(route, &entrant->routes) {
		u32 from = s->profile->sites.at[route->hops[0]].function;

		if (route->hops[0] == s->site || s->entrants.at[s->entrant_of[from]].is_reached)
			return true;
	}
	return entrant->unexplained;
}

static void mark_reached(struct solver *s)
{
	for (bool progress = true; progress;) {
		progress = false;
		vec_for_each(entrant, &s->entrants)
			if (!entrant->is_reached && has_way_from_site(s, entrant))
				progress = entrant->is_reached = true;
	}
}

static void doubt_unreached(struct entrant *entrant)
{
	if (entrant->is_reached)
		return;
	entrant->routes.nr = 0;
	entrant->unexplained = entrant->pair->calls;
}

/*
 * Equal counts fit a circle of jumps that nothing enters, and that cannot have run.
 * Doubt first the functions at which the site may have entered it, then any that remain.
 */
static void open_circles(struct solver *s)
{
	mark_reached(s);
	vec_for_each(option, &s->options)
		if (option->from == NONE)
			doubt_unreached(&s->entrants.at[option->to]);
	mark_reached(s);
	vec_for_each(entrant, &s->entrants)
		doubt_unreached(entrant);
}

/* Without debug files all that is known is that f comes before f.part.0. */
static void pair_up_parts(struct solver *s)
{
	vec_for_each(part, &s->entrants) {
		const struct function *function = function_at(s, part->pair->callee);

		if (function->traits & FUNCTION_RESOLVED || !is_split_part(function->name))
			continue;
		vec_for_each(whole, &s->entrants) {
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
	for (u32 i = 0; i < s->entrants.nr; i++) {
		u32 id = s->entrants.at[i].pair->callee, traits = function_at(s, id)->traits;
		bool always = traits & FUNCTION_RESOLVED && !(traits & FUNCTION_RETURNS);

		vec_for_each(jump, &s->jumps[id])
			always &= explore(s, i, (struct route){}, *jump);
		s->entrants.at[i].always_jumps = always && profile_is_complete(s->profile);
	}
	/* A search that was cut short may have missed a way, however few its options come to. */
	if (s->options.nr <= MAX_OPTIONS)
		settle_options(s);
	if (s->options.nr > MAX_OPTIONS)
		return;
	apply_rules(s);
	open_circles(s);
}

static void keep_routes(struct solver *s, struct repair *repair, struct entrant *entrant, bool raw)
{
	if (entrant->unexplained)
		vec_push(&entrant->routes, { entrant->unexplained, !raw, 1, { s->site } });
	entrant->pair->first_route = repair->routes.nr;
	entrant->pair->nr_routes = entrant->routes.nr;
	vec_for_each(route, &entrant->routes)
		vec_push(&repair->routes, *route);
	vec_free(&entrant->routes);
}

static void repair_site(struct solver *s, struct repair *repair, struct pair **pairs, u32 nr,
			bool raw)
{
	const struct site *site = &s->profile->sites.at[pairs[0]->site];

	/* Without an offset these are the calls of a whole function, and the rules do not hold. */
	raw |= s->profile->tracer && !site->offset;
	s->site = pairs[0]->site;
	s->entrants.nr = s->options.nr = 0;
	for (u32 i = 0; i < nr; i++) {
		s->entrant_of[pairs[i]->callee] = i;
		vec_push(&s->entrants, { pairs[i], pairs[i]->calls, pairs[i]->calls });
	}
	if (!raw) {
		solve(s);
		pair_up_parts(s);
	}
	vec_for_each(entrant, &s->entrants) {
		keep_routes(s, repair, entrant, raw);
		s->entrant_of[entrant->pair->callee] = NONE;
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

/* Over all CPUs and contexts: a task may move, or an interrupt begin, between a call and its jump. */
static void add_pairs(struct repair *repair, const struct profile *profile)
{
	vec_for_each(edge, &profile->edges) {
		u32 id;

		if (!edge->calls)
			continue;
		id = keymap_add(&repair->pair_ids, KEY(edge->site, edge->callee));
		if (id == repair->pairs.nr)
			vec_push(&repair->pairs, { edge->site, edge->callee });
		repair->pairs.at[id].calls += edge->calls;
		repair->counted[edge->callee] = true;
	}
}

/* If @raw, every call goes straight from its site. */
void repair_profile(struct repair *repair, const struct profile *profile, bool raw)
{
	u32 nr_functions = profile->functions.nr;
	VEC(struct pair *) sorted = {};
	struct solver s = {
		.profile = profile,
		.jumps = xcalloc(nr_functions, sizeof(*s.jumps)),
		.entrant_of = xcalloc(nr_functions, sizeof(*s.entrant_of)),
	};

	*repair = (struct repair){ .counted = xcalloc(nr_functions, sizeof(bool)) };
	s.counted = repair->counted;
	memset(s.entrant_of, 0xff, nr_functions * sizeof(*s.entrant_of));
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
	free(s.entrant_of);
	vec_free(&s.entrants);
	vec_free(&s.options);
	vec_free(&sorted);
}

void repair_free(struct repair *repair)
{
	keymap_free(&repair->pair_ids);
	vec_free(&repair->pairs);
	vec_free(&repair->routes);
	free(repair->counted);
}
