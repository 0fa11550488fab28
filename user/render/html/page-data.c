// SPDX-License-Identifier: GPL-2.0-only
#include "render/html/page-data.h"
#include "util/intern.h"

void page_heading(struct json_writer *e, const struct graph *graph)
{
	json_text(e, "title", graph_title(graph));
	json_text(e, "unit", profile_unit(graph->profile));
	json_flag(e, "isDiff", graph->is_diff);
	json_texts(e, "alerts", &graph->alerts);
	json_texts(e, "remarks", &graph->remarks);
}

static void put_position(struct json_writer *e, const char *key, struct position position)
{
	json_open(e, key, '{');
	json_text(e, "file", position.file);
	json_number(e, "line", position.line);
	json_close(e, '}');
}

static void put_identity(struct json_writer *e, const struct node *node)
{
	json_text(e, "name", node->name);
	json_text(e, "file", node->defined.file);
	json_flag(e, "inlined", node->host != NONE);
}

static void put_counts(struct json_writer *e, u64 calls, u64 before)
{
	json_number(e, "calls", calls);
	json_number(e, "before", before);
}

/* This one is an item of an array. */
void page_function(struct json_writer *e, const struct node *node)
{
	json_open(e, NULL, '{');
	put_identity(e, node);
	put_counts(e, node->calls, node->calls_before);
	json_close(e, '}');
}

static void put_legend(struct json_writer *e, const struct legend *legend)
{
	json_open(e, "legend", '{');
	json_text(e, "boxes", legend->boxes);
	json_open(e, "looks", '[');
	vec_for_each(style, &legend->edge_styles) {
		json_open(e, NULL, '{');
		json_text(e, "color", (*style)->color);
		json_text(e, "sample", (*style)->sample);
		json_text(e, "meaning", (*style)->meaning);
		json_close(e, '}');
	}
	json_close(e, ']');
	json_texts(e, "cuts", &legend->cuts);
	json_close(e, '}');
}

static void put_parts(struct json_writer *e, const struct overview *overview)
{
	index_list parts = graph_listed(&overview->graph);

	json_open(e, "parts", '[');
	vec_for_each(id, &parts) {
		const struct node *part = &overview->graph.nodes.at[*id];

		json_open(e, NULL, '{');
		json_text(e, "name", part->name);
		json_number(e, "functions", overview->nr_functions.at[*id]);
		put_counts(e, part->calls, part->calls_before);
		json_close(e, '}');
	}
	json_close(e, ']');
	vec_free(&parts);
}

void page_graph(struct json_writer *e, const struct dot_graph *dot_graph, const char *svg)
{
	const struct picture *picture = &dot_graph->picture;

	json_open(e, "boxes", '[');
	vec_for_each(id, &picture->nodes)
		page_function(e, &picture->graph->nodes.at[*id]);
	json_close(e, ']');
	put_parts(e, &dot_graph->overview);
	put_legend(e, &dot_graph->legend);
	json_text(e, "svg", svg);
}

static void put_cell(struct json_writer *e, const struct column *column, const struct cell *cell)
{
	if (!cell->known || column->type == COLUMN_TEXT)
		json_text(e, NULL, cell->text);
	else if (column->type == COLUMN_PERCENT)
		json_real(e, NULL, (double)cell->number / 10);
	else
		json_number(e, NULL, cell->number);
}

void page_table(struct json_writer *e, const char *key, const struct table *table)
{
	static const char *const types[] = { [COLUMN_TEXT] = "text",
					     [COLUMN_COUNT] = "count",
					     [COLUMN_SIGNED] = "signed",
					     [COLUMN_PERCENT] = "percent" };
	const struct column *columns = table->columns;

	json_open(e, key, '{');
	json_open(e, "columns", '[');
	for (u32 i = 0; columns[i].name; i++) {
		u32 type = columns[i].type;

		json_open(e, NULL, '{');
		json_text(e, "name", columns[i].name);
		json_text(e, "type",
			  type < ARRAY_SIZE(types) && types[type] ? types[type] : "number");
		json_close(e, '}');
	}
	json_close(e, ']');
	json_open(e, "rows", '[');
	vec_for_each(row, &table->rows) {
		json_open(e, NULL, '[');
		for (u32 i = 0; columns[i].name; i++)
			put_cell(e, &columns[i], &row->cells[i]);
		json_close(e, ']');
	}
	json_close(e, ']');
	json_close(e, '}');
}

