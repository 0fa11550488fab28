/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Makes the task that loads or unloads a module wait for the recorder: before the module's init, so
 * that its points can be planned and attached, and before its code is freed, so that the addresses
 * in the events can still be named. All of this needs kmag_lock.
 */
#ifndef KMAG_TRACE_MODULE_HOLD_H
#define KMAG_TRACE_MODULE_HOLD_H

#include "trace/tracer-state.h"

void kmag_hold_module(struct kmag_tracer *tracer, struct module *mod, unsigned long state);
bool kmag_holds_coming(const struct kmag_tracer *tracer, const struct module *mod);
int kmag_hold_describe(struct kmag_tracer *tracer, struct kmag_held_module *held);
int kmag_hold_release(struct kmag_tracer *tracer);

#endif
