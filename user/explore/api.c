// SPDX-License-Identifier: GPL-2.0-only
/* All this runs in a worker, which ends with its answer; so nothing is freed. */
#include "cli/source-options.h"
#include "explore/api.h"
#include "explore/confined-source.h"
#include "graph/build.h"
#include "graph/diff.h"
#include "render/draw.h"
#include "render/html/flame.h"
#include "render/html/page-data.h"
#include "util/intern.h"

static const char *grouping_name = "function", *function_name = "", *function_file;

/* No option of a question names a file to read or to write. */
static const struct option options[] = {
	{ "by", 0, "WHAT", parse_string, &grouping_name },
	{ "at", 0, "FUNCTION", parse_string, &function_name },
	{ "in", 0, "PATH", parse_string, &function_file },
	{},
};

static const struct option_group groups[] = {
	{ "", options },	   { "", selection_options }, { "", graph_options },
	{ "", histogram_options }, { "", base_options },      {},
};

static void put_kernel(struct json_writer *e, const struct object *kernel)
{
	json_open(e, "kernel", '{');
	json_text(e, "release", kernel->release);
	json_text(e, "version", kernel->version);
	json_close(e, '}');
}

static void put_options(struct json_writer *e)
{
	json_open(e, "options", '[');
	for (const struct option *option = selection_options; option->name; option++) {
		if (chooses_event(option))
			continue;
		json_open(e, NULL, '{');
		json_text(e, "name", option->name);
		json_text(e, "value", option->value);
		json_text(e, "help", option->help);
		json_close(e, '}');
	}
	json_close(e, ']');
}

static void put_groupings(struct json_writer *e, const struct grouping *by)
{
	json_open(e, "groupings", '[');
	for (; by->name; by++)
		json_text(e, NULL, by->name);
	json_close(e, ']');
}

static bool has_files(const struct graph *graph)
{
	u64 known = 0, all = 0;

	vec_for_each(node, &graph->nodes) {
		known += node->defined.file ? node->calls : 0;
		all += node->calls;
	}
	return 2 * known > all;
}

static int tell_about(struct json_writer *e, struct exploration *exploration)
{
	const struct comparison *comparison = &exploration->comparison;
	const struct profile *profile = &comparison->input.profile;
	bool compared = comparison->base.path;

	json_text(e, "path", intern(comparison->input.path));
	json_text(e, "base", compared ? intern(comparison->base.path) : NULL);
	json_texts(e, "words", &exploration->words);
	put_kernel(e, profile_kernel(profile));
	put_options(e);
	put_groupings(e, compared ? diff_groupings : groupings);
	json_flag(e, "hasFiles", has_files(comparison->graph));
	json_flag(e, "hasIntervals", profile->interval_ns && !compared);
	json_flag(e, "hasChains",
		  profile->chains.nr && (!compared || comparison->base.profile.chains.nr));
	return 0;
}

static int tell_functions(struct json_writer *e, struct exploration *exploration)
{
	struct comparison *comparison = &exploration->comparison;
	struct graph after, before, diff;

	graph_build(&after, &comparison->input.profile, &selection, GRAPH_INLINE);
	if (comparison->base.path) {
		graph_build(&before, &comparison->base.profile, &selection, GRAPH_INLINE);
		graph_diff(&diff, &before, &after, false);
	}
	page_functions(e, comparison->base.path ? &diff : &after);
	return 0;
}

static int tell_graph(struct json_writer *e, struct exploration *exploration)
{
	struct dot_graph dot_graph;
	char *svg;

	if (dot_graph_compose(&dot_graph, exploration->comparison.graph) ||
	    dot_graph_lay_out(&dot_graph, &svg))
		return -1;
	page_graph(e, &dot_graph, svg);
	return 0;
}

static int make_table(struct table *table, const struct graph *graph)
{
	const struct grouping *by = choose(
		grouping_name, graph->is_diff ? diff_groupings : groupings, sizeof(*groupings));

	if (!by)
		return fail("--by %s: %s", intern(grouping_name), last_error());
	report_build(table, graph, by);
	return 0;
}

static int tell_table(struct json_writer *e, struct exploration *exploration)
{
	struct table table;

	if (make_table(&table, exploration->comparison.graph))
		return -1;
	page_table(e, "table", &table);
	return 0;
}

static int tell_timeline(struct json_writer *e, struct exploration *exploration)
{
	struct timeline timeline;

	if (comparison_timeline(&exploration->comparison, &timeline, (struct time_range){}))
		return -1;
	page_timeline(e, &timeline);
	return 0;
}

