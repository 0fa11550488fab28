// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/probe/value-types.h"
#include "util/intern.h"
#include "util/text.h"

/* Adds an enum's constants to the trace, once. Returns the number of that set, or 0 if empty. */
static u32 add_enum(struct planner *planner, Dwarf_Die *enumeration)
{
	u32 nr = planner->sets.keys.nr, set;
	Dwarf_Die first;
	bool is_known;

	if (dwarf_child(enumeration, &first))
		return 0;
	set = 1 + keymap_add(&planner->sets, KEY(KEY_PTR(intern(dwarf_diename(enumeration) ?: "")),
						 KEY_PTR(intern(dwarf_diename(&first) ?: ""))));
	is_known = set <= nr;
	set += planner->earlier_sets;
	if (is_known)
		return set;
	for_each_child(item, enumeration)
		trace_add_constant(planner->trace,
				   (struct constant){ set, die_number(&item, DW_AT_const_value, 0),
						      intern(dwarf_diename(&item) ?: "?") });
	return set;
}

/*
 * Returns the set of constants of the enum in @unit that has @name as its tag or as a constant, or
 * 0. If @value is not NULL, only a constant matches, and @value gets its value.
 */
u32 find_constants(struct planner *planner, Dwarf_Die *unit, const char *name, u64 *value)
{
	for_each_child(die, unit) {
		Dwarf_Die item;

		if (dwarf_tag(&die) != DW_TAG_enumeration_type || dwarf_child(&die, &item))
			continue;
		if (!value && die_is_named(&die, name))
			return add_enum(planner, &die);
		do {
			if (!die_is_named(&item, name))
				continue;
			if (value)
				*value = die_number(&item, DW_AT_const_value, 0);
			return add_enum(planner, &die);
		} while (!dwarf_siblingof(&item, &item));
	}
	return 0;
}

/*
 * The kernel keeps some enums in plain integer members. For such a @member, returns one of the
 * enum's constants, by which the enum can be found; otherwise NULL.
 */
const char *conventional_enum(const char *member)
{
	static const struct {
		const char *member, *constant;
	} known[] = {
		{ "skc_state", "TCP_ESTABLISHED" },
		{ "icsk_ca_state", "TCP_CA_Open" },
		{ "sk_protocol", "IPPROTO_TCP" },
		{ "sk_type", "SOCK_STREAM" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (has_suffix(member, known[i].member))
			return known[i].constant;
	return NULL;
}

static bool is_ipv4_address(const char *type, const char *name)
{
	static const char *const names[] = { "*addr", "*src", "*dst", "*gw", "*gw4", "*ip" };

	return has_suffix(type, "__be32") && matches_any(names, ARRAY_SIZE(names), name);
}

static enum value_class class_of_integer(Dwarf_Die *bare, const char *type, const char *name)
{
	Dwarf_Die base;
	u64 encoding;

	if (die_type(bare, &base) && die_peel_type(&base, &base))
		bare = &base;
	encoding = die_number(bare, DW_AT_encoding, DW_ATE_unsigned);
	if (encoding == DW_ATE_boolean)
		return CLASS_BOOL;
	if (is_ipv4_address(type, name))
		return CLASS_IPV4;
	if (has_suffix(type, "umode_t"))
		return CLASS_OCTAL;
	if (strstr(name, "flags") || has_suffix(name, "flag"))
		return CLASS_HEX;
	if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
		return CLASS_SIGNED;
	if (strstr(name, "mask") || strstr(name, "addr") || strstr(type, "flags") ||
	    strstr(type, "__be") || streq(type, "gfp_t"))
		return CLASS_HEX;
	return CLASS_UNSIGNED;
}

/*
 * Fills in @described. Returns false, with only its name valid, unless @type is a number or a
 * pointer of at most 64 bits.
 */
bool describe_type(struct planner *planner, Dwarf_Die *type, const char *name,
		   struct value_type *described)
{
	Dwarf_Die bare;
	int tag = die_peel_type(type, &bare);
	u64 size = die_size(type);

	*described = (struct value_type){ type_name(type), CLASS_HEX, 64 };
	if (!size || size > sizeof(u64) ||
	    (tag != DW_TAG_pointer_type && tag != DW_TAG_base_type &&
	     tag != DW_TAG_enumeration_type))
		return false;
	described->bits = 8 * size;
	described->class = tag == DW_TAG_pointer_type ?
				   CLASS_POINTER :
				   class_of_integer(&bare, described->name, name);
	if (tag == DW_TAG_enumeration_type)
		described->set = add_enum(planner, &bare);
	return true;
}

/* If @type is a struct with a single member that fills it, replaces it with the member's type. */
static bool unwrap(Dwarf_Die *type)
{
	Dwarf_Die bare, member, next, inner;

	if (die_peel_type(type, &bare) != DW_TAG_structure_type || dwarf_child(&bare, &member) ||
	    !dwarf_siblingof(&member, &next) || dwarf_hasattr(&member, DW_AT_bit_size) ||
	    !die_type(&member, &inner) || die_size(&inner) != die_size(type))
		return false;
	*type = inner;
	return true;
}

/* As describe_type(), but a struct around one number, such as kuid_t, stands for that number. */
bool describe_value(struct planner *planner, Dwarf_Die *type, const char *name,
		    struct value_type *described)
{
	Dwarf_Die inner = *type;
	bool is_scalar;

	for (u32 depth = 0; depth < MAX_NESTING && unwrap(&inner); depth++)
		;
	is_scalar = describe_type(planner, &inner, name, described);
	described->name = type_name(type);
	return is_scalar;
}
