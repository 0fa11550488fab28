// SPDX-License-Identifier: GPL-2.0-only
/* C's types, as far as a trace needs them: their names, their sizes and how to show a value. */
#include "debuginfo/probe/planner.h"

u64 number_of(Dwarf_Die *die, int attribute, u64 otherwise)
{
	Dwarf_Attribute storage;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr_integrate(die, attribute, &storage), &value) ? otherwise :
											 value;
}

/* Returns false for void. */
bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute storage;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &storage), type) != NULL;
}

/* Without typedefs and qualifiers. Returns its tag, or 0 for void. */
int bare_type(Dwarf_Die *type, Dwarf_Die *bare)
{
	return dwarf_peel_type(type, bare) ? 0 : dwarf_tag(bare);
}

u64 size_of(Dwarf_Die *type)
{
	Dwarf_Word size;

	return dwarf_aggregate_size(type, &size) ? 0 : size;
}

u64 member_bit_offset(Dwarf_Die *member)
{
	u64 offset = 8 * number_of(member, DW_AT_data_member_location, 0);

	/* Before DWARF 4, from the most significant bit of a unit of storage. */
	if (dwarf_hasattr(member, DW_AT_bit_offset))
		offset += 8 * number_of(member, DW_AT_byte_size, 0) -
			  number_of(member, DW_AT_bit_offset, 0) -
			  number_of(member, DW_AT_bit_size, 0);
	return number_of(member, DW_AT_data_bit_offset, offset);
}

static const char *name_within(Dwarf_Die *type, u32 depth)
{
	const char *name = dwarf_diename(type), *inner = "void";
	int tag = dwarf_tag(type);
	Dwarf_Die next;

	if (tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
	    tag == DW_TAG_enumeration_type)
		return internf("%s %s",
			       tag == DW_TAG_structure_type ? "struct" :
			       tag == DW_TAG_union_type	    ? "union" :
							      "enum",
			       name ?: "{...}");
	if (name || depth == MAX_NESTING)
		return intern(name ?: "?");
	if (tag == DW_TAG_subroutine_type)
		return "function";
	if (type_of(type, &next))
		inner = name_within(&next, depth + 1);
	if (tag == DW_TAG_pointer_type)
		return internf(has_suffix(inner, "*") ? "%s*" : "%s *", inner);
	if (tag == DW_TAG_array_type && type_of(type, &next))
		return internf("%s[%" PRIu64 "]", inner, size_of(type) / (size_of(&next) ?: 1));
	return tag == DW_TAG_const_type && !has_suffix(inner, "*") ? internf("const %s", inner) :
								     inner;
}

const char *type_name(Dwarf_Die *type)
{
	return intern(name_within(type, 0));
}

/* Returns the number of its set of constants. */
static u32 add_enum(struct planner *planner, Dwarf_Die *enumeration)
{
	u32 nr = planner->sets.keys.nr, set;
	Dwarf_Die first;

	if (dwarf_child(enumeration, &first))
		return 0;
	set = 1 + keymap_add(&planner->sets, KEY(KEY_PTR(intern(dwarf_diename(enumeration) ?: "")),
						 KEY_PTR(intern(dwarf_diename(&first) ?: ""))));
	if (set <= nr)
		return set;
	for_each_child(item, enumeration)
		trace_add_constant(planner->trace,
				   (struct constant){ set, number_of(&item, DW_AT_const_value, 0),
						      intern(dwarf_diename(&item) ?: "?") });
	return set;
}

/* The set of the enum with this tag, or with this constant, whose @value is then set; or 0. */
u32 find_constants(struct planner *planner, Dwarf_Die *unit, const char *name, u64 *value)
{
	for_each_child(die, unit) {
		Dwarf_Die item;

		if (dwarf_tag(&die) != DW_TAG_enumeration_type || dwarf_child(&die, &item))
			continue;
		if (!value && is_named(&die, name))
			return add_enum(planner, &die);
		do {
			if (!is_named(&item, name))
				continue;
			if (value)
				*value = number_of(&item, DW_AT_const_value, 0);
			return add_enum(planner, &die);
		} while (!dwarf_siblingof(&item, &item));
	}
	return 0;
}

/* The kernel keeps some enums in plain integers. Returns one of their constants, or NULL. */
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

static enum value_class class_of_integer(Dwarf_Die *bare, const char *type, const char *name)
{
	Dwarf_Die base;
	u64 encoding;

	if (type_of(bare, &base) && bare_type(&base, &base))
		bare = &base;
	encoding = number_of(bare, DW_AT_encoding, DW_ATE_unsigned);
	if (encoding == DW_ATE_boolean)
		return CLASS_BOOL;
	if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
		return CLASS_SIGNED;
	if (strstr(name, "flags") || strstr(name, "mask") || strstr(name, "addr") ||
	    strstr(type, "flags") || strstr(type, "__be") || streq(type, "gfp_t"))
		return CLASS_HEX;
	return CLASS_UNSIGNED;
}

/* Returns false, with only the name filled in, unless a value of @type fits into a word. */
bool describe_type(struct planner *planner, Dwarf_Die *type, const char *name,
		   struct value_type *described)
{
	Dwarf_Die bare;
	int tag = bare_type(type, &bare);
	u64 size = size_of(type);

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
