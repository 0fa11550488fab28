// SPDX-License-Identifier: GPL-2.0-only
/* kmag top: shows the kernel's call rates live. */
#include <unistd.h>

#include "cli/record-options.h"
#include "cli/verb.h"
#include "render/text/top-loop.h"

/* clang-format off */
static const struct option own_options[] = {
	{ "interval", 0, "TIME", OPT_INTERVAL(struct top_options, attach.setup.interval_ns),
	  "the time between updates (1s)" },
	{ "sort", 0, "rate|total|name", OPT_ENUM(struct top_options, order, rates_order_names),
	  "sort the functions by calls per second, total calls or name (rate)" },
	{ "batch", 'b', NULL, OPT_FLAG(struct top_options, batch),
	  "print each update as plain text; the default without a terminal" },
	{ "limit", 0, "N|all", OPT_LIMIT(struct top_options, limit),
	  "how many functions each update of --batch lists (20)" },
	{ "count", 'n', "N", OPT_LIMIT(struct top_options, nr_updates),
	  "stop after N updates" },
	{ "duration", 'd', "TIME", OPT_DURATION(struct top_options, duration_ns),
	  "stop after this long, such as 500ms, 5s or 2m" },
	{},
};
/* clang-format on */

static int run_top(void *parsed, const struct arguments *arguments)
{
	struct top_options *options = parsed;

	options->batch |= !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO);
	return recorder_choose_scope(&options->attach.setup, NULL, false) ?:
									    top_run(stdout, options);
}

static const struct option_group groups[] = {
	{ "Display", own_options },
	ATTACH_GROUPS(struct top_options, attach),
	{},
};

const struct verb top_verb = {
	.name = "top",
	.synopsis = "",
	.summary = "Watch call rates live, with each function's callers and callees",
	.groups = groups,
	VERB_OPTIONS(struct top_options,
		     .attach.setup = { .entries = KMAG_ENTRIES_DEFAULT,
				       .interval_ns = NSEC_PER_SEC },
		     .limit = 20, .nr_updates = UINT32_MAX),
	.run = run_top,
};
