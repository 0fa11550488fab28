// SPDX-License-Identifier: GPL-2.0-only
/* Gives each object's debug file its turn, and then sees whether all was found. */
#include <sys/mman.h>

#include "debuginfo/find.h"
#include "debuginfo/probe/planner.h"
#include "debuginfo/walk.h"
#include "util/log.h"

static int range_cmp(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;

	return CMP(a->start, b->start);
}

static void list_units(struct planner *planner)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	planner->units.nr = planner->ranges.nr = 0;
	/* Only the head of most units is read, so reading ahead would read the whole file in vain. */
	advise_pages(planner->file->sections[DEBUG_INFO], MADV_RANDOM);
	while (!dwarf_get_units(planner->file->dwarf, unit, &unit, NULL, NULL, &die, NULL)) {
		Dwarf_Addr base, start, end;

		for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;)
			if (start < end)
				vec_push(&planner->ranges, { start, end, planner->units.nr });
		vec_push(&planner->units, die);
	}
	vec_sort(&planner->ranges, range_cmp);
}

static int address_cmp(const void *key, const void *item)
{
	const struct unit_range *range = item;
	u64 address = *(const u64 *)key;

	return address < range->start ? -1 : address >= range->end;
}

/* Of the function whose symbol is at @start. */
u32 planner_unit_at(const struct planner *planner, u64 start)
{
	u64 address = debug_file_inside(planner->file, start);
	const struct unit_range *range = planner->ranges.nr ? bsearch(&address, planner->ranges.at,
								      planner->ranges.nr,
								      sizeof(*range), address_cmp) :
							      NULL;

	return range ? range->unit : NONE;
}

/* Where a function or an inlined copy starts, or 0 if it has no code. */
u64 entry_of(Dwarf_Die *function)
{
	Dwarf_Addr base, start, end;

	if (!dwarf_entrypc(function, &start))
		return start;
	/* Its hot part comes first. */
	return dwarf_ranges(function, 0, &base, &start, &end) > 0 ? start : 0;
}

/* Returns false for code that has been freed by the time that a trace can start. */
bool planner_locate(const struct planner *planner, u64 address, struct location *location)
{
	location->object = planner->object;
	vec_for_each(section, &planner->file->text)
		if (address - section->address < section->size)
			return !section->init &&
			       debug_file_locate(planner->file, address, location);
	return false;
}

struct point *planner_add_point(struct planner *planner, const struct symbol *symbol, u64 address)
{
	struct trace *trace = planner->trace;
	const char *name = intern(symbol->name);
	struct location entry = {}, at = {};

	planner_locate(planner, symbol->address, &entry);
	planner_locate(planner, address, &at);
	vec_push(&trace->points, { .function = profile_function(planner->profile, name, entry),
				   .offset = at.offset - entry.offset,
				   .name = source_name(name),
				   .first_variable = trace->variables.nr });
	return &trace->points.at[trace->points.nr - 1];
}

/* To the latest point. */
void planner_add_variable(struct planner *planner, struct variable variable)
{
	struct trace *trace = planner->trace;

	vec_push(&trace->variables, variable);
	trace->points.at[trace->points.nr - 1].nr_variables++;
}

static int plan_object(struct debug_file *file, u32 object, void *context)
{
	struct planner *planner = context;

	if (!file->arch)
		return fail("%s is for neither x86-64 nor arm64, which are all that kmag can trace",
			    file->path);
	planner->file = file;
	planner->object = object;
	planner->profile->objects.at[object].build_id = file->build_id;
	if (!file->is_module)
		planner->profile->objects.at[object].machine = intern(file->arch->name);
	list_units(planner);
	return planner->request->places.nr ? plan_lines(planner) : plan_calls(planner);
}

static int plan_objects(struct planner *planner, const struct debug_search *search)
{
	const char *missing;

	if (visit_debug_files(planner->profile, search, planner->request->with_vmlinux, plan_object,
			      planner, &missing))
		return missing ? fail("tracing needs types, but there is %s", missing) : -1;
	if (missing && !planner->trace->points.nr)
		return fail("nothing was found to trace, and there is %s", missing);
	if (missing)
		note("some functions are left out, because there is %s", missing);
	return 0;
}

static int check_found(const struct planner *planner, const char *option, const char *text,
		       const char *why)
{
	if (!text || streq(text, ALL_VARIABLES) || planner_has_found(planner, text))
		return 0;
	vec_for_each(failure, &planner->failures)
		if (failure->text == text)
			why = failure->why;
	return fail("--%s %s: %s; --at FUNCTION --dry-run lists its lines and variables", option,
		    text, why);
}

static int check_lines(const struct planner *planner)
{
	const struct trace_request *request = planner->request;

	vec_for_each(place, &request->places)
		if (check_found(
			    planner, "at", *place,
			    "no such code is in the kernel or in the modules that were searched"))
			return -1;
	if (!planner->trace->points.nr)
		return fail("that code runs only while the kernel or its module starts");
	vec_for_each(variable, &request->variables)
		if (check_found(planner, "vars", *variable, "not found"))
			return -1;
	return check_found(planner, "when", request->condition, "not found");
}

static int check_struct(const struct planner *planner)
{
	const struct trace *trace = planner->trace;

	if (!trace->points.nr)
		return fail(
			"no function that is chosen takes a pointer to a struct %s; check the name, or choose more",
			trace->structure);
	if (!trace->struct_size)
		return fail(
			"the chosen functions only pass struct %s on, and do not know its members; choose more",
			trace->structure);
	for (u32 i = 0; i < planner->enums.nr; i++)
		if (planner->enums.at[i] &&
		    planner->enums.at[i] != conventional_enum(trace->members.at[i].name))
			return fail(
				"--members %s: the chosen functions know no enum or constant '%s'",
				trace->members.at[i].name, planner->enums.at[i]);
	return 0;
}

static int check_calls(const struct planner *planner)
{
	vec_for_each(glob, &planner->request->filter->functions) {
		if (planner_has_found(planner, *glob))
			continue;
		set_error(
			"no function matches '%s': it is misspelt, or its module is not loaded, or it was inlined, and only --at can trace it",
			*glob);
		if (!planner->trace->points.nr)
			return -1;
		note("%s", last_error());
	}
	if (planner->trace->structure)
		return check_struct(planner);
	return planner->trace->points.nr ?
		       0 :
		       fail("no function matches all of those options; leave one of them out");
}

int debuginfo_plan(struct profile *profile, const struct debug_search *search,
		   const struct trace_request *request)
{
	struct planner planner = { profile, &profile->trace, request };
	int err;

	profile->trace.structure = request->structure;
	err = plan_objects(&planner, search) ?:
		      (request->places.nr ? check_lines : check_calls)(&planner);
	if (!err)
		planner_note_secrets(&planner);
	vec_free(&planner.secrets);
	keymap_free(&planner.sets);
	keymap_free(&planner.found);
	vec_free(&planner.failures);
	vec_free(&planner.enums);
	vec_free(&planner.units);
	vec_free(&planner.ranges);
	return err;
}
