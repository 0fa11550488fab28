// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/debug-finder.h"
#include "debuginfo/probe/planner.h"
#include "debuginfo/symbol-lookup.h"
#include "util/intern.h"
#include "util/text.h"

/* Returns the compilation unit of the function whose symbol is at @start, or NO_UNIT. */
Dwarf_Off planner_unit_at(const struct planner *planner, u64 start)
{
	return unit_index_find(&planner->units, debug_file_dwarf_address(planner->file, start));
}

static struct bytes kernel_btf(struct planner *planner)
{
	const struct profile *profile = planner->profile;
	struct debug_finder finder;

	if (!planner->kernel) {
		finder_init(&finder, planner->search, profile);
		planner->kernel = find_debug_or_code_file(
			&finder, profile, profile_kernel(profile) - profile->objects.at);
		finder_free(&finder);
	}
	return planner->kernel ? planner->kernel->btf : (struct bytes){};
}

/* Returns a text with the names of all types that --vars and --when may need. */
static const char *wanted_types(const struct probe_request *request)
{
	if (!request->linespecs.nr)
		return "";
	return internf("task_struct %s %s", join(&request->variables, " "),
		       request->condition ?: "");
}

/* For a file without DWARF: describes its @symbols in @unit. Returns false if it has no types. */
bool planner_open_btf(struct planner *planner, const index_list *symbols, struct memory_unit *unit)
{
	struct debug_file *file = planner->file;

	if (!symbols->nr)
		return false;
	if (btf_unit_open(unit, file,
			  file->is_module && file->btf.at ? kernel_btf(planner) : (struct bytes){},
			  symbols, wanted_types(planner->request)))
		return true;
	add_once(&planner->untyped, planner->profile->objects.at[planner->object].name);
	return false;
}

/*
 * Converts @address to a @location. Returns false outside code, and for init code that was freed
 * before the trace starts.
 */
bool planner_locate(const struct planner *planner, u64 address, struct location *location)
{
	location->object = planner->object;
	vec_for_each(section, &planner->file->text)
		if (address - section->address < section->size)
			return (!section->init || planner->with_init) &&
			       debug_file_locate(planner->file, address, location);
	return false;
}

struct point *planner_add_point(struct planner *planner, enum kmag_point_type type,
				const struct elf_symbol *symbol, u64 address)
{
	struct trace *trace = planner->trace;
	const char *name = intern(symbol->name);
	struct location entry = {}, at = {};

	planner_locate(planner, symbol->address, &entry);
	planner_locate(planner, address, &at);
	return trace_add_point(
		trace, (struct point){ .type = type,
				       .function = profile_function(planner->profile, name, entry),
				       .offset = at.offset - entry.offset,
				       .name = source_name(name),
				       .first_variable = trace->variables.nr });
}

/* Adds @variable to the latest probe point. */
void planner_add_variable(struct planner *planner, struct variable variable)
{
	struct trace *trace = planner->trace;

	vec_push(&trace->variables, variable);
	trace->points.at[trace->points.nr - 1].nr_variables++;
}

/* Appends a fetch op to the trace, unless it adds or shifts by 0. */
void emit_op(struct planner *planner, enum kmag_opcode code, u64 arg)
{
	if (arg || (code != KMAG_OP_ADD && code != KMAG_OP_SHIFT_LEFT &&
		    code != KMAG_OP_SHIFT_RIGHT && code != KMAG_OP_SHIFT_SIGNED))
		vec_push(&planner->trace->ops, { code, arg });
}

void planner_omit_secret(struct planner *planner, const char *what)
{
	add_once(&planner->secrets, intern(what));
}
