/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The calls that one task of a flight recording may still be in. No return is seen, so a call ends
 * at the latest when its task makes one that is not beneath it.
 *
 * An interrupt's chains have roots of their own, so each interrupt starts a segment of the stack.
 * Which call it came in shows only when the interrupted code makes its next call.
 */
#ifndef KMAG_TRACE_TASK_STACK_H
#define KMAG_TRACE_TASK_STACK_H

#include "model/trace.h"

/* Code can be interrupted only by code of a higher level. */
enum level { LEVEL_TASK, LEVEL_PREEMPTION, LEVEL_SOFTIRQ, LEVEL_HARDIRQ, LEVEL_NMI, NR_LEVELS };

struct open_call {
	u32 call, chain;
};

struct segment {
	u32 base; /* the depth of its root */
	enum level level; /* the lowest of its calls */
};

/* The root of an interrupt that has yet to get its parent. */
struct orphan {
	u32 call;
	u32 depth; /* the calls below this depth were on the stack when it began */
};

/* Zeroed but for @trace, it is empty. */
struct task_stack {
	struct trace *trace;
	VEC(struct open_call) calls;
	struct segment segments[NR_LEVELS];
	u32 nr_segments;
	VEC(struct orphan) orphans;
};

void task_stack_free(struct task_stack *stack);
void task_stack_forget(struct task_stack *stack);
void task_stack_close(struct task_stack *stack, u32 depth, u64 ns);
u32 task_stack_return_to(struct task_stack *stack, u32 depth, u64 ns);
void task_stack_push_root(struct task_stack *stack, struct open_call call, enum level level);
void task_stack_push(struct task_stack *stack, struct open_call call, enum level level);

#endif
