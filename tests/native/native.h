/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the direct engine's trampolines in user space, on x86-64. */
#ifndef KMAG_TESTS_NATIVE_H
#define KMAG_TESTS_NATIVE_H

#include "base/key.h"
#include "chains/fastpath-cache.h"
#include "x86/trampoline.h"

#define NATIVE_STACK_SIZE 16384
#define NATIVE_RING_ENTRIES (1U << 20)

/* A hooked call. Code addresses are cut to 32 bits; stacks and shadows lie in the lowest 2 GiB. */
struct native_call {
	s32 hook_end, site;
	u32 slot, shadow;
};

extern void *kmag_active_table[KMAG_NR_CONTEXTS];
extern struct kmag_tree native_tree;
extern struct kmag_table *native_table;
extern u64 native_misses; /* calls that a trampoline has left to C */

void native_init(unsigned int chain_entries);
struct kmag_shadow *native_new_stack(void);
struct native_call native_call(unsigned long callee, unsigned long site, unsigned long slot,
			       const struct kmag_shadow *shadow);
u64 native_key(const struct native_call *call);
void native_run(void (*trampoline)(void), const struct native_call *first,
		const struct native_call *end);

/* The slow paths, which the trampolines reach through driver.S. */
void native_miss(const struct native_call *call);
void native_chain_miss(const struct native_call *call);
void native_ring_miss(const struct native_call *call);
void native_ring_add(const struct native_call *call, u32 node);

#endif
