// SPDX-License-Identifier: GPL-2.0-only
/*
 * The SVG has the frames that are wide enough to see, for viewers that run no script. It also
 * has the whole tree as data, from which user/web/flame.js draws the frames again at each zoom.
 */
#include "render/html/assets.h"
#include "render/html/flame.h"
#include "render/html/page-data.h"
#include "render/style.h"
#include "util/intern.h"
#include "util/text.h"

/* In pixels. */
#define WIDTH 1400
#define EDGE 12
#define LINE 19
#define ROW 18
#define LETTER 6.65
#define NARROWEST 0.5
#define NARROWEST_FOUND 1.5

#define COLOR_FOUND 0xee6fd6

struct flame_hue {
	const char *path; /* a function has the first hue whose path starts its file */
	const char *name;
	u32 color;
};

/* clang-format off */
static const struct flame_hue hues[] = {
	{ "net/", "net", 0xf9ad80 },
	{ "fs/", "fs, block", 0xa9d89b },
	{ "block/", NULL, 0xa9d89b },
	{ "io_uring/", NULL, 0xa9d89b },
	{ "mm/", "mm", 0x9ccbee },
	{ "kernel/sched/", "scheduler", 0xf3a9bd },
	{ "kernel/", "kernel", 0xfbdc88 },
	{ "drivers/", "drivers", 0xcbb3ea },
	{ "arch/", "arch", 0x9fdcd3 },
	{ "", "other", 0xd9d3c7 },
};

static const struct flame_hue changes[] = {
	{ NULL, "gone", 0xf9a352 }, { NULL, "fewer", 0xfcd4ad }, { NULL, "unchanged", 0xe6e7e9 },
	{ NULL, "more", 0xbfdcf5 }, { NULL, "new", 0x74b4ec },
};
/* clang-format on */

enum { GONE, FEWER, UNCHANGED, MORE, NEW };

/* A change of less than this share of a frame counts as none. */
#define LEAST_CHANGE 0.02

static u32 change_color(u64 before, u64 after)
{
	double size = (double)distance(before, after) / (double)MAX(MAX(before, after), 1);

	if (size < LEAST_CHANGE)
		return changes[UNCHANGED].color;
	if (!before || !after)
		return changes[after ? NEW : GONE].color;
	return changes[after > before ? MORE : FEWER].color;
}

static u32 color_of(const struct tree_node *tree_node, bool is_diff)
{
	const struct flame_hue *hue = hues;

	if (is_diff)
		return change_color(tree_node->inclusive_before, tree_node->inclusive);
	while (!skip_prefix(tree_node->node->defined.file ?: "", hue->path))
		hue++;
	return hue->color;
}

static const char *width_text(const struct graph_view *view)
{
	const struct graph_view *of = view->sides ? view->sides->view : view;
	bool is_partial = selection_narrows_functions(of->selection) || of->selection->hide.nr;
	const char *sides = view->graph->is_diff ? ", before and after together" : "";
	const struct metric *metric = view->weights.metric;

	if (goal_text(view))
		return internf("Width: the %s %s %s that a function leads to%s.", metric->noun,
			       metric->is_time ? "in" : "of", goal_text(view), sides);
	return internf("Width: the %s%s in a function and beneath it%s.",
		       is_partial ? "selected " : "", metric->noun, sides);
}

#define for_each_key(hue, is_diff)                                                          \
	for (const struct flame_hue *(hue) = (is_diff) ? changes : hues;                    \
	     (hue) < ((is_diff) ? changes + ARRAY_SIZE(changes) : hues + ARRAY_SIZE(hues)); \
	     (hue)++)                                                                       \
		if ((hue)->name)

/* A frame's own calls are shown even if it only leads to what is selected. */
static u64 own_weight(const struct tree_node *tree_node, const struct graph_view *view)
{
	return metric_is_per_stack(view->weights.metric) ? tree_node->own : tree_node->calls;
}

