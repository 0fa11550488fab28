/* SPDX-License-Identifier: GPL-2.0-only */
/* Suggests what the user may have meant by a misspelt name. */
#ifndef KMAG_UTIL_SUGGEST_H
#define KMAG_UTIL_SUGGEST_H

#include "util/base.h"

const char *near_matches(const char *wanted, const string_list *candidates);

#endif
