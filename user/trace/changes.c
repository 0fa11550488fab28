// SPDX-License-Identifier: GPL-2.0-only
#include <endian.h>

#include "trace/changes.h"

/* The latest captured state of an object, and the call that captured it. */
struct last_state {
	const struct object_state *state;
	u32 call;
};

struct change_tracker {
	struct event_reader *events;
	struct trace *trace;
	u64 start_ns;
	u64 *bit_in_words; /* each member's bit offset within a state's words */
	struct keymap object_ids;
	VEC(struct last_state) objects;
};

static int state_cmp(const void *left, const void *right)
{
	const struct object_state *a = left, *b = right;

	return CMP(a->ns, b->ns) ?: CMP(a->first_word, b->first_word);
}

static u64 member_position(const struct fetch_programs *programs, const struct member *member)
{
	u64 words = 0;

	vec_for_each(span, &programs->spans) {
		if (member->bit_offset / 8 - span->offset < span->size)
			return 64 * words + member->bit_offset - 8ULL * span->offset;
		words += words_for(span->size);
	}
	return 0;
}

static u64 member_bits(const struct change_tracker *tracker, const struct object_state *state,
		       u32 member)
{
	const u64 *words = &tracker->events->words.at[state->first_word];
	u32 bits = tracker->trace->members.at[member].type.bits;
	u64 at = tracker->bit_in_words[member], word = le64toh(words[at / 64]) >> at % 64;

	if (at % 64 + bits > 64)
		word |= le64toh(words[at / 64 + 1]) << (64 - at % 64);
	return word & (UINT64_MAX >> (64 - bits));
}

static struct captured nth_object(const struct trace *trace, const struct traced_call *call,
				  u32 nth)
{
	for_each_variable(variable, trace, call_point(trace, call))
		if (variable->role == ROLE_OBJECT && !nth--)
			return call_value(trace, call, variable);
	return (struct captured){};
}

/* Returns the innermost call that was passed @object, from @id outwards; or NONE. */
static u32 holder_from(const struct trace *trace, u32 id, struct captured object)
{
	for (; id != NONE; id = trace->calls.at[id].parent)
		for (u32 nth = 0; nth < KMAG_MEMORIES; nth++)
			if (values_are_equal(nth_object(trace, &trace->calls.at[id], nth), object))
				return id;
	return NONE;
}

static void blame(const struct trace *trace, struct change *change, const struct object_state *now,
		  struct last_state before)
{
	u32 call = change->call;
	u32 here = holder_from(trace, now->on_return ? call : trace->calls.at[call].parent,
			       change->object);
	u32 there = holder_from(
		trace, before.state->on_return ? trace->calls.at[before.call].parent : before.call,
		change->object);

	/*
	 * Within one task, @there is either the same call as @here, or one whose return was lost.
	 */
	if (there != NONE && trace->calls.at[there].task == trace->calls.at[call].task)
		there = NONE;
	if (here == NONE && there == NONE) {
		change->blame = BLAME_EARLIER;
		return;
	}
	change->call = here == NONE ? there : here;
	change->blame = there == NONE ? BLAME_SURE : BLAME_LIKELY;
}

static void compare(struct change_tracker *tracker, struct change change,
		    const struct object_state *now, struct last_state before)
{
	struct address_cache *addresses = &tracker->events->addresses;
	struct trace *trace = tracker->trace;
	bool blamed = false;

	for (change.member = 0; change.member < trace->members.nr; change.member++) {
		const struct value_type *type = &trace->members.at[change.member].type;
		u64 from = member_bits(tracker, before.state, change.member);
		u64 to = member_bits(tracker, now, change.member);

		if (from == to)
			continue;
		if (!blamed)
			blame(trace, &change, now, before);
		blamed = true;
		change.from = addresses_value(addresses, type, from, before.state->ns);
		change.to = addresses_value(addresses, type, to, now->ns);
		vec_push(&trace->changes, change);
	}
}

static void track_state(struct change_tracker *tracker, const struct object_state *state, u32 call)
{
	const struct trace *trace = tracker->trace;
	struct captured object = nth_object(trace, &trace->calls.at[call], state->nth);
	struct change change = { MAX(state->ns, tracker->start_ns) - tracker->start_ns, call,
				 .object = object };
	u32 id;

	if (object.kind != VALUE_OBJECT && object.kind != VALUE_SYMBOL)
		return;
	id = keymap_add(&tracker->object_ids,
			KEY(object.kind,
			    object.kind == VALUE_SYMBOL ? KEY_PTR(object.text) : object.number));
	if (id >= tracker->objects.nr)
		vec_push(&tracker->objects, {});
	else
		compare(tracker, change, state, tracker->objects.at[id]);
	tracker->objects.at[id] = (struct last_state){ state, call };
}

void find_changes(struct event_reader *events, const struct keymap *calls, u64 start_ns)
{
	struct trace *trace = &events->profile->trace;
	struct change_tracker tracker = { events, trace, start_ns,
					  xcalloc(trace->members.nr, sizeof(u64)) };

	for (u32 i = 0; i < trace->members.nr; i++)
		tracker.bit_in_words[i] = member_position(events->programs, &trace->members.at[i]);
	vec_sort(&events->object_states, state_cmp);
	vec_for_each(state, &events->object_states) {
		u32 call = keymap_find(calls, KEY(state->id));

		if (call != NONE)
			track_state(&tracker, state, call);
	}
	free(tracker.bit_in_words);
	keymap_free(&tracker.object_ids);
	vec_free(&tracker.objects);
}
