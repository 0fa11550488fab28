/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells a trace when the slab allocator frees an object that it has captured a pointer to. */
#ifndef KMAG_TRACE_SLAB_PROBES_H
#define KMAG_TRACE_SLAB_PROBES_H

#include "trace/tracer-state.h"

int kmag_slab_probes_attach(struct kmag_tracer *tracer);

#endif
