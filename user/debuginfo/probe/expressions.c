// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/probe/expressions.h"
#include "debuginfo/probe/name-lookup.h"
#include "debuginfo/probe/secrets.h"
#include "debuginfo/probe/value-types.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/suggest.h"
#include "util/text.h"

#define WORD_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static const char *take_word(const char **text)
{
	size_t len = strspn(*text, WORD_CHARS);

	*text += len;
	return intern_len(*text - len, len);
}

const char *trimmed(const char *text, size_t len)
{
	for (; len && *text == ' '; len--)
		text++;
	while (len && text[len - 1] == ' ')
		len--;
	return intern_len(text, len);
}

/* Splits "EXPRESSION[:FORMAT]". Returns the expression, and sets @format to FORMAT or NULL. */
const char *cut_format(const char *text, const char **format)
{
	size_t len = strcspn(text, ":");

	*format = text[len] ? intern(text + len + 1) : NULL;
	return trimmed(text, len);
}

/*
 * Applies a @format, which may be NULL, to an integer @type. Any but "hex" and "string" names an
 * enum or one of its constants, and is returned in @enumeration.
 */
int apply_format(const char *format, struct value_type *type, const char **enumeration)
{
	if (!format)
		return 0;
	if (type->class == CLASS_POINTER || streq(format, "string"))
		return fail("a %s cannot be shown as %s", type->name, format);
	if (streq(format, "hex"))
		type->class = CLASS_HEX;
	*enumeration = streq(format, "hex") ? NULL : format;
	type->set = 0;
	return 0;
}

/*
 * Searches @aggregate and its anonymous members for @name. With @deep it also searches inside
 * named members, and collects all names in @seen.
 */
static bool find_member(Dwarf_Die *aggregate, const char *name, bool deep,
			struct fetch_operand *operand, string_list *seen, u32 depth)
{
	for_each_child(member, aggregate) {
		const char *own = dwarf_diename(&member);
		Dwarf_Die type, bare;
		int tag;

		if (dwarf_tag(&member) != DW_TAG_member || !die_type(&member, &type))
			continue;
		tag = die_peel_type(&type, &bare);
		if (own && streq(own, name)) {
			operand->type = type;
			operand->bit_size = die_number(&member, DW_AT_bit_size, 0);
		} else if ((own && !deep) || depth == MAX_NESTING ||
			   (tag != DW_TAG_structure_type && tag != DW_TAG_union_type) ||
			   !find_member(&bare, name, deep, operand, seen, depth + 1)) {
			if (own && deep)
				vec_push(seen, intern(own));
			continue;
		}
		operand->bit_offset += member_bit_offset(&member);
		return true;
	}
	return false;
}

/* The kernel hides much nesting behind macros, so @name is searched for at any depth. */
static int select_member(const char *name, struct fetch_operand *operand)
{
	const char *owner = type_name(&operand->type);
	string_list seen = {};
	Dwarf_Die bare;
	int tag = die_peel_type(&operand->type, &bare), err = 0;

	if (tag != DW_TAG_structure_type && tag != DW_TAG_union_type)
		return fail("%s has no members", owner);
	if (dwarf_hasattr(&bare, DW_AT_declaration))
		return fail("the members of %s are not known in that source file", owner);
	if (!find_member(&bare, name, false, operand, &seen, 0) &&
	    !find_member(&bare, name, true, operand, &seen, 0))
		err = fail("%s has no member '%s'; the nearest are: %s", owner, name,
			   near_matches(name, &seen));
	vec_free(&seen);
	return err;
}

static int take_index(const char **text, u64 *index)
{
	(*text)++;
	if (!parse_u64(take_word(text), 10, index) || *index > MAX_STRUCT_SIZE || **text != ']')
		return fail("expected a number between [ and ]");
	(*text)++;
	return 0;
}

/* Parses one accessor that dereferences no pointer: "NAME", ".NAME", or an array's "[N]". */
int take_member(const char **text, struct fetch_operand *operand)
{
	Dwarf_Die bare;
	u64 index;

	if (**text != '[') {
		*text += **text == '.';
		if (!strspn(*text, WORD_CHARS))
			return fail("expected a member's name before '%s'", *text);
		return select_member(take_word(text), operand);
	}
	if (die_peel_type(&operand->type, &bare) != DW_TAG_array_type)
		return fail("%s is no array", type_name(&operand->type));
	if (take_index(text, &index) || !die_type(&bare, &operand->type))
		return -1;
	operand->bit_offset += 8 * index * die_size(&operand->type);
	return 0;
}

/* Emits the ops that leave the operand's value in the low bits of the fetched word. */
static void load(struct planner *planner, struct fetch_operand *operand)
{
	u64 bits = operand->bit_size ?: 8 * die_size(&operand->type), size = 1;

	if (operand->in_memory) {
		emit_op(planner, KMAG_OP_ADD, operand->bit_offset / 8);
		operand->bit_offset %= 8;
		while (size < sizeof(u64) && 8 * size < operand->bit_offset + bits)
			size *= 2;
		emit_op(planner, KMAG_OP_LOAD, size);
	}
	if (operand->bit_offset + bits > 64)
		operand->absent = operand->absent ?: "kept in pieces";
	else
		emit_op(planner, KMAG_OP_SHIFT_RIGHT, operand->bit_offset);
	operand->in_memory = false;
	operand->bit_offset = 0;
}

