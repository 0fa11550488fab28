/* SPDX-License-Identifier: GPL-2.0-only */
/* Extends a scope to the work items that its tasks queue, while those run. */
#ifndef KMAG_SCOPE_WORKQUEUE_H
#define KMAG_SCOPE_WORKQUEUE_H

struct kmag_recording;

int kmag_scope_attach_workqueue(struct kmag_recording *rec);

#endif
