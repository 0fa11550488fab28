// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each task has a stack of open calls, and a line's indent says which of them is the caller. Braces
 * alone would mislead after lost events, and where the trace begins inside a call.
 */
#include "import/ftrace-graph.h"
#include "util/text.h"

/* How many later lines are read before a line is counted. They tell whose line it was. */
#define LOOKAHEAD 32768

/*
 * The kernel's entry code is not traced, so the functions that it calls for an interrupt are
 * printed as callees of the interrupted function.
 */
enum irq_role {
	IRQ_ROLE_NONE,
	IRQ_ROLE_ENTER,
	IRQ_ROLE_HANDLER,
	IRQ_ROLE_NMI_HANDLER,
	IRQ_ROLE_EXIT,
	IRQ_ROLE_SOFTIRQS, /* runs the softirqs, for irq_exit() or for a task */
	IRQ_ROLE_EXIT_CALLEE, /* irq_exit() calls it, among others */
	IRQ_ROLE_REARM, /* irq_exit() calls it, or else the entry code does */
	IRQ_ROLE_PREEMPT, /* preempts the interrupted task */
};

static enum irq_role irq_role_of(const char *symbol)
{
	static const struct {
		const char *name;
		enum irq_role role;
	} roles[] = {
		{ "irq_enter", IRQ_ROLE_ENTER },
		{ "irq_enter_rcu", IRQ_ROLE_ENTER },
		{ "irq_exit", IRQ_ROLE_EXIT },
		{ "irq_exit_rcu", IRQ_ROLE_EXIT },
		{ "idle_cpu", IRQ_ROLE_EXIT_CALLEE },
		{ "sched_core_idle_cpu", IRQ_ROLE_EXIT_CALLEE },
		{ "tick_nohz_irq_exit", IRQ_ROLE_EXIT_CALLEE },
		{ "do_softirq_own_stack", IRQ_ROLE_EXIT_CALLEE },
		{ "__hrtimer_rearm_deferred", IRQ_ROLE_REARM },
		{ "irqentry_exit_cond_resched", IRQ_ROLE_PREEMPT },
		{ "raw_irqentry_exit_cond_resched", IRQ_ROLE_PREEMPT },
		{ "dynamic_irqentry_exit_cond_resched", IRQ_ROLE_PREEMPT },
		{ "arm64_preempt_schedule_irq", IRQ_ROLE_PREEMPT },
		{ "preempt_schedule_irq", IRQ_ROLE_PREEMPT },
	};
	static const enum irq_role by_context[KMAG_NR_CONTEXTS] = {
		[KMAG_SOFTIRQ] = IRQ_ROLE_SOFTIRQS,
		[KMAG_HARDIRQ] = IRQ_ROLE_HANDLER,
		[KMAG_NMI] = IRQ_ROLE_NMI_HANDLER,
	};
	const char *name = source_name(symbol);

	for (size_t i = 0; i < ARRAY_SIZE(roles); i++)
		if (streq(name, roles[i].name))
			return roles[i].role;
	return by_context[context_beneath(name, KMAG_TASK)];
}

static enum irq_role irq_role(struct fgraph_reader *reader, u32 function)
{
	const struct function *functions = reader->import->profile->functions.at;

	while (reader->irq_roles.nr <= function) {
		enum irq_role role = irq_role_of(functions[reader->irq_roles.nr].name);

		vec_push(&reader->irq_roles, role);
	}
	return reader->irq_roles.at[function];
}

/*
 * Returns the context that the call of @entry runs in according to the kernel's mark, its place
 * among the callees of @outer, and its name.
 */
static enum kmag_context infer_context(struct fgraph_reader *reader, struct fgraph_frame *outer,
				       const struct fgraph_record *entry)
{
	struct fgraph_cpu *cpu = fgraph_cpu(&reader->tasks, entry->cpu);
	enum irq_role role = irq_role(reader, entry->function);
	bool in_hardirq = cpu->is_marked || outer->irq == IRQ_ENTERED || role == IRQ_ROLE_HANDLER;
	bool may_be_in_exit = role == IRQ_ROLE_SOFTIRQS || role == IRQ_ROLE_EXIT_CALLEE ||
			      role == IRQ_ROLE_REARM;

	cpu->is_marked = false;
	/* With nofuncgraph-irqs, the trace resumes inside irq_exit(), which it does not show. */
	if (role == IRQ_ROLE_ENTER)
		outer->irq = reader->shows_irq_exit ? IRQ_ENTERED : IRQ_HIDDEN;
	else if (role == IRQ_ROLE_EXIT || (outer->irq == IRQ_HIDDEN && !may_be_in_exit))
		outer->irq = IRQ_NONE;

	if (role == IRQ_ROLE_NMI_HANDLER)
		return KMAG_NMI;
	if (in_hardirq || outer->irq != IRQ_NONE || role == IRQ_ROLE_EXIT)
		return MAX(outer->beneath, KMAG_HARDIRQ);
	return outer->beneath;
}

