// SPDX-License-Identifier: GPL-2.0-only
/* user/web/table.js does the same in a page, and the two must agree row for row. */
#include "report/row-choice.h"
#include "util/error.h"
#include "util/intern.h"

struct sort_key {
	u32 column;
	bool is_text;
	bool by_size; /* ignore the sign */
	int direction;
};

static int parse_sort_key(struct sort_key *key, const char *text, const struct column *columns,
			  const struct metric *metric)
{
	const char *name = skip_prefix(text, "-") ?: text;
	__autofree string_list names = {};

	for (u32 i = 0; columns[i].name; i++) {
		bool by_size = column_is_signed(&columns[i]) &&
			       streq(name, internf("%s-abs", columns[i].name));
		/* Aligned text heads the column "calls" with the metric's name. */
		bool is_metric = streq(columns[i].name, metric->column ?: "calls") &&
				 streq(name, metric->name);

		if (by_size || is_metric || streq(name, columns[i].name)) {
			*key = (struct sort_key){ i, columns[i].type == COLUMN_TEXT, by_size,
						  name == text ? 1 : -1 };
			return 0;
		}
		vec_push(&names, columns[i].name);
	}
	return usage_error("--sort %s: this table's columns are %s", intern(text),
			   join(&names, ", "));
}

static int cell_cmp(const struct cell *a, const struct cell *b, const struct sort_key *key)
{
	if (key->is_text)
		return CMP(strcmp(a->text, b->text), 0);
	if (key->by_size)
		return CMP(imaxabs((s64)a->number), imaxabs((s64)b->number));
	return CMP((s64)a->number, (s64)b->number);
}

/* Empty cells come last in both directions, and equal ones keep their order. */
static int by_sort_key(const void *left, const void *right, void *context)
{
	const struct row *a = left, *b = right;
	const struct sort_key *key = context;
	const struct cell *x = &a->cells[key->column], *y = &b->cells[key->column];
	int order = x->known && y->known ? key->direction * cell_cmp(x, y, key) :
					   CMP(y->known, x->known);

	return order ?: CMP(b->rank[0], a->rank[0]);
}

static bool row_has_text(const struct row *row, const char *text)
{
	for (int i = 0; i < MAX_COLUMNS; i++)
		if (row->cells[i].text && strcasestr(row->cells[i].text, text))
			return true;
	return false;
}

int table_choose_rows(struct table *table, const struct row_choice *choice,
		      const struct metric *metric)
{
	struct sort_key key;
	u32 kept = 0;

	vec_for_each(row, &table->rows)
		if (!choice->grep || row_has_text(row, choice->grep))
			table->rows.at[kept++] = *row;
	table->rows.nr = kept;
	if (!choice->sort)
		return 0;
	if (parse_sort_key(&key, choice->sort, table->columns, metric))
		return ERR_USAGE;
	vec_for_each(row, &table->rows)
		row->rank[0] = kept--;
	vec_sort_with(&table->rows, by_sort_key, &key);
	return 0;
}
