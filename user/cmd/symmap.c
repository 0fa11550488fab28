// SPDX-License-Identifier: GPL-2.0-only
/* kmag symmap: lists the source path of each of a kernel's functions. */
#include "cli/load-options.h"
#include "cli/output-options.h"
#include "cli/verb.h"
#include "render/export/write-symmap.h"

/* clang-format off */
static const struct option own_options[] = {
	{ "rooted", 0, NULL, OPT_FLAG(struct symmap_options, rooted),
	  "start each source path with a slash" },
	{},
};
/* clang-format on */

static int run_symmap(void *options, const struct arguments *arguments)
{
	return write_symmap(options);
}

static const struct option_group groups[] = {
	{ "Map", own_options },
	{ "", output_options, offsetof(struct symmap_options, output) },
	{ "Debug files", debug_options, offsetof(struct symmap_options, debug) },
	{},
};

const struct verb symmap_verb = {
	.name = "symmap",
	.synopsis = "",
	.summary = "Write name|path for every function of a kernel, by default the running one",
	.groups = groups,
	VERB_OPTIONS(struct symmap_options, .output = "-"),
	.run = run_symmap,
};
