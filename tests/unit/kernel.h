/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * User-space stand-ins for what kmod/count/edge-table.c and kmod/base/key.h use of the kernel. The
 * Makefile creates the kernel headers that they include as links to this file.
 */
#ifndef KMAG_TESTS_KERNEL_H
#define KMAG_TESTS_KERNEL_H

#include "util/base.h"

#define KMAG_TEXT_BASE 0xffffffff80000000UL
#define KMAG_INSN_ALIGN 1

#define ____cacheline_aligned __attribute__((aligned(64)))
#define unlikely(condition) __builtin_expect(condition, 0)
#define data_race(expression) (expression)
#define cond_resched() ((void)0)

#define READ_ONCE(x) __atomic_load_n(&(x), __ATOMIC_RELAXED)
#define smp_store_release(p, value) __atomic_store_n(p, value, __ATOMIC_RELEASE)
#define cmpxchg64(p, old, new) __sync_val_compare_and_swap(p, old, new)

typedef int atomic_t;
#define atomic_set(p, value) __atomic_store_n(p, value, __ATOMIC_RELAXED)
#define atomic_dec(p) __sync_fetch_and_sub(p, 1)

static inline bool atomic_add_unless(atomic_t *p, int add, int unless)
{
	for (int old = READ_ONCE(*p); old != unless; old = READ_ONCE(*p))
		if (__sync_bool_compare_and_swap(p, old, old + add))
			return true;
	return false;
}

typedef u64 local64_t;
#define local64_read(p) READ_ONCE(*(p))
#define local64_set(p, value) atomic_set(p, value)
#ifdef __x86_64__
/* One instruction and no lock, as in the kernel. */
#define local64_inc(p) __asm__ volatile("incq %0" : "+m"(*(p)))
#else
#define local64_inc(p) __sync_fetch_and_add(p, 1)
#endif

#define ilog2(n) (63 - __builtin_clzll(n))
#define roundup_pow_of_two(n) (2UL << ilog2((n)-1))
#define flex_array_size(p, member, nr) ((nr) * sizeof(*(p)->member))
#define struct_size(p, member, nr) (sizeof(*(p)) + flex_array_size(p, member, nr))

static inline void *vzalloc_node(size_t size, int node)
{
	void *memory = aligned_alloc(64, size);

	return memory ? memset(memory, 0, size) : NULL;
}

#define vfree free

#endif
