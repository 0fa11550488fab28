// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/die.h"
#include "util/intern.h"

/* Returns a numeric @attribute, which may be inherited from an abstract origin, or @otherwise. */
u64 die_number(Dwarf_Die *die, int attribute, u64 otherwise)
{
	Dwarf_Attribute storage;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr_integrate(die, attribute, &storage), &value) ? otherwise :
											 value;
}

/* Gets the DW_AT_type of @die. Returns false for void. */
bool die_type(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute storage;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &storage), type) != NULL;
}

/* Gets @type without its typedefs and qualifiers. Returns the result's tag, or 0 for void. */
int die_peel_type(Dwarf_Die *type, Dwarf_Die *bare)
{
	return dwarf_peel_type(type, bare) ? 0 : dwarf_tag(bare);
}

u64 die_size(Dwarf_Die *type)
{
	Dwarf_Word size;

	return dwarf_aggregate_size(type, &size) ? 0 : size;
}

u64 member_bit_offset(Dwarf_Die *member)
{
	u64 offset = 8 * die_number(member, DW_AT_data_member_location, 0);

	/* Before DWARF 4, a bitfield's offset counts from the top bit of its storage unit. */
	if (dwarf_hasattr(member, DW_AT_bit_offset))
		offset += 8 * die_number(member, DW_AT_byte_size, 0) -
			  die_number(member, DW_AT_bit_offset, 0) -
			  die_number(member, DW_AT_bit_size, 0);
	return die_number(member, DW_AT_data_bit_offset, offset);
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
	if (die_type(type, &next))
		inner = name_within(&next, depth + 1);
	if (tag == DW_TAG_pointer_type)
		return internf(has_suffix(inner, "*") ? "%s*" : "%s *", inner);
	if (tag == DW_TAG_array_type && die_type(type, &next))
		return internf("%s[%" PRIu64 "]", inner, die_size(type) / (die_size(&next) ?: 1));
	return tag == DW_TAG_const_type && !has_suffix(inner, "*") ? internf("const %s", inner) :
								     inner;
}

/* Returns @type roughly as C spells it; interned. */
const char *type_name(Dwarf_Die *type)
{
	return intern(name_within(type, 0));
}

/* Like dwarf_decl_file(), which in elfutils 0.188 rejects clang's number 0 for the unit's own file. */
const char *die_source_file(Dwarf_Die *die)
{
	Dwarf_Attribute file;
	Dwarf_Files *files;
	Dwarf_Word number;
	Dwarf_Die unit;

	if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &file), &number) ||
	    !dwarf_cu_die(file.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
	    dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;
	return dwarf_filesrc(files, number, NULL, NULL);
}

/* Returns where a function or an inlined copy of it starts, or 0 if it has no code. */
u64 die_entry_pc(Dwarf_Die *function)
{
	Dwarf_Addr base, start, end;

	if (!dwarf_entrypc(function, &start))
		return start;
	/* Of a function in several ranges, the hot part is listed first. */
	return dwarf_ranges(function, 0, &base, &start, &end) > 0 ? start : 0;
}
