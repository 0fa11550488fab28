// SPDX-License-Identifier: GPL-2.0-only
/* Looks up the symbols of code on a stack, from inside a callback. */
#include <linux/hash.h>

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

/*
 * Is the entry code at @stub that of an exception, such as a page fault? An exception belongs
 * to the chain of the function that caused it, whereas an interrupt starts a new chain.
 */
bool kmag_is_fault(struct kmag_stack *stack, unsigned long stub)
{
	unsigned int i = hash_long(stub, ilog2(ARRAY_SIZE(stack->stubs)));

	if (!kmag_may_unwind())
		return false;
	if (stack->stubs[i].site != stub) {
		stack->stubs[i].site = stub;
		stack->stubs[i].is_fault =
			str_has_prefix(kmag_symbol_at(stack, stub), KMAG_FAULT_ENTRY);
	}
	return stack->stubs[i].is_fault && !in_nmi();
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
