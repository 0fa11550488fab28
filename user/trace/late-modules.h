/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows the modules that are loaded and unloaded while a trace runs. */
#ifndef KMAG_TRACE_LATE_MODULES_H
#define KMAG_TRACE_LATE_MODULES_H

#include "trace/capture.h"
#include "trace/make-plan.h"

bool request_takes_late_modules(const struct plan_request *request, const struct trace *plan);
void plan_loaded_modules(struct profile *plan, const struct plan_request *request);
int serve_held_modules(struct tracer *tracer, const struct plan_request *request);

#endif
