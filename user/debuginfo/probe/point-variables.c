// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/probe/conditions.h"
#include "debuginfo/probe/expressions.h"
#include "debuginfo/probe/point-variables.h"
#include "util/error.h"
#include "util/intern.h"

static void add_all_variables(struct planner *planner, struct probe_scope *scope)
{
	__cleanup(keymap_free) struct keymap names = {};

	for (u32 i = scope->nr_blocks; i--;) {
		for_each_child(die, &scope->blocks[i]) {
			const char *name = dwarf_diename(&die);
			u32 nr = names.keys.nr;
			int tag = dwarf_tag(&die);
			struct variable variable;

			if ((tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) || !name ||
			    dwarf_hasattr(&die, DW_AT_declaration) ||
			    keymap_add(&names, KEY(KEY_PTR(intern(name)))) != nr)
				continue;
			variable = capture_variable(planner, scope, &die);
			/*
			 * Macros declare many variables named __*, and most of those have no
			 * value.
			 */
			if (!skip_prefix(name, "__") ||
			    (!variable.absent && !streq(name, "__func__")))
				planner_add_variable(planner, variable);
		}
	}
}

/*
 * Captures @text, or marks it absent here, since another copy of the function may have it. If none
 * has, debuginfo_plan() fails.
 */
static struct variable capture(struct planner *planner, struct probe_scope *scope, const char *text,
			       bool is_condition)
{
	struct variable variable;
	const char *format;

	if (!(is_condition ? capture_condition : capture_expression)(planner, scope, text,
								     &variable)) {
		planner_mark_found(planner, text);
		return variable;
	}
	if (!planner_has_found(planner, text))
		vec_push(&planner->failures, { text, intern(last_error()) });
	return (struct variable){ cut_format(text, &format),
				  is_condition ? ROLE_CONDITION : ROLE_VARIABLE,
				  { intern("?"), CLASS_HEX, 64 },
				  intern("not in scope") };
}

void add_point_variables(struct planner *planner, struct probe_scope *scope)
{
	const struct probe_request *request = planner->request;

	if (request->condition)
		planner_add_variable(planner, capture(planner, scope, request->condition, true));
	vec_for_each(text, &request->variables) {
		if (streq(*text, ALL_VARIABLES))
			add_all_variables(planner, scope);
		else
			planner_add_variable(planner, capture(planner, scope, *text, false));
	}
}
