// SPDX-License-Identifier: GPL-2.0-only
#include "render/html/page-data.h"
#include "util/intern.h"

/* Return the value of --above, or NULL. Inclusive numbers then add up only those functions. */
const char *goal_text(const struct graph_view *view)
{
	const struct selection *selection = (view->sides ? view->sides->view : view)->selection;

	return selection->above.nr ? join(&selection->above, ",") : NULL;
}

void page_heading(struct json_writer *json, const struct graph_view *view)
{
	json_text(json, "title", caption_title(&view->caption));
	json_text(json, "weight", view->caption.metric->name);
	json_text(json, "unit", view->caption.metric->unit);
	json_flag(json, "isTime", view->caption.metric->is_time);
	json_text(json, "superlative", view->caption.metric->superlative);
	json_text(json, "goal", goal_text(view));
	json_flag(json, "isDiff", view->graph->is_diff);
	json_texts(json, "alerts", &view->caption.alerts);
	json_texts(json, "remarks", &view->caption.remarks);
}

static void put_position(struct json_writer *json, const char *key, struct position position)
{
	json_open(json, key, '{');
	json_text(json, "file", position.file);
	json_number(json, "line", position.line);
	json_close(json, '}');
}

static void put_identity(struct json_writer *json, const struct node *node)
{
	json_text(json, "name", node->name);
	json_text(json, "file", node->defined.file);
	json_flag(json, "inlined", node->host != NONE);
}

static void put_counts(struct json_writer *json, u64 calls, u64 before)
{
	json_number(json, "calls", calls);
	json_number(json, "before", before);
}

/* Unlike the others, this writes an item of an array. */
void page_function(struct json_writer *json, const struct graph_view *view, const struct node *node)
{
	json_open(json, NULL, '{');
	put_identity(json, node);
	put_counts(json, node_known_weight(view, node), node_weight_before(view, node));
	json_close(json, '}');
}

