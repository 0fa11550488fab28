// SPDX-License-Identifier: GPL-2.0-only
#include <asm/unwind.h>
#include <linux/hash.h>

#include "tree.h"
#include "unwind.h"

/* Valid until the next call. Empty where modules cannot be looked at safely. */
const char *kmag_symbol_at(struct kmag_trace *trace, unsigned long addr)
{
	if (!kmag_may_unwind())
		return "";
	sprint_symbol_no_offset(trace->symbol, addr);
	*strchrnul(trace->symbol, ' ') = '\0';
	return trace->symbol;
}

/* A fault is part of the work of the function that caused it, and an interrupt is not. */
static bool kmag_is_fault(struct kmag_trace *trace, unsigned long stub)
{
	unsigned int i = hash_long(stub, ilog2(ARRAY_SIZE(trace->stubs)));

	if (trace->stubs[i].site != stub) {
		trace->stubs[i].site = stub;
		trace->stubs[i].is_fault = str_has_prefix(kmag_symbol_at(trace, stub), "asm_exc_");
	}
	return trace->stubs[i].is_fault && !in_nmi();
}

/* Returns false at the end of what matters. */
static bool kmag_add_return(struct kmag_trace *trace, struct unwind_state *state,
			    unsigned long slot, unsigned long site)
{
	bool partial;
	struct pt_regs *regs = unwind_get_entry_regs(state, &partial);
	bool interrupted = regs && !kmag_is_fault(trace, site);

	/* Nothing but the entry code itself lies between. */
	if (interrupted && trace->nr <= 1)
		trace->entry = user_mode(regs) && !partial && regs->orig_ax != -1UL ?
				       KMAG_STEP_SYSCALL :
				       KMAG_STEP_INTERRUPT;
	if (regs && (user_mode(regs) || in_nmi()))
		return false;
	trace->returns[trace->nr++] = (struct kmag_return){ slot, state->ip, interrupted };
	return true;
}

/* From the call whose return address, @site, lies at @sp. */
void kmag_unwind(struct kmag_trace *trace, unsigned long sp, unsigned long site)
{
	struct unwind_state state;

	trace->size = 0;
	trace->nr = 0;
	trace->entry = 0;
	trace->known_to = sp;
	if (!kmag_may_unwind())
		return;
	unwind_start(&state, current, NULL, NULL);
	if (unwind_done(&state) || !on_stack(&state.stack_info, (void *)sp, sizeof(long)))
		return;
	trace->top = (unsigned long)state.stack_info.end;
	trace->size = trace->top - (unsigned long)state.stack_info.begin;
	trace->of_task = state.stack_info.type == STACK_TYPE_TASK;

	for (; !unwind_done(&state); unwind_next_frame(&state)) {
		unsigned long slot = kmag_unwind_slot(&state);

		if (trace->nr == KMAG_RETURNS_MAX)
			return;
		if (trace->top - 1 - slot >= trace->size)
			break;
		if (slot <= sp)
			continue;
		if (!kmag_add_return(trace, &state, slot, site))
			break;
		trace->known_to = slot;
		site = state.ip;
	}
	if (!unwind_done(&state) || !unwind_error(&state))
		trace->known_to = trace->top;
}
