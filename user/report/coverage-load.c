// SPDX-License-Identifier: GPL-2.0-only
#include "report/coverage-load.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/suggest.h"
#include "util/text.h"

struct wanted_code {
	const struct selection *selection;
	const string_list *sources; /* or NULL */
};

static bool is_shared_header(const char *file)
{
	return skip_prefix(file, "include/") ||
	       (skip_prefix(file, "arch/") && strstr(file, "/include/"));
}

/* Only the names are compared, since a patch and a debug file may give other directories. */
static bool is_among(const string_list *sources, const char *file)
{
	vec_for_each(source, sources)
		if (file && streq(path_base(*source), path_base(file)))
			return true;
	return false;
}

static bool wants_function(const void *context, struct function_id function)
{
	const struct wanted_code *wanted = context;
	const struct selection *selection = wanted->selection;

	/* A patch is matched against all functions of its files, and is narrowed afterwards. */
	if (wanted->sources)
		return is_among(wanted->sources, function.file);
	return selection_has_function(selection, function) &&
	       !function_id_matches(&selection->hide, function);
}

/* The kernel's inline helpers would outnumber the functions of a module that uses them. */
static void drop_inline_helpers(struct coverage *coverage)
{
	u32 nr = 0;

	vec_for_each(function, &coverage->functions) {
		if (function->nodes.nr || !is_shared_header(function->defined.file)) {
			coverage->functions.at[nr++] = *function;
			continue;
		}
		vec_free(&function->modules);
		vec_free(&function->hosts);
	}
	coverage->functions.nr = nr;
}

/* Adds the call sites of all the code that @survey found to @profile. */
void resolve_surveyed(const struct survey *survey, struct profile *profile,
		      const struct debug_search *search)
{
	__autofree index_list functions = {};

	vec_for_each(copy, &survey->copies)
		if (!(profile->functions.at[copy->function].traits & FUNCTION_RESOLVED))
			vec_push(&functions, copy->function);
	if (functions.nr)
		debuginfo_resolve_idle(profile, search, &functions);
}

static int check_modules(const struct profile *profile, const string_list *globs)
{
	__autofree string_list names = {};

	vec_for_each(object, &profile->objects)
		vec_push(&names, object->name);
	vec_for_each(glob, globs) {
		bool found = false;

		vec_for_each(name, &names)
			found |= module_matches(&(string_list){ glob, 1 }, *name);
		if (!found)
			return fail(
				"no module matches '%s', in the recording or among the debug files; give the directory of its .ko with --debug-dir DIR. The nearest that ran are: %s",
				*glob, near_matches(*glob, &names));
	}
	return 0;
}

static int explain_no_code(const struct survey *survey, const struct selection *selection)
{
	if (survey->missing)
		return fail("coverage needs debug information, but there is %s", survey->missing);
	return fail("no function in the debug files matches %s; kmag symmap lists them%s",
		    selection_text(selection) ?: "the recording",
		    selection->modules.nr ?
			    "" :
			    ". If nothing of its module ran, name that with --module");
}

static void add_remark(struct coverage *coverage, const char *remark, u32 flags)
{
	vec_push(&coverage->caption.remarks, remark);
	if (flags & LOAD_EXACT)
		note("%s", remark);
}

static void add_remarks(struct coverage *coverage, u32 flags, bool is_for_patch)
{
	const struct profile *profile = coverage->view->graph->profile;
	__autofree string_list absent = {};

	if (coverage->survey.missing)
		add_remark(coverage,
			   internf("some functions are left out, because there is %s",
				   coverage->survey.missing),
			   flags);
	if (!coverage->can_miss)
		add_remark(coverage,
			   internf("%s, so no function is known to be missed",
				   profile->event   ? "samples show only a part of what ran" :
				   profile->dropped ? "any function may be among the lost calls" :
						      "a trace may lack calls of any function"),
			   flags);
	vec_for_each(copy, &coverage->survey.copies) {
		u32 object = profile->functions.at[copy->function].entry.object;

		if (coverage->survey.objects.at[object].is_absent &&
		    (!is_for_patch || !has_suffix(copy->defined.file, ".h")))
			add_once(&absent, profile->objects.at[object].name);
	}
	if (absent.nr)
		add_remark(
			coverage,
			internf("the recording has no call in %s, which may not have been loaded",
				join_some(&absent, ", ", MAX_OBJECTS_NAMED)),
			flags);
}

/* A recording in which nothing ran has a coverage too. */
static int select_calls(struct coverage *coverage, struct loaded_recording *recording,
			const struct selection *selection, u32 flags)
{
	int err;

	coverage->where.selection =
		(struct selection){ .contexts = selection->contexts, .cpus = selection->cpus };
	/* Only the debug files of the selected code matter, and the survey tells of those. */
	recording->missing_debug = NULL;
	err = recording_select(recording, &coverage->where, flags);
	return err == ERR_EMPTY && !recording->profile.calls ? 0 : err;
}

/**
 * coverage_load - read the recording @path, and judge the functions that @options select
 * @flags: enum load_flags
 * @sources: judge the functions of files with these names instead, and read their calls; or NULL
 *
 * The caller frees @coverage and @recording, which start zeroed, also after a failure.
 */
int coverage_load(struct coverage *coverage, struct loaded_recording *recording, const char *path,
		  const struct load_options *options, u32 flags, const string_list *sources)
{
	const struct selection *selection = &options->selection;
	struct wanted_code wanted = { selection, sources };
	struct profile *profile = &recording->profile;
	int err = recording_read(recording, path, options, sources ? LOAD_ALL_SITES : 0);

	if (err)
		return err;
	survey_profile(&coverage->survey, profile,
		       &(struct survey_request){ &options->debug, &selection->modules, sources,
						 wants_function, &wanted, .with_lines = sources });
	if (check_modules(profile, &selection->modules))
		return -1;
	if (!coverage->survey.copies.nr && !sources)
		return explain_no_code(&coverage->survey, selection);
	if (sources)
		resolve_surveyed(&coverage->survey, profile, &options->debug);
	err = select_calls(coverage, recording, selection, flags);
	if (err)
		return err;

	coverage_judge(coverage, &recording->view, &coverage->where.selection);
	if (!sources && !selection->paths.nr && !selection->functions.nr)
		drop_inline_helpers(coverage);
	caption_init(&coverage->caption, profile, selection_text(selection));
	add_remarks(coverage, flags, sources);
	return 0;
}
