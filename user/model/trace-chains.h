/* SPDX-License-Identifier: GPL-2.0-only */
/* Relates the calls of a trace to the chains in which they are counted. */
#ifndef KMAG_MODEL_TRACE_CHAINS_H
#define KMAG_MODEL_TRACE_CHAINS_H

#include "model/profile.h"

u32 *chains_of_calls(const struct profile *profile);
void split_chains_by_task(struct profile *profile);

#endif
