// SPDX-License-Identifier: GPL-2.0-only
/* Unwinds an x86-64 stack with the kernel's unwinder. */
#include <asm/ibt.h>
#include <asm/text-patching.h>
#include <asm/trapnr.h>
#include <asm/unwind.h>
#include <linux/hash.h>
#include <linux/sched/task_stack.h>

#include "unwind/unwind.h"

#ifdef CONFIG_UNWINDER_ORC

/* The slot of the unwinder's current return address. @site is the one before it. */
static unsigned long kmag_unwind_slot(struct unwind_state *state, unsigned long site)
{
	return state->regs ? (unsigned long)&state->regs->ip : state->sp - sizeof(long);
}

#else

/* The word @i of the current frame record, or 0 if that lies outside the stack. */
static unsigned long kmag_frame_word(struct unwind_state *state, long i)
{
	return on_stack(&state->stack_info, state->bp + i, sizeof(long)) ?
		       READ_ONCE_NOCHECK(state->bp[i]) :
		       0;
}

/* Which word of the current frame record has the return address? Word 1 may be only a copy. */
static long kmag_return_word(struct unwind_state *state, unsigned long site)
{
	unsigned long next = kmag_frame_word(state, 0), above;
	long i, word;

	/* A trampoline has made this record for the function whose hook returns to @site. */
	for (word = 3; word <= 4 && kmag_frame_word(state, 2) == next; word++)
		if (kmag_frame_word(state, word) == site)
			return word + 1;

	/* gcc has realigned the stack, and saved the address above the original with the registers. */
	for (i = 1; i <= 6; i++) {
		above = kmag_frame_word(state, -i);
		word = (above - (unsigned long)state->bp) / sizeof(long) - 1;
		if (word > 1 && word <= 9 && above <= next &&
		    kmag_frame_word(state, word) == kmag_frame_word(state, 1))
			return word;
	}
	return 1;
}

static unsigned long kmag_unwind_slot(struct unwind_state *state, unsigned long site)
{
	return (unsigned long)(state->regs ? &state->regs->ip :
					     state->bp + kmag_return_word(state, site));
}

#endif

/* Did an exception save @regs? @stub is the entry code that saved them. */
static bool kmag_regs_are_of_fault(struct kmag_stack *stack, const struct pt_regs *regs,
				   unsigned long stub)
{
#ifdef CONFIG_X86_FRED
	/* All events share one stub, but the CPU saves their type in a word of the iret frame. */
	if (kmag_has_fred())
		return !in_nmi() && (regs->fred_ss.type == EVENT_TYPE_HWEXC ||
				     regs->fred_ss.type == EVENT_TYPE_PRIV_SWEXC ||
				     regs->fred_ss.type == EVENT_TYPE_SWEXC);
#endif
	return kmag_is_fault(stack, stub);
}

/*
 * The frame-pointer unwinder skips the return address of a function that has no frame: a leaf, or
 * one that is in its prologue or epilogue. Find it at the top of the stack that @regs stopped in
 * @function. The slot is 0 if the function has a frame, or the unwinder is ORC.
 */
static struct kmag_return kmag_frameless_return(struct pt_regs *regs, struct kmag_range function)
{
	struct unwind_state state = { .task = current, .stack_info.type = STACK_TYPE_TASK };
	bool at_entry = regs->ip - function.start <= ENDBR_INSN_SIZE + CALL_INSN_SIZE;
	unsigned long *slot = (unsigned long *)regs->sp;

	if (!IS_ENABLED(CONFIG_UNWINDER_FRAME_POINTER) || regs->sp == regs->bp)
		return (struct kmag_return){};
	/* Step over the "push %rbp" of a prologue. */
	slot += READ_ONCE_NOCHECK(*slot) == regs->bp;
	state.ip = READ_ONCE_NOCHECK(*slot);
	/* This is the only exported test for a text address. */
	if (!unwind_get_return_address(&state))
		return (struct kmag_return){};
	if (!at_entry && !kmag_site_may_call(state.ip, function))
		return (struct kmag_return){};
	return (struct kmag_return){ (unsigned long)slot, state.ip };
}

static void kmag_add_frameless_return(struct kmag_stack *stack, struct pt_regs *regs,
				      struct kmag_range function)
{
	struct kmag_return ret = kmag_frameless_return(regs, function);

	if (!ret.slot || stack->nr == KMAG_RETURNS_MAX)
		return;
	stack->returns[stack->nr++] = ret;
	stack->known_to = ret.slot;
}

/* Add the unwinder's frame to @stack. Returns false at user mode, or where an NMI began. */
static bool kmag_add_return(struct kmag_stack *stack, struct unwind_state *state,
			    unsigned long slot, unsigned long site)
{
	bool partial;
	struct pt_regs *regs = unwind_get_entry_regs(state, &partial);
	bool interrupted = regs && !kmag_regs_are_of_fault(stack, regs, site);

	stack->from_user = regs && user_mode(regs);
	/* FRED's dispatcher is no part of a chain. Without frame pointers, a tail call hides it. */
	if (IS_ENABLED(CONFIG_FRAME_POINTER) && kmag_has_fred() && stack->from_user && stack->nr)
		stack->nr--;
	/* Only the entry code lies between these saved registers and the call. */
	if (interrupted && stack->nr <= 1)
		stack->entry = user_mode(regs) && !partial && regs->orig_ax != -1UL ?
				       KMAG_ENTRY_SYSCALL :
				       KMAG_ENTRY_INTERRUPT;
	if (stack->from_user || (regs && in_nmi()))
		return false;
	stack->returns[stack->nr++] = (struct kmag_return){ slot, state->ip, interrupted };
	return true;
}