/* There are many frames, so they go into one flat array, and name their functions by number. */
static void put_frames_data(struct json_writer *json, const struct call_tree *tree,
			    const struct graph_view *view)
{
	bool is_diff = view->graph->is_diff;
	VEC(const struct node *) nodes = {};
	struct keymap ids = {};

	json_open(json, "frames", '[');
	vec_for_each(tree_node, &tree->nodes) {
		u32 id = keymap_add(&ids, KEY(KEY_PTR(tree_node->node)));

		if (id == nodes.nr)
			vec_push(&nodes, tree_node->node);
		json_number(json, NULL, tree_node->depth);
		json_number(json, NULL, id);
		json_number(json, NULL, tree_node->inclusive);
		json_number(json, NULL,
			    is_diff ? tree_node->inclusive_before : own_weight(tree_node, view));
		json_number(json, NULL, color_of(tree_node, is_diff));
	}
	json_close(json, ']');

	json_open(json, "functions", '[');
	vec_for_each(node, &nodes)
		page_function(json, view, *node);
	json_close(json, ']');
	keymap_free(&ids);
	vec_free(&nodes);
}

/* Add the flame graph's keys to an open object, like the functions of page-data.h. */
void page_flame(struct json_writer *json, const struct call_tree *tree,
		const struct graph_view *view)
{
	const struct graph *graph = view->graph;

	json_text(json, "width", width_text(view));
	json_open(json, "key", '[');
	for_each_key(hue, graph->is_diff) {
		json_open(json, NULL, '{');
		json_text(json, "name", hue->name);
		json_number(json, "color", hue->color);
		json_close(json, '}');
	}
	json_close(json, ']');
	put_frames_data(json, tree, view);
}

static void put_line(FILE *out, u32 *y, const char *attributes, const char *text)
{
	*y += LINE;
	fprintf(out, "<text x=\"%d\" y=\"%u\" %s>", EDGE, *y, attributes);
	xml_text(out, text);
	fputs("</text>\n", out);
}

static u32 heading_height(const struct caption *caption)
{
	return EDGE + (4 + caption->alerts.nr + caption->remarks.nr) * LINE;
}

static void put_heading(FILE *out, const struct graph_view *view,
			const struct flame_options *options)
{
	u32 y = EDGE / 2, x = EDGE;

	fputs("<g id=\"heading\">\n", out);
	put_line(out, &y, "font-size=\"15\"", caption_title(&view->caption));
	vec_for_each(alert, &view->caption.alerts)
		put_line(out, &y, "fill=\"" COLOR_LOSS "\"", *alert);
	vec_for_each(remark, &view->caption.remarks)
		put_line(out, &y, "", *remark);
	put_line(out, &y, "fill=\"" COLOR_QUIET "\"", width_text(view));
	y += LINE;
	for_each_key(hue, view->graph->is_diff) {
		fprintf(out,
			"<rect x=\"%u\" y=\"%u\" width=\"11\" height=\"11\" rx=\"2\" fill=\"#%06x\"/>"
			"<text x=\"%u\" y=\"%u\" fill=\"" COLOR_QUIET "\">%s</text>\n",
			x, y - 10, hue->color, x + 16, y, hue->name);
		x += 34 + 7 * strlen(hue->name);
	}
	if (options->highlight)
		put_line(out, &y, "fill=\"" COLOR_QUIET "\"",
			 internf("Highlighted: the names with \"%s\".", options->highlight));
	fputs("</g>\n", out);
}

/* Return as much of @name as fits into @width, or NULL if that would be too little to read. */
static const char *fitted(const char *name, double width)
{
	int room = (int)((width - 6) / LETTER);
	const char *end = name;

	if ((int)text_width(name) <= room)
		return name;
	if (room < 3)
		return NULL;
	while (--room)
		while ((*++end & 0xc0) == 0x80)
			continue;
	return internf("%.*s…", (int)(end - name), name);
}

struct drawn_frame {
	const struct tree_node *tree_node;
	double x, width;
	bool is_found; /* by --highlight */
	bool is_pale;
};

typedef VEC(struct drawn_frame) drawn_frame_list;

static void put_frame(FILE *out, const struct drawn_frame *frame, const struct graph_view *view)
{
	const struct metric *metric = view->weights.metric;
	const struct graph *graph = view->graph;
	const struct tree_node *tree_node = frame->tree_node;
	const char *label = fitted(tree_node->node->name, frame->width);
	double x = frame->x, width = frame->width;
	u32 y = tree_node->depth * ROW;

	fputs("<g><title>", out);
	xml_text(out, tree_node->node->name);
	fputs(": ", out);
	if (graph->is_diff)
		fprintf(out, "%s → ", metric_exact(metric, tree_node->inclusive_before).text);
	fprintf(out,
		"%s</title><rect x=\"%.1f\" y=\"%u\" width=\"%.1f\" height=\"%d\" fill=\"#%06x\"%s/>",
		metric_amount(metric, tree_node->inclusive), x, y,
		MAX(width - 0.6, frame->is_found ? NARROWEST_FOUND : NARROWEST), ROW - 1,
		frame->is_found ? COLOR_FOUND : color_of(tree_node, graph->is_diff),
		frame->is_pale ? " fill-opacity=\"0.55\"" : "");
	if (label) {
		fprintf(out, "<text x=\"%.1f\" y=\"%u\">", x + 3, y + ROW - 5);
		xml_text(out, label);
		fputs("</text>", out);
	}
	fputs("</g>\n", out);
}

