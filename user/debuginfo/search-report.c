// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/debug-finder.h"
#include "debuginfo/search-report.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

static struct search_report report_missing(const struct debug_finder *finder,
					   const struct object *object, bool has_code)
{
	bool is_vmlinux = object_is_vmlinux(object);
	struct search_report report = {};

	if (is_vmlinux && finder->search->vmlinux && !has_code)
		return (struct search_report){ .text = intern(last_error()) };
	report.text = internf("no debug file for %s %s; install %s, or give %s%s%s",
			      is_vmlinux ? "Linux" : "the module",
			      is_vmlinux ? finder->release : object->name,
			      debug_package(finder->release),
			      is_vmlinux ? "--vmlinux FILE" : "--debug-dir DIR",
			      finder->rejected ? ". " : "", finder->rejected ?: "");
	vec_for_each(path, &finder->tried)
		add_once(&report.places, *path);
	for (u32 i = 0; !is_vmlinux && i < finder->module_dirs.nr; i++)
		add_once(&report.places, finder->module_dirs.at[i]);
	return report;
}

static void add_report(search_report_list *reports, struct debug_finder *finder,
		       const struct profile *profile, u32 object)
{
	struct debug_file *file = find_debug_or_code_file(finder, profile, object);

	if (file && file->dwarf)
		vec_push(reports, { true, intern(file->path) });
	else
		vec_push(reports, report_missing(finder, &profile->objects.at[object], file));
	if (file && !file->dwarf)
		vec_push(reports, { true, internf("%s has the code, for callers and source paths",
						  file->path) });
	debug_file_close(file);
}

/* Returns the reports for each object of @profile that needs a debug file. */
search_report_list debuginfo_search(const struct profile *profile,
				    const struct debug_search *search)
{
	search_report_list reports = {};
	struct debug_finder finder;

	finder_init(&finder, search, profile);
	/* The kernel goes first, since its modules may lie beside it. */
	for (int vmlinux = 1; vmlinux >= 0; vmlinux--)
		vec_for_each(object, &profile->objects)
			if (object_is_vmlinux(object) == vmlinux && object_needs_source(object))
				add_report(&reports, &finder, profile,
					   object - profile->objects.at);
	finder_free(&finder);
	return reports;
}

void search_reports_free(search_report_list *reports)
{
	vec_for_each(report, reports)
		vec_free(&report->places);
	vec_free(reports);
}
