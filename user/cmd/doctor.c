// SPDX-License-Identifier: GPL-2.0-only
#include "graph/load.h"
#include "record/identity.h"
#include "record/machine.h"
#include "render/image.h"
#include "util/text.h"

static int check_debug_files(const char **found)
{
	struct profile running = {};

	identify_objects(&running);
	*found = debuginfo_find_vmlinux(&running, &debug_search);
	profile_free(&running);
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

static const struct check {
	const char *name;
	int (*run)(const char **found);
	bool essential; /* for recording */
} checks[] = {
	{ "privileges", check_privileges, true },
	{ "kernel options", check_kernel_options, true },
	{ "ftrace", check_ftrace_enabled, true },
	{ "lockdown", check_lockdown, true },
	{ "module", check_module, true },
	{ "signing", check_signing, true },
	{ "headers", check_headers },
	{ "debugfs", check_debugfs },
	{ "debug files", check_debug_files },
	{ "dot", check_dot },
	{ "gnuplot", check_gnuplot },
};

static int doctor(const struct arguments *arguments)
{
	u32 failures = 0;

	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		const char *found;
		int err = checks[i].run(&found);

		printf("%-5s %-15s %s\n",
		       !err		   ? "ok" :
		       checks[i].essential ? "FAIL" :
					     "warn",
		       checks[i].name, err ? last_error() : found);
		failures += err && checks[i].essential;
	}
	fflush(stdout);
	if (failures)
		return fail(
			"%u thing%s in the way of recording on this machine; reading files works all the same",
			failures, failures == 1 ? " is" : "s are");
	return 0;
}

const struct verb doctor_verb = {
	.name = "doctor",
	.synopsis = "",
	.summary = "Check what recording and drawing need, and say how to get it",
	.options = (const struct option_group[]){ { "Debug files", debug_options }, {} },
	.run = doctor,
};
