// SPDX-License-Identifier: GPL-2.0-only
/* What symbols tell of the code on a stack. */
#include <linux/hash.h>

#include "unwind/unwind.h"

/* Valid until the next call. Empty where modules cannot be looked at safely. */
const char *kmag_symbol_at(struct kmag_stack *stack, unsigned long addr)
{
	if (!kmag_may_unwind())
		return "";
	sprint_symbol_no_offset(stack->symbol, addr);
	*strchrnul(stack->symbol, ' ') = '\0';
	return stack->symbol;
}

/* A fault is part of the work of the function that caused it, and an interrupt is not. */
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

/* Empty if @addr is in no function. The code may be gone: freed init text keeps its names. */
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
