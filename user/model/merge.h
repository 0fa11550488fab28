/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds profiles up. Intervals and traces are left out, since the recordings share no clock. */
#ifndef KMAG_MODEL_MERGE_H
#define KMAG_MODEL_MERGE_H

#include "model/profile.h"

bool same_kernel(const struct profile *a, const struct profile *b);
int profile_merge(struct profile *sum, const struct profile *part);

#endif
