/* SPDX-License-Identifier: GPL-2.0-only */
/* The real stack, with the place of each return address, from the x86 unwinder. */
#ifndef KMAG_UNWIND_H
#define KMAG_UNWIND_H

#include <kmag/format.h>
#include <linux/kallsyms.h>
#include <linux/rcupdate.h>
#include <linux/smp.h>

/* Functions that are not hooked take room too. */
#define KMAG_RETURNS_MAX (2 * KMAG_CHAIN_DEPTH)

struct kmag_return {
	unsigned long slot;
	unsigned long site;
	bool interrupted; /* at @site; the calls beneath are the interrupt's */
};

struct kmag_trace {
	/* The stack that holds the call. Its size is 0 if the unwinder does not know it. */
	unsigned long top, size;
	bool of_task;

	/* The callers of the function that makes the call, on that stack, the nearest first. */
	struct kmag_return returns[KMAG_RETURNS_MAX];
	unsigned int nr;
	unsigned long known_to; /* nothing is known above this address */
	u8 entry; /* KMAG_STEP_INTERRUPT or _SYSCALL, if that function is such an entry */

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
void kmag_unwind(struct kmag_trace *trace, unsigned long sp, unsigned long site);
const char *kmag_symbol_at(struct kmag_trace *trace, unsigned long addr);

#endif
