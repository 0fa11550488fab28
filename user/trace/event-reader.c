// SPDX-License-Identifier: GPL-2.0-only
#include "trace/event-reader.h"
#include "trace/packets.h"
#include "util/error.h"
#include "util/intern.h"

#define TASK_NAME_SIZE 16

/* The values of an event that are still to be decoded, one for each KMAG_OP_PUT_*. */
struct event_cursor {
	const struct kmag_event *event;
	const u64 *at;
	u64 faults;
};

/* Returns the next value's words, or NULL if the module faulted on reading it. */
static const u64 *take_put(struct event_cursor *cursor, u32 nr_words)
{
	const u64 *words = cursor->faults & 1 ? NULL : cursor->at;

	cursor->faults >>= 1;
	cursor->at += nr_words;
	return words;
}

static struct captured take_value(struct event_reader *events, struct event_cursor *cursor,
				  const struct value_type *type)
{
	bool is_string = type->class == CLASS_STRING;
	const u64 *words =
		take_put(cursor, is_string ? words_for(strlen((const char *)cursor->at) + 1) : 1);

	if (!words)
		return (struct captured){ VALUE_FAULT };
	if (is_string)
		return (struct captured){ VALUE_STRING, .text = intern((const char *)words) };
	return addresses_value(&events->addresses, type, *words, cursor->event->ns);
}

/* Skips an object that the module could not read, such as a NULL one. */
static void take_objects(struct event_reader *events, struct event_cursor *cursor, u32 nr_objects)
{
	const struct kmag_event *event = cursor->event;

	for (u32 nth = 0; nth < nr_objects; nth++) {
		u32 first = events->words.nr;
		bool whole = true;

		vec_for_each(span, &events->programs->spans) {
			const u64 *words = take_put(cursor, words_for(span->size));

			whole &= words != NULL;
			for (u32 i = 0; whole && i < words_for(span->size); i++)
				vec_push(&events->words, words[i]);
		}
		if (whole)
			vec_push(&events->object_states, { event->call, event->ns, first, nth,
							   event->type == KMAG_EVENT_RETURN });
		else
			events->words.nr = first;
	}
}

static u32 take_stack(struct event_reader *events, const struct event_cursor *cursor)
{
	u32 origin = NONE;

	for (u64 i = *cursor->at; i; i--)
		origin = addresses_origin(&events->addresses, cursor->at[i], origin,
					  cursor->event->ns);
	return origin;
}

/* All CPUs' idle tasks have PID 0, and are told apart by CPU. */
static u32 task_of(struct event_reader *events, u32 pid, u32 cpu)
{
	struct trace *trace = &events->profile->trace;
	u32 id = keymap_add(&events->task_ids, KEY(pid, pid ? 0 : cpu));

	if (id == trace->tasks.nr) {
		vec_push(&trace->tasks, { pid, intern("?") });
		vec_push(&events->named_ns, 0);
	}
	return id;
}

/* Returns how many of the values point to the traced struct. */
static u32 take_values(struct event_reader *events, struct event_cursor *cursor,
		       const struct point *point)
{
	struct trace *trace = &events->profile->trace;
	u32 nr_objects = 0;

	for_each_variable(variable, trace, point) {
		struct captured value = {};

		if (is_put_on_entry(variable))
			value = take_value(events, cursor, &variable->type);
		vec_push(&trace->values, value);
		nr_objects += variable->role == ROLE_OBJECT;
	}
	return nr_objects;
}

static void take_entry(struct event_reader *events, const struct kmag_event *event, u32 id)
{
	struct trace *trace = &events->profile->trace;
	struct event_cursor cursor = { event, (const u64 *)event->words, event->faults };
	u32 cpu = event->call % KMAG_CPUS_MAX, task = task_of(events, *cursor.at++, cpu);
	struct entry_event entry = { { id, NONE, task, NONE, cpu, event->context, trace->values.nr,
				       .ns = event->ns, .took_ns = NOT_RETURNED },
				     event->call };

	if (event->type == KMAG_EVENT_ENTRY) {
		entry.call.origin =
			addresses_origin(&events->addresses, *cursor.at++, NONE, event->ns);
		entry.stack_pointer = *cursor.at++;
		take_objects(events, &cursor, take_values(events, &cursor, &trace->points.at[id]));
	} else if (event->type == KMAG_EVENT_HIT) {
		take_values(events, &cursor, &trace->points.at[id]);
		entry.call.origin = take_stack(events, &cursor);
	} else {
		add_packet_values(trace, (const struct kmag_packet *)cursor.at);
		cursor.at += words_for(sizeof(struct kmag_packet));
		entry.call.origin = take_stack(events, &cursor);
	}
	vec_push(&events->entries, entry);
}

