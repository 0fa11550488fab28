/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds out which traced functions return errnos. C has no type for them: an int of -1 may be
 * -EPERM, or a count that went below zero, or "none".
 */
#ifndef KMAG_MODEL_ERRNO_RESULTS_H
#define KMAG_MODEL_ERRNO_RESULTS_H

#include "model/profile.h"

/* Sets @negative_results of each point. */
void trace_classify_results(struct profile *profile);

bool call_passes_errno_up(const struct profile *profile, const struct traced_call *call);
const char *point_syscall(const struct point *point);

#endif
