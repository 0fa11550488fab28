/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Translates a variable's DWARF location expression, at one instruction, into the fetch ops that
 * the module runs to read it.
 */
#ifndef KMAG_DEBUGINFO_PROBE_LOCATION_EXPR_H
#define KMAG_DEBUGINFO_PROBE_LOCATION_EXPR_H

#include "debuginfo/die.h"
#include "debuginfo/probe/planner.h"

/* The instruction that is probed, and the DWARF scopes that contain it. */
struct probe_scope {
	u64 pc;
	const struct elf_symbol *symbol; /* of the function that contains @pc */
	Dwarf_Die function; /* the out-of-line function, which owns the stack frame */
	Dwarf_Die blocks[MAX_NESTING]; /* from @function or an inlined copy, inwards */
	u32 nr_blocks;
};

/* A typed value, which the trace's ops from @first_op onwards compute. */
struct fetch_operand {
	Dwarf_Die type;
	u32 first_op;
	bool in_memory; /* the ops yield the value's address, not the value */
	bool is_pointee; /* with @in_memory: the value is the pointer to @type, which has no DIE */
	u64 bit_offset; /* of the value, from what the ops yield */
	u32 bit_size; /* of a bitfield, or 0 */
	const char *absent; /* why the value is unavailable, or NULL */
};

void locate_variable(struct planner *planner, struct probe_scope *scope, Dwarf_Die *variable,
		     struct fetch_operand *operand);

#endif
