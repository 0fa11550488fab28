// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/output.h"
#include "read/read.h"
#include "util/intern.h"
#include "util/text.h"

#define SLOW_LAYOUT_NODES 500

static const struct table_format formats[] = {
	{ "table", render_table, INPUT_SHOWS_LOSS },
	{ "tsv", render_tsv, INPUT_EXACT },
	{ "json", render_json, INPUT_EXACT },
	{},
};

static const struct clustering {
	const char *name;
	cluster_fn *group;
} clusterings[] = { { "file", node_file }, { "dir", node_dir }, { "module", node_module }, {} };

const struct table_format *table_format = formats;
u32 row_limit;
static const struct clustering *clustering;
static u32 budget = DEFAULT_NODES;

static int parse_format(const char *text, void *result)
{
	table_format = choose(text, formats, sizeof(*formats));
	return table_format ? 0 : -1;
}

static int parse_cluster(const char *text, void *result)
{
	clustering = choose(text, clusterings, sizeof(*clusterings));
	return clustering ? 0 : -1;
}

/* clang-format off */
const struct option table_options[] = {
	{ "format", 0, "FORMAT", parse_format, NULL, "table, tsv or json" },
	{ "limit", 0, "N|all", parse_limit, &row_limit, "only the first N rows" },
	{},
};

const struct option graph_options[] = {
	{ "nodes", 0, "N|all", parse_limit, &budget, "how many functions the graph shows (80)" },
	{ "cluster", 0, "file|dir|module", parse_cluster, NULL, "box the functions of each" },
	{},
};
/* clang-format on */

/* For outputs that are not recordings. */
int check_output(const char *path)
{
	if (is_recording(path))
		return fail("%s is a recording, and will not be written over; choose another name",
			    path);
	return 0;
}

void print_table(FILE *out, const struct graph *graph, const struct grouping *grouping)
{
	struct table table;

	tally(&table, graph, grouping);
	table.rows.nr = MIN(table.rows.nr, row_limit ?: UINT32_MAX);
	table_format->render(out, &table, graph);
	vec_free(&table.rows);
}

/* Before the work: can this picture be made at all? Without a @path there is none to make. */
int prepare_image(struct image *image, enum image_tool tool, const char *path)
{
	if (!path)
		return 0;
	if (check_output(path))
		return -1;
	return image_init(image, tool, path) ? ERR_USAGE : image_check_tool(image);
}

int finish_image(struct image *image, FILE *source, const char *what)
{
	if (image_finish(image, source))
		return -1;
	if (!streq(image->path, "-"))
		note("wrote %s: %s", image->path, what);
	return 0;
}

int draw_graph(struct image *image, const struct graph *graph)
{
	FILE *source = image_begin(image);
	struct picture picture;
	int err;

	picture_compose(&picture, graph, budget);
	render_dot(source, &picture, clustering ? clustering->group : NULL,
		   image->format != IMAGE_SOURCE);
	image->patient = budget > DEFAULT_NODES;
	if (picture.nodes.nr > SLOW_LAYOUT_NODES && image->format != IMAGE_SOURCE)
		note("laying out %s functions; this can take minutes",
		     grouped(picture.nodes.nr).text);
	err = finish_image(image, source,
			   internf("the call graph, with %s of %s functions",
				   grouped(picture.nodes.nr).text,
				   grouped(picture.nr_candidates).text));
	picture_free(&picture);
	return err;
}