void page_timeline(struct json_writer *e, const struct timeline *timeline)
{
	json_real(e, "end", (double)timeline->to_ns / NSEC_PER_SEC);
	json_real(e, "step", (double)timeline->step_ns / NSEC_PER_SEC);
	json_open(e, "functions", '[');
	vec_for_each(id, &timeline->nodes)
		page_function(e, &timeline->graph->nodes.at[*id]);
	json_close(e, ']');
	json_open(e, "rates", '[');
	for (u32 line = 0; line <= timeline->nodes.nr; line++) {
		json_open(e, NULL, '[');
		for (u32 step = 0; step < timeline->nr_steps; step++)
			json_real(e, NULL, timeline->rates[step][line]);
		json_close(e, ']');
	}
	json_close(e, ']');
}

/* Each function that ran, once. A copy of its own comes before any that is inlined. */
void page_functions(struct json_writer *e, const struct graph *graph)
{
	struct keymap seen = {};

	json_open(e, "functions", '[');
	vec_for_each(node, &graph->nodes) {
		u32 nr = seen.keys.nr;

		if ((node->in.nr || node->out.nr) &&
		    keymap_add(&seen, KEY(KEY_PTR(node->name), KEY_PTR(node->defined.file))) == nr)
			page_function(e, node);
	}
	json_close(e, ']');
	keymap_free(&seen);
}

static void put_call_site_rows(struct json_writer *e, const char *key,
			       const call_site_row_list *call_site_rows,
			       const struct profile *profile)
{
	json_open(e, key, '[');
	vec_for_each(call_site_row, call_site_rows) {
		const struct site *site = call_site_row->site == NONE ?
						  NULL :
						  &profile->sites.at[call_site_row->site];

		json_open(e, NULL, '{');
		put_identity(e, call_site_row->other);
		put_counts(e, call_site_row->calls, call_site_row->calls_before);
		put_position(e, "at", call_site_row->at);
		json_text(e, "site", site && site->offset ? internf("+0x%x", site->offset) : NULL);
		json_text(e, "kinds", kinds_text(call_site_row->kinds));
		json_close(e, '}');
	}
	json_close(e, ']');
}

static void put_share(struct json_writer *e, const char *name, u64 calls)
{
	if (!calls)
		return;
	json_open(e, NULL, '{');
	json_text(e, "name", name);
	json_number(e, "calls", calls);
	json_close(e, '}');
}

void page_detail(struct json_writer *e, const struct detail *detail, const struct profile *profile)
{
	put_identity(e, detail->node);
	json_number(e, "line", detail->node->defined.line);
	json_text(e, "module", detail->node->module);
	json_number(e, "hosts", detail->nr_hosts);
	put_counts(e, detail->calls, detail->calls_before);
	json_number(e, "inclusive", detail->inclusive);
	json_open(e, "contexts", '[');
	for (int i = 0; i < KMAG_NR_CONTEXTS; i++)
		put_share(e, kmag_context_name(i), detail->by_context[i]);
	json_close(e, ']');
	json_open(e, "cpus", '[');
	for (u32 cpu = 0; cpu < detail->by_cpu.nr; cpu++)
		put_share(e, internf("%u", cpu), detail->by_cpu.at[cpu]);
	json_close(e, ']');
	put_call_site_rows(e, "callers", &detail->callers, profile);
	put_call_site_rows(e, "callees", &detail->callees, profile);
}

void page_listing(struct json_writer *e, const struct listing *listing, const string_list *source)
{
	static const char *const fates[] = {
		[CALL_COUNTED] = "counted", [CALL_UNKNOWN] = "unknown", [CALL_NEVER_RAN] = "never"
	};

	put_position(e, "defined", listing->defined);
	json_texts(e, "source", source);
	json_open(e, "lines", '[');
	vec_for_each(call, &listing->lines) {
		json_open(e, NULL, '{');
		put_position(e, "at", call->at);
		json_text(e, "callee", call->callee);
		json_text(e, "inlined", call->inlined);
		json_text(e, "kinds", kinds_text(call->kinds));
		json_text(e, "fate", fates[call->fate]);
		json_number(e, "calls", call->calls);
		json_close(e, '}');
	}
	json_close(e, ']');
}
