// SPDX-License-Identifier: GPL-2.0-only
/* The instructions that move and test integers. Any other makes unknown whatever it writes. */
#include "debuginfo/origin/abstract-machine.h"

#ifdef HAVE_ZYDIS
#include <Zydis/Zydis.h>

#define CF ZYDIS_CPUFLAG_CF
#define ZF ZYDIS_CPUFLAG_ZF
#define SF ZYDIS_CPUFLAG_SF
#define OF ZYDIS_CPUFLAG_OF

/* Any pointer compares with NULL and with the errors as this one does. */
#define SOME_POINTER 0xffff888000000000ULL
#define LOWEST_ERROR (-4096ULL)

struct x86_instruction {
	ZydisDecodedInstruction head;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static bool decode(struct bytes code, struct x86_instruction *insn)
{
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	return ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code.at, bytes_left(&code),
						   &insn->head, insn->operands));
}

/* Returns DWARF's number for the general register that @name is part of, or -1. */
static int register_number(ZydisRegister name)
{
	static const u8 numbers[MACHINE_REGISTERS] = { 0, 2, 1,	 3,  7,	 6,  4,	 5,
						       8, 9, 10, 11, 12, 13, 14, 15 };
	u32 index = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name) -
		    ZYDIS_REGISTER_RAX;

	return index < MACHINE_REGISTERS ? numbers[index] : -1;
}

static bool is_high_byte(ZydisRegister name)
{
	return name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
}

static struct word low_part(struct word word, u32 bits)
{
	if (word.kind == WORD_NUMBER)
		return number_word(word.value, MIN(word.bits, bits), word.is_observed);
	return bits == 64 ? word : (struct word){};
}

static bool is_number(struct word word, u32 bits)
{
	return word.kind == WORD_NUMBER && word.bits >= bits;
}

static u64 sign_extended(u64 value, u32 bits)
{
	return (s64)(value << (64 - bits)) >> (64 - bits);
}

static struct word read_register(const struct machine *machine, ZydisRegister name)
{
	int number = register_number(name);
	struct word word = number < 0 ? (struct word){} : machine->registers[number];

	if (!is_high_byte(name))
		return word;
	return is_number(word, 16) ? number_word(word.value >> 8, 8, word.is_observed) :
				     (struct word){};
}

/* Returns the address of a memory operand, without its index register. */
static struct word base_address(const struct machine *machine, const ZydisDecodedOperand *operand)
{
	struct word base = read_register(machine, operand->mem.base);

	if (base.kind == WORD_NUMBER)
		return number_word(base.value + operand->mem.disp.value, base.bits,
				   base.is_observed);
	if (base.kind != WORD_STACK || operand->mem.segment == ZYDIS_REGISTER_GS)
		return (struct word){};
	base.value += operand->mem.disp.value;
	return base;
}

static struct word read_operand(const struct machine *machine, const struct x86_instruction *insn,
				int index)
{
	const ZydisDecodedOperand *operand = &insn->operands[index];
	struct word address;

	if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
		return low_part(read_register(machine, operand->reg.value), operand->size);
	if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
		/* In a module, four bytes of zeros for a 64-bit value are an address to be relocated. */
		if (!operand->imm.value.u && insn->head.raw.imm[0].size == 32 &&
		    insn->head.operand_width == 64 &&
		    insn->operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER)
			return (struct word){};
		return number_word(operand->imm.value.u, 64, false);
	}
	if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.index)
		return (struct word){};
	address = base_address(machine, operand);
	if (operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN)
		return address;
	return address.kind == WORD_STACK ?
		       low_part(machine_load(machine, address.value), operand->size) :
		       (struct word){};
}

static void write_register(struct machine *machine, const ZydisDecodedOperand *operand,
			   struct word word)
{
	int number = register_number(operand->reg.value);
	struct word old = read_register(machine, operand->reg.value);
	u32 bits = operand->size;

