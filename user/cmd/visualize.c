// SPDX-License-Identifier: GPL-2.0-only
/* kmag visualize: kmag plot, with kernel-magnifier's options and file names. */
#include <sys/stat.h>

#include "cli/load-options.h"
#include "cli/magnifier.h"
#include "cli/output-options.h"
#include "cli/verb.h"
#include "render/plots.h"
#include "util/log.h"

/* "More than N calls" is stored as a minimum of N + 1. As in kernel-magnifier, 0 keeps all. */
static int parse_more_than(const struct option_field *field, const char *text, void *result)
{
	u64 *least = result;

	if (parse_count(field, text, least))
		return -1;
	*least += *least && *least < UINT64_MAX;
	return 0;
}

/* clang-format off */
static const struct option own_options[] = {
	{ "filter-filepath", 0, "PATH,...", OPT_LIST(struct plot_options, load.selection.paths),
	  "the same as --filter" },
	{ "filter-execution-no", 0, "N",
	  OPT_CUSTOM(struct plot_options, load.selection.min_calls, u64, parse_more_than),
	  "only edges (caller/callee pairs) with more than N calls" },
	{ "image-name", 0, "FILE", OPT_STRING(struct plot_options, paths[PLOT_GRAPH]),
	  "draw the call graph into FILE (" MAGNIFIER_IMAGE ")" },
	{ "symbol-file-path", 0, "FILE", OPT_STRING(struct plot_options, load.symmap),
	  "take source paths from these name|path lines (" MAGNIFIER_MAP ", if any)" },
	{ "debug-kernel-path", 0, "FILE", OPT_STRING(struct plot_options, load.debug.vmlinux),
	  "the kernel's debug file; if it is given, no symbol map is used" },
	{},
};
/* clang-format on */

/* Returns the newer of kmag's and kernel-magnifier's default recordings, or NULL for neither. */
static const char *newer_recording(void)
{
	struct stat ours, theirs;
	bool has_ours = !stat(DEFAULT_RECORDING, &ours);
	const char *newer;
	int order;

	if (stat(MAGNIFIER_RECORDING, &theirs))
		return has_ours ? DEFAULT_RECORDING : NULL;
	if (!has_ours)
		return MAGNIFIER_RECORDING;
	order = CMP(theirs.st_mtim.tv_sec, ours.st_mtim.tv_sec);
	order = order ?: CMP(theirs.st_mtim.tv_nsec, ours.st_mtim.tv_nsec);
	newer = order > 0 ? MAGNIFIER_RECORDING : DEFAULT_RECORDING;
	note("reading %s, the newer of the two recordings here", newer);
	return newer;
}

/* Returns the symbol map to use, or NULL to use debug files. */
static const char *choose_map(const struct load_options *load)
{
	struct stat status;

	if (load->debug.vmlinux)
		return NULL;
	if (load->symmap || stat(MAGNIFIER_MAP, &status) || !status.st_size)
		return load->symmap;
	note("taking source files from " MAGNIFIER_MAP);
	return MAGNIFIER_MAP;
}

static int run_visualize(void *parsed, const struct arguments *arguments)
{
	struct plot_options *options = parsed;
	const char *path = arguments->operands.nr ? arguments->operands.at[0] : newer_recording();

	if (!path)
		return fail("there is no " DEFAULT_RECORDING " or " MAGNIFIER_RECORDING
			    " here; make one with: kmag record");
	options->load.symmap = choose_map(&options->load);
	return plot_recording(path, options);
}

static const struct option_group groups[] = {
	{ "As in kernel-magnifier", own_options },
	{ "Pictures", histogram_options, offsetof(struct plot_options, draw) },
	{ "Call graph", graph_options, offsetof(struct plot_options, draw) },
	{ "Selection", selection_options, offsetof(struct plot_options, load) },
	{ "Debug files", debug_options, offsetof(struct plot_options, load.debug) },
	{},
};

const struct verb visualize_verb = {
	.name = "visualize",
	.synopsis = "[FILE]",
	.summary = "Run plot with kernel-magnifier's options and file names",
	.groups = groups,
	VERB_OPTIONS(struct plot_options, .paths[PLOT_GRAPH] = MAGNIFIER_IMAGE,
		     .paths[PLOT_HISTOGRAM] = MAGNIFIER_HISTOGRAM, .draw.plain_neighbours = true),
	.max_operands = 1,
	.run = run_visualize,
};
