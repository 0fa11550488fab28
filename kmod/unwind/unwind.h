/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Unwinding of the real stack. Each architecture implements this in its frames-*.c.
 *
 * A call is identified by its slot: a stack address that is lower the deeper the call is. On
 * x86-64 the slot is where the call's return address lies. An arm64 function stores its return
 * address only after the hook, so there the slot is where its caller's return address lies.
 */
#ifndef KMAG_UNWIND_UNWIND_H
#define KMAG_UNWIND_UNWIND_H

#include <kmag/format.h>
#include <linux/kallsyms.h>
#include <linux/rcupdate.h>
#include <linux/smp.h>

#include "base/range.h"

struct task_struct;

/* Twice the longest chain, since functions that are not hooked are on the stack too. */
#define KMAG_RETURNS_MAX (2 * KMAG_CHAIN_DEPTH)

/* One call that is in progress. */
struct kmag_return {
	unsigned long slot;
	unsigned long site; /* the return address */
	bool interrupted; /* an interrupt came at @site, and the deeper calls are its own */
	/* On arm64: @site is an interrupted pc, and a call with this slot may be starting. */
	bool is_pc;
};

/* How the kernel was entered, for a call that comes straight from the entry code. */
enum kmag_kernel_entry { KMAG_ENTRY_NONE, KMAG_ENTRY_INTERRUPT, KMAG_ENTRY_SYSCALL };

/* The events that a piece of entry code serves. */
enum kmag_entry_code { KMAG_FOR_INTERRUPTS, KMAG_FOR_FAULTS, KMAG_FOR_BOTH };

/* What kmag_unwind() has found for one call, and its scratch space. */
struct kmag_stack {
	/* The stack that holds the call. @size is 0 if the unwinder does not know that stack. */
	unsigned long top, size;
	bool of_task;

	/* The calls in progress above the call, on that stack, the nearest first. */
	struct kmag_return returns[KMAG_RETURNS_MAX];
	unsigned int nr;
	bool whole; /* @returns go on past an interrupt, where a chain ends */
	unsigned long known_to; /* the stack above this address was not unwound */
	enum kmag_kernel_entry entry;
	bool from_user; /* on x86-64: the last of @returns is the entry code's call from user mode */

	/* A cache for kmag_entry_code_at(). */
	struct {
		unsigned long site;
		enum kmag_entry_code code;
	} stubs[16];
	char symbol[KSYM_SYMBOL_LEN];
};

/* Nothing has been unwound above @sp yet. */
static inline void kmag_stack_begin(struct kmag_stack *stack, unsigned long sp, bool whole)
{
	stack->size = 0;
	stack->nr = 0;
	stack->whole = whole;
	stack->entry = KMAG_ENTRY_NONE;
	stack->from_user = false;
	stack->known_to = sp;
}

/* Identifies a call, to tell later whether it is still in progress. Zeroed, it marks none. */
struct kmag_call_mark {
	unsigned long slot;
	unsigned long site;
#ifdef CONFIG_X86_64
	const void *task_stack; /* of the task that was current */
	u64 hash; /* of the stack above @slot */
#endif
};

/*
 * kmag_is_beneath() tells whether its own caller runs beneath the marked call. Both call nothing
 * traceable. A mark may be of any age, but must stay on its CPU.
 */
void kmag_mark_call(struct kmag_call_mark *mark, unsigned long slot, unsigned long site);
bool kmag_is_beneath(const struct kmag_call_mark *mark);

/* The unwinder finds trampolines and modules under RCU, which ignores idle and offline CPUs. */
static inline bool kmag_may_unwind(void)
{
	return rcu_is_watching() && cpu_online(raw_smp_processor_id());
}

/* These call traceable functions, so a callback that uses them must guard against recursion. */
void kmag_unwind(struct kmag_stack *stack, unsigned long sp, unsigned long site, bool whole);
void kmag_unwind_regs(struct kmag_stack *stack, struct pt_regs *regs, struct kmag_range function);
void kmag_unwind_blocked(struct kmag_stack *stack, struct task_struct *task);
unsigned int kmag_backtrace(const struct pt_regs *regs, unsigned long ip,
			    struct kmag_range function, u64 *sites, unsigned int max_sites);
const char *kmag_symbol_at(struct kmag_stack *stack, unsigned long addr);
enum kmag_entry_code kmag_entry_code_at(struct kmag_stack *stack, unsigned long site);
bool kmag_is_fault(struct kmag_stack *stack, unsigned long stub);
struct kmag_range kmag_function_at(unsigned long addr, char *symbol);

/*
 * kmag_slot_peek() returns the return address that @slot holds now, seen from the call whose
 * slot is @sp. If no call in progress has @slot, the result is arbitrary.
 *
 * kmag_slot_peek_near() is quicker, but may give 0 unless @slot is that of the very function that
 * makes the call. Both slots must lie on stacks that are in use.
 */
#ifdef CONFIG_X86_64

static __always_inline unsigned long kmag_slot_peek(unsigned long slot, unsigned long sp)
{
	return READ_ONCE_NOCHECK(*(unsigned long *)slot);
}

#define kmag_slot_peek_near kmag_slot_peek
#define kmag_peek_is_unsure(found) false

bool kmag_was_tail_call(unsigned long site, unsigned long first, unsigned long second,
			char *symbol);
bool kmag_site_may_call(unsigned long site, struct kmag_range function);

/* A tail call can continue a call in any function, so on x86-64 @addr rules nothing out. */
static inline bool kmag_call_is_in(struct kmag_stack *stack, unsigned long site,
				   unsigned long callee, unsigned long addr)
{
	return true;
}

#else

#include <asm/pointer_auth.h>

/*
 * The caller's frame record lies at @sp. Exception handlers are not hooked, so it never holds an
 * interrupted pc. A new task's last record is zero, and matches no slot.
 */
static __always_inline unsigned long kmag_slot_peek_near(unsigned long slot, unsigned long sp)
{
	const unsigned long *record = (const unsigned long *)sp - 1;

	if (READ_ONCE_NOCHECK(record[0]) + sizeof(long) != slot)
		return 0;
	return ptrauth_strip_kernel_insn_pac(READ_ONCE_NOCHECK(record[1]));
}

unsigned long kmag_slot_peek(unsigned long slot, unsigned long sp);
bool kmag_call_is_in(struct kmag_stack *stack, unsigned long site, unsigned long callee,
		     unsigned long addr);

/* kmag_slot_peek() found an interrupted pc in place of a return address. */
#define KMAG_PEEK_UNSURE 1UL
#define kmag_peek_is_unsure(found) ((found) == KMAG_PEEK_UNSURE)

/* An arm64 kernel has frame pointers, and so is compiled without tail calls. */
static inline bool kmag_was_tail_call(unsigned long site, unsigned long first, unsigned long second,
				      char *symbol)
{
	return false;
}

#endif
#endif
