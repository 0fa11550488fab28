// SPDX-License-Identifier: GPL-2.0-only
/* kmag diff: prints and draws the difference between two recordings. */
#include "cli/load-options.h"
#include "cli/output-options.h"
#include "cli/verb.h"
#include "render/draw.h"
#include "render/text/print-counts.h"
#include "util/outfile.h"

struct diff_options {
	const struct grouping *grouping; /* NULL for a summary */
	const char *graph_path, *flame_path;
	bool normalize;
	struct table_options table;
	struct draw_options draw;
	struct load_options load;
};

/* clang-format off */
static const struct option own_options[] = {
	{ "by", 0, "function|edge|path", OPT_CHOICE(struct diff_options, grouping, diff_groupings),
	  "list every changed function or edge, or each new or gone path (the largest)" },
	{ "output", 'o', "FILE", OPT_STRING(struct diff_options, graph_path),
	  "also draw the changes as a call graph: .svg, .pdf, .png, .dot or .html" },
	{ "flame", 0, "FILE", OPT_STRING(struct diff_options, flame_path),
	  "also draw the changes as a flame graph: .svg; needs chains" },
	{},
};
/* clang-format on */

static bool is_stdout(const char *path)
{
	return path && outfile_is_stdout(path);
}

static int run_diff(void *parsed, const struct arguments *arguments)
{
	const struct diff_options *options = parsed;
	const char *graph_path = options->graph_path, *flame_path = options->flame_path;
	u32 flags = options->table.format->load_flags | (flame_path ? LOAD_NEEDS_CHAINS : 0);
	const char *const *paths = arguments->operands.at;
	__cleanup(comparison_free) struct comparison comparison = {};
	struct image graph, flame;
	int err;

	if (arguments->operands.nr != 2)
		return usage_error("name two recordings, BEFORE and AFTER");
	if (graph_path && flame_path && streq(graph_path, flame_path))
		return usage_error("each picture needs a file of its own");
	if (has_flame_options(&options->draw.flame) && !flame_path)
		return usage_error("--zoom and --highlight go with --flame");

	err = prepare_image(&graph, TOOL_DOT, graph_path);
	err = err ?: prepare_image(&flame, TOOL_NONE, flame_path);
	err = err ?: comparison_read(&comparison, paths[1], paths[0], &options->load, flags);
	err = err ?: comparison_select(&comparison, &options->load, options->normalize, flags);
	if (err)
		return err;
	if (!is_stdout(graph_path) && !is_stdout(flame_path))
		err = print_diff(stdout, comparison.view, options->grouping, &options->table);
	if (err)
		return err;
	fflush(stdout);
	if (graph_path && draw_graph(&graph, &comparison, &options->draw))
		return -1;
	return flame_path ? draw_flame(&flame, &comparison, &options->draw) : 0;
}

static const struct option_group groups[] = {
	{ "Comparison", own_options },
	{ "", normalize_options, offsetof(struct diff_options, normalize) },
	{ "", table_options, offsetof(struct diff_options, table) },
	{ "", row_options, offsetof(struct diff_options, table.rows) },
	{ "Call graph", graph_options, offsetof(struct diff_options, draw) },
	{ "Flame graph", flame_options, offsetof(struct diff_options, draw.flame) },
	LOAD_GROUPS(struct diff_options, load),
	{},
};

const struct verb diff_verb = {
	.name = "diff",
	.synopsis = "BEFORE AFTER",
	.summary = "Compare two recordings: the functions and edges that are new, gone or changed",
	.groups = groups,
	VERB_OPTIONS(struct diff_options, .table.format = table_formats),
	.max_operands = 2,
	.run = run_diff,
};
