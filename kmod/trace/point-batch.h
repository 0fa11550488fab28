/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes a batch of points from user space, and finds their code. */
#ifndef KMAG_TRACE_POINT_BATCH_H
#define KMAG_TRACE_POINT_BATCH_H

#include "trace/tracer-state.h"

int kmag_batch_add(struct kmag_tracer *tracer, struct kmag_batch_setup *setup);
void kmag_batch_free(struct kmag_batch *batch);

#endif
