// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/probe/plan-entries.h"
#include "debuginfo/probe/point-variables.h"
#include "util/intern.h"
#include "util/text.h"

/* A split-off part is entered from its own function, which is no new call. */
static index_list entries_of(const struct planner *planner, const char *function)
{
	index_list symbols = {};
	struct location unused;

	vec_for_each(symbol, &planner->file->symbols)
		if (is_symbol_of(symbol->name, function) && symbol->size &&
		    !is_split_part(symbol->name) &&
		    planner_locate(planner, symbol->address, &unused))
			vec_push(&symbols, symbol - planner->file->symbols.at);
	return symbols;
}

/* @unit is NULL if there are no types. */
static void add_entry(struct planner *planner, const struct elf_symbol *symbol, Dwarf_Die *unit)
{
	struct point *point = planner_add_point(planner, KMAG_POINT_LINE, symbol, symbol->address);

	point->at.file = symbol->source ? intern(symbol->source) : NULL;
	if (!unit)
		return;
	for_each_child(die, unit) {
		if (dwarf_tag(&die) != DW_TAG_subprogram)
			break;
		if (die_entry_pc(&die) == symbol->address)
			add_point_variables(
				planner,
				&(struct probe_scope){ symbol->address, symbol, die, { die }, 1 });
	}
}

static void add_entries(struct planner *planner, const struct linespec *spec)
{
	__cleanup(memory_unit_close) struct memory_unit unit = {};
	__autofree index_list symbols = entries_of(planner, spec->function);
	bool has_types = planner_open_btf(planner, &symbols, &unit);

	if (!symbols.nr)
		return;
	planner_mark_found(planner, spec->text);
	vec_for_each(id, &symbols)
		add_entry(planner, &planner->file->symbols.at[*id], has_types ? &unit.root : NULL);
	add_once(
		&planner->profile->warnings,
		intern("hits may be missing: without debug files, the places where a function is inlined have no probe"));
}

int plan_entries(struct planner *planner)
{
	vec_for_each(text, &planner->request->linespecs) {
		struct linespec spec;

		if (parse_linespec(*text, &spec))
			return -1;
		if (spec.function && !spec.line && !planner->request->every_line)
			add_entries(planner, &spec);
	}
	return 0;
}
