// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "debuginfo/probe/conditions.h"
#include "debuginfo/probe/expressions.h"
#include "debuginfo/probe/value-types.h"
#include "util/error.h"
#include "util/intern.h"

static int parse_constant(struct planner *planner, struct probe_scope *scope, const char *text,
			  u64 *value)
{
	Dwarf_Die unit;
	char *end;

	errno = 0;
	*value = *text == '-' ? (u64)strtoll(text, &end, 0) : strtoull(text, &end, 0);
	if (*text && !*end && !errno)
		return 0;
	*value = streq(text, "true");
	if (streq(text, "true") || streq(text, "false") || streq(text, "NULL") ||
	    find_constants(planner, dwarf_diecu(&scope->function, &unit, NULL, NULL), text, value))
		return 0;
	return fail("'%s' is no number, and no constant of an enum in that source file", text);
}

/*
 * Expresses each comparison as a range of values that may wrap around, so that the module needs
 * only one op for all of them.
 */
static int emit_comparison(struct planner *planner, const char *relation, u64 value, bool is_signed)
{
	u64 least = is_signed ? (u64)INT64_MIN : 0, most = least - 1, low, high;

	if (streq(relation, "==") || streq(relation, "!=")) {
		low = value + (*relation == '!');
		high = value - (*relation == '!');
	} else if (streq(relation, "<=") || streq(relation, ">=")) {
		low = *relation == '<' ? least : value;
		high = *relation == '<' ? value : most;
	} else if (streq(relation, "<") || streq(relation, ">")) {
		if (value == (*relation == '<' ? least : most))
			return fail("that can never hold");
		low = *relation == '<' ? least : value + 1;
		high = *relation == '<' ? value - 1 : most;
	} else {
		return fail("expected one of == != < <= > >=, as in 'size > 1000'");
	}
	emit_op(planner, KMAG_OP_ADD, -low);
	emit_op(planner, KMAG_OP_AT_MOST, high - low);
	return 0;
}

int capture_condition(struct planner *planner, struct probe_scope *scope, const char *text,
		      struct variable *variable)
{
	const char *at = text, *right;
	bool is_signed;
	u64 value;

	while (*at && !strchr("<>=!", *at))
		at += skip_prefix(at, "->") ? 2 : 1;
	right = at + strspn(at, "<>=!");
	if (!*at)
		return fail("expected a comparison, as in 'size > 1000'");
	if (capture_expression(planner, scope, trimmed(text, at - text), variable))
		return -1;
	if (variable->type.class == CLASS_STRING)
		return fail("only numbers and pointers can be compared");
	if (parse_constant(planner, scope, trimmed(right, strlen(right)), &value))
		return -1;

	is_signed = variable->type.class == CLASS_SIGNED;
	emit_op(planner, KMAG_OP_SHIFT_LEFT, 64 - variable->type.bits);
	emit_op(planner, is_signed ? KMAG_OP_SHIFT_SIGNED : KMAG_OP_SHIFT_RIGHT,
		64 - variable->type.bits);
	if (emit_comparison(planner, intern_len(at, right - at), value, is_signed))
		return -1;
	variable->name = intern(text);
	variable->role = ROLE_CONDITION;
	variable->nr_ops = variable->absent ? 0 : planner->trace->ops.nr - variable->first_op;
	return 0;
}
