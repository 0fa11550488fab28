// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/probe/name-lookup.h"

static bool find_in(Dwarf_Die *block, const char *name, Dwarf_Die *found)
{
	for_each_child(die, block) {
		int tag = dwarf_tag(&die);

		if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
		    die_is_named(&die, name) && !dwarf_hasattr(&die, DW_AT_declaration)) {
			*found = die;
			return true;
		}
	}
	return false;
}

/*
 * Searches from the innermost block outwards, and then the unit's globals. A copy of a function
 * may omit variables that it does not use, so each block's abstract origin is searched too.
 */
bool find_variable(struct probe_scope *scope, const char *name, Dwarf_Die *found)
{
	Dwarf_Attribute storage;
	Dwarf_Die other;

	for (u32 i = scope->nr_blocks; i--;)
		if (find_in(&scope->blocks[i], name, found) ||
		    (dwarf_formref_die(dwarf_attr(&scope->blocks[i], DW_AT_abstract_origin,
						  &storage),
				       &other) &&
		     find_in(&other, name, found)))
			return true;
	return find_in(dwarf_diecu(&scope->function, &other, NULL, NULL), name, found);
}

/* gcc spells some integer types otherwise than people and clang do. */
static bool is_spelt(Dwarf_Die *type, const char *name)
{
	static const char *const spellings[][2] = {
		{ "long", "long int" },
		{ "short", "short int" },
		{ "long long", "long long int" },
		{ "unsigned", "unsigned int" },
		{ "unsigned long", "long unsigned int" },
		{ "unsigned short", "short unsigned int" },
		{ "unsigned long long", "long long unsigned int" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++)
		if (streq(name, spellings[i][0]) && die_is_named(type, spellings[i][1]))
			return true;
	return die_is_named(type, name);
}

static bool is_type_named(Dwarf_Die *type, const char *name)
{
	switch (dwarf_tag(type)) {
	case DW_TAG_base_type:
		return is_spelt(type, name);
	case DW_TAG_typedef:
		return die_is_named(type, name);
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
	case DW_TAG_enumeration_type:
		return strchr(name, ' ') && die_is_named(type, strchr(name, ' ') + 1) &&
		       streq(type_name(type), name) && !dwarf_hasattr(type, DW_AT_declaration);
	default:
		return false;
	}
}

static bool find_type_in(Dwarf_Die *unit, const char *name, Dwarf_Die *found)
{
	for_each_child(die, unit) {
		if (is_type_named(&die, name)) {
			*found = die;
			return true;
		}
	}
	return false;
}

/* @name is as in C, such as "struct sock" or "u32". The function's own source file comes first. */
bool find_type(const struct planner *planner, struct probe_scope *scope, const char *name,
	       Dwarf_Die *found)
{
	Dwarf *dwarf = planner->file->dwarf;
	Dwarf_CU *next = NULL;
	Dwarf_Die unit;

	name = skip_prefix(name, "const ") ?: name;
	if (find_type_in(dwarf_diecu(&scope->function, &unit, NULL, NULL), name, found))
		return true;
	while (dwarf && !dwarf_get_units(dwarf, next, &next, NULL, NULL, &unit, NULL))
		if (find_type_in(&unit, name, found))
			return true;
	return false;
}
