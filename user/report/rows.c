// SPDX-License-Identifier: GPL-2.0-only
#include "report/rows.h"
#include "util/intern.h"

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

/* Give the columns of weights the name and the unit of @metric. */
void table_follow_weight(struct table *table, const struct metric *metric)
{
	struct column *to = table->weighed;

	for (const struct column *from = table->columns; from->name; from++, to++) {
		if (from->role == COLUMN_BESIDE_WEIGHT && !metric->column)
			break;
		*to = *from;
		if (from->role != COLUMN_WEIGHT)
			continue;
		if (metric->column && streq(from->name, "calls"))
			to->name = metric->column;
		if (metric->is_time)
			to->type = from->type == COLUMN_SIGNED ? COLUMN_SIGNED_TIME : COLUMN_TIME;
	}
	*to = (struct column){};
	table->columns = table->weighed;
}

/* People get "samples" and "time" where programs get "calls" and "time_ns". */
const char *column_title(const struct column *column, const struct profile *profile)
{
	if (streq(column->name, "calls"))
		return profile_metric(profile)->name;
	if (streq(column->name, metric_time.column))
		return metric_time.name;
	for (const struct weight_choice *choice = weight_choices; choice->name; choice++)
		if (choice->metric && choice->metric->is_time &&
		    streq(column->name, choice->metric->column))
			return internf("%s_time", choice->name);
	return column->name;
}
