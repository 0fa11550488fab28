// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>
#include <unistd.h>

#include "import/formats.h"
#include "record/save.h"
#include "render/export/exporters.h"
#include "render/text/print-trace.h"
#include "render/trace-outputs.h"
#include "util/log.h"
#include "util/text.h"

static const struct export_format {
	const char *name;
	const char *suffix;
	void (*render)(FILE *out, const struct costs *costs); /* NULL for the whole recording */
	u32 needs;
	void (*render_trace)(FILE *out, const struct trace_view *view); /* in place of that */
} formats[] = {
	{ "snapshot", ".snap" },
	{ "pprof", ".pb.gz", render_pprof },
	{ "callgrind", ".callgrind", render_callgrind },
	{ "folded", ".folded", render_folded, INPUT_NEEDS_CHAINS },
	{ "json", ".json", render_graph_json },
	{ "chrome", ".trace", .render_trace = render_chrome },
	{},
};

static const struct export_format *format;

static int parse_format(const char *text, void *result)
{
	format = choose(text, formats, sizeof(*formats));
	return format ? 0 : -1;
}

/* clang-format off */
static const struct option options[] = {
	{ "format", 0, "FORMAT", parse_format, NULL, "snapshot, pprof, callgrind, folded, json or chrome (by -o's ending)" },
	{},
};
/* clang-format on */

static int choose_format(void)
{
	for (const struct export_format *each = formats; !format && each->name; each++)
		if (has_suffix(output_path, each->suffix))
			format = each;
	if (!format)
		return usage_error(
			"give --format snapshot, pprof, callgrind, folded, json or chrome");
	if (format->render == render_pprof && outfile_is_stdout(output_path) &&
	    isatty(STDOUT_FILENO))
		return usage_error("pprof's format is not text; give -o FILE");
	return 0;
}

static bool is_same_file(const char *a, const char *b)
{
	struct stat x, y;

	return !stat(a, &x) && !stat(b, &y) && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

/* Snapshots and folded stacks are recordings too, and may take the place of their like. */
static int check_replaceable(const char *input)
{
	if (streq(recording_format(output_path) ?: "", format->name) &&
	    !is_same_file(input, output_path))
		return 0;
	return check_output(output_path);
}

/* Tail calls are repaired from all the counts, so a part of them would read differently. */
static int refuse_selection(const struct arguments *arguments)
{
	vec_for_each(given, &arguments->given)
		if (option_is_in(given->option, selection_options) && !chooses_event(given->option))
			return usage_error(
				"a snapshot holds the whole recording; give --%s when you read it, or choose another format",
				given->option->name);
	return 0;
}

static int export_recording(struct outfile *file, struct input *input, const char *path)
{
	if (input_read(input, path, INPUT_ALL_CALLS | INPUT_KEEPS_INTERVALS))
		return -1;
	if (input->missing)
		note("the snapshot will lack some source files, because there is %s",
		     input->missing);
	return save_recording(file, &(struct recording){ &input->profile });
}

static int write_costs(struct outfile *file, const struct costs *costs)
{
	const struct profile *profile = costs->graph->profile;
	u64 total = costs->total[MEASURE_COUNT];
	bool by_period = format->render == render_folded && folded_measure(costs) != MEASURE_COUNT;

	if (!total && format->render != render_graph_json)
		return fail("no call of what is selected was counted; select more");
	if (costs->shortfall)
		note("%s", costs->shortfall);
	format->render(file->stream, costs);
	if (outfile_commit(file))
		return -1;
	if (!outfile_is_stdout(output_path) || by_period)
		note("wrote %s: %s %s%s%s",
		     outfile_is_stdout(output_path) ? "standard output" : output_path,
		     grouped(total).text, profile_unit(profile), plural(total),
		     by_period ? ", each weighed by its period" : "");
	return 0;
}

static int export_selection(struct outfile *file, struct input *input, const char *path)
{
	int err = input_load(input, path, INPUT_EXACT | format->needs);
	struct costs costs;

	if (err)
		return err;
	if (selection.indirect && input->graph.path_nodes.nr && format->render != render_graph_json)
		return usage_error("whole paths have calls of every kind; leave out --indirect");
	costs_compose(&costs, &input->graph);
	err = write_costs(file, &costs);
	costs_free(&costs);
	return err;
}

static int export_trace(struct outfile *file, struct input *input, const char *path)
{
	struct trace_view view = {};
	int err = input_read(input, path, 0) ?: trace_view_select(&view, &input->profile, path);

	if (!err) {
		vec_for_each(alert, &view.graph.alerts)
			note("%s", *alert);
		file->flags |= privacy_of(view.trace);
		format->render_trace(file->stream, &view);
		err = outfile_commit(file);
	}
	if (!err && !outfile_is_stdout(output_path))
		note("wrote %s: the trace, for Perfetto", output_path);
	trace_view_free(&view);
	return err;
}

static int run_export(const struct arguments *arguments)
{
	const char *path = input_path(arguments);
	struct input input;
	struct outfile file;
	int err = choose_format();

	if (!err && !format->render && !format->render_trace)
		err = refuse_selection(arguments);
	if (err)
		return err;
	if (check_replaceable(path) ||
	    outfile_open(&file, output_path, is_recording(output_path) ? OUTFILE_KEEP_OLD : 0))
		return -1;
	if (format->render_trace)
		err = export_trace(&file, &input, path);
	else
		err = (format->render ? export_selection : export_recording)(&file, &input, path);
	outfile_abort(&file);
	input_free(&input);
	return err;
}

const struct verb export_verb = {
	.name = "export",
	.synopsis = "[FILE]",
	.summary = "Write a recording for pprof, KCachegrind, flame graph tools or scripts",
	.options =
		(const struct option_group[]){
			{ "Export", options }, { "", output_options }, INPUT_OPTIONS, {} },
	.max_words = 1,
	.run = run_export,
};
