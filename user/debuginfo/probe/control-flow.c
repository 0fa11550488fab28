// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/machine-code.h"
#include "debuginfo/probe/control-flow.h"
#include "debuginfo/die.h"

/* A node whose target is still an address. */
struct decoded_node {
	struct flow_node node;
	u64 target;
};

typedef VEC(struct decoded_node) decoded_list;

static int address_cmp(const void *left, const void *right)
{
	/* A node starts with its address. */
	return CMP(*(const u64 *)left, *(const u64 *)right);
}

static enum fall_through falls_through(const struct instruction *instruction)
{
	if (instruction->kind == INSN_RETURN ||
	    (instruction->kind == INSN_JUMP && !instruction->is_conditional))
		return NEXT_NEVER_RUNS;
	return instruction->kind == INSN_CALL || instruction->is_trap ? NEXT_MAY_RUN : NEXT_RUNS;
}

static bool decode_range(decoded_list *list, struct debug_file *file, u64 start, u64 end,
			 const patched_jump_list *jumps)
{
	struct instruction instruction;

	for (u64 at = start; at < end; at += instruction.size) {
		u64 patched = patched_jump_from(jumps, at);
		struct branch_insn branch;
		enum fall_through next;

		if (!code_read_instruction(file, at, end, &instruction, &branch))
			return false;
		next = patched ? NEXT_RUNS : falls_through(&instruction);
		vec_push(list,
			 { { at, NONE, at + instruction.size < end ? next : NEXT_NEVER_RUNS,
			     !patched && (instruction.kind == INSN_NOP || instruction.is_trap) },
			   patched				 ?:
				   instruction.kind == INSN_JUMP ? branch.target :
								   0 });
	}
	return true;
}

/* Returns the node of the instruction that starts at @address, or NONE. */
u32 control_flow_find(const struct control_flow *flow, u64 address)
{
	const struct flow_node *node = flow->nodes.nr ?
					       bsearch(&address, flow->nodes.at, flow->nodes.nr,
						       sizeof(*node), address_cmp) :
					       NULL;

	return node ? node - flow->nodes.at : NONE;
}

/* Fills the zeroed @flow. Returns false if the machine code is missing or cannot be decoded. */
bool control_flow_read(struct control_flow *flow, struct debug_file *file, Dwarf_Die *function,
		       const patched_jump_list *jumps)
{
	__autofree decoded_list list = {};
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &start, &end)) > 0;)
		if (!decode_range(&list, file, start, end, jumps))
			return false;
	vec_sort(&list, address_cmp);
	vec_for_each(decoded, &list)
		vec_push(&flow->nodes, decoded->node);
	for (u32 i = 0; i < list.nr; i++)
		if (list.at[i].target)
			flow->nodes.at[i].target = control_flow_find(flow, list.at[i].target);
	flow->entry = control_flow_find(flow, die_entry_pc(function));
	return flow->entry != NONE;
}

void control_flow_free(struct control_flow *flow)
{
	vec_free(&flow->nodes);
}
