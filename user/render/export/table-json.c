// SPDX-License-Identifier: GPL-2.0-only
/* A report as JSON, a row to a line. */
#include "render/json.h"
#include "render/render.h"

static void put_field(FILE *out, const char *name, const char *text)
{
	fprintf(out, "  \"%s\": ", name);
	json_string(out, text);
	fputs(",\n", out);
}

static void put_list(FILE *out, const char *name, const string_list *items)
{
	fprintf(out, "  \"%s\": [", name);
	vec_for_each(item, items) {
		fputs(item == items->at ? "" : ", ", out);
		json_string(out, *item);
	}
	fputs("],\n", out);
}

static void put_row(FILE *out, const struct column *columns, const struct row *row)
{
	for (u32 i = 0; columns[i].name; i++) {
		const struct cell *cell = &row->cells[i];

		fprintf(out, "%s\"%s\": ", i ? ", " : "    {", columns[i].name);
		if (cell->known && columns[i].type == COLUMN_PERCENT)
			fprintf(out, "%.1f", (double)cell->number / 10);
		else if (cell->known && columns[i].type != COLUMN_TEXT)
			fprintf(out, "%" PRId64, (s64)cell->number);
		else
			json_string(out, cell->text);
	}
	fputc('}', out);
}

void render_json(FILE *out, const struct table *table, const struct graph *graph)
{
	const struct profile *profile = graph->profile;

	fputs("{\n", out);
	put_field(out, "kernel", profile_kernel(profile)->release);
	put_field(out, "unit", profile->event ? "samples" : "calls");
	put_field(out, "scope", profile->scope);
	put_field(out, "selection", graph->selection);
	fprintf(out, "  \"duration_ns\": %" PRIu64 ",\n", profile->duration_ns);
	fprintf(out, "  \"calls\": %" PRIu64 ",\n", profile_total(profile));
	fprintf(out, "  \"dropped\": %" PRIu64 ",\n", profile->dropped);
	put_list(out, "hooked", &profile->hooked);
	put_list(out, "warnings", &graph->alerts);
	put_list(out, "remarks", &graph->remarks);

	fputs("  \"rows\": [", out);
	vec_for_each(row, &table->rows) {
		fputs(row == table->rows.at ? "\n" : ",\n", out);
		put_row(out, table->columns, row);
	}
	fputs("\n  ]\n}\n", out);
}
