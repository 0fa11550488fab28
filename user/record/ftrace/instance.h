/* SPDX-License-Identifier: GPL-2.0-only */
/* A tracefs instance of kmag's own, and the events in its buffers. */
#ifndef KMAG_RECORD_FTRACE_INSTANCE_H
#define KMAG_RECORD_FTRACE_INSTANCE_H

#include <kbuffer.h>
#include <tracefs.h>

#include "util/cpulist.h"

#define INSTANCE_PREFIX "kmag-"

/* Reads one CPU's buffer, a page at a time. */
struct cpu_cursor {
	u32 cpu;
	int fd;
	void *page;
	struct kbuffer *parser;
	void *event; /* the next one, or NULL if the page is used up */
	unsigned long long ns; /* of @event, on the instance's clock */
};

struct instance {
	struct tracefs_instance *tracefs; /* NULL until it is created */
	int lifeline;
	VEC(struct cpu_cursor) cursors;
};

/* The instance starts with tracing off. The caller destroys it, also after a failure. */
int instance_create(struct instance *instance, const char *role, const struct cpu_set *cpus);
int instance_open_buffers(struct instance *instance);
void instance_destroy(struct instance *instance);

int instance_set(const struct instance *instance, const char *file, const char *value);
int instance_open(const struct instance *instance, const char *file, int flags);
u64 instance_lost(const struct instance *instance, u32 cpu);
u64 instance_total_lost(const struct instance *instance);

bool cursor_refill(struct cpu_cursor *cursor);

/* Returns the next event if there is one up to @until_ns, and else NULL. */
static inline void *cursor_peek(struct cpu_cursor *cursor, u64 until_ns)
{
	return (cursor->event || cursor_refill(cursor)) && cursor->ns <= until_ns ? cursor->event :
										    NULL;
}

static inline void cursor_advance(struct cpu_cursor *cursor)
{
	cursor->event = kbuffer_next_event(cursor->parser, &cursor->ns);
}

#endif
