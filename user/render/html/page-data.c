// SPDX-License-Identifier: GPL-2.0-only
#include "render/html/page-data.h"
#include "util/intern.h"

void view_heading(struct emitter *e, const struct graph *graph)
{
	emit_text(e, "title", graph_title(graph));
	emit_text(e, "unit", profile_unit(graph->profile));
	emit_flag(e, "isDiff", graph->is_diff);
	emit_texts(e, "alerts", &graph->alerts);
	emit_texts(e, "remarks", &graph->remarks);
}

static void put_position(struct emitter *e, const char *key, struct position position)
{
	emit_open(e, key, '{');
	emit_text(e, "file", position.file);
	emit_number(e, "line", position.line);
	emit_close(e, '}');
}

static void put_identity(struct emitter *e, const struct node *node)
{
	emit_text(e, "name", node->name);
	emit_text(e, "file", node->defined.file);
	emit_flag(e, "inlined", node->host != NONE);
}

static void put_counts(struct emitter *e, u64 calls, u64 before)
{
	emit_number(e, "calls", calls);
	emit_number(e, "before", before);
}

/* This one is an item of an array. */
void view_function(struct emitter *e, const struct node *node)
{
	emit_open(e, NULL, '{');
	put_identity(e, node);
	put_counts(e, node->calls, node->calls_before);
	emit_close(e, '}');
}

static void put_legend(struct emitter *e, const struct legend *legend)
{
	emit_open(e, "legend", '{');
	emit_text(e, "boxes", legend->boxes);
	emit_open(e, "looks", '[');
	vec_for_each(look, &legend->looks) {
		emit_open(e, NULL, '{');
		emit_text(e, "color", (*look)->color);
		emit_text(e, "sample", (*look)->sample);
		emit_text(e, "meaning", (*look)->meaning);
		emit_close(e, '}');
	}
	emit_close(e, ']');
	emit_texts(e, "cuts", &legend->cuts);
	emit_close(e, '}');
}

static void put_parts(struct emitter *e, const struct overview *overview)
{
	index_list parts = graph_listed(&overview->graph);

	emit_open(e, "parts", '[');
	vec_for_each(id, &parts) {
		const struct node *part = &overview->graph.nodes.at[*id];

		emit_open(e, NULL, '{');
		emit_text(e, "name", part->name);
		emit_number(e, "functions", overview->nr_functions.at[*id]);
		put_counts(e, part->calls, part->calls_before);
		emit_close(e, '}');
	}
	emit_close(e, ']');
	vec_free(&parts);
}

void view_sketch(struct emitter *e, const struct sketch *sketch, const char *svg)
{
	const struct picture *picture = &sketch->picture;

	emit_open(e, "boxes", '[');
	vec_for_each(id, &picture->nodes)
		view_function(e, &picture->graph->nodes.at[*id]);
	emit_close(e, ']');
	put_parts(e, &sketch->overview);
	put_legend(e, &sketch->legend);
	emit_text(e, "svg", svg);
}

static void put_cell(struct emitter *e, const struct column *column, const struct cell *cell)
{
	if (!cell->known || column->type == COLUMN_TEXT)
		emit_text(e, NULL, cell->text);
	else if (column->type == COLUMN_PERCENT)
		emit_real(e, NULL, (double)cell->number / 10);
	else
		emit_number(e, NULL, cell->number);
}

void view_table(struct emitter *e, const char *key, const struct table *table)
{
	static const char *const types[] = { [COLUMN_TEXT] = "text",
					     [COLUMN_COUNT] = "count",
					     [COLUMN_SIGNED] = "signed",
					     [COLUMN_PERCENT] = "percent" };
	const struct column *columns = table->columns;

	emit_open(e, key, '{');
	emit_open(e, "columns", '[');
	for (u32 i = 0; columns[i].name; i++) {
		u32 type = columns[i].type;

		emit_open(e, NULL, '{');
		emit_text(e, "name", columns[i].name);
		emit_text(e, "type",
			  type < ARRAY_SIZE(types) && types[type] ? types[type] : "number");
		emit_close(e, '}');
	}
	emit_close(e, ']');
	emit_open(e, "rows", '[');
	vec_for_each(row, &table->rows) {
		emit_open(e, NULL, '[');
		for (u32 i = 0; columns[i].name; i++)
			put_cell(e, &columns[i], &row->cells[i]);
		emit_close(e, ']');
	}
	emit_close(e, ']');
	emit_close(e, '}');
}

