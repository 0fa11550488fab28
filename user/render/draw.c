// SPDX-License-Identifier: GPL-2.0-only
/* Draws each kind of picture: checks that it has content, renders it, and logs the file. */
#include "layout/neighbours.h"
#include "record/save.h"
#include "render/draw.h"
#include "render/html/flame.h"
#include "render/html/page.h"
#include "render/output-path.h"
#include "render/text/print-trace.h"
#include "render/trace-outputs.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define SLOW_LAYOUT_NODES 500
#define DEFAULT_BARS 30
#define DEFAULT_LATENCIES 10
#define MAX_BARS 1000

const struct clustering clusterings[] = {
	{ "file", node_file },
	{ "dir", node_dir },
	{ "module", node_module },
	{},
};

const char *const draw_weight_names[] = { [WEIGHT_CALLS] = "calls", [WEIGHT_TIME] = "time", NULL };

static bool has_shown_edge(const struct graph *graph)
{
	vec_for_each(edge, &graph->edges)
		if (edge->shown)
			return true;
	return false;
}

/* Chooses what the call graph shows. The caller frees @dot_graph, also after a failure. */
int dot_graph_compose(struct dot_graph *dot_graph, const struct comparison *comparison,
		      const struct draw_options *options)
{
	struct graph *graph = comparison->graph;
	struct picture *picture = &dot_graph->picture;
	bool by_time = options->weight == WEIGHT_TIME;
	u32 budget = options->nodes ?: DEFAULT_NODES;

	*dot_graph = (struct dot_graph){};
	if (graph->is_diff && !has_shown_edge(graph))
		return fail("the two do not differ, so there is no graph to draw");
	if (options->overview &&
	    (options->clustering || options->callers.nr || options->callees.nr))
		return usage_error(
			"an overview has no functions; leave out --cluster, --callers and --callees");
	if (by_time && (options->overview || graph->is_diff ||
			!cpu_set_is_empty(&comparison->selection->cpus)))
		return usage_error("--weight time goes with no overview, no diff and no --cpus");
	if (options->overview) {
		if (overview_compose(&dot_graph->overview, graph, options->overview))
			return -1;
		overview_picture(picture, &dot_graph->overview, budget);
		legend_of_parts(&dot_graph->legend, picture, dot_graph->overview.dir);
		return 0;
	}
	if (!by_time)
		picture_compose(picture, graph, budget);
	else if (picture_by_time(picture, &dot_graph->times, graph, budget))
		return -1;
	picture_expand(picture, graph, &options->callers, false);
	picture_expand(picture, graph, &options->callees, true);
	(by_time ? legend_of_times : legend_of_functions)(&dot_graph->legend, picture);
	dot_graph->cluster = options->clustering ? options->clustering->group : NULL;
	dot_graph->plain_neighbours = options->plain_neighbours;
	return 0;
}

static void dot_graph_free(struct dot_graph *dot_graph)
{
	legend_free(&dot_graph->legend);
	picture_free(&dot_graph->picture);
	graph_times_free(&dot_graph->times);
	overview_free(&dot_graph->overview);
}

/* Runs dot, for an SVG to embed in an HTML page. The caller frees @svg, also after a failure. */
int dot_graph_lay_out(const struct dot_graph *dot_graph, const struct draw_options *options,
		      char **svg)
{
	size_t size;
	struct image image = { .tool = TOOL_DOT,
			       .format = IMAGE_SVG,
			       .stream = open_memstream(svg, &size),
			       .patient = options->nodes > DEFAULT_NODES };
	FILE *source = image_begin(&image);
	int err;

	if (!image.stream)
		out_of_memory();
	render_dot(source, dot_graph, DOT_FOR_PAGE);
	err = image_finish(&image, source);
	if (fclose(image.stream))
		out_of_memory();
	return err;
}

/* Checks the file name and the tool before any slow work. Does nothing if @path is NULL. */
int prepare_image(struct image *image, enum image_tool tool, const char *path)
{
	if (!path)
		return 0;
	if (check_output_path(path))
		return -1;
	return image_init(image, tool, path) ? ERR_USAGE : image_check_tool(image);
}

static int finish_image(struct image *image, FILE *source, const char *what)
{
	if (image_finish(image, source))
		return -1;
	if (!image->stream && !outfile_is_stdout(image->path))
		note("wrote %s: %s", image->path, what);
	return 0;
}

static int draw_page(struct image *image, const struct graph *graph,
		     const struct dot_graph *dot_graph, const struct draw_options *options,
		     const char *what)
{
	char *svg = NULL;
	int err = dot_graph_lay_out(dot_graph, options, &svg);

	if (!err) {
		FILE *source = image_begin(image);

		render_page(source, graph, dot_graph, svg);
		image->format = IMAGE_SOURCE;
		err = finish_image(image, source, internf("the histogram, tables and %s", what));
	}
	free(svg);
	return err;
}

