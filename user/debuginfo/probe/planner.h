/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of debuginfo_plan() share. */
#ifndef KMAG_DEBUGINFO_PROBE_PLANNER_H
#define KMAG_DEBUGINFO_PROBE_PLANNER_H

#include <dwarf.h>

#include "debuginfo/file.h"
#include "debuginfo/probe/plan.h"
#include "util/error.h"
#include "util/intern.h"

#define MAX_NESTING 64

struct unit_range {
	u64 start, end;
	u32 unit;
};

struct failure {
	const char *text;
	const char *why;
};

struct planner {
	struct profile *profile;
	struct trace *trace;
	const struct trace_request *request;
	struct keymap sets; /* of constants: enums are the same in many units */
	struct keymap found; /* globs, places and variables that matched, and what was dealt with */
	VEC(struct failure) failures; /* to find them, of which the last says why */
	string_list enums; /* for each member, the enum that is still to name its values, or NULL */
	string_list secrets; /* that were left out */

	/* The object whose turn it is. */
	u32 object;
	struct debug_file *file;
	VEC(Dwarf_Die) units;
	VEC(struct unit_range) ranges; /* by address */
};

/* An instruction, as the compiler saw it. */
struct scope {
	u64 pc;
	const struct symbol *symbol; /* where its function starts */
	Dwarf_Die function; /* the one that has the stack frame */
	Dwarf_Die blocks[MAX_NESTING]; /* from that or an inlined function, inwards */
	u32 nr_blocks;
};

/* Something with a type, which the ops from @first_op on lead to. */
struct operand {
	Dwarf_Die type;
	u32 first_op;
	bool in_memory; /* they leave its address, and not its value */
	u64 bit_offset; /* from there */
	u32 bit_size; /* of a bitfield, or 0 */
	const char *absent;
};

#define for_each_child(die, parent)                                                       \
	for (Dwarf_Die(die), *more_ = dwarf_child(parent, &(die)) ? NULL : &(die); more_; \
	     more_ = dwarf_siblingof(&(die), &(die)) ? NULL : more_)

static inline bool is_named(Dwarf_Die *die, const char *name)
{
	return streq(dwarf_diename(die) ?: "", name);
}

static inline void planner_found(struct planner *planner, const void *what)
{
	keymap_add(&planner->found, KEY(KEY_PTR(what)));
}

static inline bool planner_has_found(const struct planner *planner, const void *what)
{
	return keymap_find(&planner->found, KEY(KEY_PTR(what))) != NONE;
}

/* plan.c */
u32 planner_unit_at(const struct planner *planner, u64 start);
u64 entry_of(Dwarf_Die *function);
bool planner_locate(const struct planner *planner, u64 address, struct location *location);
struct point *planner_add_point(struct planner *planner, const struct symbol *symbol, u64 address);
void planner_add_variable(struct planner *planner, struct variable variable);

/* plan-calls.c, plan-lines.c and plan-struct.c: each for the planner's current object. */
int plan_calls(struct planner *planner);
int plan_lines(struct planner *planner);
bool points_to_struct(struct planner *planner, Dwarf_Die *parameter, Dwarf_Die *structure);
int plan_struct(struct planner *planner, Dwarf_Die *structure);

/* types.c */
u64 number_of(Dwarf_Die *die, int attribute, u64 otherwise);
bool type_of(Dwarf_Die *die, Dwarf_Die *type);
int bare_type(Dwarf_Die *type, Dwarf_Die *bare);
u64 size_of(Dwarf_Die *type);
u64 member_bit_offset(Dwarf_Die *member);
const char *type_name(Dwarf_Die *type);
bool describe_type(struct planner *planner, Dwarf_Die *type, const char *name,
		   struct value_type *described);
u32 find_constants(struct planner *planner, Dwarf_Die *unit, const char *name, u64 *value);
const char *conventional_enum(const char *member);

/* secrets.c */
bool is_secret_type(Dwarf_Die *type);
bool is_secret(const char *name, Dwarf_Die *type, Dwarf_Die *owner);
void planner_leave_out(struct planner *planner, const char *what);
void planner_note_secrets(const struct planner *planner);

/* whereabouts.c */
void emit(struct planner *planner, enum kmag_opcode code, u64 arg);
void locate_variable(struct planner *planner, struct scope *scope, Dwarf_Die *variable,
		     struct operand *operand);

/* expressions.c */
const char *cut_format(const char *text, const char **format);
int take_member(const char **text, struct operand *operand);
int apply_format(const char *format, struct value_type *type, const char **enumeration);
struct variable capture_variable(struct planner *planner, struct scope *scope, Dwarf_Die *die);
int capture_expression(struct planner *planner, struct scope *scope, const char *text,
		       struct variable *variable);
int capture_condition(struct planner *planner, struct scope *scope, const char *text,
		      struct variable *variable);

#endif
