/* SPDX-License-Identifier: GPL-2.0-only */
/* Watches for the events that freeze the rings, and marks the returns of system calls. */
#ifndef KMAG_FLIGHT_TRIGGERS_H
#define KMAG_FLIGHT_TRIGGERS_H

#include <linux/errno.h>

#include "flight/flight-state.h"

/* A return's entry holds the result plus MAX_ERRNO, or this if that does not fit. */
#define KMAG_LARGE_RESULT KMAG_ENTRY_VALUE_MAX

struct kmag_tracepoints;

bool kmag_triggers_are_valid(const struct kmag_flight_setup *setup);
int kmag_triggers_attach(struct kmag_flight *flight, const char *globs,
			 struct kmag_tracepoints *set);
int kmag_triggers_detach(struct kmag_flight *flight);
void kmag_triggers_forget_task(struct kmag_flight *flight, const struct task_struct *task);

#endif
