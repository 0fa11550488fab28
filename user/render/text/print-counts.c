// SPDX-License-Identifier: GPL-2.0-only
/* Builds and prints the reports of "kmag report", "kmag diff" and "kmag annotate". */
#include "debuginfo/source-text.h"
#include "graph/empty-view.h"
#include "render/text/chain-text.h"
#include "render/text/listing-text.h"
#include "render/text/print-counts.h"
#include "report/chain-report.h"
#include "report/idle-listing.h"
#include "util/error.h"
#include "util/log.h"
#include "util/text.h"

#define DEFAULT_STACKS 3
#define DIFF_SUMMARY_ROWS 20

int print_grouping(FILE *out, const struct graph_view *view, const struct grouping *grouping,
		   const struct table_options *options)
{
	const char *shortfall =
		caption_shortfall(&view->caption, view->weights.total, view->graph->profile->calls);
	__cleanup(caption_free) struct caption caption = {};
	struct table table;
	int err;

	caption_copy(&caption, &view->caption);
	if (shortfall && grouping->is_partition && view->weights.metric == &metric_calls)
		vec_push(&caption.remarks, shortfall);
	report_build(&table, view, grouping);
	err = table_choose_rows(&table, &options->rows, caption.metric);
	if (!err)
		print_table(out, &table, &caption, options);
	vec_free(&table.rows);
	return err;
}

/* Prints the deepest @stacks, or the backtraces of --above, or else the call tree. */
int print_chains(FILE *out, const struct graph_view *view, bool stacks,
		 const struct table_options *options)
{
	bool is_tree = !stacks && !view->selection->above.nr;
	struct table table;

	if (stacks)
		report_stacks(&table, view, options->limit ?: DEFAULT_STACKS);
	else if (is_tree)
		report_call_tree(&table, view, table_is_text(options));
	else if (report_backtraces(&table, view, options->limit ?: UINT32_MAX))
		return -1;
	if (!table.rows.nr && stacks)
		return fail(
			"nothing that is selected ran on a task's stack, or the recording has no stack depths");
	if (!table.rows.nr)
		return fail("nothing that is selected has a chain");

	/* The limit counts rows only in a tree. Otherwise it has counted whole stacks, above. */
	if (is_tree)
		print_table(out, &table, &view->caption, options);
	else if (table_is_text(options))
		(stacks ? render_stacks : render_backtraces)(out, &table, &view->caption);
	else
		options->format->render(out, &table, &view->caption);
	vec_free(&table.rows);
	return 0;
}

static void print_diff_paths(FILE *out, const struct graph_view *diff, u32 limit)
{
	struct table table;
	u32 all;

	report_build(&table, diff, &diff_groupings[DIFF_BY_PATH]);
	all = table.rows.nr;
	table.rows.nr = MIN(all, limit);
	if (all)
		fprintf(out, "\n# %s call path%s new or gone%s\n", grouped(all).text, plural(all),
			all > limit ? "; these are the largest (all: --by path)" : "");
	render_rows(out, &table);
	vec_free(&table.rows);
}

/* If room is short, the rows on new and gone paths yield theirs: those have been summed up. */
static void print_diff_changes(FILE *out, const struct graph_view *diff, const struct grouping *by,
			       u32 limit)
{
	u32 all, nr = 0, nr_elsewhere = 0, room_for_paths;
	struct table table;

	report_build(&table, diff, by);
	all = table.rows.nr;
	vec_for_each(row, &table.rows)
		nr_elsewhere += !diff_row_is_on_path(row);
	room_for_paths = limit - MIN(limit, nr_elsewhere);
	vec_for_each(row, &table.rows)
		if (nr < (diff_row_is_on_path(row) ? room_for_paths : limit))
			table.rows.at[nr++] = *row;
	table.rows.nr = nr;
	fprintf(out, "\n# %s %s%s changed", grouped(all).text, by->name, plural(all));
	if (all > nr)
		fprintf(out, "; %sthese lead to most of it (all: --by %s)",
			nr_elsewhere < all ? "with the paths above, " : "", by->name);
	fputc('\n', out);
	render_rows(out, &table);
	vec_free(&table.rows);
}

static void print_diff_summary(FILE *out, const struct graph_view *diff, u32 limit)
{
	render_heading(out, &diff->caption);
	print_diff_paths(out, diff, limit);
	print_diff_changes(out, diff, &diff_groupings[DIFF_BY_FUNCTION], limit);
	print_diff_changes(out, diff, &diff_groupings[DIFF_BY_EDGE], limit);
}

/* If @grouping is NULL, text gets a summary, and other formats get the first grouping. */
int print_diff(FILE *out, const struct graph_view *diff, const struct grouping *grouping,
	       const struct table_options *options)
{
	if (grouping || !table_is_text(options) || chooses_rows(&options->rows))
		return print_grouping(out, diff, grouping ?: diff_groupings, options);
	print_diff_summary(out, diff, options->limit ?: DIFF_SUMMARY_ROWS);
	return 0;
}

/*
 * Prints the source of each function that matches @globs, with the counts of its calls. @idle has
 * those of them that were not seen to run.
 */
int print_listings(FILE *out, const struct graph_view *view, const string_list *globs,
		   const struct coverage *idle, const string_list *source_trees)
{
	listing_list listings = list_calls(view, globs, idle->is_idle);
	bool noted = false;

	add_idle_listings(&listings, idle);
	if (!listings.nr)
		return explain_no_function(view, globs);
	render_heading(out, &view->caption);
	fputs("# never: did not run.  ?: may have run, but is not counted here.\n", out);
	vec_for_each(listing, &listings) {
		__autofree string_list source = {};

		if (listing->defined.file &&
		    read_function_source(source_trees, listing->name, listing->defined, &source) &&
		    !noted) {
			note("listing file and line only: %s; give the kernel's tree with --source DIR",
			     last_error());
			noted = true;
		}
		render_listing(out, view->weights.metric, listing, &source);
	}
	listings_free(&listings);
	return 0;
}
