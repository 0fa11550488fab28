/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the debug files of a profile are, or where they were searched for: for kmag doctor. */
#ifndef KMAG_DEBUGINFO_SEARCH_REPORT_H
#define KMAG_DEBUGINFO_SEARCH_REPORT_H

#include "debuginfo/debuginfo.h"

struct search_report {
	bool is_found;
	const char *text; /* the file's path, or else what is missing and how to get it */
	string_list places; /* the files and directories that were searched in vain */
};

typedef VEC(struct search_report) search_report_list;

search_report_list debuginfo_search(const struct profile *profile,
				    const struct debug_search *search);
void search_reports_free(search_report_list *reports);

#endif
