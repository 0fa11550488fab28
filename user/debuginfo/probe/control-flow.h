/* SPDX-License-Identifier: GPL-2.0-only */
/* The control flow graph of one function's machine code, with a node for each instruction. */
#ifndef KMAG_DEBUGINFO_PROBE_CONTROL_FLOW_H
#define KMAG_DEBUGINFO_PROBE_CONTROL_FLOW_H

#include "debuginfo/probe/patched-jumps.h"

/* Does the instruction at the next address run after this one? */
enum fall_through {
	NEXT_NEVER_RUNS,
	NEXT_MAY_RUN, /* after a call or a trap, which may not return */
	NEXT_RUNS,
};

struct flow_node {
	u64 address;
	u32 target; /* where it may jump to within the function, or NONE */
	enum fall_through next;
	bool may_be_padding;
};

struct control_flow {
	VEC(struct flow_node) nodes; /* by address, with the function's cold part */
	u32 entry;
};

bool control_flow_read(struct control_flow *flow, struct debug_file *file, Dwarf_Die *function,
		       const patched_jump_list *jumps);
u32 control_flow_find(const struct control_flow *flow, u64 address);
void control_flow_free(struct control_flow *flow);

#endif
