// SPDX-License-Identifier: GPL-2.0-only
#include "render/text/table-text.h"
#include "util/text.h"

static const char *cell_text(const struct column *column, const struct cell *cell, bool for_people,
			     struct short_text *buffer)
{
	if (!cell->known)
		return for_people ? cell->text ?: "-" : "";
	if (column->type == COLUMN_TEXT)
		return cell->text;
	if (column->type == COLUMN_COUNT && for_people)
		*buffer = grouped(cell->number);
	else if (column->type == COLUMN_TIME && for_people)
		*buffer = latency_text(cell->number);
	else if (column_is_signed(column) && for_people)
		snprintf(buffer->text, sizeof(buffer->text), "%c%.30s",
			 (s64)cell->number < 0 ? '-' : '+',
			 (column->type == COLUMN_SIGNED ? grouped :
							  latency_text)(imaxabs((s64)cell->number))
				 .text);
	else if (column->type == COLUMN_PERCENT)
		snprintf(buffer->text, sizeof(buffer->text), "%.1f%s", (double)cell->number / 10,
			 for_people ? "%" : "");
	else
		snprintf(buffer->text, sizeof(buffer->text), "%" PRId64, (s64)cell->number);
	return buffer->text;
}

/* A column with nothing in it gets width 0, and is left out. */
static void measure(const struct table *table, u32 *widths)
{
	struct short_text buffer;

	for (u32 i = 0; table->columns[i].name; i++) {
		const struct column *column = &table->columns[i];

		vec_for_each(row, &table->rows) {
			u32 width = text_width(cell_text(column, &row->cells[i], true, &buffer));

			if (row->cells[i].known || row->cells[i].text)
				widths[i] = MAX(widths[i], width);
		}
		if (widths[i])
			widths[i] = MAX(widths[i], text_width(column->name));
	}
}

/* Write a @row, or if that is NULL, the names of the columns. */
static void put_aligned(FILE *out, const struct table *table, const u32 *widths,
			const struct row *row)
{
	struct short_text buffer;
	u32 owed = 0; /* blanks, which are not written at the end of a line */

	for (u32 i = 0; table->columns[i].name; i++) {
		const struct column *column = &table->columns[i];
		const char *text = row ? cell_text(column, &row->cells[i], true, &buffer) :
					 column->name;
		u32 padding = widths[i] - text_width(text);
		bool left = column->type == COLUMN_TEXT;

		if (!widths[i])
			continue;
		fprintf(out, "%*s%s", (int)(owed + (left ? 0 : padding)), "", text);
		owed = 2 + (left ? padding : 0);
	}
	fputc('\n', out);
}

void render_heading(FILE *out, const struct caption *caption)
{
	fprintf(out, "# %s\n", caption_title(caption));
	vec_for_each(alert, &caption->alerts)
		fprintf(out, "# %s\n", *alert);
	vec_for_each(remark, &caption->remarks)
		fprintf(out, "# %s\n", *remark);
}

void render_rows(FILE *out, const struct table *table)
{
	u32 widths[MAX_COLUMNS] = {};

	measure(table, widths);
	if (table->rows.nr)
		put_aligned(out, table, widths, NULL);
	vec_for_each(row, &table->rows)
		put_aligned(out, table, widths, row);
}

void render_table(FILE *out, const struct table *table, const struct caption *caption)
{
	struct column columns[MAX_COLUMNS + 1] = {};
	struct table for_people = *table;

	for (u32 i = 0; table->columns[i].name; i++) {
		columns[i] = table->columns[i];
		columns[i].name = column_title(&columns[i], caption->profile);
	}
	for_people.columns = columns;
	render_heading(out, caption);
	render_rows(out, &for_people);
}

/* Interned text holds no tab and no newline, so nothing needs quoting. */
void render_tsv(FILE *out, const struct table *table, const struct caption *caption)
{
	const struct column *columns = table->columns;
	struct short_text buffer;

	for (u32 i = 0; columns[i].name; i++)
		fprintf(out, "%s%c", columns[i].name, columns[i + 1].name ? '\t' : '\n');
	vec_for_each(row, &table->rows)
		for (u32 i = 0; columns[i].name; i++)
			fprintf(out, "%s%c", cell_text(&columns[i], &row->cells[i], false, &buffer),
				columns[i + 1].name ? '\t' : '\n');
}
