/* SPDX-License-Identifier: GPL-2.0-only */
/* Tracks the modules that come and go during a trace. All of this needs kmag_lock. */
#ifndef KMAG_TRACE_TRACED_MODULES_H
#define KMAG_TRACE_TRACED_MODULES_H

#include "trace/tracer-state.h"

void kmag_tracer_module_event(struct kmag_tracer *tracer, struct module *mod, unsigned long state);
u64 kmag_tracer_loaded_since(const struct kmag_tracer *tracer, unsigned long addr);
void kmag_tracer_forget_loads(struct kmag_tracer *tracer);

#endif
