// SPDX-License-Identifier: GPL-2.0-only
/* All this runs in a worker, which ends with its answer; so nothing is freed. */
#include "cli/source-options.h"
#include "explore/api.h"
#include "explore/sources.h"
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

static void put_kernel(struct emitter *e, const struct object *kernel)
{
	emit_open(e, "kernel", '{');
	emit_text(e, "release", kernel->release);
	emit_text(e, "version", kernel->version);
	emit_close(e, '}');
}

static void put_options(struct emitter *e)
{
	emit_open(e, "options", '[');
	for (const struct option *option = selection_options; option->name; option++) {
		if (chooses_event(option))
			continue;
		emit_open(e, NULL, '{');
		emit_text(e, "name", option->name);
		emit_text(e, "value", option->value);
		emit_text(e, "help", option->help);
		emit_close(e, '}');
	}
	emit_close(e, ']');
}

static void put_groupings(struct emitter *e, const struct grouping *by)
{
	emit_open(e, "groupings", '[');
	for (; by->name; by++)
		emit_text(e, NULL, by->name);
	emit_close(e, ']');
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

static int tell_about(struct emitter *e, struct exploration *exploration)
{
	const struct subject *subject = &exploration->subject;
	const struct profile *profile = &subject->input.profile;
	bool compared = subject->base.path;

	emit_text(e, "path", intern(subject->input.path));
	emit_text(e, "base", compared ? intern(subject->base.path) : NULL);
	emit_texts(e, "words", &exploration->words);
	put_kernel(e, profile_kernel(profile));
	put_options(e);
	put_groupings(e, compared ? diff_groupings : groupings);
	emit_flag(e, "hasFiles", has_files(subject->graph));
	emit_flag(e, "hasIntervals", profile->interval_ns && !compared);
	emit_flag(e, "hasChains",
		  profile->chains.nr && (!compared || subject->base.profile.chains.nr));
	return 0;
}

static int tell_functions(struct emitter *e, struct exploration *exploration)
{
	struct subject *subject = &exploration->subject;
	struct graph after, before, diff;

	graph_build(&after, &subject->input.profile, &selection, GRAPH_INLINE);
	if (subject->base.path) {
		graph_build(&before, &subject->base.profile, &selection, GRAPH_INLINE);
		graph_diff(&diff, &before, &after, false);
	}
	view_functions(e, subject->base.path ? &diff : &after);
	return 0;
}

static int tell_graph(struct emitter *e, struct exploration *exploration)
{
	struct sketch sketch;
	char *svg;

	if (sketch_compose(&sketch, exploration->subject.graph) || sketch_lay_out(&sketch, &svg))
		return -1;
	view_sketch(e, &sketch, svg);
	return 0;
}

static int make_table(struct table *table, const struct graph *graph)
{
	const struct grouping *by = choose(
		grouping_name, graph->is_diff ? diff_groupings : groupings, sizeof(*groupings));

	if (!by)
		return fail("--by %s: %s", intern(grouping_name), last_error());
	tally(table, graph, by);
	return 0;
}

static int tell_table(struct emitter *e, struct exploration *exploration)
{
	struct table table;

	if (make_table(&table, exploration->subject.graph))
		return -1;
	view_table(e, "table", &table);
	return 0;
}

static int tell_timeline(struct emitter *e, struct exploration *exploration)
{
	struct timeline timeline;

	if (subject_timeline(&exploration->subject, &timeline, (struct time_range){}))
		return -1;
	view_timeline(e, &timeline);
	return 0;
}

static int tell_flame(struct emitter *e, struct exploration *exploration)
{
	struct tree tree;

	if (subject_tree(&exploration->subject, &tree))
		return -1;
	view_flame(e, &tree, exploration->subject.graph);
	return 0;
}

static int no_such_function(void)
{
	return fail("%s did not run in this selection", intern(function_name));
}

static int tell_function(struct emitter *e, struct exploration *exploration)
{
	const struct graph *graph = exploration->subject.graph;
	struct detail detail;

	if (!detail_compose(&detail, graph, function_name, function_file))
		return no_such_function();
	view_detail(e, &detail, graph->profile);
	return 0;
}

static int tell_source(struct emitter *e, struct exploration *exploration)
{
	string_list names = { &function_name, 1 }, source = {};
	listing_list listings = list_calls(&exploration->subject.input.graph, &names);

	vec_for_each(listing, &listings) {
		if (function_file && strcmp_null(listing->defined.file, function_file))
			continue;
		if (read_confined_source(&source_trees, listing, &source))
			emit_text(e, "noSource", intern(last_error()));
		view_listing(e, listing, &source);
		return 0;
	}
	return no_such_function();
}

static int write_table(struct image *image, const struct subject *subject)
{
	struct table table;

	if (make_table(&table, subject->graph))
		return -1;
	render_tsv(image->stream, &table, subject->graph);
	return 0;
}

/* Beside those of input.h. */
#define AS_LOADED BIT(31) /* the selection makes no difference */

/* An answer is either told, as JSON, or drawn, as a file to save. */
static const struct question {
	const char *name;
	u32 flags;
	int (*tell)(struct emitter *e, struct exploration *exploration);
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
	return subject_select(&exploration->subject, question->flags | INPUT_SHOWS_LOSS);
}

/* That there is nothing to show is an answer too, and the loss must show beside it. */
static void tell(const struct question *question, struct exploration *exploration, FILE *out)
{
	struct emitter e = { out };

	emit_open(&e, NULL, '{');
	if (select_for(question, exploration) || question->tell(&e, exploration))
		emit_text(&e, "error", intern(last_error()));
	view_heading(&e, exploration->subject.graph);
	emit_texts(&e, "notes", &exploration->notes);
	emit_close(&e, '}');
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
	return select_for(question, exploration) ?: question->draw(&image, &exploration->subject);
}
