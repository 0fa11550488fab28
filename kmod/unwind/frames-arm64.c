// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unwinds an arm64 stack by its frame records. The kernel's unwinder does not say where they
 * lie.
 *
 * A function's record holds its return address and the address of its caller's record. So it
 * gives both the site and the slot of that function's call.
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

/* One level up: the call of the function that makes the call with the slot @sp. */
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

/* The top of the stack that holds @slot, if that is the task's or the current stack; or else 0. */
static unsigned long kmag_stack_top(unsigned long slot)
{
	/* Every stack that runs hooked code has the size and alignment of a task's stack. */
	unsigned long bottom = round_down(slot, THREAD_SIZE);

	if (bottom != (unsigned long)task_stack_page(current) &&
	    bottom != round_down(current_stack_pointer, THREAD_SIZE))
		return 0;
	/* Leave room for the struct pt_regs that kmag_call_above() looks for below a record. */
	if (!kmag_slot_is_between(slot, bottom + sizeof(struct pt_regs), bottom + THREAD_SIZE))
		return 0;
	return bottom + THREAD_SIZE;
}

/* Unlike on x86-64, this never finds a stale address, but it visits every record up to @slot. */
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
 * A call from @site is in progress, and has reached @addr. Is it a call of @callee? Site and
 * slot do not settle that for an indirect call, such as that of every system call's handler.
 */
bool kmag_call_is_in(struct kmag_stack *stack, unsigned long site, unsigned long callee,
		     unsigned long addr)
{
	__le32 insn;

	/* The read can fail: the first task's oldest callers lie in init text, which is freed. */
	if (get_kernel_nofault(insn, (const __le32 *)site - 1) || !kmag_may_unwind())
		return true;
	return aarch64_insn_is_bl(le32_to_cpu(insn)) ||
	       kmag_range_has(kmag_function_at(callee, stack->symbol), addr);
}

/* Add the calls above stack->known_to, on the stack that ends at @top. The nearest has reached @site. */
static void kmag_add_returns(struct kmag_stack *stack, unsigned long top, unsigned long site)
{
	struct kmag_return ret;

	stack->top = top;
	if (!top)
		return;
	stack->size = THREAD_SIZE;
	stack->of_task = object_is_on_stack((void *)stack->known_to);

	for (; stack->nr < KMAG_RETURNS_MAX; site = ret.site) {
		ret = kmag_call_above(stack->known_to);
		if (!kmag_slot_is_between(ret.slot, stack->known_to, stack->top)) {
			stack->known_to = stack->top;
			return;
		}
		ret.interrupted = ret.interrupted && !kmag_is_fault(stack, site);
		/*
		 * Only el1h_64_irq_handler() and el1_interrupt() lie between the entry and the
		 * call.
		 */
		if (ret.interrupted && stack->nr <= 2)
			stack->entry = KMAG_ENTRY_INTERRUPT;
		stack->returns[stack->nr++] = ret;
		stack->known_to = ret.slot;
		if (ret.interrupted && !stack->whole)
			return;
	}
}

/* Fill @stack with the calls above the one with the slot @sp and the return address @site. */
void kmag_unwind(struct kmag_stack *stack, unsigned long sp, unsigned long site, bool whole)
{
	kmag_stack_begin(stack, sp, whole);
	kmag_add_returns(stack, kmag_stack_top(sp), site);
}

/*
 * Until @function has stored its frame record, only the link register has its caller. Returns that
 * return address, or 0 if the record at @sp is the function's own.
 */
static unsigned long kmag_unsaved_return(const struct pt_regs *regs, struct kmag_range function,
					 unsigned long sp)
{
	unsigned long lr = ptrauth_strip_kernel_insn_pac(regs->regs[30]);

	if (!kmag_key_fits(lr) || kmag_range_has(function, lr) || lr == kmag_call_above(sp).site)
		return 0;
	return lr;
}

/* Fill @stack with the calls of interrupted kernel code, from that of its @function on. */
void kmag_unwind_regs(struct kmag_stack *stack, struct pt_regs *regs, struct kmag_range function)
{
	unsigned long sp = kmag_slot_of(regs->regs[29]), top = kmag_stack_top(sp);
	unsigned long lr = top ? kmag_unsaved_return(regs, function, sp) : 0;

	kmag_stack_begin(stack, sp, false);
	if (lr)
		stack->returns[stack->nr++] = (struct kmag_return){ sp, lr };
	kmag_add_returns(stack, top, lr ?: regs->pc);
}

/* Fill @stack with the calls of @task, from that by __schedule() on. It must not be woken meanwhile. */
void kmag_unwind_blocked(struct kmag_stack *stack, struct task_struct *task)
{
	unsigned long sp = kmag_slot_of(thread_saved_fp(task));
	unsigned long bottom = (unsigned long)task_stack_page(task);

	kmag_stack_begin(stack, sp, false);
	if (kmag_slot_is_between(sp, bottom + sizeof(struct pt_regs), bottom + THREAD_SIZE))
		kmag_add_returns(stack, bottom + THREAD_SIZE, 0);
}

/* Store the return addresses above a probed instruction in @function, and return their number. */
unsigned int kmag_backtrace(const struct pt_regs *regs, unsigned long ip,
			    struct kmag_range function, u64 *sites, unsigned int max_sites)
{
	unsigned long lr, sp = kmag_slot_of(regs->regs[29]);
	struct kmag_return ret;
	unsigned int nr = 0;

	if (!kmag_stack_top(sp))
		return 0;

	lr = kmag_unsaved_return(regs, function, sp);
	if (lr)
		sites[nr++] = lr;
	for (; nr < max_sites && kmag_stack_top(sp); sp = ret.slot) {
		ret = kmag_call_above(sp);
		if (!ret.site)
			break;
		sites[nr++] = ret.site;
	}
	return nr;
}

void kmag_mark_call(struct kmag_call_mark *mark, unsigned long slot, unsigned long site)
{
	*mark = (struct kmag_call_mark){ slot, site };
}

/* The frame records lead from the IRQ stack, on which softirqs start, back to the task's. */
noinline bool kmag_is_beneath(const struct kmag_call_mark *mark)
{
	struct kmag_return ret = { kmag_slot_of((unsigned long)__builtin_frame_address(0)) };
	unsigned int nr;

	for (nr = 0; nr < KMAG_RETURNS_MAX && kmag_stack_top(ret.slot); nr++) {
		ret = kmag_call_above(ret.slot);
		if (ret.slot == mark->slot && ret.site == mark->site)
			return true;
	}
	return false;
}
