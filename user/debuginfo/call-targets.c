// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/call-targets.h"
#include "debuginfo/machine-code.h"
#include "debuginfo/run-queries.h"
#include "debuginfo/symbol-lookup.h"
#include "util/intern.h"

/* Patching "call __x86_indirect_thunk_rax" into "call *%rax" saves this many bytes. */
#define MAX_BYTES_SAVED 3

struct target_scan {
	struct profile *profile;
	struct debug_file **files;
	bool all_calls;
	struct keymap entry_ids;
	index_list at_entry; /* the function for each key of @entry_ids */
	VEC(u8) state; /* for each function, the flags below */
	index_list queue;
};

enum { COUNTED = BIT(0), IS_CALLER = BIT(1), QUEUED = BIT(2) };

/* The function that a branch goes to. */
struct branch_target {
	enum site_kind kind;
	u32 object;
	const struct elf_symbol *symbol; /* NULL if unknown */
};

static struct key location_key(struct location at)
{
	return KEY(KEY_PAIR(at.object, at.init), at.offset);
}

static struct location location_of(const struct target_scan *scan, struct branch_target target)
{
	struct location at = { .object = target.object };

	debug_file_locate(scan->files[target.object], target.symbol->address, &at);
	return at;
}

static void index_functions(struct target_scan *scan)
{
	for (u32 i = scan->state.nr; i < scan->profile->functions.nr; i++) {
		vec_push(&scan->state, 0);
		if (keymap_add(&scan->entry_ids,
			       location_key(scan->profile->functions.at[i].entry)) ==
		    scan->at_entry.nr)
			vec_push(&scan->at_entry, i);
	}
}

/* Searches by address, since the kernel may know the function by another of its names. */
static u32 find_function(const struct target_scan *scan, struct branch_target target)
{
	u32 id = keymap_find(&scan->entry_ids, location_key(location_of(scan, target)));

	return id == NONE ? NONE : scan->at_entry.at[id];
}

static u32 add_function(struct target_scan *scan, struct branch_target target)
{
	u32 id = find_function(scan, target);

	if (id == NONE) {
		id = profile_function(scan->profile, intern(target.symbol->name),
				      location_of(scan, target));
		index_functions(scan);
	}
	return id;
}

static void enqueue(struct target_scan *scan, u32 id)
{
	struct location entry = scan->profile->functions.at[id].entry;

	if (scan->state.at[id] & QUEUED || entry.object == NONE || !scan->files[entry.object] ||
	    entry.offset == UNLOCATED)
		return;
	scan->state.at[id] |= QUEUED;
	vec_push(&scan->queue, id);
}

/* Searches @object for the symbol @name, and then the global symbols of all objects. */
static struct branch_target find_external(const struct target_scan *scan, u32 object,
					  const char *name, u64 near)
{
	struct branch_target target = { SITE_DIRECT, object,
					debug_file_symbol_near(scan->files[object], name, near) };

	for (u32 i = 0; !target.symbol && i < scan->profile->objects.nr; i++) {
		target.symbol = scan->files[i] ? debug_file_symbol_near(scan->files[i], name, 0) :
						 NULL;
		target.object = i;
		if (target.symbol && !target.symbol->is_global)
			target.symbol = NULL;
	}
	return target;
}

/* Finds the @target of @branch. Returns false if it is neither a call nor a tail call. */
static bool classify(const struct target_scan *scan, u32 object, const struct branch_insn *branch,
		     struct branch_target *target, u32 *traits)
{
	const char *name = branch->external;

	*target = (struct branch_target){ SITE_INDIRECT, object };
	if (name) {
		*target = find_external(scan, object, name, branch->end);
	} else if (branch->target) {
		target->kind = SITE_DIRECT;
		target->symbol = debug_file_symbol_at(scan->files[object], branch->target);
		name = target->symbol ? target->symbol->name : "";
	} else {
		return true;
	}

	if (strstr(name, "_return_thunk")) {
		*traits |= FUNCTION_RETURNS;
		return false;
	}
	if (skip_prefix(name, "__x86_indirect_"))
		*target = (struct branch_target){ SITE_INDIRECT };
	else if (skip_prefix(name, "__SCT__"))
		*target = (struct branch_target){ SITE_STATIC };
	else if (branch->target && target->symbol &&
		 !debug_file_symbol_for_entry(scan->files[object], branch->target) &&
		 !is_cold_part(name)) {
		/* A jump into a function's middle, as from a .cold part to its parent. */
		*traits |= FUNCTION_RETURNS;
		return false;
	}
	return !streq(name, "__fentry__");
}

/* Could @target have run without the recording counting it? */
static bool may_run_uncounted(const struct target_scan *scan, struct branch_target target)
{
	struct debug_file *file = scan->files[target.object];

	return !profile_is_complete(scan->profile) || !code_is_hookable(file, target.symbol);
}

