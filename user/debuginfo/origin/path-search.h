/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds where a function decided to return an error, from its machine code and from what a trace
 * has seen of the call.
 *
 * The compiler merges all returns of one error, so the instruction that sets it says little. Of the
 * paths that agree with the trace, the search takes the last test that could still have had
 * another result.
 */
#ifndef KMAG_DEBUGINFO_ORIGIN_PATH_SEARCH_H
#define KMAG_DEBUGINFO_ORIGIN_PATH_SEARCH_H

#include "debuginfo/origin/abstract-machine.h"
#include "debuginfo/probe/patched-jumps.h"

/* A traced call that the function made. */
struct seen_call {
	u64 return_address;
	struct word result;
};

struct failed_call {
	struct debug_file *file;
	const patched_jump_list *jumps;
	const struct elf_symbol *parts[2]; /* the function, and its cold part or NULL */
	u32 error;
	struct machine entry; /* with the arguments */
	VEC(struct seen_call) calls;
	/* Would a call of this function be among @calls? @symbol is NULL if it is in another file. */
	bool (*is_traced)(void *context, const char *name, const struct elf_symbol *symbol);
	void *context;
	bool sees_indirect_calls; /* what a function pointer leads to is traced */
};

typedef VEC(u64) address_list;

bool failed_call_has(const struct failed_call *call, u64 address);

/* Returns the instructions at which @call may have decided to fail; none if the search gives up. */
address_list find_decisions(const struct failed_call *call);

#endif
