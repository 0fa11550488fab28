/* SPDX-License-Identifier: GPL-2.0-only */
/* Attaches, pauses and detaches a tracer's probes. Whatever changes them needs kmag_lock. */
#ifndef KMAG_TRACE_KPROBES_H
#define KMAG_TRACE_KPROBES_H

#include "trace/tracer-state.h"

/*
 * Each kprobe patches the kernel separately, which is slow. So these two do only part of the
 * work, and return how many points are left.
 */
int kmag_points_attach(struct kmag_tracer *tracer);
int kmag_points_detach(struct kmag_tracer *tracer);

int kmag_points_pause(struct kmag_tracer *tracer, bool permanent);
struct kmag_pauses kmag_points_pauses(const struct kmag_tracer *tracer);
void kmag_points_resume(struct kmag_tracer *tracer);
bool kmag_points_hold_cpus(void);
unsigned int kmag_points_default_active(void);
u64 kmag_points_bytes(unsigned int nr_calls, unsigned int max_active);
u64 kmag_points_missed(const struct kmag_tracer *tracer);

#endif
