// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build.h"
#include "graph/load.h"
#include "render/text/print-times.h"
#include "report/time-report.h"
#include "util/intern.h"
#include "util/log.h"

#define DEFAULT_ROWS 8

/* People get a path's first callers and its last ones. */
#define FIRST_CALLERS 1
#define LAST_CALLERS 2

/* A time counts as measured if samples make up no more than this part of it. */
#define NEGLIGIBLE_SAMPLES 0.02

/* clang-format off */
static const struct column program_columns[] = {
	{ "time_ns", COLUMN_TIME }, { "section" }, { "name" }, { "samples", COLUMN_COUNT },
	{ "waits", COLUMN_COUNT }, { "longest_ns", COLUMN_TIME }, { "calls", COLUMN_COUNT },
	{ "ns_per_call", COLUMN_TIME }, { "woken_by" }, { "waker_task" }, { "waker_function" },
	{ "callers" }, {},
};

/* The times and shares are texts, since an estimate has fewer digits. */
static const struct column account_columns[] = {
	{ "time", COLUMN_TIME }, { "share", COLUMN_PERCENT }, { "samples", COLUMN_COUNT },
	{ "part" }, {},
};

static const struct column path_columns[] = {
	{ "time", COLUMN_TIME }, { "samples", COLUMN_COUNT }, { "waits", COLUMN_COUNT },
	{ "longest", COLUMN_TIME }, { "calls", COLUMN_COUNT }, { "per call", COLUMN_TIME },
	{ "function" }, { "woken by" }, { "called from" }, {},
};

static const struct {
	const char *name, *title;
} sections[NR_SECTIONS] = {
	[SECTION_BLOCKED] = { "blocked", "Blocked" },
	[SECTION_RUNNABLE] = { "runnable", "Runnable, and waiting for a CPU" },
	[SECTION_CPU] = { "cpu", "On a CPU in the kernel, in the function itself" },
	[SECTION_CALLS] = { "calls", "Each entry into the kernel, with its CPU time and its waits" },
};
/* clang-format on */

static struct cell shown_as(const char *text)
{
	return (struct cell){ .text = text };
}

static struct cell samples_cell(u64 samples)
{
	if (samples && samples < FEW_SAMPLES)
		return shown_as(internf("only %" PRIu64, samples));
	return nonzero_cell(samples);
}

static void put_account(FILE *out, const struct account *account, const char *whose)
{
	struct table table = { account_columns };
	u64 total_ns = account_total(account).ns;

	fprintf(out, "\n# %s: %s\n", whose, latency_text(total_ns).text);
	for (int part = 0; part < KMAG_NR_TIME_PARTS; part++) {
		struct estimate time = account->parts[part];
		const char *name = part == KMAG_TIME_UNSAMPLED ?
					   "on a CPU, too briefly for a sample" :
					   kmag_time_part_name(part);

		if (time.ns)
			vec_push(&table.rows,
				 { .cells = { shown_as(estimate_text(time)),
					      shown_as(share_text(time, total_ns)),
					      samples_cell(time.samples), text_cell(name) } });
		else if (part != KMAG_TIME_UNSAMPLED)
			vec_push(&table.rows, { .cells = { [3] = text_cell(name) } });
	}
	render_rows(out, &table);
	vec_free(&table.rows);
}

static bool has_other_tasks(const struct times *times)
{
	return account_total(&times->accounts[KMAG_ACCOUNT_ALL]).ns !=
	       account_total(&times->accounts[KMAG_ACCOUNT_MAIN]).ns;
}

static void put_accounts(FILE *out, const struct graph_view *view)
{
	const struct times *times = &view->graph->profile->times;
	const char *of = view->caption.selection ? ", whatever is selected" : "";

	if (wall_account(times))
		put_account(out, wall_account(times),
			    internf("Wall time%s%s",
				    has_other_tasks(times) ? " of the first thread" : "", of));
	if (has_other_tasks(times))
		put_account(out, &times->accounts[KMAG_ACCOUNT_ALL],
			    internf("The time of all tasks, added up%s", of));
}

/* @row's time, with no samples if it is as good as measured. */
static struct estimate time_of(const struct time_row *row)
{
	bool is_estimate = (double)row->cpu_ns > NEGLIGIBLE_SAMPLES * (double)row->time.ns;

	return (struct estimate){ row->time.ns, is_estimate ? row->time.samples : 0 };
}

static struct cell per_call_cell(const struct time_row *row)
{
	struct estimate time = time_of(row);

	if (!row->calls || (time.samples && time.samples < FEW_SAMPLES))
		return (struct cell){};
	return shown_as(estimate_text((struct estimate){ time.ns / row->calls, time.samples }));
}

static const char *waker_text(const struct time_row *row)
{
	if (row->end == KMAG_WAIT_OPEN)
		return "nothing yet";
	if (!row->waker_function)
		return time_row_waker(row);
	return internf("%s in %s", time_row_waker(row), row->waker_function);
}

static const char *callers_text(const struct time_report *report, const struct time_row *row,
				bool in_full)
{
	__autofree string_list callers = time_row_callers(report, row);
	u32 nr_first = FIRST_CALLERS + report->view->graph->profile->roots_are_tasks;

	if (!in_full && callers.nr > nr_first + 1 + LAST_CALLERS) {
		callers.at[nr_first] = "…";
		memmove(&callers.at[nr_first + 1], &callers.at[callers.nr - LAST_CALLERS],
			LAST_CALLERS * sizeof(*callers.at));
		callers.nr = nr_first + 1 + LAST_CALLERS;
	}
	return callers.nr ? join(&callers, " > ") : NULL;
}

