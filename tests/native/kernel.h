/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * User-space stand-ins for what the module's fast paths use of the kernel. native.mk creates
 * the kernel headers that they include as links to this file.
 */
#ifndef KMAG_TESTS_KERNEL_H
#define KMAG_TESTS_KERNEL_H

#ifdef __ASSEMBLY__
#include "native/linkage.S"
#else

#include <assert.h>
#include <errno.h>
#include <linux/types.h>
#include <sys/mman.h>

#include "util/base.h"

typedef uint16_t u16;
typedef int32_t s32;

#define KMAG_TEXT_BASE 0xffffffff80000000UL
#define KMAG_INSN_ALIGN 1
#define KMAG_CALLEE_BIAS 5

#define ____cacheline_aligned __attribute__((aligned(64)))
#define __read_mostly
#define __used __attribute__((used))
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(condition, 0)
#define data_race(expression) (expression)
#define OPTIMIZER_HIDE_VAR(var) __asm__("" : "+r"(var))
#define cond_resched() ((void)0)

#define READ_ONCE(x) __atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, value) __atomic_store_n(&(x), value, __ATOMIC_RELAXED)
#define READ_ONCE_NOCHECK READ_ONCE
#define smp_store_release(p, value) __atomic_store_n(p, value, __ATOMIC_RELEASE)
#define cmpxchg __sync_val_compare_and_swap
#define cmpxchg64 cmpxchg
#define try_cmpxchg(p, old, new) \
	__atomic_compare_exchange_n(p, old, new, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)

typedef int atomic_t;
#define atomic_read(p) READ_ONCE(*(p))
#define atomic_set(p, value) __atomic_store_n(p, value, __ATOMIC_RELAXED)
#define atomic_inc(p) __sync_fetch_and_add(p, 1)
#define atomic_dec(p) __sync_fetch_and_sub(p, 1)

static inline int atomic_fetch_add_unless(atomic_t *p, int add, int unless)
{
	int old = atomic_read(p);

	while (old != unless && !try_cmpxchg(p, &old, old + add))
		;
	return old;
}

#define atomic_add_unless(p, add, unless) (atomic_fetch_add_unless(p, add, unless) != (unless))

typedef u64 atomic64_t;
#define atomic64_set atomic_set
#define atomic64_add(add, p) __sync_fetch_and_add(p, add)
#define atomic64_inc(p) atomic64_add(1, p)

typedef u64 local64_t;
#define local64_read(p) READ_ONCE(*(p))
#define upper_32_bits(n) ((u32)((n) >> 32))
#define local64_set(p, value) atomic_set(p, value)
#ifdef __x86_64__
/* One instruction and no lock, as in the kernel. */
#define local64_inc(p) __asm__ volatile("incq %0" : "+m"(*(p)))
#else
#define local64_inc(p) __sync_fetch_and_add(p, 1)
#endif

#define local64_add_return(add, p) (*(p) += (add))

#define ilog2(n) (63 - __builtin_clzll(n))
#define roundup_pow_of_two(n) (2UL << ilog2((n)-1))
#define flex_array_size(p, member, nr) ((nr) * sizeof(*(p)->member))
#define struct_size(p, member, nr) (sizeof(*(p)) + flex_array_size(p, member, nr))

#define hash_ptr(p, bits) ((u32)((uintptr_t)(p)*0x61c8864680b583ebUL >> (64 - (bits))))
#define array_size(nr, size) ((size_t)(nr) * (size))
#define U16_MAX UINT16_MAX

/* There is one CPU, and the base of %gs is 0. */
#define DECLARE_PER_CPU(type, name) extern __typeof__(type) name
#define DEFINE_PER_CPU(type, name) __typeof__(type) name
#define per_cpu_ptr(p, cpu) (p)
#define raw_cpu_write(variable, value) ((variable) = (value))
#define raw_smp_processor_id() 0
#define cpu_online(cpu) true
#define rcu_is_watching() true

#define KMAG_PREEMPT_COUNT_OFFSET 0
#define SOFTIRQ_OFFSET 0x100
#define HARDIRQ_MASK 0xf0000
#define NMI_MASK 0xf00000
#define MCOUNT_INSN_SIZE 5
#define KSYM_SYMBOL_LEN 1
struct pt_regs;

/* For kmod/x86/offsets.c; native.mk turns these lines into macros. */
#define DEFINE(name, value) __asm__ volatile("\n#->" #name " %c0" : : "i"(value))
#define OFFSET(name, type, member) DEFINE(name, offsetof(struct type, member))

/* In the kernel, vmalloc() gives small pages, and kvmalloc() prefers huge ones. */
static inline void *alloc_in_pages(size_t size, int advice)
{
	size_t page = advice == MADV_HUGEPAGE ? 2 << 20 : 4096;
	void *memory;

	if (posix_memalign(&memory, page, size))
		return NULL;
	madvise(memory, size, advice);
	return memset(memory, 0, size);
}

#define vzalloc(size) alloc_in_pages(size, MADV_NOHUGEPAGE)
#define vzalloc_node(size, node) vzalloc(size)
#define kvzalloc(size, flags) alloc_in_pages(size, MADV_HUGEPAGE)
#define kvmalloc_array(nr, size, flags) kvzalloc(array_size(nr, size), flags)
#define vfree free
#define kvfree free

#endif /* __ASSEMBLY__ */
#endif
