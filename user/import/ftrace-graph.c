// SPDX-License-Identifier: GPL-2.0-only
/*
 * Chains from function_graph. Each task has a stack of open calls, and the indent
 * says which of them is the caller: braces alone would mislead after a loss, and
 * where the trace begins in mid-call.
 */
#include "import/ftrace-graph.h"
#include "input/scan.h"
#include "util/text.h"

#define INDENT 2

static u64 *running_on(struct nesting *nesting, u32 cpu)
{
	while (nesting->running.nr <= cpu)
		vec_push(&nesting->running, NO_PID);
	return &nesting->running.at[cpu];
}

/* Each CPU has its own idle task, and its own task that has not been named yet. */
static u32 task_of(struct nesting *nesting, u64 pid, u32 cpu)
{
	u32 id = keymap_add(&nesting->task_ids, KEY(pid, pid && pid != NO_PID ? NONE : cpu));

	if (id == nesting->tasks.nr)
		vec_push(&nesting->tasks, {});
	return id;
}

/* The first switch on a CPU tells whose calls those were so far. */
static void switch_tasks(struct nesting *nesting, const struct step *step)
{
	u32 cpu = step->columns.cpu, unnamed = task_of(nesting, NO_PID, cpu);
	u32 named = task_of(nesting, step->columns.pid, cpu);
	call_stack *tasks = nesting->tasks.at;

	if (tasks[unnamed].nr && !tasks[named].nr) {
		call_stack empty = tasks[named];

		tasks[named] = tasks[unnamed];
		tasks[unnamed] = empty;
	}
	*running_on(nesting, cpu) = step->next_pid;
}

/* These are nested in whatever was interrupted, which did not call them. */
static bool starts_interrupt(const char *name, enum kmag_context context)
{
	return (context != KMAG_HARDIRQ && context_beneath(name, KMAG_TASK) == KMAG_HARDIRQ) ||
	       streq(name, "irq_enter_rcu") || streq(name, "irq_exit_rcu");
}

static struct chain chain_of(struct nesting *nesting, const call_stack *stack,
			     const struct step *step)
{
	const struct open_call *top = stack->nr ? &stack->at[stack->nr - 1] : NULL;
	struct profile *profile = nesting->import->profile;
	u32 callee = import_symbol(nesting->import, &step->function).function;
	struct chain chain = { NONE, NONE, callee, top ? top->beneath : KMAG_TASK };

	if (top && top->indent + INDENT == step->indent &&
	    !starts_interrupt(profile->functions.at[callee].name, chain.context)) {
		chain.parent = top->chain;
		chain.site = profile_site(profile, profile->chains.at[top->chain].callee, 0);
	} else {
		chain.site = import_unknown_site(nesting->import);
	}
	if (step->columns.has_context)
		chain.context = step->columns.context;
	return chain;
}

static int enter(struct nesting *nesting, call_stack *stack, const struct step *step)
{
	struct profile *profile = nesting->import->profile;
	struct chain chain = chain_of(nesting, stack, step);
	const char *name = profile->functions.at[chain.callee].name;
	u32 id = profile_add_chain(profile, chain), cpu = step->columns.cpu;

	if (stack->nr == MAX_DEPTH)
		return fail("calls are nested more than %s deep, which is the most that kmag reads",
			    grouped(MAX_DEPTH).text);
	if (import_check_count(nesting->import, 1))
		return -1;
	profile_count_chain(profile, (struct chain_count){ id, cpu, 1 });
	profile_add_edge(profile, (struct edge){ chain.site, chain.callee, cpu, chain.context, 1 });
	vec_push(stack, { id, step->indent, context_beneath(name, chain.context) });
	return 0;
}

static void leave(struct nesting *nesting, call_stack *stack, const struct step *step)
{
	struct profile *profile = nesting->import->profile;
	struct chain *chain;

	if (!stack->nr || stack->at[stack->nr - 1].indent != step->indent)
		return;
	chain = &profile->chains.at[stack->at[--stack->nr].chain];
	if (step->kind == STEP_EXIT && step->function.name.len &&
	    !span_is(step->function.name, profile->functions.at[chain->callee].name))
		return;
	/* A snapshot's times must add up within 63 bits. */
	if (step->duration_ns <= INT64_MAX - nesting->total_ns) {
		nesting->total_ns += step->duration_ns;
		chain->ns += step->duration_ns;
	}
}

int nesting_add(struct nesting *nesting, const struct step *step)
{
	const struct columns *columns = &step->columns;
	u64 pid = columns->pid == NO_PID ? *running_on(nesting, columns->cpu) : columns->pid;
	call_stack *stack;
	u32 task;

	if (nesting->tasks.nr > MAX_NAMES)
		return fail("more than %s tasks, which is the most that kmag reads",
			    grouped(MAX_NAMES).text);
	if (step->kind == STEP_SWITCH)
		switch_tasks(nesting, step);
	if (step->kind > STEP_EXIT)
		return 0;

	task = task_of(nesting, pid, columns->cpu);
	stack = &nesting->tasks.at[task];
	while (stack->nr &&
	       stack->at[stack->nr - 1].indent >= step->indent + (step->kind == STEP_EXIT))
		stack->nr--;
	if (step->kind != STEP_EXIT && enter(nesting, stack, step))
		return -1;
	if (step->kind != STEP_ENTRY)
		leave(nesting, stack, step);
	return 0;
}

/* After a loss, any task may have left the calls that it was in. */
void nesting_forget(struct nesting *nesting)
{
	vec_for_each(stack, &nesting->tasks)
		vec_free(stack);
	vec_free(&nesting->tasks);
	keymap_free(&nesting->task_ids);
}

void nesting_free(struct nesting *nesting)
{
	nesting_forget(nesting);
	vec_free(&nesting->running);
}
