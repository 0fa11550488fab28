/* SPDX-License-Identifier: GPL-2.0-only */
/* Chooses the directories in which to look for the kernel's source. */
#ifndef KMAG_DEBUGINFO_SOURCE_TREES_H
#define KMAG_DEBUGINFO_SOURCE_TREES_H

#include "debuginfo/debuginfo.h"

string_list choose_source_trees(const string_list *given, const struct debug_search *search,
				const struct profile *profile);

#endif
