// SPDX-License-Identifier: GPL-2.0-only
/*
 * What each site calls, and where each function jumps to: the facts from which
 * graph/tail-calls.c finds the true callers. Functions that ran unseen, between
 * those that were counted, are added on the way.
 */
#include "debuginfo/calls.h"
#include "debuginfo/walk.h"
#include "util/intern.h"

/* From "call __x86_indirect_thunk_rax" to "call *%rax". */
#define MAX_BYTES_SAVED 3

struct survey {
	struct profile *profile;
	struct debug_file **files;
	bool all_calls;
	struct keymap places;
	index_list at_place; /* the function at each */
	VEC(u8) state; /* of each function */
	index_list queue;
};

enum { COUNTED = BIT(0), CALLS = BIT(1), QUEUED = BIT(2) };

/* What a branch leads to. */
struct target {
	enum site_kind kind;
	u32 object;
	const struct symbol *symbol; /* NULL if unknown */
};

static struct key place_key(struct location at)
{
	return KEY(KEY_PAIR(at.object, at.init), at.offset);
}

static struct location location_of(const struct survey *s, struct target target)
{
	struct location at = { .object = target.object };

	debug_file_locate(s->files[target.object], target.symbol->address, &at);
	return at;
}

static void index_functions(struct survey *s)
{
	for (u32 i = s->state.nr; i < s->profile->functions.nr; i++) {
		vec_push(&s->state, 0);
		if (keymap_add(&s->places, place_key(s->profile->functions.at[i].entry)) ==
		    s->at_place.nr)
			vec_push(&s->at_place, i);
	}
}

/* By place, since the kernel may know the function under another of its names. */
static u32 find_function(const struct survey *s, struct target target)
{
	u32 place = keymap_find(&s->places, place_key(location_of(s, target)));

	return place == NONE ? NONE : s->at_place.at[place];
}

static u32 add_function(struct survey *s, struct target target)
{
	u32 id = find_function(s, target);

	if (id == NONE) {
		id = profile_function(s->profile, intern(target.symbol->name),
				      location_of(s, target));
		index_functions(s);
	}
	return id;
}

static void enqueue(struct survey *s, u32 id)
{
	struct location entry = s->profile->functions.at[id].entry;

	if (s->state.at[id] & QUEUED || entry.object == NONE || !s->files[entry.object] ||
	    entry.offset == UNPLACED)
		return;
	s->state.at[id] |= QUEUED;
	vec_push(&s->queue, id);
}

static struct target find_external(const struct survey *s, u32 object, const char *name, u64 near)
{
	struct target target = { SITE_DIRECT, object,
				 debug_file_symbol_near(s->files[object], name, near) };

	for (u32 i = 0; !target.symbol && i < s->profile->objects.nr; i++) {
		target.symbol = s->files[i] ? debug_file_symbol_near(s->files[i], name, 0) : NULL;
		target.object = i;
		if (target.symbol && !target.symbol->is_global)
			target.symbol = NULL;
	}
	return target;
}

/* Returns false for what is no call and no tail call. */
static bool classify(const struct survey *s, u32 object, const struct branch *branch,
		     struct target *target, u32 *traits)
{
	const char *name = branch->external;

	*target = (struct target){ SITE_INDIRECT, object };
	if (name) {
		*target = find_external(s, object, name, branch->end);
	} else if (branch->target) {
		target->kind = SITE_DIRECT;
		target->symbol = debug_file_symbol_at(s->files[object], branch->target);
		name = target->symbol ? target->symbol->name : "";
	} else {
		return true;
	}

	if (strstr(name, "_return_thunk")) {
		*traits |= FUNCTION_RETURNS;
		return false;
	}
	if (skip_prefix(name, "__x86_indirect_"))
		*target = (struct target){ SITE_INDIRECT };
	else if (skip_prefix(name, "__SCT__"))
		*target = (struct target){ SITE_STATIC };
	else if (branch->target && target->symbol &&
		 !debug_file_symbol_entered(s->files[object], branch->target) &&
		 !is_cold_part(name)) {
		/* Into the middle of something, as from a cold part back home. */
		*traits |= FUNCTION_RETURNS;
		return false;
	}
	return !streq(name, "__fentry__");
}

/* Could it have run without being counted? */
static bool may_run_unseen(const struct survey *s, struct target target)
{
	struct debug_file *file = s->files[target.object];

	return !profile_is_complete(s->profile) || !code_is_hookable(file, target.symbol);
}

/*
 * At boot, x86 may rewrite a call through a pointer as a shorter one, which returns early:
 * where the CPU needs no retpolines, and for paravirtual operations.
 */
static u32 offset_when_patched(const struct profile *profile, u32 function, u32 offset)
{
	for (u32 saved = 0; saved <= MAX_BYTES_SAVED && saved < offset; saved++) {
		u32 site = keymap_find(&profile->site_ids, KEY(function, offset - saved));

		if (site != NONE && profile->sites.at[site].kind == SITE_UNKNOWN)
			return offset - saved;
	}
	return offset;
}