static int draw_dot_graph(struct image *image, const struct graph *graph,
			  const struct dot_graph *dot_graph, const struct draw_options *options)
{
	const struct picture *picture = &dot_graph->picture;
	bool as_source = image->format == IMAGE_SOURCE;
	const char *what =
		internf("the %s, with %s of %s %s", options->overview ? "overview" : "call graph",
			grouped(picture->nodes.nr).text, grouped(picture->nr_candidates).text,
			options->overview ? "parts" : "functions");
	FILE *source;

	if (picture->nodes.nr > SLOW_LAYOUT_NODES && !as_source)
		note("laying out %s functions; this can take minutes",
		     grouped(picture->nodes.nr).text);
	if (image->is_page)
		return draw_page(image, graph, dot_graph, options, what);

	source = image_begin(image);
	render_dot(source, dot_graph, as_source ? DOT_AS_SOURCE : DOT_FOR_IMAGE);
	image->patient = options->nodes > DEFAULT_NODES;
	return finish_image(image, source, what);
}

int draw_graph(struct image *image, const struct comparison *comparison,
	       const struct draw_options *options)
{
	struct dot_graph dot_graph;
	int err = dot_graph_compose(&dot_graph, comparison, options);

	if (!err)
		err = draw_dot_graph(image, comparison->graph, &dot_graph, options);
	dot_graph_free(&dot_graph);
	return err;
}

bool has_histogram(const struct graph *graph)
{
	vec_for_each(node, &graph->nodes)
		if (node->listed)
			return true;
	return false;
}

int draw_histogram(struct image *image, const struct comparison *comparison,
		   const struct draw_options *options)
{
	FILE *source;

	if (!has_histogram(comparison->graph))
		return fail(
			"the selected functions call others, but no call of them was counted; draw the graph, with -o FILE");
	source = image_begin(image);
	render_histogram(source, comparison->graph, MIN(options->bars ?: DEFAULT_BARS, MAX_BARS),
			 image->format);
	return finish_image(image, source, "the most-called functions");
}

int draw_timeline(struct image *image, const struct comparison *comparison,
		  const struct draw_options *options)
{
	struct timeline timeline;
	FILE *source;

	if (comparison_timeline(comparison, &timeline, comparison->selection->time))
		return -1;
	source = image_begin(image);
	render_timeline(source, &timeline, image->format);
	timeline_free(&timeline);
	return finish_image(image, source, "call rates over time");
}

int draw_flame(struct image *image, const struct comparison *comparison,
	       const struct draw_options *options)
{
	struct call_tree tree;
	int err = comparison_tree(comparison, &tree);

	if (!err) {
		FILE *source = image_begin(image);

		render_flame(source, &tree, comparison->graph);
		err = finish_image(image, source,
				   internf("the flame graph, with %s frame%s",
					   grouped(tree.tree_nodes.nr).text,
					   plural(tree.tree_nodes.nr)));
	}
	tree_free(&tree);
	return err;
}

static bool has_returned_call(const struct trace_view *view)
{
	for (u32 i = 0; i < view->trace->calls.nr; i++)
		if (view->shown[i] && view->trace->calls.at[i].took_ns != NOT_RETURNED)
			return true;
	return false;
}

int draw_latency(struct image *image, const struct comparison *comparison,
		 const struct draw_options *options)
{
	struct trace_view view;
	int err = trace_view_select(&view, &comparison->recording.profile,
				    comparison->recording.path, comparison->selection,
				    &options->focus);

	if (!err && !has_returned_call(&view))
		err = fail("no call that is selected has a time; trace functions, and not --at");
	if (!err) {
		FILE *source = image_begin(image);

		render_latency(source, &view, MIN(options->bars ?: DEFAULT_LATENCIES, MAX_BARS),
			       image->format);
		err = finish_image(image, source, "how long the calls took");
	}
	trace_view_free(&view);
	return err;
}

static bool has_change(const struct trace_view *view)
{
	vec_for_each(change, &view->trace->changes)
		if (trace_view_has_change(view, change))
			return true;
	return false;
}

int draw_history(struct image *image, const struct comparison *comparison,
		 const struct draw_options *options)
{
	struct trace_view view;
	int err = trace_view_select(&view, &comparison->recording.profile,
				    comparison->recording.path, comparison->selection,
				    &options->focus);

	if (!err && !has_change(&view))
		err = fail(
			"no member that is selected was seen to change; that takes a trace of a --struct");
	if (!err) {
		FILE *source = image_begin(image);

		image->file_flags = trace_privacy_flags(view.trace);
		render_history(source, &view, image->format);
		err = finish_image(image, source, "members over time");
	}
	trace_view_free(&view);
	return err;
}
