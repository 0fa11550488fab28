// SPDX-License-Identifier: GPL-2.0-only
/* Checks which reports a trace allows, and prints them. */
#include "render/text/print-trace.h"
#include "render/text/trace-reports.h"
#include "trace/error-paths.h"
#include "trace/trace-tables.h"
#include "util/error.h"
#include "util/log.h"

/* clang-format off */
static const struct {
	u32 (*render)(FILE *out, const struct trace_view *view, u32 limit);
	void (*tabulate)(struct table *table, const struct trace_view *view);
	const char *if_empty;
} printers[NR_TRACE_REPORTS] = {
	[REPORT_FLOW] = { render_flow, tabulate_calls, "nothing that is selected ran" },
	[REPORT_TIMES] = { render_times, tabulate_times, "nothing that is selected ran" },
	[REPORT_ERRORS] = { render_errors, tabulate_errors, NO_ERRORS_TEXT },
	[REPORT_CHANGES] = { render_changes, tabulate_changes, "no member was seen to change" },
	[REPORT_LAYOUT] = { render_layout, tabulate_layout, "the struct has no members" },
	[REPORT_POINTS] = { render_points, tabulate_points, "nothing that is selected was hooked" },
};
/* clang-format on */

static u32 nr_reports(const struct trace_report_options *options)
{
	u32 nr = 0;

	for (int i = 0; i < NR_TRACE_REPORTS; i++)
		nr += options->reports[i];
	return nr;
}

bool has_trace_options(const struct trace_report_options *options)
{
	return nr_reports(options) || options->focus.object || options->focus.members.nr;
}

/* --times is also a report on a recording that has counts and times. */
bool wants_only_times(const struct trace_report_options *options)
{
	return options->reports[REPORT_TIMES] && nr_reports(options) == 1 &&
	       !options->focus.object && !options->focus.members.nr;
}

/* Needs only the plan in @trace, so a wrong option can be refused before anything is traced. */
int check_trace_reports(const struct trace *trace, const struct trace_report_options *options,
			const struct table_options *table)
{
	const bool *reports = options->reports;

	if (nr_reports(options) > 1 && !table_is_text(table))
		return usage_error("--format %s takes one view at a time", table->format->name);
	if (!trace->structure &&
	    (reports[REPORT_CHANGES] || reports[REPORT_LAYOUT] || options->focus.members.nr))
		return usage_error("--changes, --layout and --members need a trace of a --struct");
	if (trace_has_lines(trace) && (reports[REPORT_TIMES] || reports[REPORT_ERRORS]))
		return usage_error("--times and --errors need a trace of calls, and --at has none");
	return 0;
}

static void print_for_programs(FILE *out, const struct trace_view *view, enum trace_report report,
			       const struct table_options *options)
{
	struct table table;

	vec_for_each(alert, &view->caption.alerts)
		note("%s", *alert);
	printers[report].tabulate(&table, view);
	print_table(out, &table, &view->caption, options);
	vec_free(&table.rows);
}

static void print_for_people(FILE *out, const struct trace_view *view, enum trace_report report,
			     const struct table_options *options)
{
	bool are_hits = report == REPORT_FLOW && trace_has_lines(view->trace);
	u32 limit = options->limit ?: UINT32_MAX;
	u32 nr = (are_hits ? render_hits : printers[report].render)(out, view, limit);

	if (!nr)
		fprintf(out, "# %s\n", printers[report].if_empty);
	if (nr > limit)
		fprintf(out, "# %s more were left out by --limit\n", grouped(nr - limit).text);
}

static bool is_wanted(enum trace_report report, const struct trace *trace,
		      const struct trace_report_options *options)
{
	if (nr_reports(options))
		return options->reports[report];
	return report == (trace->structure ? REPORT_CHANGES : REPORT_FLOW);
}

/* Returns the enum trace_use of the wanted reports. */
u32 trace_reports_use(const struct trace *trace, const struct trace_report_options *options)
{
	u32 use = 0;

	if (is_wanted(REPORT_FLOW, trace, options) || options->reports[REPORT_ERRORS])
		use |= TRACE_SHOWS_INLINED;
	if (is_wanted(REPORT_CHANGES, trace, options) || options->reports[REPORT_LAYOUT])
		use |= TRACE_SHOWS_CHANGES;
	if (options->reports[REPORT_POINTS])
		use |= TRACE_SHOWS_PLAN;
	return use;
}

/* The options must have passed check_trace_reports(). */
void print_trace(FILE *out, const struct trace_view *view,
		 const struct trace_report_options *options, const struct table_options *table)
{
	bool for_people = table_is_text(table), is_first = true;

	/* A dry run's plan has no duration, and no totals for a heading. */
	if (for_people && (view->profile->duration_ns || view->trace->calls.nr))
		render_heading(out, &view->caption);
	for (int report = 0; report < NR_TRACE_REPORTS; report++) {
		if (!is_wanted(report, view->trace, options))
			continue;
		if (!is_first)
			fputc('\n', out);
		is_first = false;
		(for_people ? print_for_people : print_for_programs)(out, view, report, table);
	}
}
