// SPDX-License-Identifier: GPL-2.0-only
/* Checks which reports a trace allows, and prints them. */
#include "render/text/print-trace.h"
#include "render/text/trace-reports.h"
#include "trace/error-paths.h"
#include "trace/trace-tables.h"
#include "trace/unusual.h"
#include "util/error.h"
#include "util/log.h"

/* clang-format off */
static const struct {
	u32 (*render)(FILE *out, const struct trace_view *view, u32 limit);
	void (*tabulate)(struct table *table, const struct trace_view *view);
	const char *if_empty;
} printers[NR_TRACE_REPORTS] = {
	[REPORT_UNUSUAL] = { render_unusual, tabulate_unusual },
	[REPORT_FLOW] = { render_flow, tabulate_calls, "nothing that is selected ran" },
	[REPORT_TIMES] = { render_times, tabulate_times, "nothing that is selected ran" },
	[REPORT_ERRORS] = { render_errors, tabulate_errors, NO_ERRORS_TEXT },
	[REPORT_DROPS] = { render_drops, tabulate_drops, "no packet was dropped" },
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

static bool has_focus(const struct focus *focus)
{
	return focus->object || focus->members.nr || focus->slower_ns || focus->shows_helpers;
}

bool has_trace_options(const struct trace_report_options *options)
{
	return nr_reports(options) || has_focus(&options->focus);
}

/* --times is also a report on a recording that has counts and times. */
bool wants_only_times(const struct trace_report_options *options)
{
	return options->reports[REPORT_TIMES] && nr_reports(options) == 1 &&
	       !has_focus(&options->focus);
}

static bool wants_only_failures(const struct trace_report_options *options)
{
	const bool *reports = options->reports;

	return nr_reports(options) &&
	       nr_reports(options) == (u32)reports[REPORT_ERRORS] + reports[REPORT_DROPS];
}

/* Returns which calls the kernel must keep for these reports. */
struct retention retention_for_reports(const struct trace_report_options *options)
{
	u64 slower_ns = options->focus.slower_ns;

	return (struct retention){ options->reports[REPORT_ERRORS] &&
					   (slower_ns || wants_only_failures(options)),
				   slower_ns };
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
	if (trace_has_only_hits(trace) &&
	    (reports[REPORT_TIMES] || reports[REPORT_ERRORS] || options->focus.slower_ns))
		return usage_error(
			"--times, --errors and --slower need a trace of calls, and this has only hits; add --function");
	if (reports[REPORT_DROPS] && !trace_has_points(trace, KMAG_POINT_DROP))
		return usage_error(
			"this trace did not look for dropped packets; record with kmag trace --drops");
	return 0;
}

/* Fails if --unusual is wanted, and @view has no system call for it. */
int check_unusual(const struct trace_view *view, const struct trace_report_options *options)
{
	if (!options->reports[REPORT_UNUSUAL])
		return 0;
	if (!view->flight)
		return fail("--unusual needs a flight recording; record with --last or --until");
	if (unusual_syscall(view) != NONE)
		return 0;
	if (view->profile->hooked.nr)
		return fail(
			"--unusual compares system calls, and finds none; record again with their functions hooked, or use --flow");
	if (view->profile->flight.has_trigger && !view->caption.selection)
		return fail(
			"--unusual compares system calls, and the rings show none at the trigger; --flow shows what led to it");
	return fail(
		"--unusual compares system calls, and no selected one has returned; select more");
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
	bool are_hits = report == REPORT_FLOW && trace_has_only_hits(view->trace);
	u32 limit = options->limit ?: UINT32_MAX;
	u32 nr = (are_hits ? render_hits : printers[report].render)(out, view, limit);

	if (!nr)
		fprintf(out, "# %s\n", printers[report].if_empty);
	if (nr > limit)
		fprintf(out, "# %s more were left out by --limit\n", grouped(nr - limit).text);
}

/* Without options, a trace shows what it was recorded for. */
static bool is_default(enum trace_report report, const struct trace *trace,
		       const struct focus *focus)
{
	if (trace->structure)
		return report == REPORT_CHANGES;
	if (trace->point_types == BIT(KMAG_POINT_DROP))
		return report == REPORT_DROPS;
	if (trace->kept.failed && !trace->kept.slower_ns && !has_focus(focus))
		return report == REPORT_ERRORS;
	return report == REPORT_FLOW;
}

static bool is_wanted(enum trace_report report, const struct trace *trace,
		      const struct trace_report_options *options)
{
	return nr_reports(options) ? options->reports[report] :
				     is_default(report, trace, &options->focus);
}

/* Returns the enum trace_use of the wanted reports. */
u32 trace_reports_use(const struct trace *trace, const struct trace_report_options *options)
{
	u32 use = 0;

	if (is_wanted(REPORT_FLOW, trace, options) || is_wanted(REPORT_ERRORS, trace, options) ||
	    is_wanted(REPORT_DROPS, trace, options))
		use |= TRACE_SHOWS_INLINED;
	if (options->reports[REPORT_ERRORS] || options->reports[REPORT_DROPS])
		use |= TRACE_IGNORES_SLOWER;
	if (is_wanted(REPORT_CHANGES, trace, options) || options->reports[REPORT_LAYOUT])
		use |= TRACE_SHOWS_CHANGES;
	if (nr_reports(options) ==
	    (u32)options->reports[REPORT_FLOW] + options->reports[REPORT_UNUSUAL])
		use |= TRACE_SHOWS_BOUNDS;
	if (options->reports[REPORT_POINTS])
		use |= TRACE_SHOWS_PLAN;
	return use;
}

/* The options must have passed check_trace_reports(). */
void print_trace(FILE *out, const struct trace_view *view,
		 const struct trace_report_options *options, const struct table_options *table)
{
	bool for_people = table_is_text(table), is_first = true;
	bool adds_flow = for_people && options->focus.slower_ns && wants_only_failures(options);

	/* A dry run's plan has no duration, and no totals for a heading. */
	if (for_people && (view->profile->duration_ns || view->trace->calls.nr))
		render_heading(out, &view->caption);
	for (int report = 0; report < NR_TRACE_REPORTS; report++) {
		if (!is_wanted(report, view->trace, options) &&
		    !(report == REPORT_FLOW && adds_flow))
			continue;
		if (!is_first)
			fputc('\n', out);
		is_first = false;
		(for_people ? print_for_people : print_for_programs)(out, view, report, table);
	}
}