	if (number < 0)
		return;
	if (is_high_byte(operand->reg.value))
		word = low_part(machine->registers[number], 8);
	else if (bits == 32 && is_number(word, bits))
		word.bits = 64;
	else if (bits < 32 && is_number(word, bits) && is_number(old, bits))
		word = number_word(old.value >> bits << bits | word.value, old.bits,
				   old.is_observed || word.is_observed);
	machine->registers[number] = word;
	if (machine->tested == number + 1U) {
		machine->tested = 0;
		machine->equal = (struct word){};
	}
}

static void write_operand(struct machine *machine, const struct x86_instruction *insn, int index,
			  struct word word)
{
	const ZydisDecodedOperand *operand = &insn->operands[index];
	struct word address;

	word = low_part(word, MIN(operand->size, 64));
	if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
		write_register(machine, operand, word);
	if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
		return;
	if (word.kind == WORD_STACK)
		machine->escaped = MIN(machine->escaped, (s64)word.value);
	address = base_address(machine, operand);
	if (address.kind != WORD_STACK)
		return;
	if (operand->mem.index || insn->head.attributes & ZYDIS_ATTRIB_HAS_REP)
		machine_forget_stack(machine, address.value);
	else
		machine_store(machine, address.value, operand->size, word);
}

/* Computes @a OPERATION @b, both of @bits bits, and its @flags. Returns false for another operation. */
static bool compute(ZydisMnemonic operation, u64 a, u64 b, u32 bits, u64 *result, u64 *flags)
{
	u64 sign = 1ULL << (bits - 1), mask = 2 * sign - 1;

	a &= mask;
	b &= mask;
	*flags = 0;
	switch (operation) {
	case ZYDIS_MNEMONIC_ADD:
		*result = (a + b) & mask;
		*flags = (*result < a ? CF : 0) | (~(a ^ b) & (a ^ *result) & sign ? OF : 0);
		break;
	case ZYDIS_MNEMONIC_SUB:
	case ZYDIS_MNEMONIC_CMP:
		*result = (a - b) & mask;
		*flags = (a < b ? CF : 0) | ((a ^ b) & (a ^ *result) & sign ? OF : 0);
		break;
	case ZYDIS_MNEMONIC_AND:
	case ZYDIS_MNEMONIC_TEST:
		*result = a & b;
		break;
	case ZYDIS_MNEMONIC_OR:
		*result = a | b;
		break;
	case ZYDIS_MNEMONIC_XOR:
		*result = a ^ b;
		break;
	default:
		return false;
	}
	*flags |= (*result ? 0 : ZF) | (*result & sign ? SF : 0);
	return true;
}

static bool has_one_register_twice(const struct x86_instruction *insn)
{
	return insn->operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
	       insn->operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
	       insn->operands[0].reg.value == insn->operands[1].reg.value;
}

/* A comparison of a register with a number tells the register's value where the two are equal. */
static void note_comparison(struct machine *machine, const struct x86_instruction *insn,
			    struct word with)
{
	const ZydisDecodedOperand *left = insn->operands;

	if (left->type != ZYDIS_OPERAND_TYPE_REGISTER || is_high_byte(left->reg.value) ||
	    !is_number(with, left->size))
		return;
	machine->tested = register_number(left->reg.value) + 1;
	machine->equal = number_word(with.value, left->size, true);
}

