// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs the planner on each object's debug file, and then checks that all that was asked for was
 * found.
 */
#include <sys/mman.h>

#include "debuginfo/debug-finder.h"
#include "debuginfo/probe/plan-calls.h"
#include "debuginfo/probe/plan-drops.h"
#include "debuginfo/probe/plan-entries.h"
#include "debuginfo/probe/plan-lines.h"
#include "debuginfo/probe/plan.h"
#include "debuginfo/probe/value-types.h"
#include "debuginfo/visit-files.h"
#include "model/caption.h"
#include "model/selection.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define SECRETS_NAMED 8

static void note_secrets(const struct planner *planner)
{
	/* In the whole kernel they are many, and the trace marks those that it meets. */
	if (planner->secrets.nr && !planner->request->is_whole)
		note("left out what may be secret: %s; to capture one, name it with %s",
		     join_some(&planner->secrets, ", ", SECRETS_NAMED),
		     planner->request->linespecs.nr ?
			     "--vars" :
		     planner->request->structure ?
			     "--members, or with --at and --vars" :
			     "--at and --vars, or for a result with --function");
}

static int plan_points(struct planner *planner)
{
	const struct probe_request *request = planner->request;
	const struct debug_file *file = planner->file;
	bool is_chosen = file->is_module || request->with_vmlinux;

	if (is_chosen && request->calls && plan_calls(planner))
		return -1;
	/* An instruction is probed only in a module whose build is known, which is a loaded one. */
	planner->with_init = false;
	if (is_chosen && request->linespecs.nr &&
	    (file->dwarf ? plan_lines : plan_entries)(planner))
		return -1;
	return request->drops && !file->is_module ? plan_drops(planner) : 0;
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
	vec_for_each(name, &planner->request->coming)
		planner->with_init |= file->is_module &&
				      *name == planner->profile->objects.at[object].name;
	if (!file->dwarf)
		return plan_points(planner);
	/* Only the start of most units is read, so read-ahead would fetch the file in vain. */
	advise_pages(file->sections[DEBUG_INFO], MADV_RANDOM);
	unit_index_free(&planner->units);
	planner->units = unit_index_from_dies(file);
	return plan_points(planner);
}

static int plan_objects(struct planner *planner)
{
	const struct probe_request *request = planner->request;
	u32 flags = VISIT_CODE_FILES |
		    (request->with_vmlinux || request->drops ? VISIT_VMLINUX : 0);
	struct missing_files missing;

	if (visit_debug_files(planner->profile, planner->search, flags, plan_object, planner,
			      &missing))
		return missing.any ? fail("tracing needs the kernel's symbols, but there is %s",
					  missing.any) :
				     -1;
	planner->missing_dwarf = missing.dwarf;
	if (missing.any && !planner->trace->points.nr)
		return fail("nothing was found to trace, and there is %s",
			    missing.dwarf ?: missing.any);
	if (missing.any)
		note("some functions are left out, because there is %s", missing.any);
	return 0;
}

static int explain_failure(const struct planner *planner, int err)
{
	if (err && planner->missing_dwarf &&
	    (planner->request->linespecs.nr || planner->untyped.nr))
		set_error("%s. Lines, inlined functions%s are unknown, because there is %s",
			  last_error(),
			  planner->untyped.nr ? " and all variables" : " and local variables",
			  planner->missing_dwarf);
	return err;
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
	const struct probe_request *request = planner->request;

	vec_for_each(spec, &request->linespecs)
		if (check_found(
			    planner, "at", *spec,
			    "no such code is in the kernel or in the modules that were searched"))
			return -1;
	if (!trace_has_points(planner->trace, KMAG_POINT_LINE))
		return fail("that code runs only while the kernel or its module starts");
	vec_for_each(variable, &request->variables)
		if (check_found(planner, "vars", *variable, "not found"))
			return -1;
	return check_found(planner, "when", request->condition, "not found");
}

static int check_struct(const struct planner *planner)
{
	const struct trace *trace = planner->trace;

	if (!trace_has_points(trace, KMAG_POINT_CALL))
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

static int check_roots(const struct planner *planner)
{
	vec_for_each(glob, &planner->request->filter->under) {
		bool is_planned = false;

		vec_for_each(point, &planner->trace->points)
			is_planned |= point->is_root &&
				      one_pattern_matches(*glob, point_function_id(planner->profile,
										   point));
		if (!is_planned)
			return fail(
				"--under %s needs that function hooked, but it is misspelt or inlined, or --module leaves it out",
				*glob);
	}
	return 0;
}

static int check_calls(const struct planner *planner)
{
	if (check_roots(planner))
		return -1;
	vec_for_each(glob, &planner->request->filter->functions) {
		if (planner_has_found(planner, *glob))
			continue;
		set_error(
			"no function matches '%s': it is misspelt, or its module is neither loaded nor named with --module, or it was inlined, and only --at can trace it",
			*glob);
		if (!trace_has_points(planner->trace, KMAG_POINT_CALL))
			return -1;
		note("%s", last_error());
	}
	if (planner->trace->structure)
		return check_struct(planner);
	return trace_has_points(planner->trace, KMAG_POINT_CALL) ?
		       0 :
		       fail("no function matches all of those options; leave one of them out");
}

static int check_plan(const struct planner *planner)
{
	if (planner->request->calls && check_calls(planner))
		return -1;
	return planner->request->linespecs.nr ? check_lines(planner) : 0;
}

static void planner_free(struct planner *planner)
{
	vec_free(&planner->untyped);
	debug_file_close(planner->kernel);
	vec_free(&planner->secrets);
	keymap_free(&planner->sets);
	keymap_free(&planner->hosts);
	keymap_free(&planner->found);
	vec_free(&planner->failures);
	vec_free(&planner->enums);
	vec_free(&planner->jumps);
	unit_index_free(&planner->units);
}

int debuginfo_plan(struct profile *profile, const struct debug_search *search,
		   const struct probe_request *request)
{
	__cleanup(planner_free) struct planner planner = { profile, &profile->trace, request,
							   search };

	profile->trace.structure = request->structure;
	profile->trace.is_whole = request->is_whole;
	if (plan_objects(&planner) || explain_failure(&planner, check_plan(&planner)))
		return -1;
	note_secrets(&planner);
	if (planner.untyped.nr)
		note("no arguments or results are captured in %s, since neither DWARF nor BTF gives their types",
		     join_some(&planner.untyped, ", ", MAX_OBJECTS_NAMED));
	return 0;
}

/* Adds the calls of the module @object, which is being loaded, to a plan that is in use. */
int debuginfo_plan_module(struct profile *profile, const struct debug_search *search,
			  const struct probe_request *request, u32 object)
{
	__cleanup(planner_free) struct planner planner = { profile, &profile->trace, request,
							   search, .with_init = true };
	struct debug_finder finder;
	struct debug_file *file;
	int err;

	vec_for_each(constant, &profile->trace.constants)
		planner.earlier_sets = MAX(planner.earlier_sets, constant->set);
	finder_init(&finder, search, profile);
	file = find_debug_or_code_file(&finder, profile, object);
	err = file ? plan_object(file, object, &planner) :
		     fail("its file was not found; give --debug-dir");
	debug_file_close(file);
	finder_free(&finder);
	return err;
}
