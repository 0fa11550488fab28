// SPDX-License-Identifier: GPL-2.0-only
/* kmag doctor: checks this machine for what recording and drawing need. */
#include "cli/load-options.h"
#include "cli/verb.h"
#include "record/identity.h"
#include "record/machine.h"
#include "render/image.h"

static int check_debug_files(const struct debug_search *search, const char **found)
{
	__cleanup(profile_free) struct profile running = {};

	identify_objects(&running);
	*found = debuginfo_find_vmlinux(&running, search);
	return *found ? 0 : -1;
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

/* A check has one of the two functions. It sets @found if it passes, and the error if not. */
static const struct check {
	const char *name;
	int (*run)(const char **found);
	bool essential; /* recording is impossible without it */
	int (*run_with_search)(const struct debug_search *search, const char **found);
} checks[] = {
	{ "privileges", check_privileges, true },
	{ "kernel options", check_kernel_options, true },
	{ "ftrace", check_ftrace_enabled, true },
	{ "lockdown", check_lockdown, true },
	{ "module", check_module, true },
	{ "signing", check_signing, true },
	{ "headers", check_headers },
	{ "debugfs", check_debugfs },
	{ "debug files", .run_with_search = check_debug_files },
	{ "dot", check_dot },
	{ "gnuplot", check_gnuplot },
};

static int run_doctor(void *search, const struct arguments *arguments)
{
	u32 failures = 0;

	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		const struct check *check = &checks[i];
		const char *found, *if_failed = check->essential ? "FAIL" : "warn";
		int err = check->run ? check->run(&found) : check->run_with_search(search, &found);

		printf("%-5s %-15s %s\n", err ? if_failed : "ok", check->name,
		       err ? last_error() : found);
		failures += err && check->essential;
	}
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
	.synopsis = "",
	.summary = "Check what recording and drawing need, and say how to get what is missing",
	.groups = groups,
	VERB_OPTIONS(struct debug_search),
	.run = run_doctor,
};
