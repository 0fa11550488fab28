/* SPDX-License-Identifier: GPL-2.0-only */
/* How the user's patterns match functions, modules and source paths. */
#ifndef KMAG_MODEL_MATCH_H
#define KMAG_MODEL_MATCH_H

#include "util/base.h"

bool function_matches(const string_list *globs, const char *name);
bool module_matches(const string_list *globs, const char *name);
bool path_matches(const string_list *patterns, const char *file);
bool path_guess_matches(const string_list *patterns, const char *name, const char *module);

#endif