/* Parses one "->NAME", ".NAME" or "[N]". If the operand is a pointer, it is dereferenced. */
static int take_accessor(struct planner *planner, const char **text, struct fetch_operand *operand)
{
	Dwarf_Die bare;
	u64 index;

	if (!strchr(".[", **text) && !skip_prefix(*text, "->"))
		return fail("expected ->, . or [ before '%s'", *text);
	*text = skip_prefix(*text, "->") ?: *text;
	if (!operand->is_pointee) {
		if (die_peel_type(&operand->type, &bare) != DW_TAG_pointer_type)
			return take_member(text, operand);
		load(planner, operand);
		operand->in_memory = true;
		if (!die_type(&bare, &operand->type) || !die_peel_type(&operand->type, &bare))
			return fail("a void * cannot be followed");
	}
	operand->is_pointee = false;
	if (**text != '[')
		return take_member(text, operand);
	if (take_index(text, &index))
		return -1;
	operand->bit_offset = 8 * index * die_size(&operand->type);
	return 0;
}

static int take_accessors(struct planner *planner, const char **text, struct fetch_operand *operand)
{
	while (**text && **text != ')')
		if (take_accessor(planner, text, operand))
			return -1;
	return 0;
}

static bool is_array(Dwarf_Die *type)
{
	Dwarf_Die bare;

	return die_peel_type(type, &bare) == DW_TAG_array_type;
}

static bool is_array_of_char(Dwarf_Die *type)
{
	Dwarf_Die item;

	return die_peel_type(type, &item) == DW_TAG_array_type && die_type(&item, &item) &&
	       die_peel_type(&item, &item) && die_is_named(&item, "char");
}

static struct variable finish_variable(struct planner *planner, const char *name,
				       struct fetch_operand *operand, bool as_string)
{
	struct variable variable = { name };
	bool is_scalar = describe_value(planner, &operand->type, name, &variable.type);

	if (operand->is_pointee) {
		variable.type = (struct value_type){ internf("%s *", variable.type.name),
						     CLASS_POINTER, 64 };
	} else if (is_scalar) {
		variable.type.bits = MIN(operand->bit_size ?: variable.type.bits, 64);
		load(planner, operand);
	} else if (operand->in_memory && (as_string || is_array_of_char(&operand->type))) {
		as_string = true;
		emit_op(planner, KMAG_OP_ADD, operand->bit_offset / 8);
	} else {
		operand->absent = operand->absent ?: "has parts; name one";
	}
	if (as_string)
		variable.type.class = CLASS_STRING;

	variable.absent = operand->absent ? intern(operand->absent) : NULL;
	if (variable.absent)
		planner->trace->ops.nr = operand->first_op;
	variable.first_op = operand->first_op;
	variable.nr_ops = planner->trace->ops.nr - operand->first_op;
	return variable;
}

/*
 * Captures the variable @die, which @operand locates. The user did not name it, and so a secret is
 * left out. That is an argument, or one of all the variables in scope.
 */
struct variable capture_operand(struct planner *planner, struct probe_scope *scope, Dwarf_Die *die,
				struct fetch_operand *operand)
{
	const char *name = intern(dwarf_diename(die) ?: "?");
	struct variable variable;

	if (!die_type(die, &operand->type))
		return (struct variable){ name, .type = { "?", CLASS_HEX, 64 }, "has no type" };
	variable = finish_variable(planner, name, operand, false);
	if (variable.absent || !is_secret(name, &operand->type, &scope->function))
		return variable;
	planner_omit_secret(planner, name);
	planner->trace->ops.nr = variable.first_op;
	variable.nr_ops = 0;
	variable.absent = intern("left out as secret");
	return variable;
}

struct variable capture_variable(struct planner *planner, struct probe_scope *scope, Dwarf_Die *die)
{
	struct fetch_operand operand = {};

	if (die_type(die, &operand.type))
		locate_variable(planner, scope, die, &operand);
	return capture_operand(planner, scope, die, &operand);
}

/* Captures the string that the accessors of @path reach from @pointer, if its @type has them. */
bool capture_name(struct planner *planner, const struct variable *pointer, Dwarf_Die *type,
		  const char *path, struct variable *name)
{
	struct trace *trace = planner->trace;
	struct fetch_operand operand = { *type, trace->ops.nr };

	for (u32 i = 0; i < pointer->nr_ops; i++) {
		struct kmag_op op = trace->ops.at[pointer->first_op + i];

		vec_push(&trace->ops, op);
	}
	if (take_accessors(planner, &path, &operand)) {
		trace->ops.nr = operand.first_op;
		return false;
	}
	*name = finish_variable(planner, pointer->name, &operand, true);
	name->role = ROLE_NAME;
	return !name->absent;
}

