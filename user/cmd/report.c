// SPDX-License-Identifier: GPL-2.0-only
#include "record/save.h"
#include "render/text/chain-text.h"
#include "render/text/print-trace.h"
#include "report/chain-report.h"
#include "util/outfile.h"

#define DEFAULT_STACKS 3

static const struct grouping *grouping;
static bool tree, stack;

static int parse_grouping(const char *text, void *result)
{
	grouping = choose(text, groupings, sizeof(*groupings));
	return grouping ? 0 : -1;
}

/* clang-format off */
static const struct option options[] = {
	{ "by", 0, "WHAT", parse_grouping, NULL,
	  "function, edge, site, file, dir, module, context or cpu (function)" },
	{ "tree", 0, NULL, parse_flag, &tree, "the call tree; with --above, backtraces; needs chains" },
	{ "stack", 0, NULL, parse_flag, &stack, "the deepest stacks, with each frame's bytes; needs chains" },
	{},
};
/* clang-format on */

static int print_paths(FILE *out, const struct graph *graph)
{
	bool for_people = table_format->render == render_table;
	bool grouped_rows = stack || selection.above.nr;
	struct table table;

	if (stack)
		report_stacks(&table, graph, row_limit ?: DEFAULT_STACKS);
	else if (!selection.above.nr)
		report_call_tree(&table, graph, for_people);
	else if (report_backtraces(&table, graph, row_limit ?: UINT32_MAX))
		return -1;
	if (!table.rows.nr)
		return fail(
			stack ? "nothing that is selected ran on a task's stack, or the recording has no stack depths" :
				"nothing that is selected has a chain");
	if (!grouped_rows)
		table.rows.nr = MIN(table.rows.nr, row_limit ?: UINT32_MAX);

	if (for_people && grouped_rows)
		(stack ? render_stacks : render_backtraces)(out, &table, graph);
	else
		table_format->render(out, &table, graph);
	vec_free(&table.rows);
	return 0;
}

static int write_report(const struct graph *graph)
{
	struct outfile file;
	int err = outfile_open(&file, output_path, 0);

	if (!err && grouping)
		print_table(file.stream, graph, grouping);
	else if (!err)
		err = print_paths(file.stream, graph);
	err = err ?: outfile_commit(&file);
	outfile_abort(&file);
	return err;
}

static int write_trace(const struct input *input)
{
	struct outfile file = {};
	struct trace_view view;
	int err = trace_view_select(&view, &input->profile, input->path) ?:
			  check_trace_reports(&input->profile.trace)	 ?:
			  outfile_open(&file, output_path, privacy_of(&input->profile.trace));

	if (!err) {
		print_trace(file.stream, &view);
		err = outfile_commit(&file);
	}
	outfile_abort(&file);
	trace_view_free(&view);
	return err;
}

static int report(const struct arguments *arguments)
{
	u32 flags = table_format->input_flags | (tree || stack ? INPUT_NEEDS_CHAINS : 0);
	bool counts = grouping || tree || stack;
	struct input input;
	int err;

	if (!!grouping + tree + stack > 1)
		return usage_error("give only one of --by, --tree and --stack");
	if (counts && has_trace_options())
		return usage_error(
			"--by, --tree and --stack show counts, and go with no view of a trace");
	if (!tree && !stack)
		grouping = grouping ?: groupings;
	if (grouping && grouping->needs_source)
		flags |= INPUT_NEEDS_SOURCE;
	if (check_output(output_path))
		return -1;
	err = input_read(&input, input_path(arguments), flags);
	if (!err && (has_trace_options() || (!counts && input.profile.trace.points.nr)))
		err = write_trace(&input);
	else if (!err)
		err = input_select(&input, flags) ?: write_report(&input.graph);
	input_free(&input);
	return err;
}

const struct verb report_verb = {
	.name = "report",
	.synopsis = "[FILE]",
	.summary = "List the counts, or a trace's calls, as a table, TSV or JSON",
	.options = (const struct option_group[]){ { "Report", options },
						  { "", output_options },
						  { "", table_options },
						  { "Of a trace", trace_report_options },
						  { "", focus_options },
						  INPUT_OPTIONS,
						  {} },
	.max_words = 1,
	.run = report,
};