/* Did an interrupt bring about the call of @entry, in @context, rather than the code of @outer? */
static bool interrupts(struct fgraph_reader *reader, const struct fgraph_frame *outer,
		       const struct fgraph_record *entry, enum kmag_context context)
{
	u32 caller = reader->import->profile->chains.at[outer->chain].callee;
	enum irq_role role = irq_role(reader, entry->function);

	if (role == IRQ_ROLE_REARM)
		return irq_role(reader, caller) != IRQ_ROLE_EXIT;
	if (role == IRQ_ROLE_PREEMPT)
		return irq_role(reader, caller) != IRQ_ROLE_PREEMPT;
	/* With PREEMPT_RT, a task takes on the softirq flag before it calls handle_softirqs(). */
	return context > outer->beneath && (context != KMAG_SOFTIRQ || role != IRQ_ROLE_SOFTIRQS);
}

/* Returns the site from which the function of @outer, or code that it called, made @entry. */
static u32 site_within(struct profile *profile, const struct fgraph_frame *outer,
		       const struct fgraph_record *entry)
{
	u32 caller = profile->chains.at[outer->chain].callee;

	/* A tail call has the return address of the function that made it. */
	if (entry->site == NONE ||
	    (entry->site == outer->site && profile->sites.at[entry->site].function != caller))
		return profile_site(profile, caller, 0);
	return entry->site;
}

/* Counts the call that @entry begins. The top of the task's stack is the call around it. */
static void enter(struct fgraph_reader *reader, u32 task, const struct fgraph_record *entry)
{
	frame_stack *stack = fgraph_stack(&reader->tasks, task);
	struct profile *profile = reader->import->profile;
	struct fgraph_frame *outer = top_frame(stack);
	enum kmag_context inferred = infer_context(reader, outer, entry);
	struct chain chain = { NONE, entry->site, entry->function,
			       entry->has_context ? entry->context : inferred,
			       .task = reader->tasks.all.at[task].name };
	/* The flags change only inside irq_enter(), which is already the interrupt's. */
	struct fgraph_frame frame = { NONE, NONE, entry->site, entry->indent,
				      MAX(chain.context, inferred) };

	if (outer->chain != NONE && !interrupts(reader, outer, entry, frame.beneath)) {
		chain.parent = outer->chain;
		chain.site = site_within(profile, outer, entry);
	} else if (chain.site == NONE) {
		chain.site = import_unknown_site(reader->import);
	}
	if (irq_role(reader, entry->function) == IRQ_ROLE_SOFTIRQS)
		frame.beneath = KMAG_SOFTIRQ;

	frame.chain = profile_add_chain(profile, chain);
	profile_count_chain(profile, (struct chain_count){ frame.chain, entry->cpu, 1 });
	profile_add_edge(profile,
			 (struct edge){ chain.site, chain.callee, entry->cpu, chain.context, 1 });
	if (reader->import->keeps_calls)
		frame.call = order_add_call(&reader->order, entry, chain, task, outer->call);
	vec_push(stack, frame);
}

static void leave(struct fgraph_reader *reader, frame_stack *stack, struct fgraph_record *exit)
{
	const struct fgraph_frame *frame = &stack->at[--stack->nr];
	struct chain *chain;

	if (frame->chain == NONE)
		return;
	chain = &reader->import->profile->chains.at[frame->chain];
	if (exit->function != NONE && exit->function != chain->callee)
		return;
	/* A snapshot's times must add up within 63 bits. */
	if (exit->duration_ns > MIN(INT64_MAX - reader->total_ns, MAX_TRACE_NS))
		exit->has_duration = false;
	if (exit->has_duration) {
		reader->total_ns += exit->duration_ns;
		chain->ns += exit->duration_ns;
	}
	if (reader->import->keeps_calls)
		order_add_return(&reader->order, exit, frame->call);
}

/* Leaves the call at @indent on top of @stack. If its entry is not in the trace, makes one up. */
static void unwind_to(frame_stack *stack, int indent)
{
	struct fgraph_frame unseen = { NONE, NONE, NONE, indent };
	const struct fgraph_frame *top;

	while ((top = top_frame(stack)) && top->indent > indent)
		stack->nr--;
	if (top && top->indent == indent)
		return;
	if (top) {
		unseen.call = top->call;
		unseen.beneath = top->beneath;
	}
	vec_push(stack, unseen);
}

