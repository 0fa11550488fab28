/* SPDX-License-Identifier: GPL-2.0-only */
/* Shrinks the plan of a recorded trace of the whole kernel, most of whose functions never ran. */
#ifndef KMAG_MODEL_TRACE_PRUNE_H
#define KMAG_MODEL_TRACE_PRUNE_H

#include "model/trace.h"

void trace_prune_plan(struct trace *trace);

#endif
