/* SPDX-License-Identifier: GPL-2.0-only */
/* Hand-offs are queued work and woken tasks. Each is a leaf in the tree of chains. */
#ifndef KMAG_CHAINS_HANDOFF_PROBES_H
#define KMAG_CHAINS_HANDOFF_PROBES_H

struct kmag_chains;
struct kmag_tracepoints;

int kmag_handoffs_attach(struct kmag_tracepoints *set, struct kmag_chains *chains);

#endif
