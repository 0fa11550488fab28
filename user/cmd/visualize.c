// SPDX-License-Identifier: GPL-2.0-only
/* kernel-magnifier's verbs. Each only spells out a command line of plot or symmap. */
#include <sys/stat.h>

#include "render/draw.h"
#include "util/log.h"

#define THEIR_RECORDING "kernel-magnifier.data"
#define THEIR_IMAGE "kernel-magnifier.pdf"
#define THEIR_HISTOGRAM "kernel-function-calls-sorted.png"
#define THEIR_MAP "symbol-filepath.map"

static const char *image = THEIR_IMAGE, *map;

static int parse_more_than(const char *text, void *result)
{
	u64 *least = result;

	if (parse_count(text, least))
		return -1;
	*least += *least && *least < UINT64_MAX;
	return 0;
}

/* clang-format off */
static const struct option visualize_options[] = {
	{ "filter-filepath", 0, "PATH,...", parse_list, &selection.paths, "the same as --filter" },
	{ "filter-execution-no", 0, "N", parse_more_than, &selection.min_calls,
	  "edges with more than N calls" },
	{ "image-name", 0, "FILE", parse_string, &image, "the call graph (" THEIR_IMAGE ")" },
	{ "symbol-file-path", 0, "FILE", parse_string, &map,
	  "name|path lines (" THEIR_MAP ", if it is there)" },
	{ "debug-kernel-path", 0, "FILE", parse_string, &debug_search.vmlinux,
	  "the kernel's debug file, which goes before any map" },
	{},
};

static const struct option map_options[] = {
	{ "debug-kernel-path", 'k', "FILE", parse_string, &debug_search.vmlinux,
	  "the kernel's debug file, if not that of the running one" },
	{},
};
/* clang-format on */

static int run_as(const struct verb *verb, const char **words)
{
	struct arguments arguments = {};
	int err = parse_options((char **)words, verb->options, &arguments) ? ERR_USAGE :
									     verb->run(&arguments);

	vec_free(&arguments.given);
	vec_free(&arguments.words);
	return err;
}

/* NULL if there is neither. */
static const char *newer_recording(void)
{
	struct stat ours, theirs;
	bool has_ours = !stat(DEFAULT_RECORDING, &ours);
	const char *newer;
	int order;

	if (stat(THEIR_RECORDING, &theirs))
		return has_ours ? DEFAULT_RECORDING : NULL;
	if (!has_ours)
		return THEIR_RECORDING;
	order = CMP(theirs.st_mtim.tv_sec, ours.st_mtim.tv_sec);
	order = order ?: CMP(theirs.st_mtim.tv_nsec, ours.st_mtim.tv_nsec);
	newer = order > 0 ? THEIR_RECORDING : DEFAULT_RECORDING;
	note("reading %s, the newer of the two recordings here", newer);
	return newer;
}

static const char *choose_map(void)
{
	struct stat status;

	if (debug_search.vmlinux)
		return NULL;
	if (map || stat(THEIR_MAP, &status) || !status.st_size)
		return map;
	note("taking source files from " THEIR_MAP);
	return THEIR_MAP;
}

static int visualize(const struct arguments *arguments)
{
	const char *path = arguments->words.nr ? arguments->words.at[0] : newer_recording();

	if (!path)
		return fail("there is no " DEFAULT_RECORDING " or " THEIR_RECORDING
			    " here; make one with: kmag record");
	map = choose_map();
	return run_as(&plot_verb, (const char *[]){ "-o", image, "--histogram", THEIR_HISTOGRAM,
						    "--plain-neighbours", path,
						    map ? "--symmap" : NULL, map, NULL });
}

static int generate_symbol_map(const struct arguments *arguments)
{
	int err = run_as(&symmap_verb, (const char *[]){ "--rooted", "-o", THEIR_MAP, NULL });

	if (!err)
		note("wrote " THEIR_MAP);
	return err;
}

const struct verb visualize_verb = {
	.name = "visualize",
	.synopsis = "[FILE]",
	.summary = "Plot, with kernel-magnifier's options and file names",
	.options = (const struct option_group[]){ { "As in kernel-magnifier", visualize_options },
						  { "Pictures", histogram_options },
						  { "Call graph", graph_options },
						  { "Selection", selection_options },
						  { "Debug files", debug_options },
						  {} },
	.max_words = 1,
	.run = visualize,
};

const struct verb generate_symbol_map_verb = {
	.name = "generate-symbol-map",
	.synopsis = "",
	.summary = "Write kernel-magnifier's " THEIR_MAP,
	.options = (const struct option_group[]){ { "Map", map_options }, {} },
	.run = generate_symbol_map,
};
