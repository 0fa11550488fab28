// SPDX-License-Identifier: GPL-2.0-only
/* The formats of "kmag export", and the steps from a recording to a file in each. */
#include "import/formats.h"
#include "record/save.h"
#include "render/export/export-file.h"
#include "render/output-path.h"
#include "report/coverage-load.h"
#include "report/coverage-tables.h"
#include "trace/trace-select.h"
#include "util/compress.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

const struct export_format export_formats[] = {
	{ "snapshot", ".snap" },
	{ "pprof", ".pb.gz", render_pprof, .is_binary = true },
	{ "callgrind", ".callgrind", render_callgrind },
	{ "folded", ".folded", render_folded, .load_flags = LOAD_NEEDS_CHAINS },
	{ "json", ".json", render_graph_json },
	{ "chrome", ".trace", .render_trace = render_chrome },
	{ "lcov", ".info", .render_coverage = render_lcov },
	{},
};

/* Returns the format that the suffix of @path implies, as in FILE.snap or FILE.snap.xz; or NULL. */
const struct export_format *export_format_for(const char *path)
{
	const char *unpacked =
		intern_len(path, strlen(path) - strlen(compression_suffix(path) ?: ""));

	for (const struct export_format *format = export_formats; format->name; format++)
		if (has_suffix(path, format->suffix) || has_suffix(unpacked, format->suffix))
			return format;
	return NULL;
}

static int export_snapshot(struct outfile *file, const char *path,
			   const struct export_options *options)
{
	__cleanup(recording_free) struct loaded_recording recording = {};

	if (recording_read(&recording, path, &options->load,
			   LOAD_ALL_SITES | LOAD_KEEP_INTERVALS | LOAD_KEEP_CALLS |
				   LOAD_KEEP_TASKS))
		return -1;
	if (recording.missing_debug)
		note("the snapshot will lack %s, because there is %s",
		     profile_lacks(&recording.profile), recording.missing_debug);
	return save_recording(file, &(struct pending_snapshot){ &recording.profile });
}

static int write_costs(struct outfile *file, struct costs *costs,
		       const struct export_options *options)
{
	/* A folded stack has one number. For samples, other tools expect that to be the period. */
	bool by_period = options->format->render_costs == render_folded && !options->load.weight &&
			 costs->metrics[costs->nr_measures - 1] == &metric_period;
	const char *amount =
		metric_amount(costs->metrics[costs->chosen], costs->total[costs->chosen]);

	if (!costs->total[costs->chosen] && options->format->render_costs != render_graph_json)
		return fail("no call of what is selected was counted; select more");
	if (costs->shortfall)
		note("%s", costs->shortfall);
	if (by_period)
		costs->chosen = MEASURE_AMOUNT;
	options->format->render_costs(file->stream, costs);
	if (outfile_commit(file))
		return -1;
	if (!outfile_is_stdout(options->output) || by_period)
		note("wrote %s: %s%s",
		     outfile_is_stdout(options->output) ? "standard output" : options->output,
		     amount, by_period ? ", each weighed by its period" : "");
	return 0;
}

static int export_costs(struct outfile *file, const char *path,
			const struct export_options *options)
{
	__cleanup(recording_free) struct loaded_recording recording = {};
	int err = recording_load(&recording, path, &options->load,
				 LOAD_EXACT | options->format->load_flags);
	struct costs costs;

	if (err)
		return err;
	if (options->load.selection.indirect && recording.graph.path_nodes.nr &&
	    options->format->render_costs != render_graph_json)
		return usage_error("whole paths have calls of every kind; leave out --indirect");
	costs_compose(&costs, &recording.view);
	err = write_costs(file, &costs, options);
	costs_free(&costs);
	return err;
}

static int export_trace(struct outfile *file, const char *path,
			const struct export_options *options)
{
	__cleanup(recording_free) struct loaded_recording recording = {};
	const struct focus everything = {};
	__cleanup(trace_view_free) struct trace_view view = {};
	int err = recording_read(&recording, path, &options->load, LOAD_KEEP_CALLS);

	if (!err)
		err = trace_view_select(
			&view, &recording.profile, path, &options->load, &everything,
			TRACE_SHOWS_INLINED | TRACE_SHOWS_CHANGES | TRACE_SHOWS_BOUNDS);
	if (!err) {
		vec_for_each(alert, &view.caption.alerts)
			note("%s", *alert);
		file->flags |= trace_privacy_flags(view.trace);
		options->format->render_trace(file->stream, &view);
		err = outfile_commit(file);
	}
	if (!err && !outfile_is_stdout(options->output))
		note("wrote %s: the trace, for Perfetto", options->output);
	return err;
}

static int export_coverage(struct outfile *file, const char *path,
			   const struct export_options *options)
{
	__cleanup(recording_free) struct loaded_recording recording = {};
	__cleanup(coverage_free) struct coverage coverage = {};
	int err = coverage_load(&coverage, &recording, path, &options->load, LOAD_EXACT, NULL);
	struct cover_sum sum;

	if (err)
		return err;
	sum = coverage_sum(&coverage);
	if (!coverage.can_miss)
		return fail(
			"genhtml would show 100%%, since this recording cannot tell that a function was missed; make one with kmag record that drops no calls");
	if (!sum.nr[COVER_RAN] && !sum.nr[COVER_MISSED])
		return fail(
			"of no selected function is it known whether it ran; kmag coverage says why");
	options->format->render_coverage(file->stream, &coverage, &options->source_trees);
	if (outfile_commit(file))
		return -1;
	if (!outfile_is_stdout(options->output))
		note("wrote %s: %s", options->output, cover_sum_text(&coverage, sum));
	return 0;
}

/* The format in @options must be set. */
int export_recording(const char *path, const struct export_options *options)
{
	const char *output = options->output;
	u32 flags = options->format->render_costs == render_pprof ? OUTFILE_IS_GZIP : 0;
	__cleanup(outfile_abort) struct outfile file = {};

	if (check_export_path(output, options->format->name, path) ||
	    outfile_open(&file, output, flags | (is_recording(output) ? OUTFILE_KEEP_OLD : 0)))
		return -1;
	if (options->format->render_trace)
		return export_trace(&file, path, options);
	if (options->format->render_coverage)
		return export_coverage(&file, path, options);
	if (options->format->render_costs)
		return export_costs(&file, path, options);
	return export_snapshot(&file, path, options);
}
