/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Compiles the C expressions of --vars and --members, such as "p->a.b[2]", "name:string" or
 * "((struct foo *)p)->a", into fetch ops.
 */
#ifndef KMAG_DEBUGINFO_PROBE_EXPRESSIONS_H
#define KMAG_DEBUGINFO_PROBE_EXPRESSIONS_H

#include "debuginfo/probe/location-expr.h"

const char *trimmed(const char *text, size_t len);
const char *cut_format(const char *text, const char **format);
int take_member(const char **text, struct fetch_operand *operand);
int apply_format(const char *format, struct value_type *type, const char **enumeration);
struct variable capture_operand(struct planner *planner, struct probe_scope *scope, Dwarf_Die *die,
				struct fetch_operand *operand);
bool capture_name(struct planner *planner, const struct variable *pointer, Dwarf_Die *type,
		  const char *path, struct variable *name);
struct variable capture_variable(struct planner *planner, struct probe_scope *scope,
				 Dwarf_Die *die);
int capture_expression(struct planner *planner, struct probe_scope *scope, const char *text,
		       struct variable *variable);

#endif
