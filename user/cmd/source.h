/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the kernel's source is, for the verbs that show it. */
#ifndef KMAG_CMD_SOURCE_H
#define KMAG_CMD_SOURCE_H

#include "cmd/input.h"

extern const struct option source_options[];
extern string_list source_trees;

bool guess_source_trees(const struct profile *profile);

#endif
