/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Decodes the module's events. They arrive CPU by CPU, so a return may arrive before its entry.
 * They are stored in order of arrival, and assemble.c sorts them.
 */
#ifndef KMAG_TRACE_EVENT_READER_H
#define KMAG_TRACE_EVENT_READER_H

#include "trace/addresses.h"
#include "trace/fetch-programs.h"

struct entry_event {
	struct traced_call call;
	u64 id;
	u64 stack_pointer;
};

struct return_event {
	u64 id;
	u64 ns;
	struct captured result;
};

/* The captured members of one object, at a call's entry or return. */
struct object_state {
	u64 id; /* of the call */
	u64 ns;
	u32 first_word; /* where its spans start in the reader's @words */
	u8 nth; /* which of the call's objects it is */
	bool on_return;
};

/* The slab allocator freed these bytes, or handed them out again. */
struct slab_event {
	u64 ns;
	u64 address, size;
	bool is_reuse;
};

struct repeat_event {
	u64 id;
	u64 nr;
};

struct event_chunk {
	char *bytes;
	size_t size;
};

struct event_reader {
	struct profile *profile;
	const struct fetch_programs *programs;
	struct address_cache addresses;

	VEC(struct event_chunk) waiting; /* read, but not decoded yet */
	u64 waiting_bytes;

	struct keymap task_ids;
	VEC(u64) named_ns; /* for each task, the time of the event that named it */

	VEC(struct entry_event) entries;
	VEC(struct return_event) returns;
	VEC(struct object_state) object_states;
	VEC(u64) words;
	VEC(struct slab_event) slab_events;
	VEC(u64) discarded; /* the ids of calls whose trees are not wanted */
	VEC(struct repeat_event) repeats;
};

int events_take(void *events, char *chunk, size_t size);
int events_catch_up(struct event_reader *events);
u64 events_memory(const struct event_reader *events);
void events_free(struct event_reader *events);

static inline u32 words_for(u64 bytes)
{
	return (bytes + sizeof(u64) - 1) / sizeof(u64);
}

#endif
