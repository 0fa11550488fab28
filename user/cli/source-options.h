/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the kernel's source is, for the verbs that show it. */
#ifndef KMAG_CLI_SOURCE_OPTIONS_H
#define KMAG_CLI_SOURCE_OPTIONS_H

#include "graph/load.h"

extern const struct option source_options[];
extern string_list source_trees;

bool guess_source_trees(const struct profile *profile);

#endif