static void count_call(struct fgraph_reader *reader, struct fgraph_record *record)
{
	u32 task = fgraph_task_of(&reader->tasks, record, reader->pending.at + reader->pending.nr);
	frame_stack *stack = fgraph_stack(&reader->tasks, task);

	unwind_to(stack, open_indent(record));
	if (record->kind != FGRAPH_EXIT)
		enter(reader, task, record);
	if (record->kind != FGRAPH_ENTRY)
		leave(reader, stack, record);
}

/* Counts the oldest pending records, all but @keep. */
static void count_pending(struct fgraph_reader *reader, u32 keep)
{
	struct fgraph_record *record = reader->pending.at;

	for (u32 nr = reader->pending.nr - keep; nr; nr--, record++) {
		if (record->kind == FGRAPH_SWITCH)
			fgraph_switch_tasks(&reader->tasks, record);
		else if (record->kind == FGRAPH_INTERRUPT)
			fgraph_cpu(&reader->tasks, record->cpu)->is_marked = true;
		else if (record->kind == FGRAPH_LOSS)
			reader->tasks.nr_losses++;
		else
			count_call(reader, record);
	}
	if (keep)
		memmove(reader->pending.at, record, keep * sizeof(*record));
	reader->pending.nr = keep;
}

/* Returns the site of the line's return address, or NONE if it has no name. */
static u32 site_of(struct import *import, const struct symbol_text *caller)
{
	struct stack_frame frame;
	const char *name;

	if (!caller->name.len)
		return NONE;
	frame = import_symbol(import, caller);
	name = import->profile->functions.at[frame.function].name;
	if (streq(name, KMAG_NAME_UNKNOWN) || streq(name, KMAG_NAME_RETURN_HOOK))
		return NONE;
	return import_site(import, frame);
}

int fgraph_add_line(struct fgraph_reader *reader, const struct fgraph_line *parsed)
{
	const struct ftrace_columns *columns = &parsed->columns;
	struct fgraph_record record = {
		.kind = parsed->kind,
		.context = columns->context,
		.cpu = columns->cpu,
		.function = NONE,
		.site = site_of(reader->import, &parsed->caller),
		.indent = (int)parsed->indent,
		.ns = columns->ns,
		.duration_ns = parsed->duration_ns,
		.result = parsed->result,
		.has_context = columns->has_context,
		.has_time = columns->has_time,
		.has_duration = parsed->has_duration,
		.has_result = parsed->has_result,
	};

	if (parsed->kind > FGRAPH_LOSS)
		return 0;
	if (parsed->indent > FGRAPH_INDENT * MAX_DEPTH)
		return fail("calls are nested more than %s deep, which is the most that kmag reads",
			    grouped(MAX_DEPTH).text);
	if (reader->tasks.all.nr > MAX_NAMES)
		return fail("more than %s tasks, which is the most that kmag reads",
			    grouped(MAX_NAMES).text);

	if (parsed->kind <= FGRAPH_EXIT && parsed->function.name.len) {
		record.function = import_symbol(reader->import, &parsed->function).function;
		reader->shows_irq_exit |= irq_role(reader, record.function) == IRQ_ROLE_EXIT;
	}
	fgraph_name_tasks(&reader->tasks, parsed, &record);
	vec_push(&reader->pending, record);
	if (reader->pending.nr == 2 * LOOKAHEAD)
		count_pending(reader, LOOKAHEAD);
	return import_check_count(reader->import, reader->pending.nr);
}

int fgraph_add_loss(struct fgraph_reader *reader)
{
	struct fgraph_line loss = { FGRAPH_LOSS, NO_COLUMNS };

	return reader->pending.nr ? fgraph_add_line(reader, &loss) : 0;
}

void fgraph_init(struct fgraph_reader *reader, struct import *import)
{
	*reader = (struct fgraph_reader){ import, .tasks.import = import,
					  .order.profile = import->profile };
}

void fgraph_finish(struct fgraph_reader *reader)
{
	count_pending(reader, 0);
	fgraph_name_chains(&reader->tasks);
	order_finish(&reader->order, &reader->tasks);
}

void fgraph_free(struct fgraph_reader *reader)
{
	fgraph_tasks_free(&reader->tasks);
	order_free(&reader->order);
	vec_free(&reader->pending);
	vec_free(&reader->irq_roles);
}
