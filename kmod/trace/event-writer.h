/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the events of a trace. */
#ifndef KMAG_TRACE_EVENT_WRITER_H
#define KMAG_TRACE_EVENT_WRITER_H

#include "trace/tracer-state.h"

struct sk_buff;

/* What an entry saves for its return. It lies in the return hook, as the task may change CPU. */
struct kmag_pending_call {
	u64 id;
	u64 memories[KMAG_MEMORIES];
};

/* function_graph has only 4 KiB for the calls of a task, so memories are left out where unused. */
static inline size_t kmag_pending_size(bool has_memories)
{
	return has_memories ? sizeof(struct kmag_pending_call) : sizeof(u64);
}

/* A task that is in kmag's module notifier, and whose calls are not traced; or NULL. */
extern struct task_struct *kmag_muted_task;

/* These run with preemption off, in any context. */
bool kmag_event_entry(const struct kmag_point *point, struct pt_regs *regs, unsigned long site,
		      struct kmag_pending_call *call);
void kmag_event_return(const struct kmag_point *point, struct pt_regs *regs,
		       struct kmag_pending_call *call);
void kmag_event_hit(const struct kmag_point *point, struct pt_regs *regs);
void kmag_event_drop(const struct kmag_point *point, const struct sk_buff *skb, u32 reason,
		     unsigned long site);

#endif
