/* SPDX-License-Identifier: GPL-2.0-only */
/* Extends a scope to the work items that its tasks queue, while those items run. */
#ifndef KMAG_SCOPE_WORKQUEUE_H
#define KMAG_SCOPE_WORKQUEUE_H

struct kmag_scope;
struct kmag_tracepoints;

int kmag_scope_attach_workqueue(struct kmag_scope *scope, struct kmag_tracepoints *set);

#endif
