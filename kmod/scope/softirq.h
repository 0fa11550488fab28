/* SPDX-License-Identifier: GPL-2.0-only */
/* Limits a scope's softirqs to those that its own work has raised. */
#ifndef KMAG_SCOPE_SOFTIRQ_H
#define KMAG_SCOPE_SOFTIRQ_H

struct kmag_scope;
struct kmag_tracepoints;

int kmag_scope_attach_softirqs(struct kmag_scope *scope, struct kmag_tracepoints *set);

#endif
