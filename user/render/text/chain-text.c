// SPDX-License-Identifier: GPL-2.0-only
#include "render/text/chain-text.h"
#include "util/text.h"

typedef void title_fn(FILE *out, const struct caption *caption, const struct row *first,
		      u32 nr_rows);

/* The first @nr_in_title cells of each row are left out, since the paragraph's title has them. */
static void put_paragraphs(FILE *out, const struct table *table, const struct caption *caption,
			   title_fn *put_title, u32 nr_in_title)
{
	const struct row *rows = table->rows.at;
	struct table part = { .columns = table->columns };

	render_heading(out, caption);
	for (u32 first = 0, end = 0; first < table->rows.nr; first = end) {
		part.rows.nr = 0;
		for (; end < table->rows.nr && rows[end].cells->number == rows[first].cells->number;
		     end++) {
			struct row row = rows[end];

			memset(row.cells, 0, nr_in_title * sizeof(*row.cells));
			vec_push(&part.rows, row);
		}
		put_title(out, caption, &rows[first], end - first);
		render_rows(out, &part);
	}
	vec_free(&part.rows);
}

static void put_backtrace_title(FILE *out, const struct caption *caption, const struct row *first,
				u32 nr_rows)
{
	const struct cell *count = &first->cells[1];
	bool is_handoff = first->cells[3].known && strstr(first->cells[3].text, "handoff");

	if (count->known && is_handoff)
		fprintf(out, "\n# %s hand-off%s\n", grouped(count->number).text,
			plural(count->number));
	else if (count->known)
		fprintf(out, "\n# %s\n", metric_amount(caption->metric, count->number));
	else
		fputs("\n# not counted\n", out);
}

void render_backtraces(FILE *out, const struct table *table, const struct caption *caption)
{
	put_paragraphs(out, table, caption, put_backtrace_title, 2);
}

static void put_stack_title(FILE *out, const struct caption *caption, const struct row *first,
			    u32 nr_rows)
{
	fprintf(out, "\n# %s bytes in %u frame%s\n", grouped(first->cells[1].number).text, nr_rows,
		plural(nr_rows));
}

void render_stacks(FILE *out, const struct table *table, const struct caption *caption)
{
	put_paragraphs(out, table, caption, put_stack_title, 1);
}
