// SPDX-License-Identifier: GPL-2.0-only
#include "model/hook-filter.h"
#include "util/text.h"

/* Add a phrase for each limit that @filter sets, such as "functions tcp_*". */
void hook_filter_describe(string_list *phrases, const struct hook_filter *filter)
{
	add_labelled_list(phrases, "functions", &filter->functions);
	add_labelled_list(phrases, "exclude", &filter->exclude);
	add_labelled_list(phrases, "modules", &filter->modules);
	add_labelled_list(phrases, "paths", &filter->paths);
	add_labelled_list(phrases, "calls beneath", &filter->under);
}
