/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An abstract x86-64 machine. It runs one function's code on the few values that are known:
 * constants, and what a trace has observed. It follows registers and the stack, and no other memory.
 */
#ifndef KMAG_DEBUGINFO_ORIGIN_ABSTRACT_MACHINE_H
#define KMAG_DEBUGINFO_ORIGIN_ABSTRACT_MACHINE_H

#include "debuginfo/arch.h"

#define MACHINE_REGISTERS 16
#define MACHINE_SLOTS 16
#define STACK_REGISTER 7

enum word_kind {
	WORD_UNKNOWN,
	WORD_NUMBER,
	WORD_POINTER, /* neither NULL nor an error */
	WORD_STACK, /* the stack pointer on entry, plus the value */
};

/* This has no padding, and an unknown word is all zero, so that bytes can be compared. */
struct word {
	u64 value;
	u32 bits; /* how many of a number's low bits are known; the others are 0 in @value */
	uint16_t kind;
	uint16_t is_observed; /* it depends on the trace or on a branch, and not on constants alone */
};

struct stack_slot {
	s64 offset;
	struct word word; /* unknown in a free slot */
};

struct machine {
	struct word registers[MACHINE_REGISTERS]; /* by DWARF's numbers */
	struct stack_slot slots[MACHINE_SLOTS];
	struct word flags; /* as in RFLAGS */
	/* If the zero flag is set, the register one below @tested has the value @equal. */
	struct word equal;
	u64 tested;
	s64 escaped; /* other functions may write to the stack from this offset up */
};

enum verdict { VERDICT_NO_TEST = -2, VERDICT_OPEN, VERDICT_FALSE, VERDICT_TRUE };

static inline struct word number_word(u64 value, u32 bits, bool is_observed)
{
	return (struct word){ bits < 64 ? value & ((1ULL << bits) - 1) : value, bits, WORD_NUMBER,
			      is_observed };
}

static inline bool word_is_errno(struct word word, u32 error)
{
	return word.kind == WORD_NUMBER && word.bits >= 32 && (u32)word.value == -error;
}

void machine_init(struct machine *machine);
struct word machine_load(const struct machine *machine, s64 offset);
void machine_store(struct machine *machine, s64 offset, u32 bits, struct word word);
void machine_forget_stack(struct machine *machine, s64 from);
void machine_call(struct machine *machine, struct word result);
void machine_forget_observed(struct machine *machine);
void machine_forget_zeros(struct machine *machine);
bool machine_merge(struct machine *machine, const struct machine *other);
u64 machine_errno_places(const struct machine *machine, u32 error);

/*
 * These take the instruction at the start of @code, and exist only with HAVE_ZYDIS. A test is a
 * conditional jump, move or set, and @holds is its outcome. Calls and jumps are left to the caller.
 */
enum verdict machine_test(const struct machine *machine, struct bytes code);
void machine_execute(struct machine *machine, struct bytes code, bool holds);

#endif
