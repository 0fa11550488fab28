// SPDX-License-Identifier: GPL-2.0-only
/*
 * Answers the requests of the explorer's page. Each answer is made in a worker process that exits
 * afterwards, so the answers free nothing.
 */
#include "debuginfo/source-trees.h"
#include "explore/api.h"
#include "explore/confined-source.h"
#include "graph/build.h"
#include "graph/diff.h"
#include "render/html/flame.h"
#include "render/html/page-data.h"
#include "util/choices.h"
#include "util/error.h"
#include "util/intern.h"

static void put_kernel(struct json_writer *e, const struct object *kernel)
{
	json_open(e, "kernel", '{');
	json_text(e, "release", kernel->release);
	json_text(e, "version", kernel->version);
	json_close(e, '}');
}

static void put_options(struct json_writer *e, const struct explorer *explorer)
{
	json_open(e, "options", '[');
	vec_for_each(option, &explorer->options) {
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

/* Do most calls go to functions whose source file is known? */
static bool has_files(const struct graph *graph)
{
	u64 known = 0, all = 0;

	vec_for_each(node, &graph->nodes) {
		known += node->defined.file ? node->calls : 0;
		all += node->calls;
	}
	return 2 * known > all;
}

static int answer_about(struct json_writer *e, struct explorer *explorer,
			const struct api_request *request)
{
	const struct comparison *comparison = &explorer->comparison;
	const struct profile *profile = &comparison->recording.profile;
	bool compared = comparison->base.path;

	json_text(e, "path", intern(comparison->recording.path));
	json_text(e, "base", compared ? intern(comparison->base.path) : NULL);
	json_texts(e, "words", &explorer->read_words);
	put_kernel(e, profile_kernel(profile));
	put_options(e, explorer);
	put_groupings(e, compared ? diff_groupings : groupings);
	json_flag(e, "hasFiles", has_files(comparison->graph));
	json_flag(e, "hasIntervals", profile->interval_ns && !compared);
	json_flag(e, "hasChains",
		  profile->chains.nr && (!compared || comparison->base.profile.chains.nr));
	return 0;
}

static int answer_functions(struct json_writer *e, struct explorer *explorer,
			    const struct api_request *request)
{
	struct comparison *comparison = &explorer->comparison;
	struct graph after, before, diff;

	graph_build(&after, &comparison->recording.profile, &request->load.selection, GRAPH_INLINE);
	if (comparison->base.path) {
		graph_build(&before, &comparison->base.profile, &request->load.selection,
			    GRAPH_INLINE);
		graph_diff(&diff, &before, &after, false);
	}
	page_functions(e, comparison->base.path ? &diff : &after);
	return 0;
}

static int answer_graph(struct json_writer *e, struct explorer *explorer,
			const struct api_request *request)
{
	struct dot_graph dot_graph;
	char *svg;

	if (dot_graph_compose(&dot_graph, &explorer->comparison, &request->draw) ||
	    dot_graph_lay_out(&dot_graph, &request->draw, &svg))
		return -1;
	page_graph(e, &dot_graph, svg);
	return 0;
}

static int make_table(struct table *table, const struct graph *graph, const char *grouping)
{
	struct choices choices = CHOICES(graph->is_diff ? diff_groupings : groupings);
	const struct grouping *by = choice_find(choices, grouping);

	if (!by)
		return fail("--by %s: %s", intern(grouping), last_error());
	report_build(table, graph, by);
	return 0;
}

static int answer_table(struct json_writer *e, struct explorer *explorer,
			const struct api_request *request)
{
	struct table table;

	if (make_table(&table, explorer->comparison.graph, request->grouping))
		return -1;
	page_table(e, "table", &table);
	return 0;
}

static int answer_timeline(struct json_writer *e, struct explorer *explorer,
			   const struct api_request *request)
{
	struct timeline timeline;

	if (comparison_timeline(&explorer->comparison, &timeline, (struct time_range){}))
		return -1;
	page_timeline(e, &timeline);
	return 0;
}

static int answer_flame(struct json_writer *e, struct explorer *explorer,
			const struct api_request *request)
{
	struct call_tree tree;

	if (comparison_tree(&explorer->comparison, &tree))
		return -1;
	page_flame(e, &tree, explorer->comparison.graph);
	return 0;
}

static int no_such_function(const struct api_request *request)
{
	return fail("%s did not run in this selection", intern(request->function));
}

static int answer_function(struct json_writer *e, struct explorer *explorer,
			   const struct api_request *request)
{
	const struct graph *graph = explorer->comparison.graph;
	struct detail detail;

	if (!detail_compose(&detail, graph, request->function, request->file))
		return no_such_function(request);
	page_detail(e, &detail, graph->profile);
	return 0;
}

static int answer_source(struct json_writer *e, struct explorer *explorer,
			 const struct api_request *request)
{
	const char *name = request->function;
	string_list names = { &name, 1 }, source = {};
	listing_list listings = list_calls(&explorer->comparison.recording.graph, &names);

	vec_for_each(listing, &listings) {
		if (request->file && strcmp_null(listing->defined.file, request->file))
			continue;
		if (read_confined_source(&explorer->source_trees, listing, &source))
			json_text(e, "noSource", intern(last_error()));
		page_listing(e, listing, &source);
		return 0;
	}
	return no_such_function(request);
}

/* The answer does not depend on the selection. This flag lies above those of enum load_flags. */
#define SKIP_SELECTION BIT(31)

/* An endpoint answers with JSON, or with a picture to download, or else with the table as TSV. */
static const struct api_endpoint {
	const char *name;
	u32 load_flags;
	int (*answer_json)(struct json_writer *e, struct explorer *explorer,
			   const struct api_request *request);
	draw_fn *draw;
	struct image image; /* for @draw */
} endpoints[] = {
	{ "about.json", SKIP_SELECTION, answer_about },
	{ "functions.json", SKIP_SELECTION, answer_functions },
	{ "graph.json", 0, answer_graph },
	{ "table.json", 0, answer_table },
	{ "timeline.json", LOAD_NEEDS_INTERVALS, answer_timeline },
	{ "flame.json", LOAD_NEEDS_CHAINS, answer_flame },
	{ "function.json", LOAD_MAY_BE_EMPTY, answer_function },
	{ "source.json", LOAD_NO_INLINED, answer_source },
	{ "graph.svg", 0, NULL, draw_graph, { TOOL_DOT, IMAGE_SVG } },
	{ "page.html", 0, NULL, draw_graph, { TOOL_DOT, IMAGE_SVG, .is_page = true } },
	{ "histogram.svg", 0, NULL, draw_histogram, { TOOL_GNUPLOT, IMAGE_SVG } },
	{ "timeline.svg", LOAD_NEEDS_INTERVALS, NULL, draw_timeline, { TOOL_GNUPLOT, IMAGE_SVG } },
	{ "flame.svg", LOAD_NEEDS_CHAINS, NULL, draw_flame, { TOOL_NONE, IMAGE_SOURCE } },
	{ "table.tsv" },
	{},
};

/* Returns NULL, with an error, if there is no such endpoint. */
const struct api_endpoint *api_find_endpoint(const char *name)
{
	return choice_find((struct choices)CHOICES(endpoints), name);
}

static int select_for(struct explorer *explorer, const struct api_endpoint *endpoint,
		      const struct api_request *request)
{
	if (endpoint->load_flags & SKIP_SELECTION)
		return 0;
	return comparison_select(&explorer->comparison, &request->load, request->normalize,
				 endpoint->load_flags | LOAD_SHOWS_LOSS);
}

/* An error goes inside the JSON, so that the page can still show lost calls beside it. */
static void write_json(struct explorer *explorer, const struct api_endpoint *endpoint,
		       const struct api_request *request, FILE *out)
{
	struct json_writer e = { out };

	json_open(&e, NULL, '{');
	if (select_for(explorer, endpoint, request) || endpoint->answer_json(&e, explorer, request))
		json_text(&e, "error", intern(last_error()));
	page_heading(&e, explorer->comparison.graph);
	json_texts(&e, "notes", &explorer->notes);
	json_close(&e, '}');
}

static int write_tsv(const struct graph *graph, const struct api_request *request, FILE *out)
{
	struct table table;

	if (make_table(&table, graph, request->grouping))
		return -1;
	render_tsv(out, &table, graph);
	return 0;
}

/* Call this only in a worker: it changes @explorer, and frees nothing. */
int api_answer(struct explorer *explorer, const struct api_endpoint *endpoint,
	       const struct api_request *request, FILE *out)
{
	struct image image = endpoint->image;
	int err;

	if (endpoint->answer_json) {
		write_json(explorer, endpoint, request, out);
		return 0;
	}
	err = select_for(explorer, endpoint, request);
	if (err)
		return err;
	if (!endpoint->draw)
		return write_tsv(explorer->comparison.graph, request, out);
	image.stream = out;
	return endpoint->draw(&image, &explorer->comparison, &request->draw);
}

/* Missing debug files have been logged once. From then on only the page is told of them. */
static void move_note_to_page(struct explorer *explorer, struct loaded_recording *recording)
{
	if (recording->missing_debug)
		vec_push(&explorer->notes, missing_debug_note(recording));
	recording->missing_debug = NULL;
}

/*
 * Loads @path, and @base unless that is NULL. Fails if @start, with which the page opens, selects
 * nothing. The caller frees @explorer, also after a failure.
 */
int explorer_load(struct explorer *explorer, const char *path, const char *base,
		  const struct api_request *start, const string_list *source_trees)
{
	struct comparison *comparison = &explorer->comparison;
	const struct load_options *load = &start->load;
	int err =
		comparison_read(comparison, path, base, load, LOAD_ALL_SITES | LOAD_KEEP_INTERVALS);

	err = err ?: comparison_select(comparison, load, start->normalize, 0);
	if (err)
		return err;
	comparison_prebuild(comparison);
	move_note_to_page(explorer, &comparison->base);
	move_note_to_page(explorer, &comparison->recording);
	explorer->source_trees =
		choose_source_trees(source_trees, &load->debug, &comparison->recording.profile);
	if (!source_trees->nr)
		keep_kernel_trees(&explorer->source_trees);
	return 0;
}

void explorer_free(struct explorer *explorer)
{
	comparison_free(&explorer->comparison);
	vec_free(&explorer->source_trees);
	vec_free(&explorer->notes);
	vec_free(&explorer->options);
	vec_free(&explorer->read_words);
}
