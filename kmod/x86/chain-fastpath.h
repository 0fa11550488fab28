/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_X86_CHAIN_FASTPATH_H
#define KMAG_X86_CHAIN_FASTPATH_H

#include "chains/chain-state.h"

#ifdef CONFIG_X86_64

void kmag_fastpath_reset(int cpu, struct kmag_chain_cpu *pcpu);
void kmag_fastpath_set_shadow(enum kmag_context context, struct kmag_shadow *shadow);

#else

/* Without a trampoline of kmag's own, every call takes the path of walk.c. */
static inline void kmag_fastpath_reset(int cpu, struct kmag_chain_cpu *pcpu)
{
}

static inline void kmag_fastpath_set_shadow(enum kmag_context context, struct kmag_shadow *shadow)
{
}

#endif
#endif
