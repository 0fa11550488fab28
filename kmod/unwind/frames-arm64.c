// SPDX-License-Identifier: GPL-2.0-only
/*
 * The stack, from its frame records. The kernel's unwinder does not say where they lie.
 *
 * A function's record holds its return address, and where its caller's record is. So it
 * has both the site and the slot of that function's call.
 */
#include <asm/insn.h>
#include <asm/stack_pointer.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

#include "base/key.h"
#include "unwind/unwind.h"

static unsigned long kmag_slot_of(unsigned long fp)
{
	return fp + sizeof(long);
}

/* The call of the function that makes the call with the slot @sp. */
static __always_inline struct kmag_return kmag_call_above(unsigned long sp)
{
	unsigned long *record = (unsigned long *)sp - 1;
	unsigned long fp = READ_ONCE_NOCHECK(record[0]), lr = READ_ONCE_NOCHECK(record[1]);
	const struct pt_regs *regs = (void *)record - offsetof(struct pt_regs, stackframe);

	if (kmag_record_is_of(regs, fp, lr))
		return (struct kmag_return){ kmag_slot_of(regs->regs[29]), regs->pc, true, true };
	return (struct kmag_return){ kmag_slot_of(fp), ptrauth_strip_kernel_insn_pac(lr) };
}

static bool kmag_slot_is_between(unsigned long slot, unsigned long low, unsigned long high)
{
	return slot > low && slot < high && IS_ALIGNED(slot, sizeof(long));
}

/* That of the task, or of the stack that is in use, if it holds @slot; or else 0. */
static unsigned long kmag_stack_top(unsigned long slot)
{
	/* Every stack that runs hooked code has a task's size and alignment. */
	unsigned long bottom = round_down(slot, THREAD_SIZE);

	if (bottom != (unsigned long)task_stack_page(current) &&
	    bottom != round_down(current_stack_pointer, THREAD_SIZE))
		return 0;
	/* kmag_call_above() looks beneath a record for a struct pt_regs. */
	if (!kmag_slot_is_between(slot, bottom + sizeof(struct pt_regs), bottom + THREAD_SIZE))
		return 0;
	return bottom + THREAD_SIZE;
}

/* Unlike on x86-64 this is never out of date, but it takes a step for each function between. */
unsigned long kmag_slot_peek(unsigned long slot, unsigned long sp)
{
	struct kmag_return ret;

	if (!kmag_stack_top(sp))
		return 0;
	for (;; sp = ret.slot) {
		ret = kmag_call_above(sp);
		if (ret.slot == slot)
			return ret.is_pc ? KMAG_PEEK_UNSURE : ret.site;
		if (!kmag_slot_is_between(ret.slot, sp, slot))
			return 0;
	}
}

/*
 * A call from @site is under way, and has got to @addr. Is it the one of @callee? A call through
 * a pointer has the same slot whatever it calls, as has that of every system call's handler.
 */
bool kmag_call_is_in(struct kmag_stack *stack, unsigned long site, unsigned long callee,
		     unsigned long addr)
{
	__le32 insn;

	/* The first task's oldest callers are in init text, which is gone. */
	if (get_kernel_nofault(insn, (const __le32 *)site - 1) || !kmag_may_unwind())
		return true;
	return aarch64_insn_is_bl(le32_to_cpu(insn)) ||
	       kmag_range_has(kmag_function_at(callee, stack->symbol), addr);
}

/* From the call with the slot @sp and the return address @site. */
void kmag_unwind(struct kmag_stack *stack, unsigned long sp, unsigned long site)
{
	struct kmag_return ret;

	stack->top = kmag_stack_top(sp);
	stack->size = stack->top ? THREAD_SIZE : 0;
	stack->of_task = object_is_on_stack((void *)sp);
	stack->nr = 0;
	stack->entry = KMAG_ENTRY_NONE;
	stack->known_to = sp;
	if (!stack->size)
		return;

	for (; stack->nr < KMAG_RETURNS_MAX; site = ret.site) {
		ret = kmag_call_above(stack->known_to);
		if (!kmag_slot_is_between(ret.slot, stack->known_to, stack->top)) {
			stack->known_to = stack->top;
			return;
		}
		ret.interrupted = ret.interrupted && !kmag_is_fault(stack, site);
		/* Nothing lies between but el1h_64_irq_handler() and el1_interrupt(). */
		if (ret.interrupted && stack->nr <= 2)
			stack->entry = KMAG_ENTRY_INTERRUPT;
		stack->returns[stack->nr++] = ret;
		stack->known_to = ret.slot;
	}
}

unsigned int kmag_backtrace(const struct pt_regs *regs, unsigned long ip,
			    struct kmag_range function, u64 *sites, unsigned int max_sites)
{
	unsigned long lr = ptrauth_strip_kernel_insn_pac(regs->regs[30]);
	unsigned long sp = kmag_slot_of(regs->regs[29]);
	struct kmag_return ret;
	unsigned int nr = 0;

	if (!kmag_stack_top(sp))
		return 0;

	/* Until the function has made its record, only the link register knows its caller. */
	if (kmag_key_fits(lr) && !kmag_range_has(function, lr) && lr != kmag_call_above(sp).site)
		sites[nr++] = lr;
	for (; nr < max_sites && kmag_stack_top(sp); sp = ret.slot) {
		ret = kmag_call_above(sp);
		if (!ret.site)
			break;
		sites[nr++] = ret.site;
	}
	return nr;
}
