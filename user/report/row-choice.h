/* SPDX-License-Identifier: GPL-2.0-only */
/* --grep and --sort: which rows of a finished table are shown, and in what order. */
#ifndef KMAG_REPORT_ROW_CHOICE_H
#define KMAG_REPORT_ROW_CHOICE_H

#include "model/metric.h"
#include "report/rows.h"

/* A zeroed choice keeps every row in its place. */
struct row_choice {
	const char *grep;
	const char *sort; /* COLUMN or COLUMN-abs, with a leading "-" for descending */
};

static inline bool chooses_rows(const struct row_choice *choice)
{
	return choice->grep || choice->sort;
}

int table_choose_rows(struct table *table, const struct row_choice *choice,
		      const struct metric *metric);

#endif