static void execute_arithmetic(struct machine *machine, const struct x86_instruction *insn)
{
	struct word a = read_operand(machine, insn, 0), b = read_operand(machine, insn, 1),
		    result = {};
	ZydisMnemonic operation = insn->head.mnemonic;
	u32 bits = insn->operands[0].size;
	u64 value, flags;

	if (has_one_register_twice(insn) && operation == ZYDIS_MNEMONIC_TEST) {
		operation = ZYDIS_MNEMONIC_CMP;
		b = number_word(0, 64, false);
	} else if (has_one_register_twice(insn) && operation == ZYDIS_MNEMONIC_XOR) {
		a = b = number_word(0, 64, false);
	}
	if (operation == ZYDIS_MNEMONIC_CMP) {
		note_comparison(machine, insn, b);
		if ((a.kind == WORD_POINTER || a.kind == WORD_STACK) && is_number(b, 64) &&
		    (!b.value || b.value >= LOWEST_ERROR))
			a = number_word(SOME_POINTER, 64, a.is_observed);
	}
	if (is_number(b, bits) && compute(operation, a.value, b.value, bits, &value, &flags)) {
		bool is_observed = a.is_observed || b.is_observed;

		if (is_number(a, bits)) {
			result = number_word(value, bits, is_observed);
			machine->flags = number_word(flags, 64, is_observed);
		} else if (a.kind == WORD_STACK) {
			result = (struct word){ value, .kind = WORD_STACK };
		}
	}
	if (insn->operands[0].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
		write_operand(machine, insn, 0, result);
}

static void execute_shift(struct machine *machine, const struct x86_instruction *insn)
{
	struct word a = read_operand(machine, insn, 0), count = read_operand(machine, insn, 1),
		    result = {};
	u32 bits = insn->operands[0].size, by = count.value & (bits == 64 ? 63 : 31);
	u64 value = a.value << by;

	if (insn->head.mnemonic == ZYDIS_MNEMONIC_SHR)
		value = a.value >> by;
	else if (insn->head.mnemonic == ZYDIS_MNEMONIC_SAR)
		value = (s64)sign_extended(a.value, bits) >> by;
	if (is_number(a, bits) && is_number(count, 8))
		result = number_word(value, bits, a.is_observed || count.is_observed);
	write_operand(machine, insn, 0, result);
}

static void execute_extension(struct machine *machine, const struct x86_instruction *insn,
			      bool is_signed)
{
	struct word word = read_operand(machine, insn, 1);
	u32 bits = insn->operands[1].size;

	if (is_number(word, bits))
		word = number_word(is_signed ? sign_extended(word.value, bits) : word.value, 64,
				   word.is_observed);
	write_operand(machine, insn, 0, word);
}

static void move_stack(struct machine *machine, s64 by)
{
	if (machine->registers[STACK_REGISTER].kind == WORD_STACK)
		machine->registers[STACK_REGISTER].value += by;
}

static void execute_other(struct machine *machine, const struct x86_instruction *insn)
{
	/* Memory comes first, since the instruction may also change the register that points to it. */
	for (int pass = 0; pass < 2; pass++)
		for (int i = 0; i < insn->head.operand_count; i++)
			if (insn->operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
			    (insn->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY) == !pass)
				write_operand(machine, insn, i, (struct word){});
}

/* Returns the condition code of a test, of which the lowest bit negates; or -1. */
static int condition_of(const struct x86_instruction *insn)
{
	ZydisInstructionCategory category = insn->head.meta.category;

	/* "sbb" of a register with itself spreads the carry flag over it. */
	if (insn->head.mnemonic == ZYDIS_MNEMONIC_SBB && has_one_register_twice(insn))
		return 2;
	if (category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_CMOV ||
	    category == ZYDIS_CATEGORY_SETCC)
		return insn->head.opcode & 0xf;
	return -1;
}

enum { CONDITION_EQUAL = 4, CONDITION_NOT_EQUAL, CONDITION_PARITY = 10 };

enum verdict machine_test(const struct machine *machine, struct bytes code)
{
	u64 flags = machine->flags.value;
	bool less = !(flags & SF) != !(flags & OF);
	const bool holds[] = { flags & OF, flags & CF, flags & ZF, flags & (CF | ZF),
			       flags & SF, false,      less,	   less || flags & ZF };
	struct x86_instruction insn;
	int condition = decode(code, &insn) ? condition_of(&insn) : -1;

	if (condition < 0)
		return VERDICT_NO_TEST;
	if (machine->flags.kind != WORD_NUMBER || (condition & ~1) == CONDITION_PARITY)
		return VERDICT_OPEN;
	return holds[condition / 2] != (condition & 1) ? VERDICT_TRUE : VERDICT_FALSE;
}

static void execute_test(struct machine *machine, const struct x86_instruction *insn, bool holds)
{
	struct word word;

	if (machine->tested &&
	    condition_of(insn) == (holds ? CONDITION_EQUAL : CONDITION_NOT_EQUAL) &&
	    machine->registers[machine->tested - 1].kind == WORD_UNKNOWN)
		machine->registers[machine->tested - 1] = machine->equal;
	if (insn->head.meta.category == ZYDIS_CATEGORY_COND_BR)
		return;
	/* The outcome is a constant on this path, as if the code had branched to load it. */
	if (insn->head.meta.category == ZYDIS_CATEGORY_CMOV)
		word = read_operand(machine, insn, holds);
	else
		word = number_word(insn->head.mnemonic == ZYDIS_MNEMONIC_SBB ? -(u64)holds : holds,
				   64, false);
	write_operand(machine, insn, 0, word);
}

void machine_execute(struct machine *machine, struct bytes code, bool holds)
{
	const struct word *stack = &machine->registers[STACK_REGISTER];
	struct x86_instruction insn;
	struct word word;

	if (!decode(code, &insn))
		return;
	if (condition_of(&insn) >= 0) {
		execute_test(machine, &insn, holds);
		if (insn.head.mnemonic != ZYDIS_MNEMONIC_SBB)
			return;
	}
	if (insn.head.cpu_flags->modified | insn.head.cpu_flags->undefined) {
		machine->flags = machine->equal = (struct word){};
		machine->tested = 0;
	}
	if (condition_of(&insn) >= 0)
		return;

	switch (insn.head.mnemonic) {
	case ZYDIS_MNEMONIC_MOV:
	case ZYDIS_MNEMONIC_LEA:
		write_operand(machine, &insn, 0, read_operand(machine, &insn, 1));
		break;
	case ZYDIS_MNEMONIC_MOVZX:
	case ZYDIS_MNEMONIC_MOVSX:
	case ZYDIS_MNEMONIC_MOVSXD:
	case ZYDIS_MNEMONIC_CDQE:
		execute_extension(machine, &insn, insn.head.mnemonic != ZYDIS_MNEMONIC_MOVZX);
		break;
	case ZYDIS_MNEMONIC_ADD:
	case ZYDIS_MNEMONIC_SUB:
	case ZYDIS_MNEMONIC_CMP:
	case ZYDIS_MNEMONIC_AND:
	case ZYDIS_MNEMONIC_TEST:
	case ZYDIS_MNEMONIC_OR:
	case ZYDIS_MNEMONIC_XOR:
		execute_arithmetic(machine, &insn);
		break;
	case ZYDIS_MNEMONIC_SHL:
	case ZYDIS_MNEMONIC_SHR:
	case ZYDIS_MNEMONIC_SAR:
		execute_shift(machine, &insn);
		break;
	case ZYDIS_MNEMONIC_NEG:
		word = read_operand(machine, &insn, 0);
		write_operand(machine, &insn, 0,
			      word.kind == WORD_NUMBER ?
				      number_word(-word.value, word.bits, word.is_observed) :
				      (struct word){});
		break;
	case ZYDIS_MNEMONIC_PUSH:
		move_stack(machine, -8);
		if (stack->kind == WORD_STACK)
			machine_store(machine, stack->value, 64, (struct word){});
		break;
	case ZYDIS_MNEMONIC_POP:
		move_stack(machine, 8);
		write_operand(machine, &insn, 0, (struct word){});
		break;
	default:
		execute_other(machine, &insn);
	}
}
#endif
