/* SPDX-License-Identifier: GPL-2.0-only */
/* The planner's state, and the helpers with which its parts add to the plan. */
#ifndef KMAG_DEBUGINFO_PROBE_PLANNER_H
#define KMAG_DEBUGINFO_PROBE_PLANNER_H

#include "debuginfo/btf/btf-unit.h"
#include "debuginfo/debuginfo.h"
#include "debuginfo/probe/patched-jumps.h"
#include "debuginfo/probe/probe-request.h"
#include "debuginfo/unit-index.h"

/* Why an argument of --at, --vars or --when was not found somewhere. */
struct lookup_failure {
	const char *text;
	const char *why;
};

struct planner {
	struct profile *profile;
	struct trace *trace;
	const struct probe_request *request;
	const struct debug_search *search;
	struct debug_file *kernel; /* for a module's BTF; opened on first use */
	const char *missing_dwarf; /* of the objects that were planned without it, or NULL */
	string_list untyped; /* the objects that have neither DWARF nor BTF */
	struct keymap sets; /* the enums added so far, each of which many units repeat */
	u32 earlier_sets; /* the highest number of a set that the trace had before */
	/*
	 * The globs, linespecs and variables that matched, and the units and addresses already
	 * handled.
	 */
	struct keymap found;
	VEC(struct lookup_failure) failures; /* for each text, the last one is reported */
	/* For each captured member, the enum still to be found for its values, or NULL. */
	string_list enums;
	string_list secrets; /* the names of the values that were left out as secret */

	/* The object that is being planned. */
	u32 object;
	struct debug_file *file;
	bool with_init;
	struct unit_index units;
	struct keymap hosts; /* the addresses of the functions that a root is inlined into */
	patched_jump_list jumps; /* only while lines are planned */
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
bool planner_open_btf(struct planner *planner, const index_list *symbols, struct memory_unit *unit);
bool planner_locate(const struct planner *planner, u64 address, struct location *location);
struct point *planner_add_point(struct planner *planner, enum kmag_point_type type,
				const struct elf_symbol *symbol, u64 address);
void planner_add_variable(struct planner *planner, struct variable variable);
void emit_op(struct planner *planner, enum kmag_opcode code, u64 arg);
void planner_omit_secret(struct planner *planner, const char *what);

#endif