/* Return where each frame starts, in the unit of the widths. The caller frees the array. */
static u64 *frame_starts(const struct call_tree *tree)
{
	u64 *starts = xcalloc(tree->nodes.nr, sizeof(*starts)), next_root = 0;
	__autofree u64 *next_child = xcalloc(tree->nodes.nr, sizeof(*next_child));

	for (u32 i = 0; i < tree->nodes.nr; i++) {
		u32 parent = tree->nodes.at[i].parent;
		u64 *next = parent == NONE ? &next_root : &next_child[parent];

		starts[i] = next_child[i] = *next;
		*next += frame_width(&tree->nodes.at[i]);
	}
	return starts;
}

/* Return the frames that can be seen: @zoomed fills the width, and so do those that lead to it. */
static drawn_frame_list place_frames(const struct call_tree *tree, u32 zoomed,
				     const char *highlight)
{
	struct tree_node all = { .inclusive = tree->total + tree->total_before };
	const struct tree_node *top = zoomed == NONE ? &all : &tree->nodes.at[zoomed];
	u64 size = frame_width(top);
	double scale = (WIDTH - 2 * EDGE) / (double)MAX(size, 1);
	__autofree u64 *starts = frame_starts(tree);
	u64 left = zoomed == NONE ? 0 : starts[zoomed];
	drawn_frame_list frames = {};

	for (u32 i = 0; i < tree->nodes.nr; i++) {
		const struct tree_node *tree_node = &tree->nodes.at[i];
		u64 from = MAX(starts[i], left);
		u64 to = MIN(starts[i] + frame_width(tree_node), left + size);
		bool is_found = highlight && strcasestr(tree_node->node->name, highlight);
		bool leads_there = tree_node->depth < top->depth;

		if (from < to && (is_found || (double)(to - from) * scale >= NARROWEST))
			vec_push(&frames, { tree_node, (double)(from - left) * scale,
					    (double)(to - from) * scale, is_found,
					    !is_found && (highlight || leads_there) });
	}
	return frames;
}

void render_flame(FILE *out, const struct call_tree *tree, const struct graph_view *view,
		  const struct flame_options *options, u32 zoomed)
{
	__autofree drawn_frame_list frames = place_frames(tree, zoomed, options->highlight);
	u32 top = heading_height(&view->caption), rows = 0, height;
	struct json_writer json = { out };

	vec_for_each(frame, &frames)
		rows = MAX(rows, frame->tree_node->depth + 1);
	height = top + rows * ROW + EDGE;
	fprintf(out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
		"font-family=\"" FONT ",Verdana,sans-serif\" font-size=\"12\" fill=\"" COLOR_TEXT
		"\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
		WIDTH, height);
	put_heading(out, view, options);
	fprintf(out,
		"<svg id=\"frames\" x=\"%d\" y=\"%u\" overflow=\"visible\" "
		"font-family=\"" FONT " Mono,monospace\" font-size=\"11\">\n",
		EDGE, top);
	vec_for_each(frame, &frames)
		put_frame(out, frame, view);

	fputs("</svg>\n<metadata id=\"data\">", out);
	json_open(&json, NULL, '{');
	page_heading(&json, view);
	page_flame(&json, tree, view);
	json_text(&json, "zoom", options->zoom ? intern(options->zoom) : NULL);
	json_text(&json, "highlight", options->highlight ? intern(options->highlight) : NULL);
	json_close(&json, '}');
	fprintf(out, "</metadata>\n<style><![CDATA[\n%s]]></style>\n<script><![CDATA[\n",
		asset_find("flame-file.css"));
	asset_put_script(out, "flame-file.js");
	fputs("]]></script>\n</svg>\n", out);
}
