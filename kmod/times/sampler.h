/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples where the timed tasks run, without adding a call to the counts. */
#ifndef KMAG_TIMES_SAMPLER_H
#define KMAG_TIMES_SAMPLER_H

#include "times/time-state.h"

int kmag_sampler_attach(struct kmag_times *times, bool whole_system, unsigned int contexts);
int kmag_sampler_detach(struct kmag_times *times);
void kmag_sampler_start_here(struct kmag_time_cpu *pcpu);
void kmag_sampler_stop(struct kmag_time_cpu *pcpu);

#endif
