/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a function's source text from a kernel tree. */
#ifndef KMAG_DEBUGINFO_SOURCE_TEXT_H
#define KMAG_DEBUGINFO_SOURCE_TEXT_H

#include "model/profile.h"

void add_usual_source_trees(string_list *trees, const char *release);
bool line_starts_function(const char *line, const char *name);
const char *find_source_file(const string_list *trees, const char *file);
int read_function_source(const string_list *trees, const char *name, struct position defined,
			 string_list *lines);

#endif