static void add_branch(struct survey *s, u32 id, u64 start, const struct branch *branch,
		       u32 *traits)
{
	struct profile *profile = s->profile;
	u32 offset = branch->end - start, callee = NONE, state = 0;
	bool recorded, follow = false;
	struct target target;
	struct site *site;

	if (!classify(s, profile->functions.at[id].entry.object, branch, &target, traits))
		return;
	if (target.kind == SITE_INDIRECT && !branch->is_jump)
		offset = offset_when_patched(profile, id, offset);
	recorded = keymap_find(&profile->site_ids, KEY(id, offset)) != NONE;
	if (target.symbol) {
		callee = find_function(s, target);
		state = callee == NONE ? 0 : s->state.at[callee];
		follow = (recorded || branch->is_jump) && !(state & COUNTED) &&
			 may_run_unseen(s, target);
	}
	/* A jump to a function that never ran says nothing, and some functions have hundreds. */
	if (!recorded && !s->all_calls && !follow && state != (CALLS | QUEUED) &&
	    !(branch->is_jump && (!target.symbol || state & COUNTED)))
		return;

	if (target.symbol) {
		callee = add_function(s, target);
		if (code_is_hookable(s->files[target.object], target.symbol))
			profile->functions.at[callee].traits |= FUNCTION_HOOKABLE;
	}
	if (follow)
		enqueue(s, callee);
	id = profile_site(profile, id, offset);
	site = &profile->sites.at[id];
	site->kind = target.kind;
	site->is_jump = branch->is_jump;
	site->target = callee;
}

static void add_body(struct survey *s, u32 id, u64 start, struct body *body, u32 traits)
{
	traits |= body->traits | FUNCTION_RESOLVED;
	vec_for_each(branch, &body->branches)
		add_branch(s, id, start, branch, &traits);
	s->profile->functions.at[id].traits = traits;
	vec_free(&body->branches);
}

/* DWARF does not tell whether ftrace can hook a function, or how it ends. */
static void survey_from_dwarf(struct survey *s, u32 object, const index_list *ids)
{
	struct debug_file *file = s->files[object];
	query_list queries = {};

	vec_for_each(id, ids)
		if (s->profile->functions.at[*id].entry.object == object)
			vec_push(&queries, { .address = debug_file_address(
						     file, s->profile->functions.at[*id].entry),
					     .id = *id,
					     .type = QUERY_BRANCHES });
	walk_debug_file(file, &queries);
	vec_for_each(query, &queries)
		add_body(s, query->id, query->address, &query->body, FUNCTION_RETURNS);
	queries_free(&queries);
}

static void survey_from_code(struct survey *s, u32 id)
{
	struct location entry = s->profile->functions.at[id].entry;
	struct debug_file *file = s->files[entry.object];
	u64 start = debug_file_address(file, entry);
	const struct symbol *symbol = debug_file_symbol_at(file, start);
	struct body body = {};

	if (!symbol || symbol->address != start || !code_read(file, symbol, &body))
		add_body(s, id, start, &body, FUNCTION_RETURNS);
	else
		add_body(s, id, start, &body,
			 code_is_hookable(file, symbol) ? FUNCTION_HOOKABLE : 0);
}

/* Each round may queue functions that the last one led to. */
static void survey_round(struct survey *s)
{
	index_list ids = s->queue;

	s->queue = (index_list){};
	vec_for_each(id, &ids)
		if (code_is_available(s->files[s->profile->functions.at[*id].entry.object]))
			survey_from_code(s, *id);
	for (u32 i = 0; i < s->profile->objects.nr; i++)
		if (s->files[i] && !code_is_available(s->files[i]))
			survey_from_dwarf(s, i, &ids);
	vec_free(&ids);
}

/* Marks as resolved the functions that ran, or may have. */
void calls_resolve(struct profile *profile, struct debug_file **files, bool all_calls)
{
	struct survey s = { .profile = profile, .files = files, .all_calls = all_calls };

	if (!profile->functions.nr)
		return;
	index_functions(&s);
	vec_for_each(edge, &profile->edges) {
		u32 caller = profile->sites.at[edge->site].function;

		s.state.at[caller] |= CALLS;
		s.state.at[edge->callee] |= COUNTED;
		enqueue(&s, caller);
		enqueue(&s, edge->callee);
	}
	/* A chain may have been under way before the first call was counted. */
	vec_for_each(chain, &profile->chains) {
		u32 caller = profile->sites.at[chain->site].function;

		s.state.at[caller] |= CALLS;
		enqueue(&s, caller);
		enqueue(&s, chain->callee);
	}
	vec_for_each(handoff, &profile->handoffs) {
		enqueue(&s, profile->sites.at[handoff->site].function);
		enqueue(&s, handoff->target);
	}
	while (s.queue.nr)
		survey_round(&s);

	keymap_free(&s.places);
	vec_free(&s.at_place);
	vec_free(&s.state);
}
