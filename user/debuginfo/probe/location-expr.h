/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Translates a variable's DWARF location expression, at one instruction, into the fetch ops that
 * the module runs to read it.
 */
#ifndef KMAG_DEBUGINFO_PROBE_LOCATION_EXPR_H
#define KMAG_DEBUGINFO_PROBE_LOCATION_EXPR_H

#include "debuginfo/probe/die.h"
#include "debuginfo/probe/planner.h"

/* An instruction, as the compiler saw it. */
struct probe_scope {
	u64 pc;
	const struct elf_symbol *symbol; /* where its function starts */
	Dwarf_Die function; /* the one that has the stack frame */
	Dwarf_Die blocks[MAX_NESTING]; /* from that or an inlined function, inwards */
	u32 nr_blocks;
};

/* Something with a type, which the ops from @first_op on lead to. */
struct fetch_operand {
	Dwarf_Die type;
	u32 first_op;
	bool in_memory; /* they leave its address, and not its value */
	u64 bit_offset; /* from there */
	u32 bit_size; /* of a bitfield, or 0 */
	const char *absent;
};

void locate_variable(struct planner *planner, struct probe_scope *scope, Dwarf_Die *variable,
		     struct fetch_operand *operand);

#endif
