// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/output.h"
#include "profile/diff.h"
#include "util/intern.h"
#include "util/text.h"

#define OVERVIEW_ROWS 20

static const struct grouping *grouping;
static const char *graph_path;
static bool normalize;

static int parse_grouping(const char *text, void *result)
{
	grouping = choose(text, diff_groupings, sizeof(*diff_groupings));
	return grouping ? 0 : -1;
}

/* clang-format off */
static const struct option options[] = {
	{ "normalize", 0, NULL, parse_flag, &normalize, "scale AFTER to as many calls as BEFORE has" },
	{ "by", 0, "function|edge", parse_grouping, NULL, "list all of these, not the top of both" },
	{ "output", 'o', "FILE", parse_string, &graph_path, "also draw a graph: .svg, .pdf, .png or .dot" },
	{},
};
/* clang-format on */

static void print_overview(const struct graph *diff)
{
	render_heading(stdout, diff);
	for (const struct grouping *by = diff_groupings; by->name; by++) {
		struct table table;
		u32 all;

		tally(&table, diff, by);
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

static int draw_changes(struct image *image, const struct graph *diff)
{
	vec_for_each(link, &diff->links)
		if (link->shown)
			return draw_graph(image, diff);
	return fail("the two do not differ, so there is no graph to draw");
}

static int compare(const struct arguments *arguments, struct input *before, struct input *after)
{
	u32 flags = table_format->input_flags | INPUT_MAY_BE_EMPTY;
	struct image image;
	struct graph diff;
	int err = prepare_image(&image, TOOL_DOT, graph_path)		    ?:
			  input_load(before, arguments->words.at[0], flags) ?:
			  input_load(after, arguments->words.at[1], flags);

	if (err)
		return err;
	if (before->why_empty && after->why_empty)
		return fail("%s", after->why_empty);

	graph_diff(&diff, &before->graph, &after->graph, normalize);
	diff.title = internf("From %s to %s", arguments->words.at[0], arguments->words.at[1]);
	if (!graph_path || !streq(graph_path, "-"))
		print_changes(&diff);
	fflush(stdout);
	if (graph_path)
		err = draw_changes(&image, &diff);
	graph_free(&diff);
	return err;
}

static int diff(const struct arguments *arguments)
{
	struct input before = {}, after = {};
	int err;

	if (arguments->words.nr != 2)
		return usage_error("name two recordings, BEFORE and AFTER");
	err = compare(arguments, &before, &after);
	input_free(&before);
	input_free(&after);
	return err;
}

const struct verb diff_verb = {
	.name = "diff",
	.synopsis = "BEFORE AFTER",
	.summary = "Show the functions and edges that are new, gone or changed",
	.options = (const struct option_group[]){ { "Comparison", options },
						  { "", table_options },
						  { "", graph_options },
						  INPUT_OPTIONS,
						  {} },
	.max_words = 2,
	.run = diff,
};
