/* SPDX-License-Identifier: GPL-2.0-only */
/* Adding profiles up. Intervals are left out: the recordings share no clock. */
#ifndef KMAG_MODEL_MERGE_H
#define KMAG_MODEL_MERGE_H

#include "model/profile.h"

bool same_kernel(const struct profile *a, const struct profile *b);
int profile_merge(struct profile *sum, const struct profile *part);

#endif
