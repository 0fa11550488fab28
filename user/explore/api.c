// SPDX-License-Identifier: GPL-2.0-only
/*
 * Answers the requests of the explorer's page. Each answer is made in a worker process that exits
 * afterwards, so the answers free nothing.
 */
#include "debuginfo/source-trees.h"
#include "explore/api.h"
#include "explore/confined-source.h"
#include "graph/build.h"
#include "render/html/flame.h"
#include "render/html/flow-data.h"
#include "render/html/page-data.h"
#include "report/function-listing.h"
#include "report/groupings.h"
#include "util/choices.h"
#include "util/error.h"
#include "util/intern.h"

static void put_kernel(struct json_writer *json, const struct object *kernel)
{
	json_open(json, "kernel", '{');
	json_text(json, "release", kernel->release);
	json_text(json, "version", kernel->version);
	json_close(json, '}');
}

static void put_options(struct json_writer *json, const struct explorer *explorer)
{
	json_open(json, "options", '[');
	vec_for_each(option, &explorer->options) {
		json_open(json, NULL, '{');
		json_text(json, "name", option->name);
		json_text(json, "value", option->value);
		json_text(json, "help", option->help);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_groupings(struct json_writer *json, const struct grouping *by, bool has_source,
			  bool has_tasks)
{
	json_open(json, "groupings", '[');
	for (; by->name; by++)
		if ((has_source || !by->needs_source) && (has_tasks || !by->needs_tasks))
			json_text(json, NULL, by->name);
	json_close(json, ']');
}

/* The values of --weight that all the recordings have, each with its name for people. */
static void put_weights(struct json_writer *json, const struct comparison *comparison)
{
	const struct profile *profile = &comparison->recording.profile;

	json_open(json, "weights", '[');
	for (const struct weight_choice *choice = weight_choices; choice->name; choice++) {
		const struct metric *metric = choice->metric;

		if (metric && (!profile_has_metric(profile, metric) ||
			       (comparison->base.path &&
				!profile_has_metric(&comparison->base.profile, metric))))
			continue;
		json_open(json, NULL, '{');
		json_text(json, "value", choice->name);
		json_text(json, "name", (metric ?: profile_metric(profile))->name);
		json_close(json, '}');
	}
	json_close(json, ']');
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

static int answer_about(struct json_writer *json, struct explorer *explorer,
			const struct api_request *request)
{
	const struct comparison *comparison = &explorer->comparison;
	const struct profile *profile = &comparison->recording.profile;
	bool compared = comparison->base.path;

	json_text(json, "path", intern(comparison->recording.path));
	json_text(json, "base", compared ? intern(comparison->base.path) : NULL);
	json_texts(json, "words", &explorer->read_words);
	put_kernel(json, profile_kernel(profile));
	put_options(json, explorer);
	put_groupings(json, groupings_for(comparison->view->graph),
		      has_files(comparison->view->graph) || !explorer->lacks_debug_file,
		      profile->names_tasks);
	put_weights(json, comparison);
	json_flag(json, "hasFiles", has_files(comparison->view->graph));
	json_flag(json, "hasIntervals", profile->interval_ns && !compared);
	json_flag(json, "hasFlow", has_flow(comparison));
	json_flag(json, "isFlight", profile->flight.entries);
	json_flag(json, "hasHits", trace_has_only_hits(&profile->trace));
	json_flag(json, "hasChains",
		  profile->chains.nr && (!compared || comparison->base.profile.chains.nr));
	return 0;
}

static void view_with_inlined(struct graph *graph, struct graph_view *view,
			      const struct profile *profile, const struct load_options *load)
{
	const struct metric *metric = chosen_metric(load);

	graph_build(graph, profile, &load->selection,
		    GRAPH_INLINE | (metric ? GRAPH_WEIGHABLE : 0));
	graph_view_init(view, graph, &load->selection, metric);
}

/* Every function that a search can find, so inlined ones too. */
static int answer_functions(struct json_writer *json, struct explorer *explorer,
			    const struct api_request *request)
{
	struct comparison *comparison = &explorer->comparison;
	struct graph_view before_view, after_view;
	struct graph before, after;
	struct graph_diff diff;

	view_with_inlined(&after, &after_view, &comparison->recording.profile, &request->load);
	if (comparison->base.path) {
		view_with_inlined(&before, &before_view, &comparison->base.profile, &request->load);
		graph_diff_init(&diff, &before_view, &after_view, false);
	}
	page_functions(json, comparison->base.path ? &diff.view : &after_view);
	return 0;
}

static int answer_graph(struct json_writer *json, struct explorer *explorer,
			const struct api_request *request)
{
	struct image image = embedded_image(&request->draw);
	struct dot_graph dot_graph;
	char *svg;

	/* dot takes longer to load than the selection takes, so the two overlap. */
	image_start_tool(&image);
	if (comparison_select(&explorer->comparison, &request->load, request->normalize,
			      LOAD_SHOWS_LOSS) ||
	    dot_graph_compose(&dot_graph, &explorer->comparison, &request->draw) ||
	    dot_graph_lay_out(&dot_graph, &image, &svg)) {
		child_cancel(&image.process);
		return -1;
	}
	page_graph(json, &dot_graph, svg);
	return 0;
}

static int make_table(struct table *table, const struct graph_view *view, const char *grouping)
{
	struct choices choices = CHOICES(groupings_for(view->graph));
	const struct grouping *by = choice_find(choices, grouping);

	if (!by)
		return fail("--by %s: %s", intern(grouping), last_error());
	report_build(table, view, by);
	return 0;
}

static int answer_table(struct json_writer *json, struct explorer *explorer,
			const struct api_request *request)
{
	struct table table;

	if (make_table(&table, explorer->comparison.view, request->grouping))
		return -1;
	page_table(json, "table", &table, explorer->comparison.view->graph->profile);
	return 0;
}

static int answer_timeline(struct json_writer *json, struct explorer *explorer,
			   const struct api_request *request)
{
	struct timeline timeline;

	if (comparison_timeline(&explorer->comparison, &timeline, request->load.selection.time))
		return -1;
	page_timeline(json, &timeline);
	return 0;
}

static int answer_flame(struct json_writer *json, struct explorer *explorer,
			const struct api_request *request)
{
	struct call_tree tree;

	if (comparison_tree(&explorer->comparison, &tree))
		return -1;
	page_flame(json, &tree, explorer->comparison.view);
	return 0;
}

static int answer_flow(struct json_writer *json, struct explorer *explorer,
		       const struct api_request *request)
{
	struct trace_view view;

	if (select_flow(&view, &explorer->comparison, &request->load, &request->trace.focus))
		return -1;
	page_flow(json, &view);
	return 0;
}

static int no_such_function(const struct api_request *request)
{
	return fail("%s did not run in this selection", intern(request->function));
}

static int answer_function(struct json_writer *json, struct explorer *explorer,
			   const struct api_request *request)
{
	const struct graph_view *view = explorer->comparison.view;
	struct detail detail;

	if (!detail_compose(&detail, view, request->function, request->file))
		return no_such_function(request);
	page_detail(json, &detail, view->graph->profile);
	json_flag(json, "isGoal",
		  selection_mark_function(&request->load.selection, node_function_id(detail.node))
			  .is_above);
	return 0;
}

static int answer_source(struct json_writer *json, struct explorer *explorer,
			 const struct api_request *request)
{
	const struct graph_view *view = explorer->comparison.view;
	string_list source = {};
	struct listing listing;
	struct detail detail;

	if (!detail_compose(&detail, view, request->function, request->file))
		return no_such_function(request);
	listing = list_function_calls(view, detail.node);
	if (read_confined_source(&explorer->source_trees, &listing, &source))
		json_text(json, "noSource", intern(last_error()));
	page_listing(json, &listing, &source, view->sides);
	return 0;
}

/* Flags of an endpoint. They lie above those of enum load_flags. */
#define SKIP_SELECTION BIT(31) /* the answer makes any selection of the counts itself */
#define ONE_FUNCTION BIT(30) /* it is about one function, whichever functions are selected */
#define TRACE_REPORT BIT(29) /* it is the report on a trace that the request names */

/* An endpoint answers with JSON, or with a picture to download, or with a report to download. */
static const struct api_endpoint {
	const char *name;
	u32 load_flags;
	int (*answer_json)(struct json_writer *json, struct explorer *explorer,
			   const struct api_request *request);
	draw_fn *draw;
	struct image image; /* for @draw */
	const char *table_format;
} endpoints[] = {
	{ "about.json", SKIP_SELECTION, answer_about },
	{ "functions.json", SKIP_SELECTION, answer_functions },
	{ "graph.json", SKIP_SELECTION, answer_graph },
	{ "table.json", 0, answer_table },
	{ "timeline.json", LOAD_NEEDS_INTERVALS, answer_timeline },
	{ "flame.json", LOAD_NEEDS_CHAINS, answer_flame },
	{ "flow.json", SKIP_SELECTION, answer_flow },
	{ "function.json", ONE_FUNCTION, answer_function },
	{ "source.json", ONE_FUNCTION, answer_source },
	{ "graph.svg", 0, NULL, draw_graph, { TOOL_DOT, IMAGE_SVG } },
	{ "page.html", 0, NULL, draw_graph, { TOOL_DOT, IMAGE_SVG, .is_page = true } },
	{ "histogram.svg", 0, NULL, draw_histogram, { TOOL_GNUPLOT, IMAGE_SVG } },
	{ "timeline.svg", LOAD_NEEDS_INTERVALS, NULL, draw_timeline, { TOOL_GNUPLOT, IMAGE_SVG } },
	{ "flame.svg", LOAD_NEEDS_CHAINS, NULL, draw_flame, { TOOL_NONE, IMAGE_SOURCE } },
	{ "table.tsv", .table_format = "tsv" },
	{ "flow.txt", SKIP_SELECTION | TRACE_REPORT },
	{ "errors.txt", SKIP_SELECTION | TRACE_REPORT },
	{},
};

/* Returns NULL, with an error, if there is no such endpoint. */
const struct api_endpoint *api_find_endpoint(const char *name)
{
	return choice_find((struct choices)CHOICES(endpoints), name);
}

/* Return @options with only the part of the selection that changes a function's numbers. */
static const struct load_options *for_one_function(const struct load_options *options,
						   const struct profile *profile)
{
	const struct selection *all = &options->selection;
	struct load_options *wide = xcalloc(1, sizeof(*wide));

	*wide = *options;
	wide->selection = (struct selection){
		.tasks = all->tasks, .contexts = all->contexts, .cpus = all->cpus, .time = all->time
	};
	/* Without chains, --under and --above only choose functions. */
	if (profile->chains.nr && !all->time.to_ns && selection_narrows_paths(all)) {
		wide->selection.under = all->under;
		wide->selection.above = all->above;
		wide->selection.depth = all->depth;
	}
	return wide;
}

static int select_for(struct explorer *explorer, const struct api_endpoint *endpoint,
		      const struct api_request *request)
{
	const struct load_options *load = &request->load;
	int err;

	if (endpoint->load_flags & SKIP_SELECTION)
		return 0;
	if (endpoint->load_flags & ONE_FUNCTION)
		load = for_one_function(load, &explorer->comparison.recording.profile);
	err = comparison_select(&explorer->comparison, load, request->normalize,
				endpoint->load_flags | LOAD_SHOWS_LOSS);
	return err == ERR_EMPTY && endpoint->load_flags & ONE_FUNCTION ? 0 : err;
}

/* An error goes inside the JSON, so that the page can still show lost calls beside it. */
static void write_json(struct explorer *explorer, const struct api_endpoint *endpoint,
		       const struct api_request *request, FILE *out)
{
	struct json_writer json = { out };

	json_open(&json, NULL, '{');
	if (select_for(explorer, endpoint, request) ||
	    endpoint->answer_json(&json, explorer, request))
		json_text(&json, "error", intern(last_error()));
	page_heading(&json, explorer->comparison.view);
	json_close(&json, '}');
}

static int write_table(const struct graph_view *view, const struct api_request *request,
		       const char *format, FILE *out)
{
	struct table_options options = request->table;
	struct table table;

	if (make_table(&table, view, request->grouping) ||
	    table_choose_rows(&table, &request->table.rows, view->caption.metric))
		return -1;
	options.format = choice_find((struct choices)CHOICES(table_formats), format);
	print_table(out, &table, &view->caption, &options);
	return 0;
}

static int write_trace(const struct comparison *comparison, const struct api_request *request,
		       FILE *out)
{
	const struct table_options as_text = { table_formats };
	struct trace_view view;

	if (select_flow(&view, comparison, &request->load, &request->trace.focus) ||
	    check_trace_reports(view.trace, &request->trace, &as_text))
		return -1;
	print_trace(out, &view, &request->trace, &as_text);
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
	if (endpoint->load_flags & TRACE_REPORT)
		return write_trace(&explorer->comparison, request, out);
	if (endpoint->table_format)
		return write_table(explorer->comparison.view, request, endpoint->table_format, out);
	image.stream = out;
	return endpoint->draw(&image, &explorer->comparison, &request->draw);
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
	int err = comparison_read(comparison, path, base, load,
				  LOAD_ALL_SITES | LOAD_KEEP_INTERVALS | LOAD_KEEP_CALLS |
					  LOAD_KEEP_TASKS);

	err = err ?: comparison_select(comparison, load, start->normalize, 0);
	if (err)
		return err;
	comparison_prebuild(comparison);
	/* Missing debug files have been logged now, and the workers must not log them again. */
	explorer->lacks_debug_file = comparison->base.missing_debug ||
				     comparison->recording.missing_debug;
	comparison->base.missing_debug = comparison->recording.missing_debug = NULL;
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
	vec_free(&explorer->options);
	vec_free(&explorer->read_words);
}