static void put_legend(struct json_writer *json, const struct legend *legend)
{
	json_open(json, "legend", '{');
	json_text(json, "boxes", legend->boxes);
	json_open(json, "looks", '[');
	vec_for_each(style, &legend->edge_styles) {
		json_open(json, NULL, '{');
		json_text(json, "color", (*style)->color);
		json_text(json, "sample", (*style)->sample);
		json_text(json, "meaning", (*style)->meaning);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_texts(json, "cuts", &legend->cuts);
	json_close(json, '}');
}

static void put_parts(struct json_writer *json, const struct overview *overview)
{
	index_list parts = overview->dir ? graph_view_listed(&overview->view) : (index_list){};

	json_open(json, "parts", '[');
	vec_for_each(id, &parts) {
		const struct node *part = &overview->graph.nodes.at[*id];

		json_open(json, NULL, '{');
		json_text(json, "name", part->name);
		json_number(json, "functions", overview->nr_functions.at[*id]);
		put_counts(json, node_weight(&overview->view, part),
			   node_weight_before(&overview->view, part));
		json_close(json, '}');
	}
	json_close(json, ']');
	vec_free(&parts);
}

void page_graph(struct json_writer *json, const struct dot_graph *dot_graph, const char *svg)
{
	const struct picture *picture = &dot_graph->picture;

	json_open(json, "boxes", '[');
	vec_for_each(id, &picture->nodes)
		page_function(json, picture->view, &picture->view->graph->nodes.at[*id]);
	json_close(json, ']');
	put_parts(json, &dot_graph->overview);
	put_legend(json, &dot_graph->legend);
	json_text(json, "svg", svg);
}

static void put_cell(struct json_writer *json, const struct column *column, const struct cell *cell)
{
	if (!cell->known || column->type == COLUMN_TEXT)
		json_text(json, NULL, cell->text);
	else if (column->type == COLUMN_PERCENT)
		json_real(json, NULL, (double)cell->number / 10);
	else
		json_number(json, NULL, cell->number);
}

/* They follow the cells, as one more item of the row. */
static void put_cell_files(struct json_writer *json, const struct column *columns,
			   const struct row *row)
{
	json_open(json, NULL, '{');
	for (u32 i = 0; columns[i].name; i++)
		if (row->cells[i].file)
			json_text(json, columns[i].name, row->cells[i].file);
	json_close(json, '}');
}

void page_table(struct json_writer *json, const char *key, const struct table *table,
		const struct profile *profile)
{
	static const char *const types[] = {
		[COLUMN_TEXT] = "text",	    [COLUMN_COUNT] = "count",
		[COLUMN_SIGNED] = "signed", [COLUMN_PERCENT] = "percent",
		[COLUMN_TIME] = "time",	    [COLUMN_SIGNED_TIME] = "signed time"
	};
	const struct column *columns = table->columns;

	json_open(json, key, '{');
	json_open(json, "columns", '[');
	for (u32 i = 0; columns[i].name; i++) {
		u32 type = columns[i].type;

		json_open(json, NULL, '{');
		json_text(json, "name", columns[i].name);
		json_text(json, "title", column_title(&columns[i], profile));
		json_text(json, "type",
			  type < ARRAY_SIZE(types) && types[type] ? types[type] : "number");
		json_close(json, '}');
	}
	json_close(json, ']');
	json_open(json, "rows", '[');
	vec_for_each(row, &table->rows) {
		json_open(json, NULL, '[');
		for (u32 i = 0; columns[i].name; i++)
			put_cell(json, &columns[i], &row->cells[i]);
		put_cell_files(json, columns, row);
		json_close(json, ']');
	}
	json_close(json, ']');
	json_close(json, '}');
}

void page_timeline(struct json_writer *json, const struct timeline *timeline)
{
	json_real(json, "start", (double)timeline->from_ns / NSEC_PER_SEC);
	json_real(json, "end", (double)timeline->to_ns / NSEC_PER_SEC);
	json_real(json, "step", (double)timeline->step_ns / NSEC_PER_SEC);
	json_open(json, "functions", '[');
	vec_for_each(id, &timeline->nodes)
		page_function(json, timeline->view, &timeline->view->graph->nodes.at[*id]);
	json_close(json, ']');
	json_open(json, "rates", '[');
	for (u32 line = 0; line <= timeline->nodes.nr; line++) {
		json_open(json, NULL, '[');
		for (u32 step = 0; step < timeline->nr_steps; step++)
			json_real(json, NULL, timeline->rates[step][line]);
		json_close(json, ']');
	}
	json_close(json, ']');
}

/* List each function that ran once. Its own node comes before its inlined copies in the graph. */
void page_functions(struct json_writer *json, const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	struct keymap seen = {};

	json_open(json, "functions", '[');
	vec_for_each(node, &graph->nodes) {
		u32 nr = seen.keys.nr;

		if (node_has_edges(node) &&
		    keymap_add(&seen, KEY(KEY_PTR(node->name), KEY_PTR(node->defined.file))) == nr)
			page_function(json, view, node);
	}
	json_close(json, ']');
	keymap_free(&seen);
}

static void put_call_site_rows(struct json_writer *json, const char *key,
			       const call_site_row_list *rows, const struct profile *profile)
{
	json_open(json, key, '[');
	vec_for_each(row, rows) {
		const struct site *site = row->site == NONE ? NULL : &profile->sites.at[row->site];

		json_open(json, NULL, '{');
		put_identity(json, row->other);
		put_counts(json, row->weight, row->weight_before);
		put_position(json, "at", row->at);
		json_text(json, "site",
			  site && site->offset ? internf("+0x%x", site->offset) : NULL);
		json_text(json, "kinds", kinds_text(row->kinds));
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_named_count(struct json_writer *json, const char *name, u64 calls)
{
	if (!calls)
		return;
	json_open(json, NULL, '{');
	json_text(json, "name", name);
	json_number(json, "calls", calls);
	json_close(json, '}');
}

void page_detail(struct json_writer *json, const struct detail *detail,
		 const struct profile *profile)
{
	put_identity(json, detail->node);
	json_number(json, "line", detail->node->defined.line);
	json_text(json, "module", detail->node->module);
	json_number(json, "hosts", detail->nr_hosts);
	put_counts(json, detail->weight, detail->weight_before);
	json_number(json, "inclusive", detail->inclusive);
	json_open(json, "contexts", '[');
	for (int i = 0; i < KMAG_NR_CONTEXTS; i++)
		put_named_count(json, kmag_context_name(i), detail->by_context[i]);
	json_close(json, ']');
	json_open(json, "cpus", '[');
	for (u32 cpu = 0; cpu < detail->by_cpu.nr; cpu++)
		put_named_count(json, internf("%u", cpu), detail->by_cpu.at[cpu]);
	put_named_count(json, "unknown", detail->on_unknown_cpu);
	json_close(json, ']');
	put_call_site_rows(json, "callers", &detail->callers, profile);
	put_call_site_rows(json, "callees", &detail->callees, profile);
}

void page_listing(struct json_writer *json, const struct listing *listing,
		  const string_list *source, bool is_diff)
{
	static const char *const fates[] = { [CALL_COUNTED] = "counted",
					     [CALL_UNKNOWN] = "unknown",
					     [CALL_UNSELECTED] = "unselected",
					     [CALL_NEVER_RAN] = "never" };

	put_position(json, "defined", listing->defined);
	json_texts(json, "source", source);
	json_open(json, "lines", '[');
	vec_for_each(call, &listing->lines) {
		json_open(json, NULL, '{');
		put_position(json, "at", call->at);
		json_text(json, "callee", call->callee);
		json_text(json, "file", call->callee_file);
		json_text(json, "inlined", call->inlined);
		json_text(json, "kinds", kinds_text(call->kinds));
		json_text(json, "fate", fates[call->fate]);
		json_text(json, "fateBefore", is_diff ? fates[call->fate_before] : NULL);
		put_counts(json, call->weight, call->weight_before);
		json_close(json, '}');
	}
	json_close(json, ']');
}
