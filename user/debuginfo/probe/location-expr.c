// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/machine-code.h"
#include "debuginfo/probe/location-expr.h"

#define OPTIMISED_OUT "optimised out"
#define TOO_COMPLEX "computed from several values"

/* Each emit_*() that returns a string returns why the variable is unavailable, or NULL. */
static const char *emit_register(struct planner *planner, u64 number, u64 offset)
{
	if (number >= planner->file->arch->nr_registers)
		return "in a vector register";
	emit_op(planner, KMAG_OP_REGISTER, number);
	emit_op(planner, KMAG_OP_ADD, offset);
	return NULL;
}

static bool is_at_entry(struct probe_scope *scope)
{
	return scope->pc == die_entry_pc(&scope->function);
}

static const char *emit_frame_address(struct planner *planner, struct probe_scope *scope,
				      u64 offset)
{
	const char *absent = "in a frame that is not described";
	const struct arch *arch = planner->file->arch;
	Dwarf_CFI *cfi = dwarf_getcfi(planner->file->dwarf);
	Dwarf_Frame *frame = NULL;
	Dwarf_Op *ops;
	size_t nr;

	if (is_at_entry(scope))
		return emit_register(planner, arch->stack_pointer, arch->pushed_by_call + offset);
	if (cfi && !dwarf_cfi_addrframe(cfi, scope->pc, &frame) &&
	    !dwarf_frame_cfa(frame, &ops, &nr) && nr == 1 && ops->atom == DW_OP_bregx)
		absent = emit_register(planner, ops->number, ops->number2 + offset);
	free(frame);
	return absent;
}

static const char *emit_in_frame(struct planner *planner, struct probe_scope *scope, u64 offset)
{
	Dwarf_Attribute storage;
	Dwarf_Op *base;
	size_t nr;

	if (dwarf_getlocation_addr(dwarf_attr(&scope->function, DW_AT_frame_base, &storage),
				   scope->pc, &base, &nr, 1) != 1 ||
	    nr != 1)
		return TOO_COMPLEX;
	if (base->atom == DW_OP_call_frame_cfa)
		return emit_frame_address(planner, scope, offset);
	return emit_register(planner, base->atom - DW_OP_reg0, offset);
}

static const char *emit_static(struct planner *planner, u64 address)
{
	if (planner->file->is_module)
		return "in a module's data";
	if (address - planner->file->per_cpu < planner->file->per_cpu_size)
		return "per-CPU";
	emit_op(planner, KMAG_OP_ANCHOR, address - planner->file->anchor);
	return NULL;
}

static bool is_literal(const Dwarf_Op *op, u64 *value)
{
	bool is_small = op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31;

	*value = is_small ? (u64)op->atom - DW_OP_lit0 : op->number;
	return is_small || (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts);
}

static const char *emit_first(struct planner *planner, struct probe_scope *scope,
			      const Dwarf_Op *op, struct fetch_operand *operand)
{
	u64 value;

	if (op->atom >= DW_OP_reg0 && op->atom <= DW_OP_reg31) {
		operand->in_memory = false;
		return emit_register(planner, op->atom - DW_OP_reg0, 0);
	}
	if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
		return emit_register(planner, op->atom - DW_OP_breg0, op->number);
	if (op->atom == DW_OP_fbreg)
		return emit_in_frame(planner, scope, op->number);
	if (op->atom == DW_OP_addr)
		return emit_static(planner, op->number);
	/* The remaining operations need values that are gone, such as registers on entry. */
	if (!is_literal(op, &value))
		return OPTIMISED_OUT;
	emit_op(planner, KMAG_OP_CONSTANT, value);
	return NULL;
}

/* Emits a binary operator whose right operand is the literal @value, if the module has one. */
static bool emit_operator(struct planner *planner, u8 atom, u64 value)
{
	if (atom == DW_OP_plus || atom == DW_OP_minus)
		emit_op(planner, KMAG_OP_ADD, atom == DW_OP_plus ? value : -value);
	else if (atom == DW_OP_and)
		emit_op(planner, KMAG_OP_AND, value);
	else if (value < 64 && (atom == DW_OP_shl || atom == DW_OP_shr || atom == DW_OP_shra))
		emit_op(planner,
			atom == DW_OP_shl ? KMAG_OP_SHIFT_LEFT :
			atom == DW_OP_shr ? KMAG_OP_SHIFT_RIGHT :
					    KMAG_OP_SHIFT_SIGNED,
			value);
	else
		return false;
	return true;
}

/* Emits a conversion to the integer type at @offset in the unit. clang describes each bool so. */
static const char *emit_conversion(struct planner *planner, struct probe_scope *scope, u64 offset)
{
	Dwarf_Off unit = dwarf_dieoffset(&scope->function) - dwarf_cuoffset(&scope->function);
	u64 encoding, unused_bits;
	Dwarf_Die type;

	if (!offset || !dwarf_offdie(planner->file->dwarf, unit + offset, &type))
		return TOO_COMPLEX;
	encoding = die_number(&type, DW_AT_encoding, 0);
	unused_bits = 64 - 8 * die_size(&type);
	if ((encoding != DW_ATE_signed && encoding != DW_ATE_unsigned) || unused_bits >= 64)
		return TOO_COMPLEX;
	emit_operator(planner, DW_OP_shl, unused_bits);
	emit_operator(planner, encoding == DW_ATE_signed ? DW_OP_shra : DW_OP_shr, unused_bits);
	return NULL;
}

