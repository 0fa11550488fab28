// SPDX-License-Identifier: GPL-2.0-only
#include "import/sample-events.h"
#include "import/stacks.h"
#include "util/text.h"

/* What the stacks of the chosen events show about the names of their frames. */
struct known_names {
	struct keymap kernel_names, other_names;
	struct keymap symbols; /* the names that are not always inlined */
	bool has_user_code;
};

struct stack_tally {
	VEC(u32) last_stack; /* for each edge, the @nr_stacks at which it was last counted */
	u32 nr_stacks;
	u64 ns; /* the sum of all chains' times */
};

/* Fails if a stack of @nr_frames has no room for another. */
int stack_check_depth(u32 nr_frames)
{
	if (nr_frames >= MAX_DEPTH)
		return fail("a stack is deeper than %s frames, which is the most that kmag reads",
			    grouped(MAX_DEPTH).text);
	return 0;
}

int stack_push(struct import *import, struct stack_frame frame)
{
	if (stack_check_depth(import->stack.nr))
		return -1;
	vec_push(&import->stack, frame);
	return 0;
}

/*
 * Adds and returns the chain from the outermost frame down to index @innermost. NONE if the stack
 * has no such frame.
 */
u32 stack_to_chain(struct import *import, u32 innermost)
{
	struct stack_frame all = { import_non_kernel(import, SPAN(ALL_STACKS)) };
	struct chain chain = { .parent = NONE,
			       .site = import_site(import, all),
			       .task = import->task };
	struct profile *profile = import->profile;

	for (u32 i = import->stack.nr; i-- > innermost;) {
		chain.callee = import->stack.at[i].function;
		chain.parent = profile_add_chain(profile, chain);
		chain.context =
			context_beneath(profile->functions.at[chain.callee].name, chain.context);
		if (i > innermost)
			chain.site = import_site(import, import->stack.at[i]);
	}
	return chain.parent;
}

static u32 store_frame(struct sample_store *store, u32 outer, struct stack_frame frame)
{
	u32 id = keymap_add(&store->frame_ids,
			    KEY(KEY_PAIR(frame.function, frame.offset), KEY_PAIR(outer, frame.side),
				KEY_PTR(frame.inlined_from)));

	if (id == store->frames.nr)
		vec_push(&store->frames, { frame, outer });
	return id;
}

static void store_stack(struct import *import, u32 event, struct chain_count count)
{
	struct sample_store *store = &import->samples;
	struct stored_count *stored;
	u32 frame = NONE, id;

	if (!import->stack.nr)
		vec_push(&import->stack,
			 { import_non_kernel(import, SPAN("[no stack]")), .side = FRAME_LABEL });
	for (u32 i = import->stack.nr; i--;) {
		frame = store_frame(store, frame, import->stack.at[i]);
		store->events.at[event].has_code |= import->stack.at[i].side != FRAME_LABEL;
	}
	id = keymap_add(&store->count_ids,
			KEY(KEY_PAIR(event, frame), count.cpu, KEY_PTR(import->task)));
	if (id == store->counts.nr)
		vec_push(&store->counts, { event, frame, count.cpu, .task = import->task });
	stored = &store->counts.at[id];
	stored->calls += count.calls;
	stored->period = MIN(stored->period + count.period, MAX_CALLS);
}

/* Counts import->stack as @count.calls samples of the event @name, and empties it. */
int stack_count(struct import *import, struct span name, struct chain_count count)
{
	struct sample_event *event = sample_event(import, name);

	if (count.calls > MAX_CALLS - event->total)
		return import_too_large();
	event->total += count.calls;
	event->nr_stacks++;
	if (count.calls && event->is_wanted)
		store_stack(import, event - import->samples.events.at, count);
	import->stack.nr = 0;
	return 0;
}

static const char *name_of(const struct import *import, struct stack_frame frame)
{
	return import->profile->functions.at[frame.function].name;
}

/* Has some counted stack a function outside the one that has the interned @name? */
bool stacks_have_caller_of(const struct import *import, const char *name)
{
	const struct sample_store *store = &import->samples;

	vec_for_each(stored, &store->frames)
		if (name_of(import, stored->frame) == name && stored->outer != NONE &&
		    store->frames.at[stored->outer].frame.side != FRAME_LABEL)
			return true;
	return false;
}

/* Puts the stack of @count into import->stack. Returns false if its event is not chosen. */
static bool load_stack(struct import *import, const struct stored_count *count)
{
	const struct sample_store *store = &import->samples;

	import->stack.nr = 0;
	if (!store->events.at[count->event].is_chosen)
		return false;
	for (u32 id = count->frame; id != NONE; id = store->frames.at[id].outer)
		vec_push(&import->stack, store->frames.at[id].frame);
	return true;
}

static void learn_names(const struct import *import, struct known_names *known)
{
	vec_for_each(frame, &import->stack) {
		const struct function *function = &import->profile->functions.at[frame->function];

		known->has_user_code |= frame->side == FRAME_USER;
		if (!frame->inlined_from)
			keymap_add(&known->symbols, KEY(KEY_PTR(function->name)));
		if (function->entry.object != NONE)
			keymap_add(&known->kernel_names, KEY(KEY_PTR(function->name)));
		else if (frame->side != FRAME_UNPLACED)
			keymap_add(&known->other_names, KEY(KEY_PTR(function->name)));
	}
}

