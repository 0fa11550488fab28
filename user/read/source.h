/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's source text. */
#ifndef KMAG_READ_SOURCE_H
#define KMAG_READ_SOURCE_H

#include "profile/profile.h"

void add_usual_source_trees(string_list *trees, const char *release);
int read_function_source(const string_list *trees, const char *name, struct position defined,
			 string_list *lines);

#endif