static void take_return(struct event_reader *events, const struct kmag_event *event, u32 id)
{
	struct event_cursor cursor = { event, (const u64 *)event->words, event->faults };
	const struct trace *trace = &events->profile->trace;
	struct captured result = {};
	u32 nr_objects = 0;

	for_each_variable(variable, trace, &trace->points.at[id]) {
		if (is_result(variable))
			result = take_value(events, &cursor, &variable->type);
		/*
		 * The register may hold a leftover address rather than a result, so keep only an
		 * error code.
		 */
		if (variable->role == ROLE_DOUBTFUL_RESULT && !value_errno(&variable->type, result))
			result = (struct captured){};
		nr_objects += variable->role == ROLE_OBJECT;
	}
	take_objects(events, &cursor, nr_objects);
	vec_push(&events->returns, { event->call, event->ns, result });
}

/* A task keeps its latest name. */
static void take_task(struct event_reader *events, const struct kmag_event *event)
{
	const char *name = (const char *)event->words;
	u32 id = task_of(events, event->id, event->call % KMAG_CPUS_MAX);

	if (event->ns < events->named_ns.at[id])
		return;
	events->profile->trace.tasks.at[id].name = intern_len(name, strnlen(name, TASK_NAME_SIZE));
	events->named_ns.at[id] = event->ns;
}

static int take_event(struct event_reader *events, const struct kmag_event *event)
{
	const index_list *ids = &events->programs->ids;

	switch (event->type) {
	case KMAG_EVENT_TASK:
		take_task(events, event);
		return 0;
	case KMAG_EVENT_FREE:
	case KMAG_EVENT_REUSE:
		vec_push(&events->slab_events, { event->ns, event->words[0], event->words[1],
						 event->type == KMAG_EVENT_REUSE });
		return 0;
	case KMAG_EVENT_DISCARD:
		vec_push(&events->discarded, event->call);
		return 0;
	case KMAG_EVENT_REPEATS:
		vec_push(&events->repeats, { event->call, event->words[0] });
		return 0;
	default:
		break;
	}
	/* On each CPU, a task is named before its first entry. */
	if (event->id >= ids->nr ||
	    (event->type != KMAG_EVENT_RETURN && !events->profile->trace.tasks.nr))
		return fail("some events are missing; let no other program read kmag's stream");
	(event->type == KMAG_EVENT_RETURN ? take_return : take_entry)(events, event,
								      ids->at[event->id]);
	return 0;
}

static int take_chunk(struct event_reader *events, const char *chunk, size_t size)
{
	const struct kmag_event *event;

	for (size_t at = 0; at < size; at += event->size) {
		event = (const struct kmag_event *)(chunk + at);
		if (take_event(events, event))
			return -1;
	}
	return 0;
}

/* Decodes the chunks that events_take() has put aside. */
int events_catch_up(struct event_reader *events)
{
	int err = 0;

	vec_for_each(chunk, &events->waiting) {
		err = take_chunk(events, chunk->bytes, chunk->size) ?: err;
		free(chunk->bytes);
	}
	events->waiting.nr = 0;
	events->waiting_bytes = 0;
	return err;
}

/*
 * A stream_sink. Decoding is put off so as not to slow the traced workload, unless the chunk may
 * have addresses in a module, which could be unloaded.
 */
int events_take(void *context, char *chunk, size_t size)
{
	struct event_reader *events = context;

	if (addresses_may_be_in_module(&events->addresses, (const u64 *)chunk,
				       size / sizeof(u64))) {
		int err = events_catch_up(events);

		return take_chunk(events, chunk, size) ?: err;
	}
	vec_push(&events->waiting, { memcpy(xrealloc(NULL, size, 1), chunk, size), size });
	events->waiting_bytes += size;
	return 0;
}

#define vec_bytes(vec) ((u64)(vec)->nr * sizeof(*(vec)->at))

u64 events_memory(const struct event_reader *events)
{
	return events->waiting_bytes + vec_bytes(&events->entries) + vec_bytes(&events->returns) +
	       vec_bytes(&events->object_states) + vec_bytes(&events->words) +
	       vec_bytes(&events->slab_events) + vec_bytes(&events->profile->trace.values) +
	       vec_bytes(&events->addresses.infos);
}

void events_free(struct event_reader *events)
{
	vec_for_each(chunk, &events->waiting)
		free(chunk->bytes);
	vec_free(&events->waiting);
	addresses_free(&events->addresses);
	keymap_free(&events->task_ids);
	vec_free(&events->named_ns);
	vec_free(&events->entries);
	vec_free(&events->returns);
	vec_free(&events->object_states);
	vec_free(&events->words);
	vec_free(&events->slab_events);
	vec_free(&events->discarded);
	vec_free(&events->repeats);
}