static int tell_flame(struct json_writer *e, struct exploration *exploration)
{
	struct call_tree tree;

	if (comparison_tree(&exploration->comparison, &tree))
		return -1;
	page_flame(e, &tree, exploration->comparison.graph);
	return 0;
}

static int no_such_function(void)
{
	return fail("%s did not run in this selection", intern(function_name));
}

static int tell_function(struct json_writer *e, struct exploration *exploration)
{
	const struct graph *graph = exploration->comparison.graph;
	struct detail detail;

	if (!detail_compose(&detail, graph, function_name, function_file))
		return no_such_function();
	page_detail(e, &detail, graph->profile);
	return 0;
}

static int tell_source(struct json_writer *e, struct exploration *exploration)
{
	string_list names = { &function_name, 1 }, source = {};
	listing_list listings = list_calls(&exploration->comparison.input.graph, &names);

	vec_for_each(listing, &listings) {
		if (function_file && strcmp_null(listing->defined.file, function_file))
			continue;
		if (read_confined_source(&source_trees, listing, &source))
			json_text(e, "noSource", intern(last_error()));
		page_listing(e, listing, &source);
		return 0;
	}
	return no_such_function();
}

static int write_table(struct image *image, const struct comparison *comparison)
{
	struct table table;

	if (make_table(&table, comparison->graph))
		return -1;
	render_tsv(image->stream, &table, comparison->graph);
	return 0;
}

/* Beside those of input.h. */
#define AS_LOADED BIT(31) /* the selection makes no difference */

/* An answer is either told, as JSON, or drawn, as a file to save. */
static const struct question {
	const char *name;
	u32 flags;
	int (*tell)(struct json_writer *e, struct exploration *exploration);
	draw_fn *draw;
	struct image image;
} questions[] = {
	{ "about.json", AS_LOADED, tell_about },
	{ "functions.json", AS_LOADED, tell_functions },
	{ "graph.json", 0, tell_graph },
	{ "table.json", 0, tell_table },
	{ "timeline.json", INPUT_NEEDS_INTERVALS, tell_timeline },
	{ "flame.json", INPUT_NEEDS_CHAINS, tell_flame },
	{ "function.json", INPUT_MAY_BE_EMPTY, tell_function },
	{ "source.json", INPUT_NOT_INLINED, tell_source },
	{ "graph.svg", 0, NULL, draw_graph, { TOOL_DOT, IMAGE_SVG } },
	{ "page.html", 0, NULL, draw_graph, { TOOL_DOT, IMAGE_SVG, .is_page = true } },
	{ "histogram.svg", 0, NULL, draw_histogram, { TOOL_GNUPLOT, IMAGE_SVG } },
	{ "timeline.svg", INPUT_NEEDS_INTERVALS, NULL, draw_timeline, { TOOL_GNUPLOT, IMAGE_SVG } },
	{ "flame.svg", INPUT_NEEDS_CHAINS, NULL, draw_flame, { TOOL_NONE, IMAGE_SOURCE } },
	{ "table.tsv", 0, NULL, write_table },
	{},
};

static int select_for(const struct question *question, struct exploration *exploration)
{
	if (question->flags & AS_LOADED)
		return 0;
	return comparison_select(&exploration->comparison, question->flags | INPUT_SHOWS_LOSS);
}

/* That there is nothing to show is an answer too, and the loss must show beside it. */
static void tell(const struct question *question, struct exploration *exploration, FILE *out)
{
	struct json_writer e = { out };

	json_open(&e, NULL, '{');
	if (select_for(question, exploration) || question->tell(&e, exploration))
		json_text(&e, "error", intern(last_error()));
	page_heading(&e, exploration->comparison.graph);
	json_texts(&e, "notes", &exploration->notes);
	json_close(&e, '}');
}

int answer_question(struct exploration *exploration, const char *name, char **argv, FILE *out)
{
	const struct question *question = choose(name, questions, sizeof(*questions));
	struct arguments arguments = {};
	struct image image;

	if (!question || parse_options(argv, groups, &arguments))
		return -1;
	vec_for_each(given, &arguments.given)
		if (chooses_event(given->option))
			return fail("the file has been read; give --event to kmag explore");
	if (question->tell) {
		tell(question, exploration, out);
		return 0;
	}
	image = question->image;
	image.stream = out;
	return select_for(question, exploration) ?:
						   question->draw(&image, &exploration->comparison);
}
