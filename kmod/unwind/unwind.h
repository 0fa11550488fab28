/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The real stack, as each architecture's frames.c finds it.
 *
 * A call is known by its slot, an address on the stack that is lower the deeper the
 * call is. On x86-64 that is where its return address lies. An arm64 function decides
 * only later where to keep that, so there it is where its caller's return address lies.
 */
#ifndef KMAG_UNWIND_UNWIND_H
#define KMAG_UNWIND_UNWIND_H

#include <kmag/format.h>
#include <linux/kallsyms.h>
#include <linux/rcupdate.h>
#include <linux/smp.h>

#include "base/range.h"

/* Functions that are not hooked take room too. */
#define KMAG_RETURNS_MAX (2 * KMAG_CHAIN_DEPTH)

struct kmag_return {
	unsigned long slot;
	unsigned long site;
	bool interrupted; /* at @site; the calls beneath are the interrupt's */
	bool is_pc; /* arm64: @site is no return address, and a call with that slot may be starting */
};

/* How the kernel was entered, for a call that comes straight from the entry code. */
enum kmag_kernel_entry { KMAG_ENTRY_NONE, KMAG_ENTRY_INTERRUPT, KMAG_ENTRY_SYSCALL };

struct kmag_stack {
	/* The stack that holds the call. Its size is 0 if the unwinder does not know it. */
	unsigned long top, size;
	bool of_task;

	/* The callers of the function that makes the call, on that stack, the nearest first. */
	struct kmag_return returns[KMAG_RETURNS_MAX];
	unsigned int nr;
	unsigned long known_to; /* nothing is known above this address */
	enum kmag_kernel_entry entry;

	/* Entry code, and whether it is that of an exception. */
	struct {
		unsigned long site;
		bool is_fault;
	} stubs[16];
	char symbol[KSYM_SYMBOL_LEN];
};

/* Trampolines and modules are found under RCU, which waits for no idle or offline CPU. */
static inline bool kmag_may_unwind(void)
{
	return rcu_is_watching() && cpu_online(raw_smp_processor_id());
}

/* These call hooked functions. */
void kmag_unwind(struct kmag_stack *stack, unsigned long sp, unsigned long site);
unsigned int kmag_backtrace(const struct pt_regs *regs, unsigned long ip,
			    struct kmag_range function, u64 *sites, unsigned int max_sites);
const char *kmag_symbol_at(struct kmag_stack *stack, unsigned long addr);
bool kmag_is_fault(struct kmag_stack *stack, unsigned long stub);
struct kmag_range kmag_function_at(unsigned long addr, char *symbol);

/*
 * kmag_slot_peek() gives the return address that @slot stands for now, as the call with
 * the slot @sp sees it. If no call has that slot any more, it may give anything.
 */
#ifdef CONFIG_X86_64

static __always_inline unsigned long kmag_slot_peek(unsigned long slot, unsigned long sp)
{
	return READ_ONCE_NOCHECK(*(unsigned long *)slot);
}

#define kmag_peek_is_unsure(found) false

bool kmag_was_tail_call(unsigned long site, unsigned long first, unsigned long second,
			char *symbol);

/* After a tail call, a call goes on in any function. */
static inline bool kmag_call_is_in(struct kmag_stack *stack, unsigned long site,
				   unsigned long callee, unsigned long addr)
{
	return true;
}

#else

unsigned long kmag_slot_peek(unsigned long slot, unsigned long sp);
bool kmag_call_is_in(struct kmag_stack *stack, unsigned long site, unsigned long callee,
		     unsigned long addr);

#define KMAG_PEEK_UNSURE 1UL
#define kmag_peek_is_unsure(found) ((found) == KMAG_PEEK_UNSURE)

/* A kernel with frame pointers is compiled without them. */
static inline bool kmag_was_tail_call(unsigned long site, unsigned long first, unsigned long second,
				      char *symbol)
{
	return false;
}

#endif
#endif