/*
 * Returns the offset at which an indirect call's return address was recorded. At boot, x86 may
 * patch the call into a shorter one, whose return address is lower: for paravirtual operations,
 * and if the CPU needs no retpolines.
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

static void add_branch(struct target_scan *scan, u32 id, u64 start,
		       const struct branch_insn *branch, u32 *traits)
{
	struct profile *profile = scan->profile;
	u32 offset = branch->end - start, callee = NONE, state = 0;
	bool recorded, scan_callee = false;
	struct branch_target target;
	struct site *site;

	if (!classify(scan, profile->functions.at[id].entry.object, branch, &target, traits))
		return;
	if (target.kind == SITE_INDIRECT && !branch->is_jump)
		offset = offset_when_patched(profile, id, offset);
	recorded = keymap_find(&profile->site_ids, KEY(id, offset)) != NONE;
	if (target.symbol) {
		callee = find_function(scan, target);
		state = callee == NONE ? 0 : scan->state.at[callee];
		scan_callee = (recorded || branch->is_jump) && !(state & COUNTED) &&
			      may_run_uncounted(scan, target);
	}
	/*
	 * Skip jumps to functions that never ran: they explain nothing, and some functions have
	 * hundreds.
	 */
	if (!recorded && !scan->all_calls && !scan_callee && state != (IS_CALLER | QUEUED) &&
	    !(branch->is_jump && (!target.symbol || state & COUNTED)))
		return;

	if (target.symbol) {
		callee = add_function(scan, target);
		if (code_is_hookable(scan->files[target.object], target.symbol))
			profile->functions.at[callee].traits |= FUNCTION_HOOKABLE;
	}
	if (scan_callee)
		enqueue(scan, callee);
	id = profile_site(profile, id, offset);
	site = &profile->sites.at[id];
	site->kind = target.kind;
	site->is_jump = branch->is_jump;
	site->target = callee;
}

static void add_body(struct target_scan *scan, u32 id, u64 start, struct function_body *body,
		     u32 traits)
{
	traits |= body->traits | FUNCTION_RESOLVED;
	vec_for_each(branch, &body->branches)
		add_branch(scan, id, start, branch, &traits);
	scan->profile->functions.at[id].traits = traits;
	vec_free(&body->branches);
}

/*
 * For a file without machine code. DWARF does not say whether ftrace can hook a function, or
 * whether the function has a return instruction.
 */
static void scan_dwarf(struct target_scan *scan, u32 object, const index_list *ids)
{
	struct debug_file *file = scan->files[object];
	__cleanup(queries_free) query_list queries = {};

	vec_for_each(id, ids)
		if (scan->profile->functions.at[*id].entry.object == object)
			vec_push(&queries, { .address = debug_file_address(
						     file, scan->profile->functions.at[*id].entry),
					     .id = *id,
					     .type = QUERY_BRANCHES });
	run_queries(file, &queries);
	vec_for_each(query, &queries)
		add_body(scan, query->id, query->address, &query->body, FUNCTION_RETURNS);
}

static void scan_code(struct target_scan *scan, u32 id)
{
	struct location entry = scan->profile->functions.at[id].entry;
	struct debug_file *file = scan->files[entry.object];
	u64 start = debug_file_address(file, entry);
	const struct elf_symbol *symbol = debug_file_symbol_at(file, start);
	struct function_body body = {};

	if (!symbol || symbol->address != start || !code_read(file, symbol, &body))
		add_body(scan, id, start, &body, FUNCTION_RETURNS);
	else
		add_body(scan, id, start, &body,
			 code_is_hookable(file, symbol) ? FUNCTION_HOOKABLE : 0);
}

/* Scans the queued functions, which may queue their targets for the next round. */
static void scan_round(struct target_scan *scan)
{
	index_list ids = scan->queue;

	scan->queue = (index_list){};
	vec_for_each(id, &ids)
		if (code_is_available(scan->files[scan->profile->functions.at[*id].entry.object]))
			scan_code(scan, *id);
	for (u32 i = 0; i < scan->profile->objects.nr; i++)
		if (scan->files[i] && !code_is_available(scan->files[i]))
			scan_dwarf(scan, i, &ids);
	vec_free(&ids);
}

static void finish_scan(struct target_scan *scan)
{
	while (scan->queue.nr)
		scan_round(scan);
	keymap_free(&scan->entry_ids);
	vec_free(&scan->at_entry);
	vec_free(&scan->state);
}

/* Sets FUNCTION_RESOLVED on the functions that ran, or may have run. */
void resolve_call_targets(struct profile *profile, struct debug_file **files, bool all_calls)
{
	struct target_scan scan = { .profile = profile, .files = files, .all_calls = all_calls };

	if (!profile->functions.nr)
		return;
	index_functions(&scan);
	vec_for_each(pair, &profile->pairs) {
		u32 caller = profile->sites.at[pair->site].function;

		scan.state.at[caller] |= IS_CALLER;
		scan.state.at[pair->callee] |= COUNTED;
		enqueue(&scan, caller);
		enqueue(&scan, pair->callee);
	}
	/* A chain's outer calls may predate the recording, and then have no edge. */
	vec_for_each(chain, &profile->chains) {
		u32 caller = profile->sites.at[chain->site].function;

		scan.state.at[caller] |= IS_CALLER;
		enqueue(&scan, caller);
		enqueue(&scan, chain->callee);
	}
	vec_for_each(handoff, &profile->handoffs) {
		enqueue(&scan, profile->sites.at[handoff->site].function);
		enqueue(&scan, handoff->target);
	}
	finish_scan(&scan);
}

/* Adds all the sites of those @functions that resolve_call_targets() had no reason to read. */
void resolve_idle_targets(struct profile *profile, struct debug_file **files,
			  const index_list *functions)
{
	struct target_scan scan = { .profile = profile, .files = files, .all_calls = true };

	if (!profile->functions.nr)
		return;
	index_functions(&scan);
	for (u32 i = 0; i < scan.state.nr; i++)
		if (profile->functions.at[i].traits & FUNCTION_RESOLVED)
			scan.state.at[i] |= QUEUED;
	vec_for_each(id, functions)
		enqueue(&scan, *id);
	finish_scan(&scan);
}
