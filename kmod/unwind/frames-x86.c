// SPDX-License-Identifier: GPL-2.0-only
/* Unwinds an x86-64 stack with the kernel's unwinder. */
#include <asm/unwind.h>

#include "unwind/unwind.h"

/* Add the unwinder's frame to @stack. Returns false at user mode, or where an NMI began. */
static bool kmag_add_return(struct kmag_stack *stack, struct unwind_state *state,
			    unsigned long slot, unsigned long site)
{
	bool partial;
	struct pt_regs *regs = unwind_get_entry_regs(state, &partial);
	bool interrupted = regs && !kmag_is_fault(stack, site);

	/* Only the entry code lies between these saved registers and the call. */
	if (interrupted && stack->nr <= 1)
		stack->entry = user_mode(regs) && !partial && regs->orig_ax != -1UL ?
				       KMAG_ENTRY_SYSCALL :
				       KMAG_ENTRY_INTERRUPT;
	if (regs && (user_mode(regs) || in_nmi()))
		return false;
	stack->returns[stack->nr++] = (struct kmag_return){ slot, state->ip, interrupted };
	return true;
}

/* Fill @stack with the calls above the one whose return address, @site, lies at @sp. */
void kmag_unwind(struct kmag_stack *stack, unsigned long sp, unsigned long site)
{
	struct unwind_state state;

	stack->size = 0;
	stack->nr = 0;
	stack->entry = KMAG_ENTRY_NONE;
	stack->known_to = sp;
	if (!kmag_may_unwind())
		return;
	unwind_start(&state, current, NULL, NULL);
	if (unwind_done(&state) || !on_stack(&state.stack_info, (void *)sp, sizeof(long)))
		return;
	stack->top = (unsigned long)state.stack_info.end;
	stack->size = stack->top - (unsigned long)state.stack_info.begin;
	stack->of_task = state.stack_info.type == STACK_TYPE_TASK;

	for (; !unwind_done(&state); unwind_next_frame(&state)) {
		unsigned long slot = kmag_unwind_slot(&state);

		if (stack->nr == KMAG_RETURNS_MAX)
			return;
		if (stack->top - 1 - slot >= stack->size)
			break;
		if (slot <= sp)
			continue;
		if (!kmag_add_return(stack, &state, slot, site))
			break;
		stack->known_to = slot;
		site = state.ip;
	}
	if (!unwind_done(&state) || !unwind_error(&state))
		stack->known_to = stack->top;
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
	for (unwind_start(&state, current, &regs, NULL);
	     nr < max_sites && (site = unwind_get_return_address(&state));
	     unwind_next_frame(&state))
		sites[nr++] = site;
	return nr;
}
