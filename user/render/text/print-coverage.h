/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds and prints the reports of "kmag coverage". */
#ifndef KMAG_RENDER_TEXT_PRINT_COVERAGE_H
#define KMAG_RENDER_TEXT_PRINT_COVERAGE_H

#include "render/table-format.h"
#include "report/patch-coverage.h"

int print_coverage(FILE *out, const struct coverage *coverage,
		   const struct coverage_grouping *grouping, const struct table_options *options);
int print_patch_coverage(FILE *out, struct patch_coverage *result, const struct coverage *coverage,
			 const struct table_options *options);

#endif