static int take_variable(struct planner *planner, struct probe_scope *scope, const char **text,
			 struct fetch_operand *operand)
{
	const char *whole = *text, *name = take_word(text);
	Dwarf_Die die;

	if (find_variable(scope, name, &die) && die_type(&die, &operand->type)) {
		locate_variable(planner, scope, &die, operand);
		return 0;
	}
	if (!streq(name, "current") || !find_type(planner, scope, "struct task_struct", &die))
		return fail("there is no variable '%s' there", *name ? name : whole);
	*operand = (struct fetch_operand){ die, planner->trace->ops.nr, true, true };
	emit_op(planner, KMAG_OP_CURRENT, 0);
	return 0;
}

/* Converts @operand to the type @name, which is that of a number or a pointer. */
static int cast(struct planner *planner, struct probe_scope *scope, const char *name,
		struct fetch_operand *operand)
{
	bool to_pointer = has_suffix(name, "*");
	struct value_type from, to;
	Dwarf_Die type;

	name = trimmed(name, strlen(name) - to_pointer);
	if (!find_type(planner, scope, name, &type))
		return fail("there is no type '%s'", name);
	if (!to_pointer && !describe_type(planner, &type, "", &to))
		return fail("a cast needs a number or a pointer, such as (%s *)", name);
	if (!operand->is_pointee && describe_value(planner, &operand->type, "", &from)) {
		u32 spare = 64 - (operand->bit_size ?: from.bits);

		load(planner, operand);
		emit_op(planner, KMAG_OP_SHIFT_LEFT, spare);
		emit_op(planner,
			from.class == CLASS_SIGNED ? KMAG_OP_SHIFT_SIGNED : KMAG_OP_SHIFT_RIGHT,
			spare);
	} else if (operand->is_pointee || (operand->in_memory && is_array(&operand->type))) {
		emit_op(planner, KMAG_OP_ADD, operand->bit_offset / 8);
	} else {
		return fail("%s cannot be cast", type_name(&operand->type));
	}
	*operand = (struct fetch_operand){ type, operand->first_op, to_pointer, to_pointer,
					   .absent = operand->absent };
	return 0;
}

/* Does @text start with "(TYPE)"? Unlike an expression in parentheses, that has an operand after it. */
static bool starts_with_cast(const char *text)
{
	const char *end = text + 1 + strspn(text + 1, WORD_CHARS " *");

	return *text == '(' && *end == ')' && strspn(end + 1, WORD_CHARS "( ");
}

/* Parses "(TYPE)EXPRESSION", or else a variable or "(EXPRESSION)", with its accessors. */
static int take_expression(struct planner *planner, struct probe_scope *scope, const char **text,
			   struct fetch_operand *operand)
{
	*text += strspn(*text, " ");
	if (**text != '(')
		return take_variable(planner, scope, text, operand) ?:
			       take_accessors(planner, text, operand);
	if (starts_with_cast(*text)) {
		size_t len = strcspn(++*text, ")");
		const char *name = trimmed(*text, len);

		*text += len + 1;
		return take_expression(planner, scope, text, operand) ?:
			       cast(planner, scope, name, operand);
	}
	++*text;
	if (take_expression(planner, scope, text, operand))
		return -1;
	if (**text != ')')
		return fail("a ) is missing");
	++*text;
	return take_accessors(planner, text, operand);
}

static int name_values(struct planner *planner, struct probe_scope *scope, const char *format,
		       struct variable *variable)
{
	const char *enumeration = conventional_enum(variable->name);
	Dwarf_Die unit;

	if (apply_format(format, &variable->type, &enumeration))
		return -1;
	if (!enumeration || variable->type.set)
		return 0;
	dwarf_diecu(&scope->function, &unit, NULL, NULL);
	variable->type.set = find_constants(planner, &unit, enumeration, NULL);
	if (format && !variable->type.set)
		return fail("'%s' is not string, hex, or an enum or a constant of that source file",
			    format);
	return 0;
}

int capture_expression(struct planner *planner, struct probe_scope *scope, const char *text,
		       struct variable *variable)
{
	const char *format, *whole = cut_format(text, &format), *rest = whole;
	bool as_string = format && streq(format, "string");
	struct fetch_operand operand = {};
	Dwarf_Die bare;

	if (take_expression(planner, scope, &rest, &operand))
		return -1;
	if (*rest)
		return fail("a ( is missing");
	if (as_string && !operand.is_pointee && !is_array(&operand.type) &&
	    die_peel_type(&operand.type, &bare) != DW_TAG_pointer_type)
		return fail("%s is no pointer and no array, but %s", whole,
			    type_name(&operand.type));
	*variable = finish_variable(planner, whole, &operand, as_string);
	return as_string ? 0 : name_values(planner, scope, format, variable);
}
