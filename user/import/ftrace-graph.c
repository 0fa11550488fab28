// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds chains from function_graph. Each task has a stack of open calls, and a line's indent says
 * which of them is the caller. Braces alone would mislead after lost events, and where the trace
 * begins inside a call.
 */
#include "import/ftrace-graph.h"
#include "input/scan.h"
#include "util/text.h"

#define INDENT 2

static u64 *running_on(struct fgraph_stacks *stacks, u32 cpu)
{
	while (stacks->running.nr <= cpu)
		vec_push(&stacks->running, NO_PID);
	return &stacks->running.at[cpu];
}

/* Returns the index of a task's stack. Pid 0 and NO_PID are separate tasks on each CPU. */
static u32 task_of(struct fgraph_stacks *stacks, u64 pid, u32 cpu)
{
	u32 id = keymap_add(&stacks->task_ids, KEY(pid, pid && pid != NO_PID ? NONE : cpu));

	if (id == stacks->tasks.nr)
		vec_push(&stacks->tasks, {});
	return id;
}

/* The first task switch on a CPU reveals which task made the calls seen there so far. */
static void switch_tasks(struct fgraph_stacks *stacks, const struct fgraph_line *parsed)
{
	u32 cpu = parsed->columns.cpu, unnamed = task_of(stacks, NO_PID, cpu);
	u32 named = task_of(stacks, parsed->columns.pid, cpu);
	call_stack *tasks = stacks->tasks.at;

	if (tasks[unnamed].nr && !tasks[named].nr) {
		call_stack empty = tasks[named];

		tasks[named] = tasks[unnamed];
		tasks[unnamed] = empty;
	}
	*running_on(stacks, cpu) = parsed->next_pid;
}

/* Is @name an interrupt's entry or exit? Those are nested in a function that did not call them. */
static bool starts_interrupt(const char *name, enum kmag_context context)
{
	return (context != KMAG_HARDIRQ && context_beneath(name, KMAG_TASK) == KMAG_HARDIRQ) ||
	       streq(name, "irq_enter_rcu") || streq(name, "irq_exit_rcu");
}

static struct chain chain_of(struct fgraph_stacks *stacks, const call_stack *stack,
			     const struct fgraph_line *parsed)
{
	const struct fgraph_call *top = stack->nr ? &stack->at[stack->nr - 1] : NULL;
	struct profile *profile = stacks->import->profile;
	u32 callee = import_symbol(stacks->import, &parsed->function).function;
	struct chain chain = { NONE, NONE, callee, top ? top->beneath : KMAG_TASK };

	if (top && top->indent + INDENT == parsed->indent &&
	    !starts_interrupt(profile->functions.at[callee].name, chain.context)) {
		chain.parent = top->chain;
		chain.site = profile_site(profile, profile->chains.at[top->chain].callee, 0);
	} else {
		chain.site = import_unknown_site(stacks->import);
	}
	if (parsed->columns.has_context)
		chain.context = parsed->columns.context;
	return chain;
}

static int enter(struct fgraph_stacks *stacks, call_stack *stack, const struct fgraph_line *parsed)
{
	struct profile *profile = stacks->import->profile;
	struct chain chain = chain_of(stacks, stack, parsed);
	const char *name = profile->functions.at[chain.callee].name;
	u32 id = profile_add_chain(profile, chain), cpu = parsed->columns.cpu;

	if (stack->nr == MAX_DEPTH)
		return fail("calls are nested more than %s deep, which is the most that kmag reads",
			    grouped(MAX_DEPTH).text);
	if (import_check_count(stacks->import, 1))
		return -1;
	profile_count_chain(profile, (struct chain_count){ id, cpu, 1 });
	profile_add_edge(profile, (struct edge){ chain.site, chain.callee, cpu, chain.context, 1 });
	vec_push(stack, { id, parsed->indent, context_beneath(name, chain.context) });
	return 0;
}

static void leave(struct fgraph_stacks *stacks, call_stack *stack, const struct fgraph_line *parsed)
{
	struct profile *profile = stacks->import->profile;
	struct chain *chain;

	if (!stack->nr || stack->at[stack->nr - 1].indent != parsed->indent)
		return;
	chain = &profile->chains.at[stack->at[--stack->nr].chain];
	if (parsed->kind == FGRAPH_EXIT && parsed->function.name.len &&
	    !span_is(parsed->function.name, profile->functions.at[chain->callee].name))
		return;
	/* A snapshot's times must add up within 63 bits. */
	if (parsed->duration_ns <= INT64_MAX - stacks->total_ns) {
		stacks->total_ns += parsed->duration_ns;
		chain->ns += parsed->duration_ns;
	}
}

int fgraph_add_line(struct fgraph_stacks *stacks, const struct fgraph_line *parsed)
{
	const struct ftrace_columns *columns = &parsed->columns;
	u64 pid = columns->pid == NO_PID ? *running_on(stacks, columns->cpu) : columns->pid;
	call_stack *stack;
	u32 task;

	if (stacks->tasks.nr > MAX_NAMES)
		return fail("more than %s tasks, which is the most that kmag reads",
			    grouped(MAX_NAMES).text);
	if (parsed->kind == FGRAPH_SWITCH)
		switch_tasks(stacks, parsed);
	if (parsed->kind > FGRAPH_EXIT)
		return 0;

	task = task_of(stacks, pid, columns->cpu);
	stack = &stacks->tasks.at[task];
	while (stack->nr &&
	       stack->at[stack->nr - 1].indent >= parsed->indent + (parsed->kind == FGRAPH_EXIT))
		stack->nr--;
	if (parsed->kind != FGRAPH_EXIT && enter(stacks, stack, parsed))
		return -1;
	if (parsed->kind != FGRAPH_ENTRY)
		leave(stacks, stack, parsed);
	return 0;
}

/* Empties all stacks. After lost events, any task may have returned from its open calls. */
void fgraph_forget_stacks(struct fgraph_stacks *stacks)
{
	vec_for_each(stack, &stacks->tasks)
		vec_free(stack);
	vec_free(&stacks->tasks);
	keymap_free(&stacks->task_ids);
}

void fgraph_free(struct fgraph_stacks *stacks)
{
	fgraph_forget_stacks(stacks);
	vec_free(&stacks->running);
}