/* Add the frames from @state on that lie above stack->known_to. The nearest has reached @site. */
static void kmag_add_returns(struct kmag_stack *stack, struct unwind_state *state,
			     unsigned long site)
{
	unsigned long sp = stack->known_to;

	if (unwind_done(state) || !on_stack(&state->stack_info, (void *)sp, sizeof(long)))
		return;
	stack->top = (unsigned long)state->stack_info.end;
	stack->size = stack->top - (unsigned long)state->stack_info.begin;
	stack->of_task = state->stack_info.type == STACK_TYPE_TASK;

	for (; !unwind_done(state); site = state->ip, unwind_next_frame(state)) {
		unsigned long slot = kmag_unwind_slot(state, site);

		if (stack->nr == KMAG_RETURNS_MAX)
			return;
		if (stack->top - 1 - slot >= stack->size)
			break;
		if (slot <= sp)
			continue;
		if (!kmag_add_return(stack, state, slot, site))
			break;
		stack->known_to = slot;
		if (stack->returns[stack->nr - 1].interrupted && !stack->whole)
			return;
		if (IS_ENABLED(CONFIG_UNWINDER_FRAME_POINTER) && state->regs &&
		    on_stack(&state->stack_info, (void *)state->regs->sp, 2 * sizeof(long)))
			kmag_add_frameless_return(stack, state->regs,
						  kmag_function_at(state->ip, stack->symbol));
	}
	if (!unwind_done(state) || !unwind_error(state))
		stack->known_to = stack->top;
}

/* Fill @stack with the calls above the one whose return address, @site, lies at @sp. */
void kmag_unwind(struct kmag_stack *stack, unsigned long sp, unsigned long site, bool whole)
{
	struct unwind_state state;

	kmag_stack_begin(stack, sp, whole);
	if (!kmag_may_unwind())
		return;
	unwind_start(&state, current, NULL, NULL);
	kmag_add_returns(stack, &state, site);
}

/* Fill @stack with the calls of interrupted kernel code, from that of its @function on. */
void kmag_unwind_regs(struct kmag_stack *stack, struct pt_regs *regs, struct kmag_range function)
{
	struct unwind_state state;

	kmag_stack_begin(stack, regs->sp - sizeof(long), false);
	kmag_add_frameless_return(stack, regs, function);
	unwind_start(&state, current, regs, NULL);
	kmag_add_returns(stack, &state, regs->ip);
}

/* Fill @stack with the calls of @task, from that by __schedule() on. It must not be woken meanwhile. */
void kmag_unwind_blocked(struct kmag_stack *stack, struct task_struct *task)
{
	struct unwind_state state;

	kmag_stack_begin(stack, task->thread.sp, false);
	unwind_start(&state, task, NULL, NULL);
	kmag_add_returns(stack, &state, 0);
}

/*
 * Store the return addresses above the probed instruction at @ip, and return their number. This
 * starts from the probe's registers, since no unwinder gets through every trampoline.
 */
unsigned int kmag_backtrace(const struct pt_regs *probed, unsigned long ip,
			    struct kmag_range function, u64 *sites, unsigned int max_sites)
{
	struct pt_regs regs = *probed;
	struct unwind_state state;
	unsigned int nr = 0;
	unsigned long site;

	instruction_pointer_set(&regs, ip);
	site = kmag_frameless_return(&regs, function).site;
	if (site)
		sites[nr++] = site;
	for (unwind_start(&state, current, &regs, NULL);
	     nr < max_sites && (site = unwind_get_return_address(&state));
	     unwind_next_frame(&state))
		sites[nr++] = site;
	return nr;
}

/*
 * Hash the frames of the calls above @slot. The bounds of the IRQ stack are not exported, but no
 * stack ends within a page.
 */
static u64 kmag_hash_above(unsigned long slot)
{
	unsigned long top = object_is_on_stack((void *)slot) ?
				    (unsigned long)task_stack_page(current) + THREAD_SIZE :
				    PAGE_ALIGN(slot + 1);
	u64 hash = 0;

	for (slot += sizeof(long); slot < top; slot += sizeof(long))
		hash = (hash + READ_ONCE_NOCHECK(*(unsigned long *)slot)) * GOLDEN_RATIO_64;
	return hash;
}

void kmag_mark_call(struct kmag_call_mark *mark, unsigned long slot, unsigned long site)
{
	*mark = (struct kmag_call_mark){ slot, site, task_stack_page(current),
					 kmag_hash_above(slot) };
}

/*
 * The unwinder is traceable and slow. But while a call is in progress, the stack from its return
 * address up stays as it is, and no other code can get deeper without changing some of it. The
 * return address alone would not do: it can survive in the random gap of a later system call.
 */
bool kmag_is_beneath(const struct kmag_call_mark *mark)
{
	unsigned long slot, sp = current_stack_pointer;

	/* Another task's stack may be freed. An interrupt can only make the mark this task's. */
	if (READ_ONCE(mark->task_stack) != task_stack_page(current))
		return false;
	slot = READ_ONCE(mark->slot);
	return sp < slot && object_is_on_stack((void *)sp) == object_is_on_stack((void *)slot) &&
	       kmag_slot_peek(slot, sp) == mark->site && kmag_hash_above(slot) == mark->hash;
}
