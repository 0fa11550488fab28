/* SPDX-License-Identifier: GPL-2.0-only */
/* What a wake-up means to a recording: a hand-off, the end of a wait, or a thread to follow. */
#ifndef KMAG_SCOPE_WAKEUPS_H
#define KMAG_SCOPE_WAKEUPS_H

struct kmag_scope;
struct kmag_tracepoints;

int kmag_scope_attach_wakeups(struct kmag_scope *scope, struct kmag_tracepoints *set);

#endif
