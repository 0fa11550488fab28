// SPDX-License-Identifier: GPL-2.0-only
#include "report/rows.h"

static int row_cmp(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	int order = CMP(b->rank[0], a->rank[0])		    ?:
			    strcmp_null(a->group, b->group) ?:
							      CMP(b->rank[1], a->rank[1]);

	for (int i = 0; i < MAX_COLUMNS && !order; i++)
		order = strcmp_null(a->cells[i].text, b->cells[i].text) ?:
				CMP(a->cells[i].number, b->cells[i].number);
	return order;
}

void table_sort(struct table *table)
{
	vec_sort(&table->rows, row_cmp);
}
