// SPDX-License-Identifier: GPL-2.0-only
#include "render/export/table-json.h"

void json_caption(struct json_writer *json, const struct caption *caption, bool with_event)
{
	const struct profile *profile = caption->profile;

	json_text(json, "kernel", profile_kernel(profile)->release);
	json_text(json, "unit", profile_metric(profile)->name);
	json_text(json, "weight", caption->metric->name);
	if (with_event)
		json_text(json, "event", profile->event);
	json_text(json, "scope", profile->scope);
	json_text(json, "selection", caption->selection);
	json_number(json, "duration_ns", profile->duration_ns);
	json_number(json, "calls", profile_total(profile));
	json_number(json, "dropped", profile->dropped);
	json_texts(json, "hooked", &profile->hooked);
	json_texts(json, "warnings", &caption->alerts);
	json_texts(json, "remarks", &caption->remarks);
}

static void put_cell(struct json_writer *json, const struct column *column, const struct cell *cell)
{
	if (!cell->known || column->type == COLUMN_TEXT)
		json_text(json, column->name, cell->known ? cell->text : NULL);
	else if (column->type == COLUMN_PERCENT)
		json_fixed(json, column->name, cell->number, 1);
	else
		json_number(json, column->name, cell->number);
}

void render_json(FILE *out, const struct table *table, const struct caption *caption)
{
	struct json_writer json = { out, .spaced = true };

	json_open_multiline(&json, NULL, '{');
	json_caption(&json, caption, false);
	json_open_multiline(&json, "rows", '[');
	vec_for_each(row, &table->rows) {
		json_open(&json, NULL, '{');
		for (u32 i = 0; table->columns[i].name; i++)
			put_cell(&json, &table->columns[i], &row->cells[i]);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_close(&json, '}');
	fputc('\n', out);
}
