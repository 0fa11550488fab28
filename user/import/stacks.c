// SPDX-License-Identifier: GPL-2.0-only
#include "import/stacks.h"
#include "util/intern.h"
#include "util/text.h"

#define MAX_OTHER_EVENTS 8

int stack_push(struct import *import, struct stack_frame frame)
{
	if (import->stack.nr == MAX_DEPTH)
		return fail("a stack is deeper than %s frames, which is the most that kmag reads",
			    grouped(MAX_DEPTH).text);
	vec_push(&import->stack, frame);
	return 0;
}

/* Reverses the frames with indexes from @from to @to - 1. */
void stack_reverse(struct import *import, u32 from, u32 to)
{
	for (struct stack_frame *frames = import->stack.at; from + 1 < to; from++) {
		struct stack_frame outer = frames[--to];

		frames[to] = frames[from];
		frames[from] = outer;
	}
}

/*
 * Adds and returns the chain from the outermost frame down to index @innermost. NONE if the stack
 * has no such frame.
 */
u32 stack_to_chain(struct import *import, u32 innermost)
{
	struct stack_frame all = { import_non_kernel(import, SPAN(ALL_STACKS)) };
	struct chain chain = { .parent = NONE, .site = import_site(import, all) };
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

/*
 * Does --event @wanted select @event? "cycles" selects "cycles:ppp", and "sched_switch" selects
 * "sched:sched_switch".
 */
static bool event_matches(struct span event, const char *wanted)
{
	const char *colon = memchr(event.at, ':', event.len);

	return span_is(event, wanted) ||
	       (colon && (span_is(span_of(event.at, colon), wanted) ||
			  span_is(span_of(colon + 1, event.at + event.len), wanted)));
}

/* Is @event the one being read? Samples of different events cannot be added up. */
static bool takes_event(struct import *import, struct span event)
{
	struct profile *profile = import->profile;
	const char *name;

	event.len = MIN(event.len, MAX_NAME_LEN);
	if (profile->event && span_is(event, profile->event))
		return true;
	name = intern_len(event.at, event.len);
	keymap_add(&import->event_ids, KEY(KEY_PTR(name)));
	if (!profile->event &&
	    (!import->wanted_event || event_matches(event, import->wanted_event)))
		profile->event = name;
	if (name != profile->event && import->other_events.nr < MAX_OTHER_EVENTS)
		add_once(&import->other_events, name);
	return name == profile->event;
}

/* Adds a sample to each edge of its chain, but only once where recursion repeats an edge. */
static int count_edges(struct import *import, struct chain_count count)
{
	struct profile *profile = import->profile;

	import->nr_stacks++;
	for (u32 id = count.chain; id != NONE; id = profile->chains.at[id].parent) {
		const struct chain *chain = &profile->chains.at[id];
		u32 edge = profile_add_edge(profile, (struct edge){ chain->site, chain->callee,
								    count.cpu, chain->context });

		while (import->last_sample.nr <= edge)
			vec_push(&import->last_sample, 0);
		if (import->last_sample.at[edge] == import->nr_stacks)
			continue;
		if (import_check_count(import, count.calls))
			return -1;
		import->last_sample.at[edge] = import->nr_stacks;
		profile->edges.at[edge].calls += count.calls;
		profile->calls += count.calls;
	}
	return 0;
}

/* Counts import->stack as @count.calls samples of @event, and empties it. */
int stack_count(struct import *import, struct span event, struct chain_count count)
{
	if (!takes_event(import, event)) {
		import->nr_other_samples += MIN(count.calls, MAX_CALLS - import->nr_other_samples);
		count.calls = 0;
	}
	if (!import->stack.nr)
		stack_push(import,
			   (struct stack_frame){ import_non_kernel(import, SPAN("[no stack]")) });
	count.chain = count.calls ? stack_to_chain(import, 0) : NONE;
	import->stack.nr = 0;
	if (count_edges(import, count))
		return -1;
	if (count.calls)
		profile_count_chain(import->profile, count);
	return 0;
}

/* Returns 0 if a sample was counted. Otherwise fails, with the reason or with @cure. */
int stacks_explain_none(const struct import *import, const char *cure)
{
	const char *name = import->lines->name;

	if (import->profile->chained)
		return 0;
	if (import->other_events.nr)
		return fail("%s has no samples of %s; it has: %s", name,
			    intern(import->wanted_event ?: "its first event"),
			    join(&import->other_events, ", "));
	return fail("%s has no whole stack; %s", name, cure);
}
