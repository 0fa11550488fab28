/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_CMD_TREES_H
#define KMAG_CMD_TREES_H

#include "profile/profile.h"

void guess_source_trees(string_list *trees, const struct profile *profile);

#endif
