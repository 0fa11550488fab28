// SPDX-License-Identifier: GPL-2.0-only
/* kmag report: prints a recording's counts or times, or the reports on its trace. */
#include "cli/load-options.h"
#include "cli/output-options.h"
#include "cli/verb.h"
#include "record/save.h"
#include "render/output-path.h"
#include "render/text/print-counts.h"
#include "render/text/print-times.h"
#include "render/text/print-trace.h"

struct report_options {
	const struct grouping *grouping; /* NULL unless --by is given */
	bool tree, stack, all;
	const char *output;
	struct table_options table;
	struct trace_report_options trace;
	struct load_options load;
};

/* clang-format off */
static const struct option own_options[] = {
	{ "by", 0, "WHAT", OPT_CHOICE(struct report_options, grouping, groupings),
	  "sum by function, edge, site, file, dir, module, context, cpu or task" },
	{ "tree", 0, NULL, OPT_FLAG(struct report_options, tree),
	  "print the call tree, or with --above the backtraces; needs chains" },
	{ "stack", 0, NULL, OPT_FLAG(struct report_options, stack),
	  "print the deepest stacks, with the size of each frame; needs chains" },
	{},
};

static const struct option flight_options[] = {
	{ "unusual", 0, NULL, OPT_FLAG(struct report_options, trace.reports[REPORT_UNUSUAL]),
	  "compare the system call that set it off with the others of its kind" },
	{ "all", 0, NULL, OPT_FLAG(struct report_options, all),
	  "list all calls in order, and not only those that led to the trigger" },
	{},
};
/* clang-format on */

static int report_counts(const struct graph_view *view, const struct report_options *options)
{
	__cleanup(outfile_abort) struct outfile file = {};
	int err;

	if (outfile_open(&file, options->output, 0))
		return -1;
	if (options->tree || options->stack)
		err = print_chains(file.stream, view, options->stack, &options->table);
	else
		err = print_grouping(file.stream, view, options->grouping ?: groupings,
				     &options->table);
	return err ?: outfile_commit(&file);
}

static int report_trace(const struct loaded_recording *recording,
			const struct report_options *options)
{
	const struct profile *profile = &recording->profile;
	__cleanup(trace_view_free) struct trace_view view = {};
	__cleanup(outfile_abort) struct outfile file = {};
	struct focus focus = options->trace.focus;
	int err;

	focus.is_on_trigger = !options->all && (options->trace.reports[REPORT_FLOW] ||
						!options->trace.reports[REPORT_UNUSUAL]);
	err = trace_view_select(&view, profile, recording->path, &options->load, &focus,
				trace_reports_use(&profile->trace, &options->trace));
	err = err ?: check_trace_reports(view.trace, &options->trace, &options->table);
	err = err ?: check_unusual(&view, &options->trace);
	err = err ?: outfile_open(&file, options->output, trace_privacy_flags(&profile->trace));
	if (err)
		return err;
	print_trace(file.stream, &view, &options->trace, &options->table);
	return outfile_commit(&file);
}

static int report_times(struct loaded_recording *recording, const struct report_options *options,
			u32 flags)
{
	static const struct weight_choice by_time = { "time", &metric_time };
	__cleanup(outfile_abort) struct outfile file = {};
	struct load_options load = options->load;
	int err;

	if (load.weight)
		return usage_error("--times shows every kind of time; leave out --weight");
	load.weight = &by_time;
	err = recording_select(recording, &load, flags | LOAD_SHOWS_ACCOUNT);
	err = err ?: outfile_open(&file, options->output, 0);
	if (err)
		return err;
	print_times(file.stream, &recording->view, &options->table);
	return outfile_commit(&file);
}

static int run_report(void *parsed, const struct arguments *arguments)
{
	const struct report_options *options = parsed;
	bool has_row_options = chooses_rows(&options->table.rows);
	int nr_count_reports =
		(options->grouping || has_row_options) + options->tree + options->stack;
	bool wants_trace = has_trace_options(&options->trace) || options->all;
	u32 flags = options->table.format->load_flags;
	__cleanup(recording_free) struct loaded_recording recording = {};
	int err;

	if (has_row_options && (options->tree || options->stack || wants_trace))
		return usage_error("--sort and --grep go only with the tables of --by");
	if (nr_count_reports > 1)
		return usage_error("give only one of --by, --tree and --stack");
	if (nr_count_reports && wants_trace)
		return usage_error(
			"--by, --tree and --stack show counts, and go with no view of a trace");
	if (options->tree || options->stack)
		flags |= LOAD_NEEDS_CHAINS;
	if (options->grouping && options->grouping->needs_source)
		flags |= LOAD_NEEDS_SOURCE;
	if (options->grouping && streq(options->grouping->name, "cpu"))
		flags |= LOAD_BY_CPU;
	if (options->grouping && options->grouping->needs_tasks)
		flags |= LOAD_NEEDS_TASKS;
	if (wants_trace)
		flags |= LOAD_KEEP_CALLS;

	err = check_output_path(options->output);
	if (!err)
		err = recording_read(&recording, recording_operand(arguments, 0), &options->load,
				     flags);
	if (err)
		return err;
	if (wants_only_times(&options->trace) && recording.profile.times.taken)
		return report_times(&recording, options, flags);
	if (wants_only_times(&options->trace) && !recording.profile.trace.points.nr)
		return fail("%s has only counts, and no times; " HOW_TO_TIME ", or kmag trace",
			    recording.path);
	/* Another tracer's recording gives its counts, whether or not it was saved as a snapshot. */
	if (wants_trace || (!nr_count_reports && !options->load.weight &&
			    recording.profile.trace.points.nr && !recording.profile.tracer))
		return report_trace(&recording, options);
	err = recording_select(&recording, &options->load, flags);
	return err ?: report_counts(&recording.view, options);
}

static const struct option_group groups[] = {
	{ "Report", own_options },
	{ "", output_options, offsetof(struct report_options, output) },
	{ "", table_options, offsetof(struct report_options, table) },
	{ "", row_options, offsetof(struct report_options, table.rows) },
	{ "For a trace", trace_report_options, offsetof(struct report_options, trace) },
	{ "", focus_options, offsetof(struct report_options, trace.focus) },
	{ "For a flight recording, beside --flow", flight_options },
	LOAD_GROUPS(struct report_options, load),
	{},
};

const struct verb report_verb = {
	.name = "report",
	.synopsis = "[FILE]",
	.summary = "List a recording's counts or times, or a trace's calls, as text, TSV or JSON",
	.groups = groups,
	VERB_OPTIONS(struct report_options, .output = "-", .table.format = table_formats),
	.max_operands = 1,
	.run = run_report,
};
