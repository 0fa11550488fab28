/* SPDX-License-Identifier: GPL-2.0-only */
/* The life of a tracer, and what it needs to know of modules. */
#ifndef KMAG_TRACE_TRACER_SETUP_H
#define KMAG_TRACE_TRACER_SETUP_H

#include "trace/tracer-state.h"

int kmag_tracer_fits(const struct kmag_trace_setup *setup, struct kmag_budget *budget);
struct kmag_tracer *kmag_tracer_create(const struct kmag_trace_setup *setup,
				       const struct kmag_stopwatch *stopwatch);
int kmag_tracer_load(struct kmag_tracer *tracer, const struct kmag_trace_setup *setup);
void kmag_tracer_shut_down(struct kmag_tracer *tracer);
void kmag_tracer_destroy(struct kmag_tracer *tracer);

void kmag_tracer_module_event(struct kmag_tracer *tracer, struct module *mod, unsigned long state);
bool kmag_tracer_has_call(const struct kmag_tracer *tracer, unsigned long function);
u64 kmag_tracer_loaded_since(const struct kmag_tracer *tracer, unsigned long addr);

#endif
