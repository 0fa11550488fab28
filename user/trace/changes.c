// SPDX-License-Identifier: GPL-2.0-only
/*
 * What changed between two sightings of an object, and who did it: the innermost
 * traced call that had been given the object and was running between the two.
 */
#include <endian.h>

#include "trace/event-reader.h"

/* An object's latest sighting. */
struct last_seen {
	const struct sighting *sighting;
	u32 call;
};

struct detective {
	struct events *events;
	struct trace *trace;
	u64 start_ns;
	u64 *bit_in_words; /* where each member lies among a sighting's words */
	struct keymap object_ids;
	VEC(struct last_seen) objects;
};

static int sighting_cmp(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;

	return CMP(a->ns, b->ns) ?: CMP(a->first_word, b->first_word);
}

static u64 place_member(const struct programs *programs, const struct member *member)
{
	u64 words = 0;

	vec_for_each(span, &programs->spans) {
		if (member->bit_offset / 8 - span->offset < span->size)
			return 64 * words + member->bit_offset - 8ULL * span->offset;
		words += words_for(span->size);
	}
	return 0;
}

static u64 member_bits(const struct detective *detective, const struct sighting *sighting,
		       u32 member)
{
	const u64 *words = &detective->events->words.at[sighting->first_word];
	u32 bits = detective->trace->members.at[member].type.bits;
	u64 at = detective->bit_in_words[member], word = le64toh(words[at / 64]) >> at % 64;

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

/* The call that @id ran within, or that call itself, which has @object; or NONE. */
static u32 holder_from(const struct trace *trace, u32 id, struct captured object)
{
	for (; id != NONE; id = trace->calls.at[id].parent)
		for (u32 nth = 0; nth < KMAG_MEMORIES; nth++)
			if (values_are_equal(nth_object(trace, &trace->calls.at[id], nth), object))
				return id;
	return NONE;
}

static void blame(const struct trace *trace, struct change *change, const struct sighting *now,
		  struct last_seen before)
{
	u32 call = change->call;
	u32 here = holder_from(trace, now->on_return ? call : trace->calls.at[call].parent,
			       change->object);
	u32 there = holder_from(trace,
				before.sighting->on_return ? trace->calls.at[before.call].parent :
							     before.call,
				change->object);

	/* In the same task, that call is either the one at hand or lacks its return. */
	if (there != NONE && trace->calls.at[there].task == trace->calls.at[call].task)
		there = NONE;
	if (here == NONE && there == NONE) {
		change->blame = BLAME_EARLIER;
		return;
	}
	change->call = here == NONE ? there : here;
	change->blame = there == NONE ? BLAME_SURE : BLAME_LIKELY;
}

static void compare(struct detective *detective, struct change change, const struct sighting *now,
		    struct last_seen before)
{
	struct addresses *addresses = &detective->events->addresses;
	struct trace *trace = detective->trace;
	bool blamed = false;

	for (change.member = 0; change.member < trace->members.nr; change.member++) {
		const struct value_type *type = &trace->members.at[change.member].type;
		u64 from = member_bits(detective, before.sighting, change.member);
		u64 to = member_bits(detective, now, change.member);

		if (from == to)
			continue;
		if (!blamed)
			blame(trace, &change, now, before);
		blamed = true;
		change.from = addresses_value(addresses, type, from, before.sighting->ns);
		change.to = addresses_value(addresses, type, to, now->ns);
		vec_push(&trace->changes, change);
	}
}

static void see(struct detective *detective, const struct sighting *sighting, u32 call)
{
	const struct trace *trace = detective->trace;
	struct captured object = nth_object(trace, &trace->calls.at[call], sighting->nth);
	struct change change = { MAX(sighting->ns, detective->start_ns) - detective->start_ns, call,
				 .object = object };
	u32 id;

	if (object.kind != VALUE_OBJECT && object.kind != VALUE_SYMBOL)
		return;
	id = keymap_add(&detective->object_ids,
			KEY(object.kind,
			    object.kind == VALUE_SYMBOL ? KEY_PTR(object.text) : object.number));
	if (id >= detective->objects.nr)
		vec_push(&detective->objects, {});
	else
		compare(detective, change, sighting, detective->objects.at[id]);
	detective->objects.at[id] = (struct last_seen){ sighting, call };
}

void find_changes(struct events *events, const struct keymap *calls, u64 start_ns)
{
	struct trace *trace = &events->profile->trace;
	struct detective detective = { events, trace, start_ns,
				       xcalloc(trace->members.nr, sizeof(u64)) };

	for (u32 i = 0; i < trace->members.nr; i++)
		detective.bit_in_words[i] = place_member(events->programs, &trace->members.at[i]);
	vec_sort(&events->sightings, sighting_cmp);
	vec_for_each(sighting, &events->sightings) {
		u32 call = keymap_find(calls, KEY(sighting->id));

		if (call != NONE)
			see(&detective, sighting, call);
	}
	free(detective.bit_in_words);
	keymap_free(&detective.object_ids);
	vec_free(&detective.objects);
}
