/* SPDX-License-Identifier: GPL-2.0-only */
/* Which of the functions that a patch changes, and of the calls on its lines, were reached. */
#ifndef KMAG_REPORT_PATCH_COVERAGE_H
#define KMAG_REPORT_PATCH_COVERAGE_H

#include "input/patch.h"
#include "report/coverage-tables.h"

struct patch_coverage {
	struct table table;
	struct cover_sum functions, calls;
};

string_list patch_sources(const struct patch *patch, string_list *others);
int cover_patch(struct patch_coverage *result, const struct patch *patch,
		const struct coverage *coverage, const struct selection *selection);
void patch_coverage_free(struct patch_coverage *result);

#endif
