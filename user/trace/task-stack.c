// SPDX-License-Identifier: GPL-2.0-only
#include "trace/task-stack.h"

void task_stack_free(struct task_stack *stack)
{
	vec_free(&stack->calls);
	vec_free(&stack->orphans);
}

/* The task has made calls that the rings lack, so the ends of its open calls stay unknown. */
void task_stack_forget(struct task_stack *stack)
{
	stack->calls.nr = stack->orphans.nr = stack->nr_segments = 0;
}

static void bound_calls(struct task_stack *stack, u32 from, u32 to, u64 ns)
{
	for (u32 i = from; i < to; i++) {
		struct traced_call *call = &stack->trace->calls.at[stack->calls.at[i].call];

		call->took_ns = ns - call->ns;
		call->bound = call->began_earlier ? BOUND_UNKNOWN : BOUND_UPPER;
	}
}

/* The calls from @depth on have ended by @ns. */
void task_stack_close(struct task_stack *stack, u32 depth, u64 ns)
{
	if (depth >= stack->calls.nr)
		return;
	bound_calls(stack, depth, stack->calls.nr, ns);
	stack->calls.nr = depth;
	while (stack->nr_segments && stack->segments[stack->nr_segments - 1].base >= depth)
		stack->nr_segments--;
	for (u32 i = stack->orphans.nr; i-- && stack->orphans.at[i].depth > depth;)
		stack->orphans.at[i].depth = depth;
}

/*
 * At @ns, the call below @depth runs again. It was running before the interrupts that came since
 * its last call too, so they are beneath it. Returns that call, or NONE at depth 0.
 */
u32 task_stack_return_to(struct task_stack *stack, u32 depth, u64 ns)
{
	u32 call = depth ? stack->calls.at[depth - 1].call : NONE;

	while (stack->orphans.nr && stack->orphans.at[stack->orphans.nr - 1].depth >= depth)
		stack->trace->calls.at[stack->orphans.at[--stack->orphans.nr].call].parent = call;
	task_stack_close(stack, depth, ns);
	return call;
}

/* Starts a segment. Those that its @level cannot interrupt have ended. */
void task_stack_push_root(struct task_stack *stack, struct open_call call, enum level level)
{
	u64 ns = stack->trace->calls.at[call.call].ns;

	if (level == LEVEL_TASK)
		task_stack_return_to(stack, 0, ns);
	while (stack->nr_segments && stack->segments[stack->nr_segments - 1].level >= level)
		task_stack_close(stack, stack->segments[stack->nr_segments - 1].base, ns);
	if (level != LEVEL_TASK)
		vec_push(&stack->orphans, { call.call, stack->calls.nr });
	stack->segments[stack->nr_segments++] = (struct segment){ stack->calls.nr, level };
	vec_push(&stack->calls, call);
}

/* The top segment cannot have interrupted the one below it, which must have ended before. */
static void drop_lower_segment(struct task_stack *stack)
{
	struct segment *top = &stack->segments[--stack->nr_segments], *lower = top - 1;
	struct open_call *calls = stack->calls.at;
	u32 size = top->base - lower->base;

	bound_calls(stack, lower->base, top->base,
		    stack->trace->calls.at[calls[top->base].call].ns);
	memmove(calls + lower->base, calls + top->base,
		(stack->calls.nr - top->base) * sizeof(*calls));
	stack->calls.nr -= size;
	for (u32 i = stack->orphans.nr; i-- && stack->orphans.at[i].depth > lower->base;) {
		u32 *depth = &stack->orphans.at[i].depth;

		*depth = *depth >= top->base ? *depth - size : lower->base;
	}
	lower->level = top->level;
}

/* Adds a call to the top segment. An interrupt lowers its @level when it goes on to softirqs. */
void task_stack_push(struct task_stack *stack, struct open_call call, enum level level)
{
	struct segment *top = &stack->segments[stack->nr_segments - 1];

	vec_push(&stack->calls, call);
	top->level = MIN(top->level, MAX(level, LEVEL_PREEMPTION));
	for (; top > stack->segments && top[-1].level >= top->level; top--)
		drop_lower_segment(stack);
}
