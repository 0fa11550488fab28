// SPDX-License-Identifier: GPL-2.0-only
/* Draws each kind of picture: checks that it has content, renders it, and logs the file. */
#include "layout/neighbours.h"
#include "record/save.h"
#include "render/draw.h"
#include "render/gnuplot/charts.h"
#include "render/html/flame.h"
#include "render/html/page.h"
#include "render/output-path.h"
#include "trace/trace-select.h"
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

static bool has_shown_edge(const struct graph_view *view)
{
	vec_for_each(edge, &view->graph->edges)
		if (edge_marks(view, edge)->shown)
			return true;
	return false;
}

static int compose_overview(struct dot_graph *dot_graph, const struct graph_view *view,
			    const struct draw_options *options)
{
	if (overview_compose(&dot_graph->overview, view, options->overview))
		return -1;
	overview_picture(&dot_graph->picture, &dot_graph->overview,
			 options->nodes ?: DEFAULT_NODES);
	legend_of_parts(&dot_graph->legend, &dot_graph->picture, dot_graph->overview.dir);
	return 0;
}

/* Chooses what the call graph shows. The caller frees @dot_graph, also after a failure. */
int dot_graph_compose(struct dot_graph *dot_graph, const struct comparison *comparison,
		      const struct draw_options *options)
{
	const struct graph_view *view = comparison->view;
	struct picture *picture = &dot_graph->picture;

	*dot_graph = (struct dot_graph){};
	if (view->graph->is_diff && !has_shown_edge(view))
		return fail("the two do not differ, so there is no graph to draw");
	if (options->overview &&
	    (options->clustering || options->callers.nr || options->callees.nr))
		return usage_error(
			"an overview has no functions; leave out --cluster, --callers and --callees");
	if (options->overview)
		return compose_overview(dot_graph, view, options);

	graph_view_copy(&dot_graph->view, view);
	picture_compose(picture, &dot_graph->view, options->nodes ?: DEFAULT_NODES);
	picture_add_neighbours(picture, &dot_graph->view, &options->callers, false);
	picture_add_neighbours(picture, &dot_graph->view, &options->callees, true);
	legend_of_functions(&dot_graph->legend, picture);
	dot_graph->cluster = options->clustering ? options->clustering->group : NULL;
	dot_graph->plain_neighbours = options->plain_neighbours;
	return 0;
}

static void dot_graph_free(struct dot_graph *dot_graph)
{
	legend_free(&dot_graph->legend);
	picture_free(&dot_graph->picture);
	graph_view_free(&dot_graph->view);
	overview_free(&dot_graph->overview);
}

/* An SVG from dot, to embed in an HTML page. */
struct image embedded_image(const struct draw_options *options)
{
	return (struct image){ TOOL_DOT, IMAGE_SVG, .patient = options->nodes > DEFAULT_NODES };
}

/* @image is from embedded_image(). The caller frees @svg, also after a failure. */
int dot_graph_lay_out(const struct dot_graph *dot_graph, struct image *image, char **svg)
{
	FILE *source = image_begin(image);
	size_t size;
	int err;

	image->stream = open_memstream(svg, &size);
	if (!image->stream)
		out_of_memory();
	render_dot(source, dot_graph, DOT_FOR_PAGE);
	err = image_finish(image, source);
	if (fclose(image->stream))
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

static int draw_page(struct image *image, const struct comparison *comparison,
		     const struct dot_graph *dot_graph, const struct draw_options *options,
		     const char *what)
{
	struct image embedded = embedded_image(options);
	char *svg = NULL;
	int err = dot_graph_lay_out(dot_graph, &embedded, &svg);

	if (!err) {
		FILE *source = image_begin(image);

		if (render_page(source, comparison, dot_graph, svg))
			image->file_flags =
				trace_privacy_flags(&comparison->recording.profile.trace);
		image->format = IMAGE_SOURCE;
		err = finish_image(image, source, internf("the histogram, tables and %s", what));
	}
	free(svg);
	return err;
}

static int draw_dot_graph(struct image *image, const struct comparison *comparison,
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
		return draw_page(image, comparison, dot_graph, options, what);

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
		err = draw_dot_graph(image, comparison, &dot_graph, options);
	dot_graph_free(&dot_graph);
	return err;
}

bool has_histogram(const struct graph_view *view)
{
	vec_for_each(node, &view->graph->nodes)
		if (node_marks(view, node)->listed && node_weight(view, node))
			return true;
	return false;
}

int draw_histogram(struct image *image, const struct comparison *comparison,
		   const struct draw_options *options)
{
	FILE *source;

	if (!has_histogram(comparison->view))
		return fail(
			"the selected functions call others, but no call of them was counted; draw the graph, with -o FILE");
	source = image_begin(image);
	render_histogram(source, comparison->view, MIN(options->bars ?: DEFAULT_BARS, MAX_BARS),
			 image->format);
	return finish_image(image, source,
			    internf("the %s functions",
				    comparison->view->weights.metric->superlative));
}

int draw_timeline(struct image *image, const struct comparison *comparison,
		  const struct draw_options *options)
{
	struct timeline timeline;
	FILE *source;

	if (comparison_timeline(comparison, &timeline, comparison->recording.view.selection->time))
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
	u32 zoomed;
	int err = comparison_tree(comparison, &tree);

	err = err ?: find_zoomed_frame(&tree, options->flame.zoom, &zoomed);
	if (!err) {
		FILE *source = image_begin(image);

		render_flame(source, &tree, comparison->view, &options->flame, zoomed);
		err = finish_image(image, source,
				   internf("the flame graph, with %s frame%s",
					   grouped(tree.nodes.nr).text, plural(tree.nodes.nr)));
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
				    comparison->recording.path, comparison->options,
				    &options->focus, 0);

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
				    comparison->recording.path, comparison->options,
				    &options->focus, TRACE_SHOWS_CHANGES);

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
