/* SPDX-License-Identifier: GPL-2.0-only */
/* The steps from a file to its coverage: read, survey the debug files, select and judge. */
#ifndef KMAG_REPORT_COVERAGE_LOAD_H
#define KMAG_REPORT_COVERAGE_LOAD_H

#include "report/coverage.h"

int coverage_load(struct coverage *coverage, struct loaded_recording *recording, const char *path,
		  const struct load_options *options, u32 flags, const string_list *sources);
void resolve_surveyed(const struct survey *survey, struct profile *profile,
		      const struct debug_search *search);

#endif