/* Returns 1 for a name that only the kernel's frames have, -1 if only others have it, or 0. */
static int kernel_vote(const struct known_names *known, const char *name)
{
	return (keymap_find(&known->kernel_names, KEY(KEY_PTR(name))) != NONE) -
	       (keymap_find(&known->other_names, KEY(KEY_PTR(name))) != NONE);
}

/*
 * A stack that lacks the kernel's entry point is either a program's, or the kernel's and cut short.
 * Take it for the kernel's if other stacks have one of its names there, or have no user code.
 */
static void place_by_other_stacks(struct import *import, const struct known_names *known)
{
	bool is_kernel = !known->has_user_code;

	if (import->marks_kernel_frames)
		return;
	vec_for_each(frame, &import->stack)
		if (frame->side == FRAME_UNPLACED)
			is_kernel |= kernel_vote(known, name_of(import, *frame)) > 0;
	vec_for_each(frame, &import->stack) {
		const char *name = name_of(import, *frame);

		if (is_kernel && frame->side == FRAME_UNPLACED && kernel_vote(known, name) >= 0)
			frame->function = import_function(import, span_from(name), SPAN(""));
	}
}

/* A debug file need have no symbol for an inlined function, so take the tool's word for its file. */
static void resolve_inlined(struct import *import, const struct known_names *known)
{
	vec_for_each(frame, &import->stack) {
		struct function *function = &import->profile->functions.at[frame->function];

		if (function->entry.object == NONE || !frame->inlined_from ||
		    keymap_find(&known->symbols, KEY(KEY_PTR(function->name))) != NONE)
			continue;
		function->defined.file = frame->inlined_from;
		function->traits = FUNCTION_RESOLVED | FUNCTION_RETURNS;
	}
}

/* Most tools give a task's name as the outermost frame. A map's key may also be a number. */
static const char *task_in_stack(const struct import *import)
{
	struct stack_frame outermost = import->stack.at[import->stack.nr - 1];
	const struct function *function = &import->profile->functions.at[outermost.function];

	if (function->entry.object != NONE ||
	    (outermost.side != FRAME_LABEL && !import->starts_with_task))
		return NULL;
	return *function->name == '[' || scan(function->name, "%d$", NULL) ? NULL : function->name;
}

/* Adds a stack to each edge of its chain, but only once where recursion repeats an edge. */
static int count_edges(struct import *import, struct stack_tally *tally, struct chain_count count)
{
	struct profile *profile = import->profile;

	tally->nr_stacks++;
	for (u32 id = count.chain; id != NONE; id = profile->chains.at[id].parent) {
		const struct chain *chain = &profile->chains.at[id];
		u32 edge = profile_add_edge(profile, (struct edge){ chain->site, chain->callee,
								    count.cpu, chain->context });

		while (tally->last_stack.nr <= edge)
			vec_push(&tally->last_stack, 0);
		if (tally->last_stack.at[edge] == tally->nr_stacks)
			continue;
		if (import_check_count(import, count.calls))
			return -1;
		tally->last_stack.at[edge] = tally->nr_stacks;
		profile->edges.at[edge].calls += count.calls;
		profile->calls += count.calls;
	}
	return 0;
}

/* If the counts are times, adds one to each chain of its stack, for --weight time. */
static int count_time(struct profile *profile, struct stack_tally *tally, struct chain_count count)
{
	u32 unit_ns = profile_metric(profile)->unit_ns;

	for (u32 id = count.chain; unit_ns && id != NONE; id = profile->chains.at[id].parent) {
		if (count.calls > (INT64_MAX - tally->ns) / unit_ns)
			return import_too_large();
		tally->ns += count.calls * unit_ns;
		profile->chains.at[id].ns += count.calls * unit_ns;
	}
	return 0;
}

static int add_stacks(struct import *import, const struct known_names *known,
		      struct stack_tally *tally)
{
	vec_for_each(stored, &import->samples.counts) {
		struct chain_count count = { NONE, stored->cpu, stored->calls, stored->period };

		if (!load_stack(import, stored))
			continue;
		place_by_other_stacks(import, known);
		resolve_inlined(import, known);
		import->task = stored->task ?: task_in_stack(import);
		count.chain = stack_to_chain(import, 0);
		if (count_edges(import, tally, count) ||
		    count_time(import->profile, tally, count) || import_check_limits(import))
			return fail("%s: %s; give kmag a part of the trace", import->lines->name,
				    last_error());
		profile_count_chain(import->profile, count);
	}
	return 0;
}

/* Adds the stacks of the chosen event to the profile. If there is none, fails with @cure. */
int stacks_finish(struct import *import, const char *cure)
{
	struct stack_tally tally = {};
	struct known_names known = {};
	int err;

	if (choose_events(import))
		return -1;
	if (!import->samples.counts.nr)
		return fail("%s has no whole stack; %s", import->lines->name, cure);
	vec_for_each(event, &import->samples.events)
		if (event->is_chosen)
			import_loss(import, UNKNOWN_CPU, event->lost);
	vec_for_each(stored, &import->samples.counts)
		if (load_stack(import, stored))
			learn_names(import, &known);
	err = add_stacks(import, &known, &tally);
	keymap_free(&known.kernel_names);
	keymap_free(&known.other_names);
	keymap_free(&known.symbols);
	vec_free(&tally.last_stack);
	return err;
}