static const char *emit_expression(struct planner *planner, struct probe_scope *scope,
				   const Dwarf_Op *op, size_t nr, struct fetch_operand *operand)
{
	const Dwarf_Op *end = op + nr;
	const char *absent = emit_first(planner, scope, op, operand);
	u64 value;

	while (!absent && ++op < end) {
		if (op->atom == DW_OP_stack_value)
			operand->in_memory = false;
		else if (op->atom == DW_OP_plus_uconst)
			emit_op(planner, KMAG_OP_ADD, op->number);
		else if (op->atom == DW_OP_deref)
			emit_op(planner, KMAG_OP_LOAD, sizeof(u64));
		else if (op->atom == DW_OP_deref_size && op->number <= sizeof(u64) &&
			 __builtin_popcountll(op->number) == 1)
			emit_op(planner, KMAG_OP_LOAD, op->number);
		else if (op->atom == DW_OP_convert)
			absent = emit_conversion(planner, scope, op->number);
		else if (op->atom == DW_OP_GNU_uninit)
			absent = "not set yet";
		else if (op->atom == DW_OP_piece)
			return op->number == die_size(&operand->type) ? NULL : "kept in pieces";
		else if (op + 1 < end && is_literal(op, &value) &&
			 emit_operator(planner, op[1].atom, value))
			op++;
		else
			absent = TOO_COMPLEX;
	}
	return absent;
}

/*
 * Finds an argument by the calling convention. The compiler's clones of a function do not keep to
 * that, and are refused.
 */
static const char *emit_argument(struct planner *planner, struct probe_scope *scope,
				 Dwarf_Die *wanted)
{
	const struct arch *arch = planner->file->arch;
	Dwarf_Die type;
	size_t index = 0;

	if (dwarf_tag(wanted) != DW_TAG_formal_parameter)
		return "not set yet";
	if (strchr(scope->symbol->name, '.') ||
	    dwarf_hasattr_integrate(&scope->function, DW_AT_calling_convention) ||
	    (die_type(&scope->function, &type) && die_size(&type) > 2 * sizeof(u64)))
		return "not stored yet";
	for_each_child(die, &scope->function) {
		if (dwarf_tag(&die) != DW_TAG_formal_parameter)
			continue;
		if (index == arch->nr_argument_registers || !die_type(&die, &type) ||
		    die_size(&type) - 1 >= sizeof(u64))
			break;
		if (die.addr == wanted->addr)
			return emit_register(planner, arch->argument_registers[index], 0);
		index++;
	}
	return "not stored yet";
}

/*
 * Does @op refer to the function's own stack frame? DWARF may give one such location for the whole
 * function, although it is valid only after the prologue.
 */
static bool needs_frame(const Dwarf_Op *op)
{
	return op->atom == DW_OP_fbreg && (s64)op->number < 0;
}

static const char *emit_variable(struct planner *planner, struct probe_scope *scope,
				 Dwarf_Die *variable, struct fetch_operand *operand)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	Dwarf_Word value;
	size_t nr = 0;
	int found;

	if (dwarf_attr_integrate(variable, DW_AT_const_value, &attribute)) {
		if (dwarf_formudata(&attribute, &value))
			return OPTIMISED_OUT;
		operand->in_memory = false;
		emit_op(planner, KMAG_OP_CONSTANT, value);
		return NULL;
	}
	/* A parameter from BTF says why it has no location. */
	if (dwarf_attr(variable, DW_AT_description, &attribute))
		return dwarf_formstring(&attribute) ?: OPTIMISED_OUT;
	if (!dwarf_attr(variable, DW_AT_location, &attribute))
		return OPTIMISED_OUT;
	found = dwarf_getlocation_addr(&attribute, scope->pc, &ops, &nr, 1);
	/* clang's locations start only after the hook, which changes no register. */
	if (!found && is_at_entry(scope))
		found = dwarf_getlocation_addr(
			&attribute, code_after_hook(planner->file, scope->pc), &ops, &nr, 1);
	if (found != 1 || !nr)
		return OPTIMISED_OUT;
	if (scope->pc - scope->symbol->address > planner->file->arch->hook_size ||
	    !needs_frame(ops))
		return emit_expression(planner, scope, ops, nr, operand);
	operand->in_memory = false;
	return is_at_entry(scope) ? emit_argument(planner, scope, variable) : "not stored yet";
}

/* Emits the ops that find @variable, or sets @operand->absent. @operand->type must be set. */
void locate_variable(struct planner *planner, struct probe_scope *scope, Dwarf_Die *variable,
		     struct fetch_operand *operand)
{
	operand->first_op = planner->trace->ops.nr;
	operand->in_memory = true;
	operand->absent = emit_variable(planner, scope, variable, operand);
}
