// SPDX-License-Identifier: GPL-2.0-only
/* The state of the abstract machine. x86-execute.c has its instructions. */
#include "debuginfo/arch.h"
#include "debuginfo/origin/abstract-machine.h"

/* rbx, rbp, rsp and r12 to r15. */
#define CALLEE_SAVED 0xf0c8

void machine_init(struct machine *machine)
{
	*machine = (struct machine){ .escaped = INT64_MAX };
	machine->registers[STACK_REGISTER].kind = WORD_STACK;
}

static void forget_slots(struct machine *machine, s64 from, s64 to)
{
	for (int i = 0; i < MACHINE_SLOTS; i++) {
		struct stack_slot *slot = &machine->slots[i];

		if (slot->offset < to && slot->offset + (slot->word.bits ?: 64) / 8 > from)
			*slot = (struct stack_slot){};
	}
}

void machine_forget_stack(struct machine *machine, s64 from)
{
	forget_slots(machine, from, INT64_MAX);
}

/* @word is forgotten if no slot is free. */
void machine_store(struct machine *machine, s64 offset, u32 bits, struct word word)
{
	forget_slots(machine, offset, offset + bits / 8);
	for (int i = 0; word.kind != WORD_UNKNOWN && i < MACHINE_SLOTS; i++) {
		if (machine->slots[i].word.kind == WORD_UNKNOWN) {
			machine->slots[i] = (struct stack_slot){ offset, word };
			return;
		}
	}
}

static void forget_test(struct machine *machine)
{
	machine->equal = (struct word){};
	machine->tested = 0;
}

/* Applies a call of another function. */
void machine_call(struct machine *machine, struct word result)
{
	for (u32 i = 0; i < arch_x86_64.nr_argument_registers; i++) {
		struct word argument = machine->registers[arch_x86_64.argument_registers[i]];

		if (argument.kind == WORD_STACK)
			machine->escaped = MIN(machine->escaped, (s64)argument.value);
	}
	machine_forget_stack(machine, machine->escaped);
	for (int i = 0; i < MACHINE_REGISTERS; i++)
		if (!(CALLEE_SAVED & BIT(i)))
			machine->registers[i] = (struct word){};
	machine->registers[RESULT_REGISTER] = result;
	machine->flags = (struct word){};
	forget_test(machine);
}

void machine_forget_observed(struct machine *machine)
{
	for (int i = 0; i < MACHINE_REGISTERS; i++)
		if (machine->registers[i].is_observed)
			machine->registers[i] = (struct word){};
	for (int i = 0; i < MACHINE_SLOTS; i++)
		if (machine->slots[i].word.is_observed)
			machine->slots[i] = (struct stack_slot){};
	if (machine->flags.is_observed)
		machine->flags = (struct word){};
}

/* The handler of a fault may put -EFAULT into a register that the code has cleared for that. */
void machine_forget_zeros(struct machine *machine)
{
	for (int i = 0; i < MACHINE_REGISTERS; i++)
		if (machine->registers[i].kind == WORD_NUMBER && !machine->registers[i].value)
			machine->registers[i] = (struct word){};
}

static bool merge_word(struct word *word, struct word other)
{
	struct word old = *word;

	if (word->kind != other.kind || word->value != other.value || word->bits != other.bits)
		*word = (struct word){};
	else
		word->is_observed |= other.is_observed;
	return word->kind != old.kind || word->is_observed != old.is_observed;
}

struct word machine_load(const struct machine *machine, s64 offset)
{
	for (int i = 0; i < MACHINE_SLOTS; i++)
		if (machine->slots[i].word.kind != WORD_UNKNOWN &&
		    machine->slots[i].offset == offset)
			return machine->slots[i].word;
	return (struct word){};
}

/* Keeps in @machine only what also holds in @other. Returns whether that is less than before. */
bool machine_merge(struct machine *machine, const struct machine *other)
{
	bool changed = merge_word(&machine->flags, other->flags) ||
		       other->escaped < machine->escaped;

	machine->escaped = MIN(machine->escaped, other->escaped);
	for (int i = 0; i < MACHINE_REGISTERS; i++)
		changed |= merge_word(&machine->registers[i], other->registers[i]);
	for (int i = 0; i < MACHINE_SLOTS; i++)
		changed |= merge_word(&machine->slots[i].word,
				      machine_load(other, machine->slots[i].offset));
	if (machine->tested &&
	    (machine->tested != other->tested || merge_word(&machine->equal, other->equal))) {
		forget_test(machine);
		changed = true;
	}
	return changed;
}

/* Returns a hash of the registers and slots that hold @error. */
u64 machine_errno_places(const struct machine *machine, u32 error)
{
	u64 places = 0;

	for (int i = 0; i < MACHINE_REGISTERS; i++)
		places |= word_is_errno(machine->registers[i], error) ? BIT(i) : 0;
	for (int i = 0; i < MACHINE_SLOTS; i++)
		if (word_is_errno(machine->slots[i].word, error))
			places += (u64)(machine->slots[i].offset * machine->slots[i].offset + 1)
				  << MACHINE_REGISTERS;
	return places;
}
