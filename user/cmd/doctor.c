// SPDX-License-Identifier: GPL-2.0-only
/* kmag doctor: checks this machine for what recording and drawing need. */
#include "cli/load-options.h"
#include "cli/verb.h"
#include "debuginfo/search-report.h"
#include "graph/load.h"
#include "record/identity.h"
#include "record/machine.h"
#include "render/image.h"

#define LINE "%-5s %-15s %s\n"

/* Prints each object's debug file, or else the places in which it was not found. */
static void print_debug_files(const struct profile *profile, const struct debug_search *search)
{
	__cleanup(search_reports_free)
		search_report_list reports = debuginfo_search(profile, search);

	vec_for_each(report, &reports) {
		printf(LINE, report->is_found ? "ok" : "warn", "debug files", report->text);
		vec_for_each(place, &report->places)
			printf(LINE, "", place == report->places.at ? "  searched" : "", *place);
	}
}

static int check_recording(const char *path, const struct debug_search *search)
{
	__cleanup(profile_free) struct profile profile = {};

	if (read_unresolved(path, &profile))
		return -1;
	print_debug_files(&profile, search);
	return 0;
}

static int check_dot(const char **found)
{
	*found = "installed";
	return image_check_tool(&(struct image){ .tool = TOOL_DOT, .format = IMAGE_SVG });
}

static int check_gnuplot(const char **found)
{
	*found = "installed";
	return image_check_tool(&(struct image){ .tool = TOOL_GNUPLOT, .format = IMAGE_SVG });
}

/* A check sets @found if it passes, and the error if not. */
static const struct check {
	const char *name;
	int (*run)(const char **found);
	bool essential; /* recording is impossible without it */
} checks[] = {
	{ "privileges", check_privileges, true },
	{ "kernel options", check_kernel_options, true },
	{ "ftrace", check_ftrace_enabled, true },
	{ "lockdown", check_lockdown, true },
	{ "module options", check_module_options },
	{ "module", check_module },
	{ "signing", check_signing },
	{ "tracefs", check_tracefs },
	{ "headers", check_headers },
	{ "debugfs", check_debugfs },
	{ "dot", check_dot },
	{ "gnuplot", check_gnuplot },
};

static int run_doctor(void *search, const struct arguments *arguments)
{
	__cleanup(profile_free) struct profile running = {};
	u32 failures = 0;

	if (arguments->operands.nr)
		return check_recording(arguments->operands.at[0], search);
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		const struct check *check = &checks[i];
		const char *found, *if_failed = check->essential ? "FAIL" : "warn";
		int err = check->run(&found);

		printf(LINE, err ? if_failed : "ok", check->name, err ? last_error() : found);
		failures += err && check->essential;
	}
	identify_objects(&running);
	print_debug_files(&running, search);
	puts("For the debug files of a recording, run: kmag doctor FILE");
	fflush(stdout);
	if (failures)
		return fail(
			"%u thing%s in the way of recording on this machine; reading files works all the same",
			failures, failures == 1 ? " is" : "s are");
	return 0;
}

static const struct option_group groups[] = {
	{ "Debug files", debug_options },
	{},
};

const struct verb doctor_verb = {
	.name = "doctor",
	.synopsis = "[FILE]",
	.summary = "Check what recording and drawing need, and say how to get what is missing",
	.groups = groups,
	VERB_OPTIONS(struct debug_search),
	.max_operands = 1,
	.run = run_doctor,
};
