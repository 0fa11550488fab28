// SPDX-License-Identifier: GPL-2.0-only
/* Looks up the symbols of code on a stack, from inside a callback. */
#include <linux/hash.h>

#include "symbols/return-hook.h"
#include "unwind/unwind.h"

/* The name of the function at @addr, valid until the next call. "" unless kmag_may_unwind(). */
const char *kmag_symbol_at(struct kmag_stack *stack, unsigned long addr)
{
	if (!kmag_may_unwind())
		return "";
	sprint_symbol_no_offset(stack->symbol, addr);
	*strchrnul(stack->symbol, ' ') = '\0';
	return stack->symbol;
}

static enum kmag_entry_code kmag_entry_code_named(const char *name)
{
	if (str_has_prefix(name, KMAG_FAULT_ENTRY))
		return KMAG_FOR_FAULTS;
	/* Under another tracer, every tail call has a return hook as its site. */
	if (!strcmp(name, "irqentry_exit") || !strcmp(name, "asm_fred_entrypoint_kernel") ||
	    kmag_is_return_hook(name))
		return KMAG_FOR_BOTH;
	return KMAG_FOR_INTERRUPTS;
}

/* Which events lead to the entry code at @site? */
enum kmag_entry_code kmag_entry_code_at(struct kmag_stack *stack, unsigned long site)
{
	unsigned int i = hash_long(site, ilog2(ARRAY_SIZE(stack->stubs)));

	if (!kmag_may_unwind())
		return KMAG_FOR_INTERRUPTS;
	if (stack->stubs[i].site != site) {
		stack->stubs[i].site = site;
		stack->stubs[i].code = kmag_entry_code_named(kmag_symbol_at(stack, site));
	}
	return stack->stubs[i].code;
}

/*
 * Is the entry code at @stub that of an exception, such as a page fault? An exception belongs
 * to the chain of the function that caused it, whereas an interrupt starts a new chain.
 */
bool kmag_is_fault(struct kmag_stack *stack, unsigned long stub)
{
	return kmag_entry_code_at(stack, stub) == KMAG_FOR_FAULTS && !in_nmi();
}

/*
 * The range of the function that holds @addr, or an empty one. @symbol is KSYM_SYMBOL_LEN bytes
 * of scratch space. The code may be unmapped: freed init text keeps its symbols.
 */
struct kmag_range kmag_function_at(unsigned long addr, char *symbol)
{
	unsigned long offset, size;
	const char *plus;

	sprint_symbol(symbol, addr);
	plus = strchr(symbol, '+');
	if (!plus || sscanf(plus, "+%lx/%lx", &offset, &size) != 2)
		return (struct kmag_range){};
	return (struct kmag_range){ addr - offset, size };
}
