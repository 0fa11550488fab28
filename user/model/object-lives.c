// SPDX-License-Identifier: GPL-2.0-only
#include "model/object-lives.h"

/* The functions that free an argument whenever they are called, with that argument's index. */
static const struct {
	const char *name;
	u32 argument;
} freeing_functions[] = {
	{ "kfree", 0 },
	{ "kfree_sensitive", 0 },
	{ "kmem_cache_free", 1 },
	{ "kvfree", 0 },
	{ "vfree", 0 },
	/* These may put the object into a cache of their own, where the slab never sees it. */
	{ "kfree_skbmem", 0 },
	{ "mempool_free", 0 },
	{ "napi_skb_cache_put", 0 },
};

/* Moments with one time are taken in this order. */
enum moment_type {
	MOMENT_ARGUMENT,
	MOMENT_STRUCT_ARGUMENT, /* the call captured the object's members */
	MOMENT_CHANGE,
	MOMENT_OLD_MEMBER,
	MOMENT_NEW_MEMBER,
	MOMENT_RESULT,
	MOMENT_FREE,
	MOMENT_REUSE,
};

/* Something that happened to an address. */
struct moment {
	u64 ns;
	enum moment_type type;
	u32 life;
	u32 index; /* of the call or the change; NONE for a slab report */
	struct captured *value; /* which gets the object's number; NULL for an end */
};

/* The latest object at an address. */
struct life {
	u64 number;
	bool was_seen, was_passed, has_ended;
	u32 freeing_call; /* once it has ended; or NONE */
	u32 capturing_call; /* the latest call that captured its members, or NONE */
	u64 changes_from_ns; /* earlier changes were found by comparing with an earlier object */
};

struct life_tracker {
	struct trace *trace;
	struct keymap life_ids; /* by the number that the address had at first */
	VEC(struct life) lives;
	VEC(struct moment) moments;
	u64 last_number;
	bool *is_void; /* for each change */
	struct keymap listed; /* the objects that the trace's frees had already */
};

static void add_end(struct life_tracker *tracker, u64 object, struct moment end)
{
	end.life = keymap_add(&tracker->life_ids, KEY(object));
	if (end.life == tracker->lives.nr)
		vec_push(&tracker->lives, { object, .capturing_call = NONE });
	vec_push(&tracker->moments, end);
}

/* Returns the index of the argument that @point's function frees, or NONE. */
static u32 freed_argument(const struct point *point)
{
	for (size_t i = 0; i < ARRAY_SIZE(freeing_functions); i++)
		if (point->type == KMAG_POINT_CALL &&
		    streq(point->name, freeing_functions[i].name) &&
		    freeing_functions[i].argument < point->nr_variables)
			return freeing_functions[i].argument;
	return NONE;
}

static void add_freeing_calls(struct life_tracker *tracker)
{
	const struct trace *trace = tracker->trace;
	__autofree u32 *arguments = xcalloc(trace->points.nr, sizeof(*arguments));

	for (u32 i = 0; i < trace->points.nr; i++)
		arguments[i] = freed_argument(&trace->points.at[i]);
	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		struct captured freed;

		if (arguments[call->point] == NONE)
			continue;
		freed = trace->values.at[call->first_value + arguments[call->point]];
		if (freed.kind == VALUE_OBJECT)
			add_end(tracker, freed.number,
				(struct moment){ call->ns, MOMENT_FREE, .index = i });
	}
}

/* Only the addresses that have an end need a moment. */
static void add_sighting(struct life_tracker *tracker, struct captured *value, u64 ns,
			 enum moment_type type, u32 index)
{
	u32 life;

	if (value->kind != VALUE_OBJECT)
		return;
	tracker->last_number = MAX(tracker->last_number, value->number);
	life = keymap_find(&tracker->life_ids, KEY(value->number));
	if (life != NONE)
		vec_push(&tracker->moments, { ns, type, life, index, value });
}

static void add_sightings(struct life_tracker *tracker)
{
	struct trace *trace = tracker->trace;

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		u32 index = call->first_value;

		for_each_variable(variable, trace, call_point(trace, call)) {
			struct captured *value = &trace->values.at[index++];

			if (!is_result(variable))
				add_sighting(tracker, value, call->ns,
					     variable->role == ROLE_OBJECT ?
						     MOMENT_STRUCT_ARGUMENT :
						     MOMENT_ARGUMENT,
					     i);
			else if (call->took_ns != NOT_RETURNED)
				add_sighting(tracker, value, call->ns + call->took_ns,
					     MOMENT_RESULT, i);
		}
	}
	for (u32 i = 0; i < trace->changes.nr; i++) {
		struct change *change = &trace->changes.at[i];

		add_sighting(tracker, &change->object, change->ns, MOMENT_CHANGE, i);
		add_sighting(tracker, &change->from, change->ns, MOMENT_OLD_MEMBER, i);
		add_sighting(tracker, &change->to, change->ns, MOMENT_NEW_MEMBER, i);
	}
}

