/* SPDX-License-Identifier: GPL-2.0-only */
/* The life of a tracer. */
#ifndef KMAG_TRACE_TRACER_SETUP_H
#define KMAG_TRACE_TRACER_SETUP_H

#include "trace/tracer-state.h"

struct kmag_tracer *kmag_tracer_create(struct kmag_trace_setup *setup,
				       const struct kmag_scope *scope,
				       const struct kmag_stopwatch *stopwatch);
void kmag_tracer_shut_down(struct kmag_tracer *tracer);
void kmag_tracer_destroy(struct kmag_tracer *tracer);
bool kmag_tracer_has_call(const struct kmag_tracer *tracer, unsigned long function);

#endif