static void put_section(FILE *out, const struct time_report *report, enum time_section section,
			u32 limit)
{
	const struct time_row *rows = report->sections[section].at;
	u32 nr = report->sections[section].nr;
	struct table table = { path_columns };

	if (!nr)
		return;
	fprintf(out, "\n# %s", sections[section].title);
	if (nr > limit)
		fprintf(out, ": the longest %u of %s", limit, grouped(nr).text);
	fputc('\n', out);
	for (const struct time_row *row = rows; row < rows + MIN(nr, limit); row++)
		vec_push(
			&table.rows,
			{ .cells = { shown_as(estimate_text(time_of(row))),
				     samples_cell(time_of(row).samples), nonzero_cell(row->waits),
				     nonzero_cell(row->longest_ns), nonzero_cell(row->calls),
				     per_call_cell(row), text_cell(row->function),
				     text_cell(section == SECTION_BLOCKED ? waker_text(row) : NULL),
				     text_cell(callers_text(report, row, false)) } });
	render_rows(out, &table);
	vec_free(&table.rows);
}

static void tabulate_accounts(struct table *table, const struct times *times)
{
	for (int owner = KMAG_NR_ACCOUNTS; owner--;) {
		if (owner == KMAG_ACCOUNT_MAIN && !wall_account(times))
			continue;
		for (int part = 0; part < KMAG_NR_TIME_PARTS; part++) {
			struct estimate time = times->accounts[owner].parts[part];

			if (time.ns || part != KMAG_TIME_UNSAMPLED)
				vec_push(&table->rows,
					 { .cells = { number_cell(time.ns),
						      text_cell(owner == KMAG_ACCOUNT_MAIN ?
									"wall" :
									"tasks"),
						      text_cell(kmag_time_part_name(part)),
						      nonzero_cell(time.samples) } });
		}
	}
}

static void tabulate_section(struct table *table, const struct time_report *report,
			     enum time_section section, u32 limit)
{
	const struct time_row *rows = report->sections[section].at;

	for (u32 i = 0; i < MIN(report->sections[section].nr, limit); i++) {
		const struct time_row *row = &rows[i];
		const char *end = section == SECTION_BLOCKED ? kmag_wait_end_name(row->end) : NULL;

		vec_push(&table->rows,
			 { .cells = { number_cell(row->time.ns), text_cell(sections[section].name),
				      text_cell(row->function), nonzero_cell(row->time.samples),
				      nonzero_cell(row->waits), nonzero_cell(row->longest_ns),
				      nonzero_cell(row->calls),
				      nonzero_cell(row->calls ? row->time.ns / row->calls : 0),
				      text_cell(end), text_cell(row->waker_task),
				      text_cell(row->waker_function),
				      text_cell(callers_text(report, row, true)) } });
	}
}

/* The limit is on the rows of each section. */
void print_times(FILE *out, const struct graph_view *view, const struct table_options *options)
{
	__cleanup(time_report_free) struct time_report report = {};
	__cleanup(caption_free) struct caption caption = {};
	struct table table = { program_columns };

	time_report_init(&report, view);
	/* The view's own remarks on its weight would repeat the account. */
	caption_init(&caption, view->graph->profile, view->caption.selection);
	if (table_is_text(options)) {
		render_heading(out, &caption);
		put_accounts(out, view);
		for (int section = 0; section < NR_SECTIONS; section++)
			put_section(out, &report, section, options->limit ?: DEFAULT_ROWS);
		return;
	}
	tabulate_accounts(&table, &view->graph->profile->times);
	for (int section = 0; section < NR_SECTIONS; section++)
		tabulate_section(&table, &report, section, options->limit ?: UINT32_MAX);
	options->format->render(out, &table, &caption);
	vec_free(&table.rows);
}

/* A shell waits for its children all along, so that wait says nothing. */
static bool is_for_child(const struct time_row *row)
{
	return streq(row->function, "do_wait");
}

static void note_longest_wait(const struct time_report *report)
{
	const struct time_row *longest = NULL;
	__autofree string_list callers = {};
	u64 for_child_ns = 0;

	vec_for_each(row, &report->sections[SECTION_BLOCKED]) {
		if (is_for_child(row))
			for_child_ns = MAX(for_child_ns, row->longest_ns);
		else if (!longest || row->longest_ns > longest->longest_ns)
			longest = row;
	}
	if (!longest)
		return;
	callers = time_row_callers(report, longest);
	note("longest wait%s: %s in %s%s, woken by %s",
	     for_child_ns > longest->longest_ns ? ", but for those for a child" : "",
	     latency_text(longest->longest_ns).text, longest->function,
	     callers.nr ? internf(" (from %s)", callers.at[0]) : "", waker_text(longest));
}

/* Logs the account and the longest wait of the recording that was saved as @path, and what to run. */
void note_times(const struct profile *profile, const char *path)
{
	const struct account *wall = wall_account(&profile->times);
	const struct account *all = &profile->times.accounts[KMAG_ACCOUNT_ALL];
	const char *operand = streq(path, DEFAULT_RECORDING) ? "" : internf(" %s", path);
	struct time_report report;
	struct graph_view view;
	struct graph graph;

	if (wall)
		note("wall time %s: %s", latency_text(account_total(wall).ns).text,
		     account_text(wall));
	if (has_other_tasks(&profile->times))
		note("all tasks %s: %s", latency_text(account_total(all).ns).text,
		     account_text(all));
	graph_build(&graph, profile, &select_all, GRAPH_WEIGHABLE);
	graph_view_init(&view, &graph, &select_all, &metric_time);
	time_report_init(&report, &view);
	note_longest_wait(&report);
	time_report_free(&report);
	graph_view_free(&view);
	graph_free(&graph);
	note("next: kmag report%s --times, or kmag plot%s --weight time --flame flame.svg", operand,
	     operand);
}
