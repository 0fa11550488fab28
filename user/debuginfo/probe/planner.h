/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of debuginfo_plan() share. */
#ifndef KMAG_DEBUGINFO_PROBE_PLANNER_H
#define KMAG_DEBUGINFO_PROBE_PLANNER_H

#include "debuginfo/debug-file.h"
#include "debuginfo/probe/probe-request.h"
#include "debuginfo/unit-index.h"

struct lookup_failure {
	const char *text;
	const char *why;
};

struct planner {
	struct profile *profile;
	struct trace *trace;
	const struct trace_request *request;
	struct keymap sets; /* of constants: enums are the same in many units */
	struct keymap found; /* globs, places and variables that matched, and what was dealt with */
	VEC(struct lookup_failure) failures; /* to find them, of which the last says why */
	string_list enums; /* for each member, the enum that is still to name its values, or NULL */
	string_list secrets; /* that were left out */

	/* The object whose turn it is. */
	u32 object;
	struct debug_file *file;
	struct unit_index units;
};

static inline void planner_mark_found(struct planner *planner, const void *what)
{
	keymap_add(&planner->found, KEY(KEY_PTR(what)));
}

static inline bool planner_has_found(const struct planner *planner, const void *what)
{
	return keymap_find(&planner->found, KEY(KEY_PTR(what))) != NONE;
}

Dwarf_Off planner_unit_at(const struct planner *planner, u64 start);
bool planner_locate(const struct planner *planner, u64 address, struct location *location);
struct point *planner_add_point(struct planner *planner, const struct elf_symbol *symbol,
				u64 address);
void planner_add_variable(struct planner *planner, struct variable variable);
void emit_op(struct planner *planner, enum kmag_opcode code, u64 arg);
void planner_omit_secret(struct planner *planner, const char *what);

#endif
