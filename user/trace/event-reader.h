/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The module's events. They come CPU by CPU, so a return may well come before its
 * entry: events.c keeps them as they come, and assemble.c puts them in order.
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

/* An object, as an entry or a return saw it. */
struct sighting {
	u64 id; /* of the call */
	u64 ns;
	u32 first_word; /* of its spans */
	u8 nth; /* of the call's objects */
	bool on_return;
};

struct chunk {
	char *bytes;
	size_t size;
};

struct events {
	struct profile *profile;
	const struct programs *programs;
	struct addresses addresses;

	VEC(struct chunk) waiting; /* as they were read */
	u64 waiting_bytes;

	struct keymap task_ids;
	VEC(u64) named_ns; /* when each task got the name that it has */
	u32 task_on[KMAG_CPUS_MAX];

	VEC(struct entry_event) entries;
	VEC(struct return_event) returns;
	VEC(struct sighting) sightings;
	VEC(u64) words;
};

int events_take(void *events, char *chunk, size_t size);
int events_catch_up(struct events *events);
u64 events_memory(const struct events *events);
void events_assemble(struct events *events);
void events_free(struct events *events);

/* changes.c. @calls numbers the ids of the trace's calls, whose times count from @start_ns. */
void find_changes(struct events *events, const struct keymap *calls, u64 start_ns);

static inline u32 words_for(u64 bytes)
{
	return (bytes + sizeof(u64) - 1) / sizeof(u64);
}

#endif