void view_timeline(struct emitter *e, const struct timeline *timeline)
{
	emit_real(e, "end", (double)timeline->to_ns / NSEC_PER_SEC);
	emit_real(e, "step", (double)timeline->step_ns / NSEC_PER_SEC);
	emit_open(e, "functions", '[');
	vec_for_each(id, &timeline->nodes)
		view_function(e, &timeline->graph->nodes.at[*id]);
	emit_close(e, ']');
	emit_open(e, "rates", '[');
	for (u32 line = 0; line <= timeline->nodes.nr; line++) {
		emit_open(e, NULL, '[');
		for (u32 step = 0; step < timeline->nr_steps; step++)
			emit_real(e, NULL, timeline->rates[step][line]);
		emit_close(e, ']');
	}
	emit_close(e, ']');
}

/* Each function that ran, once. A copy of its own comes before any that is inlined. */
void view_functions(struct emitter *e, const struct graph *graph)
{
	struct keymap seen = {};

	emit_open(e, "functions", '[');
	vec_for_each(node, &graph->nodes) {
		u32 nr = seen.keys.nr;

		if ((node->in.nr || node->out.nr) &&
		    keymap_add(&seen, KEY(KEY_PTR(node->name), KEY_PTR(node->defined.file))) == nr)
			view_function(e, node);
	}
	emit_close(e, ']');
	keymap_free(&seen);
}

static void put_crossings(struct emitter *e, const char *key, const crossing_list *crossings,
			  const struct profile *profile)
{
	emit_open(e, key, '[');
	vec_for_each(crossing, crossings) {
		const struct site *site =
			crossing->site == NONE ? NULL : &profile->sites.at[crossing->site];

		emit_open(e, NULL, '{');
		put_identity(e, crossing->other);
		put_counts(e, crossing->calls, crossing->calls_before);
		put_position(e, "at", crossing->at);
		emit_text(e, "site", site && site->offset ? internf("+0x%x", site->offset) : NULL);
		emit_text(e, "kinds", kinds_text(crossing->kinds));
		emit_close(e, '}');
	}
	emit_close(e, ']');
}

static void put_share(struct emitter *e, const char *name, u64 calls)
{
	if (!calls)
		return;
	emit_open(e, NULL, '{');
	emit_text(e, "name", name);
	emit_number(e, "calls", calls);
	emit_close(e, '}');
}

void view_detail(struct emitter *e, const struct detail *detail, const struct profile *profile)
{
	put_identity(e, detail->node);
	emit_number(e, "line", detail->node->defined.line);
	emit_text(e, "module", detail->node->module);
	emit_number(e, "hosts", detail->nr_hosts);
	put_counts(e, detail->calls, detail->calls_before);
	emit_number(e, "inclusive", detail->inclusive);
	emit_open(e, "contexts", '[');
	for (int i = 0; i < KMAG_NR_CONTEXTS; i++)
		put_share(e, kmag_context_name(i), detail->by_context[i]);
	emit_close(e, ']');
	emit_open(e, "cpus", '[');
	for (u32 cpu = 0; cpu < detail->by_cpu.nr; cpu++)
		put_share(e, internf("%u", cpu), detail->by_cpu.at[cpu]);
	emit_close(e, ']');
	put_crossings(e, "callers", &detail->callers, profile);
	put_crossings(e, "callees", &detail->callees, profile);
}

void view_listing(struct emitter *e, const struct listing *listing, const string_list *source)
{
	static const char *const fates[] = {
		[CALL_COUNTED] = "counted", [CALL_UNKNOWN] = "unknown", [CALL_NEVER_RAN] = "never"
	};

	put_position(e, "defined", listing->defined);
	emit_texts(e, "source", source);
	emit_open(e, "lines", '[');
	vec_for_each(call, &listing->lines) {
		emit_open(e, NULL, '{');
		put_position(e, "at", call->at);
		emit_text(e, "callee", call->callee);
		emit_text(e, "inlined", call->inlined);
		emit_text(e, "kinds", kinds_text(call->kinds));
		emit_text(e, "fate", fates[call->fate]);
		emit_number(e, "calls", call->calls);
		emit_close(e, '}');
	}
	emit_close(e, ']');
}
