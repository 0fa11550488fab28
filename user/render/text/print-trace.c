// SPDX-License-Identifier: GPL-2.0-only
#include "render/text/print-trace.h"
#include "render/trace-outputs.h"
#include "util/log.h"

struct focus focus;
bool trace_reports[NR_TRACE_REPORTS];

/* clang-format off */
const struct option trace_report_options[] = {
	{ "flow", 0, NULL, parse_flag, &trace_reports[REPORT_FLOW], "each call or hit, in order, with its values" },
	{ "times", 0, NULL, parse_flag, &trace_reports[REPORT_TIMES], "each function's times, and histograms" },
	{ "errors", 0, NULL, parse_flag, &trace_reports[REPORT_ERRORS], "where each failing syscall's error arose" },
	{ "changes", 0, NULL, parse_flag, &trace_reports[REPORT_CHANGES], "who changed which member of the struct" },
	{ "layout", 0, NULL, parse_flag, &trace_reports[REPORT_LAYOUT], "the struct's offsets, holes and cache lines" },
	{ "points", 0, NULL, parse_flag, &trace_reports[REPORT_POINTS], "what was hooked, and why the rest was not" },
	{},
};

const struct option focus_options[] = {
	{ "members", 0, "NAME,...", parse_list, &focus.members, "only these members of the struct: a,b.c" },
	{ "object", 0, "N|SYMBOL", parse_string, &focus.object, "only what concerns this pointer, shown as #N or &SYMBOL" },
	{},
};

static const struct {
	u32 (*render)(FILE *out, const struct trace_view *view, u32 limit);
	void (*tabulate)(struct table *table, const struct trace_view *view);
	const char *if_empty;
} printers[NR_TRACE_REPORTS] = {
	[REPORT_FLOW] = { render_flow, tabulate_calls, "nothing that is selected ran" },
	[REPORT_TIMES] = { render_times, tabulate_times, "nothing that is selected ran" },
	[REPORT_ERRORS] = { render_errors, tabulate_errors,
			  "no hooked syscall returned an error, or without those, no outermost call" },
	[REPORT_CHANGES] = { render_changes, tabulate_changes, "no member was seen to change" },
	[REPORT_LAYOUT] = { render_layout, tabulate_layout, "the struct has no members" },
	[REPORT_POINTS] = { render_points, tabulate_points, "nothing was hooked" },
};
/* clang-format on */

static u32 nr_reports(void)
{
	u32 nr = 0;

	for (int i = 0; i < NR_TRACE_REPORTS; i++)
		nr += trace_reports[i];
	return nr;
}

bool has_trace_options(void)
{
	return nr_reports() || focus.object || focus.members.nr;
}

/* A plan is enough for this, so a trace need not be taken in vain. */
int check_trace_reports(const struct trace *trace)
{
	if (nr_reports() > 1 && table_format->render != render_table)
		return usage_error("--format %s takes one view at a time", table_format->name);
	if (!trace->structure &&
	    (trace_reports[REPORT_CHANGES] || trace_reports[REPORT_LAYOUT] || focus.members.nr))
		return usage_error("--changes, --layout and --members need a trace of a --struct");
	if (trace_has_lines(trace) && (trace_reports[REPORT_TIMES] || trace_reports[REPORT_ERRORS]))
		return usage_error("--times and --errors need a trace of calls, and --at has none");
	if (!nr_reports())
		trace_reports[trace->structure ? REPORT_CHANGES : REPORT_FLOW] = true;
	return 0;
}

static int check_members(const struct trace_view *view)
{
	vec_for_each(name, &focus.members) {
		struct focus one = { .members = { (const char **)name, 1, 1 } };
		struct trace_view probe = { .trace = view->trace, .focus = &one };
		u32 member = 0;

		while (member < view->trace->members.nr && !trace_view_has_member(&probe, member))
			member++;
		if (member == view->trace->members.nr)
			return fail(
				"the trace has no member '%s'; name it with kmag trace --members",
				*name);
	}
	return 0;
}

/* Apply the selection and the focus. The caller frees @view, also after a failure. */
int trace_view_select(struct trace_view *view, const struct profile *profile, const char *path)
{
	*view = (struct trace_view){};
	if (!profile->trace.points.nr)
		return fail("%s has only counts, and no calls in order; record with kmag trace",
			    path);
	if (selection.min_calls || selection.indirect || selection.inside)
		return usage_error(
			"--min-calls, --indirect and --inside are for counts, not for calls in order");
	if (selection.depth && !selection.under.nr && !selection.above.nr)
		return usage_error("--depth goes with --under or --above");
	trace_view_init(view, profile, &selection, &focus);
	return check_members(view);
}

static void print_for_programs(FILE *out, const struct trace_view *view, enum trace_report report)
{
	struct table table;

	vec_for_each(alert, &view->graph.alerts)
		note("%s", *alert);
	printers[report].tabulate(&table, view);
	table.rows.nr = MIN(table.rows.nr, row_limit ?: UINT32_MAX);
	table_format->render(out, &table, &view->graph);
	vec_free(&table.rows);
}

static void print_for_people(FILE *out, const struct trace_view *view, enum trace_report report)
{
	bool are_hits = report == REPORT_FLOW && trace_has_lines(view->trace);
	u32 limit = row_limit ?: UINT32_MAX;
	u32 nr = (are_hits ? render_hits : printers[report].render)(out, view, limit);

	if (!nr)
		fprintf(out, "# %s\n", printers[report].if_empty);
	if (nr > limit)
		fprintf(out, "# %s more were left out by --limit\n", grouped(nr - limit).text);
}

/* After check_trace_reports(). */
void print_trace(FILE *out, const struct trace_view *view)
{
	bool for_people = table_format->render == render_table, is_first = true;

	/* A plan has nothing to sum up. */
	if (for_people && view->profile->duration_ns)
		render_heading(out, &view->graph);
	for (int report = 0; report < NR_TRACE_REPORTS; report++) {
		if (!trace_reports[report])
			continue;
		if (!is_first)
			fputc('\n', out);
		is_first = false;
		(for_people ? print_for_people : print_for_programs)(out, view, report);
	}
}