static int moment_cmp(const void *left, const void *right)
{
	const struct moment *a = left, *b = right;

	return CMP(a->ns, b->ns)	       ?:
		       CMP(a->type, b->type)   ?:
		       CMP(a->index, b->index) ?:
						 CMP(a->life, b->life);
}

/* Is call @id the call @outer, or one that ran within it? Either may be NONE. */
static bool is_within(const struct trace *trace, u32 id, u32 outer)
{
	const struct traced_call *calls = trace->calls.at;

	return id != NONE && outer != NONE && id >= outer && calls[id].task == calls[outer].task &&
	       calls[outer].took_ns != NOT_RETURNED &&
	       calls[id].ns - calls[outer].ns < calls[outer].took_ns;
}

/* Returns the innermost call that was passed the object and was still running at @ns, or NONE. */
static u32 holder_at(const struct trace *trace, const struct life *life, u64 ns)
{
	for (u32 id = life->capturing_call; id != NONE; id = trace->calls.at[id].parent) {
		const struct traced_call *call = &trace->calls.at[id];

		if (call->took_ns != NOT_RETURNED && call->ns + call->took_ns >= ns &&
		    call_has_value(trace, call,
				   (struct captured){ VALUE_OBJECT, { life->number } }))
			return id;
	}
	return NONE;
}

static void end_life(struct life_tracker *tracker, struct life *life, const struct moment *end)
{
	/* The allocator's inner functions return a new object before its tracepoint reports it. */
	if (life->has_ended || !(end->type == MOMENT_FREE ? life->was_seen : life->was_passed))
		return;
	life->has_ended = true;
	life->freeing_call = end->index;
	if (end->type == MOMENT_FREE && life->capturing_call != NONE &&
	    keymap_find(&tracker->listed, KEY(life->number)) == NONE)
		vec_push(&tracker->trace->frees,
			 { end->ns, holder_at(tracker->trace, life, end->ns), life->number });
}

/* The address is in use, so if its object has ended, this is the next one. */
static void see_in_use(struct life_tracker *tracker, struct life *life, u32 call)
{
	if (life->has_ended && !is_within(tracker->trace, call, life->freeing_call))
		*life = (struct life){ ++tracker->last_number, .capturing_call = NONE,
				       .changes_from_ns = UINT64_MAX };
	life->was_seen = true;
}

static void take_moment(struct life_tracker *tracker, const struct moment *moment)
{
	struct life *life = &tracker->lives.at[moment->life];

	switch (moment->type) {
	case MOMENT_STRUCT_ARGUMENT:
		see_in_use(tracker, life, moment->index);
		life->was_passed = true;
		life->capturing_call = moment->index;
		life->changes_from_ns = MIN(life->changes_from_ns, moment->ns + 1);
		break;
	case MOMENT_ARGUMENT:
	case MOMENT_RESULT:
		see_in_use(tracker, life, moment->index);
		life->was_passed |= moment->type == MOMENT_ARGUMENT;
		break;
	case MOMENT_CHANGE:
		tracker->is_void[moment->index] = life->has_ended ||
						  moment->ns < life->changes_from_ns;
		break;
	case MOMENT_OLD_MEMBER:
		break;
	case MOMENT_NEW_MEMBER:
		if (!tracker->is_void[moment->index])
			see_in_use(tracker, life, NONE);
		break;
	case MOMENT_FREE:
	case MOMENT_REUSE:
		end_life(tracker, life, moment);
		return;
	}
	moment->value->number = life->number;
}

static int free_cmp(const void *left, const void *right)
{
	const struct object_free *a = left, *b = right;

	return CMP(a->ns, b->ns) ?: CMP(a->object, b->object);
}

void trace_end_objects(struct trace *trace, const slab_report_list *reports)
{
	__autofree bool *is_void = xcalloc(trace->changes.nr, sizeof(*is_void));
	struct life_tracker tracker = { trace, .is_void = is_void };
	u32 nr = 0;

	vec_for_each(report, reports)
		add_end(&tracker, report->object,
			(struct moment){ report->ns, report->is_reuse ? MOMENT_REUSE : MOMENT_FREE,
					 .index = NONE });
	add_freeing_calls(&tracker);
	if (!tracker.lives.nr)
		return;
	vec_for_each(listed, &trace->frees)
		keymap_add(&tracker.listed, KEY(listed->object));
	add_sightings(&tracker);
	vec_sort(&tracker.moments, moment_cmp);
	vec_for_each(moment, &tracker.moments)
		take_moment(&tracker, moment);

	for (u32 i = 0; i < trace->changes.nr; i++)
		if (!is_void[i])
			trace->changes.at[nr++] = trace->changes.at[i];
	trace->changes.nr = nr;
	vec_sort(&trace->frees, free_cmp);
	keymap_free(&tracker.life_ids);
	keymap_free(&tracker.listed);
	vec_free(&tracker.lives);
	vec_free(&tracker.moments);
}
