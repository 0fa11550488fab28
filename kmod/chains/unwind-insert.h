/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds a call that is new to the tree of chains. */
#ifndef KMAG_CHAINS_UNWIND_INSERT_H
#define KMAG_CHAINS_UNWIND_INSERT_H

#include "chains/chain-lookup.h"

void kmag_unwind_insert(struct kmag_chain_cpu *pcpu, struct kmag_call *call);
bool kmag_unwind_is_watched(struct kmag_chain_cpu *pcpu, struct kmag_call *call);

#endif
