// SPDX-License-Identifier: GPL-2.0-only
#include "cli/output-options.h"
#include "graph/diff.h"
#include "render/draw.h"
#include "util/outfile.h"
#include "util/text.h"

#define OVERVIEW_ROWS 20

static const struct grouping *grouping;
static const char *graph_path, *flame_path;

static int parse_grouping(const char *text, void *result)
{
	grouping = choose(text, diff_groupings, sizeof(*diff_groupings));
	return grouping ? 0 : -1;
}

/* clang-format off */
static const struct option options[] = {
	{ "by", 0, "function|edge", parse_grouping, NULL, "list all changes of one kind, not the top of both" },
	{ "output", 'o', "FILE", parse_string, &graph_path, "also draw a graph: .svg, .pdf, .png, .dot or .html" },
	{ "flame", 0, "FILE", parse_string, &flame_path, "also draw a flame graph: .svg; needs chains" },
	{},
};
/* clang-format on */

static void print_overview(const struct graph *diff)
{
	render_heading(stdout, diff);
	for (const struct grouping *by = diff_groupings; by->name; by++) {
		struct table table;
		u32 all;

		report_build(&table, diff, by);
		all = table.rows.nr;
		table.rows.nr = MIN(all, row_limit ?: OVERVIEW_ROWS);
		printf("\n# %s %s%s changed", grouped(all).text, by->name, plural(all));
		if (all > table.rows.nr)
			printf("; these lead to most of it (all: --by %s)", by->name);
		putchar('\n');
		render_rows(stdout, &table);
		vec_free(&table.rows);
	}
}

static void print_changes(const struct graph *diff)
{
	if (!grouping && table_format->render == render_table)
		print_overview(diff);
	else
		print_table(stdout, diff, grouping ?: diff_groupings);
}

static bool is_stdout(const char *path)
{
	return path && outfile_is_stdout(path);
}

static int compare(const struct arguments *arguments, struct comparison *comparison)
{
	u32 flags = table_format->input_flags | (flame_path ? INPUT_NEEDS_CHAINS : 0);
	struct image graph, flame;
	int err =
		prepare_image(&graph, TOOL_DOT, graph_path)	     ?:
			prepare_image(&flame, TOOL_NONE, flame_path) ?:
			comparison_read(comparison, arguments->words.at[1], arguments->words.at[0], flags) ?:
			comparison_select(comparison, flags);

	if (err)
		return err;
	if (!is_stdout(graph_path) && !is_stdout(flame_path))
		print_changes(comparison->graph);
	fflush(stdout);
	if (graph_path && draw_graph(&graph, comparison))
		return -1;
	return flame_path ? draw_flame(&flame, comparison) : 0;
}

static int diff(const struct arguments *arguments)
{
	struct comparison comparison = {};
	int err;

	if (arguments->words.nr != 2)
		return usage_error("name two recordings, BEFORE and AFTER");
	if (graph_path && flame_path && streq(graph_path, flame_path))
		return usage_error("each picture needs a file of its own");
	err = compare(arguments, &comparison);
	comparison_free(&comparison);
	return err;
}

const struct verb diff_verb = {
	.name = "diff",
	.synopsis = "BEFORE AFTER",
	.summary = "Show the functions and edges that are new, gone or changed",
	.options = (const struct option_group[]){ { "Comparison", options },
						  { "", base_options },
						  { "", table_options },
						  { "Call graph", graph_options },
						  INPUT_OPTIONS,
						  {} },
	.max_words = 2,
	.run = diff,
};
