// SPDX-License-Identifier: GPL-2.0-only
#include "render/text/print-trace.h"
#include "render/trace-outputs.h"

struct focus focus;
bool views[NR_VIEWS];

/* clang-format off */
const struct option view_options[] = {
	{ "flow", 0, NULL, parse_flag, &views[VIEW_FLOW], "each call or hit, in order, with its values" },
	{ "times", 0, NULL, parse_flag, &views[VIEW_TIMES], "each function's times, and histograms" },
	{ "errors", 0, NULL, parse_flag, &views[VIEW_ERRORS], "where each failing syscall's error arose" },
	{ "changes", 0, NULL, parse_flag, &views[VIEW_CHANGES], "who changed which member of the struct" },
	{ "layout", 0, NULL, parse_flag, &views[VIEW_LAYOUT], "the struct's offsets, holes and cache lines" },
	{ "points", 0, NULL, parse_flag, &views[VIEW_POINTS], "what was hooked, and why the rest was not" },
	{},
};

const struct option focus_options[] = {
	{ "members", 0, "NAME,...", parse_list, &focus.members, "only these members of the struct: a,b.c" },
	{ "object", 0, "N|SYMBOL", parse_string, &focus.object, "only what concerns this pointer, shown as #N or &SYMBOL" },
	{},
};

static const struct {
	u32 (*render)(FILE *out, const struct story *story, u32 limit);
	void (*tabulate)(struct table *table, const struct story *story);
	const char *if_empty;
} ways[NR_VIEWS] = {
	[VIEW_FLOW] = { render_flow, tabulate_calls, "nothing that is selected ran" },
	[VIEW_TIMES] = { render_times, tabulate_times, "nothing that is selected ran" },
	[VIEW_ERRORS] = { render_errors, tabulate_errors,
			  "no hooked syscall returned an error, or without those, no outermost call" },
	[VIEW_CHANGES] = { render_changes, tabulate_changes, "no member was seen to change" },
	[VIEW_LAYOUT] = { render_layout, tabulate_layout, "the struct has no members" },
	[VIEW_POINTS] = { render_points, tabulate_points, "nothing was hooked" },
};
/* clang-format on */

static u32 nr_views(void)
{
	u32 nr = 0;

	for (int i = 0; i < NR_VIEWS; i++)
		nr += views[i];
	return nr;
}

bool has_trace_options(void)
{
	return nr_views() || focus.object || focus.members.nr;
}

/* A plan is enough for this, so a trace need not be taken in vain. */
int check_views(const struct trace *trace)
{
	if (nr_views() > 1 && table_format->render != render_table)
		return usage_error("--format %s takes one view at a time", table_format->name);
	if (!trace->structure && (views[VIEW_CHANGES] || views[VIEW_LAYOUT] || focus.members.nr))
		return usage_error("--changes, --layout and --members need a trace of a --struct");
	if (trace_has_lines(trace) && (views[VIEW_TIMES] || views[VIEW_ERRORS]))
		return usage_error("--times and --errors need a trace of calls, and --at has none");
	if (!nr_views())
		views[trace->structure ? VIEW_CHANGES : VIEW_FLOW] = true;
	return 0;
}

static int check_members(const struct story *story)
{
	vec_for_each(name, &focus.members) {
		struct focus one = { .members = { (const char **)name, 1, 1 } };
		struct story probe = { .trace = story->trace, .focus = &one };
		u32 member = 0;

		while (member < story->trace->members.nr && !story_shows_member(&probe, member))
			member++;
		if (member == story->trace->members.nr)
			return fail(
				"the trace has no member '%s'; name it with kmag trace --members",
				*name);
	}
	return 0;
}

/* Apply the selection and the focus. The caller frees @story, also after a failure. */
int story_begin(struct story *story, const struct profile *profile, const char *path)
{
	*story = (struct story){};
	if (!profile->trace.points.nr)
		return fail("%s has only counts, and no calls in order; record with kmag trace",
			    path);
	if (selection.min_calls || selection.indirect || selection.inside)
		return usage_error(
			"--min-calls, --indirect and --inside are for counts, not for calls in order");
	if (selection.depth && !selection.under.nr && !selection.above.nr)
		return usage_error("--depth goes with --under or --above");
	story_init(story, profile, &selection, &focus);
	return check_members(story);
}

static void tell_programs(FILE *out, const struct story *story, enum view view)
{
	struct table table;

	vec_for_each(alert, &story->graph.alerts)
		note("%s", *alert);
	ways[view].tabulate(&table, story);
	table.rows.nr = MIN(table.rows.nr, row_limit ?: UINT32_MAX);
	table_format->render(out, &table, &story->graph);
	vec_free(&table.rows);
}

static void tell_people(FILE *out, const struct story *story, enum view view)
{
	bool are_hits = view == VIEW_FLOW && trace_has_lines(story->trace);
	u32 limit = row_limit ?: UINT32_MAX;
	u32 nr = (are_hits ? render_hits : ways[view].render)(out, story, limit);

	if (!nr)
		fprintf(out, "# %s\n", ways[view].if_empty);
	if (nr > limit)
		fprintf(out, "# %s more were left out by --limit\n", grouped(nr - limit).text);
}

/* After check_views(). */
void tell(FILE *out, const struct story *story)
{
	bool for_people = table_format->render == render_table, is_first = true;

	/* A plan has nothing to sum up. */
	if (for_people && story->profile->duration_ns)
		render_heading(out, &story->graph);
	for (int view = 0; view < NR_VIEWS; view++) {
		if (!views[view])
			continue;
		if (!is_first)
			fputc('\n', out);
		is_first = false;
		(for_people ? tell_people : tell_programs)(out, story, view);
	}
}
