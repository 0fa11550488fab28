/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A key holds an edge (call site, callee and context) in one 64-bit word.
 *
 * The code of the kernel and its modules lies within 2^31 instruction positions of
 * KMAG_TEXT_BASE, so an address fits into a 31-bit index. From the top, a key has the site's
 * index, two bits for the context, and the callee's index plus KMAG_CALLEE_BIAS. No code has
 * index 0, so no key is 0.
 */
#ifndef KMAG_BASE_KEY_H
#define KMAG_BASE_KEY_H

#include <kmag/format.h>
#include <linux/compiler.h>

#define KMAG_CONTEXT_SHIFT 31
#define KMAG_SITE_SHIFT 33

/* An index is handled with these upper bits set. On x86-64 it then equals its address. */
#define KMAG_INDEX_ONES (~0UL << KMAG_CONTEXT_SHIFT)

/*
 * No code has the lowest indexes, so they serve as markers. This one is a site that does not
 * fit.
 */
#define KMAG_NO_SITE kmag_insn_address(1)

/* Targets of hand-offs that are no functions: a softirq, and the node in which a task sleeps. */
#define KMAG_SOFTIRQ_TARGET(nr) kmag_insn_address(16 + (nr))
#define KMAG_SLEEPER_TARGET(node) kmag_insn_address(64 + (node))

static __always_inline unsigned long kmag_insn_index(unsigned long addr)
{
	return (addr - KMAG_TEXT_BASE) / KMAG_INSN_ALIGN + KMAG_INDEX_ONES;
}

static __always_inline unsigned long kmag_insn_address(unsigned long index)
{
	return KMAG_TEXT_BASE + (index & ~KMAG_INDEX_ONES) * KMAG_INSN_ALIGN;
}

static __always_inline unsigned long kmag_insns_between(unsigned long from, unsigned long to)
{
	return kmag_insn_index(to) - kmag_insn_index(from);
}

static __always_inline bool kmag_key_fits(unsigned long addr)
{
	return kmag_insn_index(addr) > KMAG_INDEX_ONES &&
	       kmag_insn_index(addr) + KMAG_CALLEE_BIAS > KMAG_INDEX_ONES;
}

static __always_inline u64 kmag_key(unsigned long site, unsigned long callee,
				    enum kmag_context context)
{
	/*
	 * The ones above the callee's index set both context bits and subtract 1 from the site.
	 * Leaving them in saves a mask here, and the functions that unpack a key undo both.
	 */
	return ((kmag_insn_index(site) << KMAG_SITE_SHIFT) + kmag_insn_index(callee) +
		KMAG_CALLEE_BIAS) ^
	       (u64)context << KMAG_CONTEXT_SHIFT;
}

/* Replace @site, from which @key was made, by KMAG_NO_SITE. */
static __always_inline u64 kmag_key_without_site(u64 key, unsigned long site)
{
	return key + (kmag_insns_between(site, KMAG_NO_SITE) << KMAG_SITE_SHIFT);
}

/* Like kmag_key(), for a @site that may not fit. */
static inline u64 kmag_any_key(unsigned long site, unsigned long callee, enum kmag_context context)
{
	return kmag_key(kmag_key_fits(site) ? site : KMAG_NO_SITE, callee, context);
}

static inline unsigned long kmag_key_site(u64 key)
{
	return kmag_insn_address((key >> KMAG_SITE_SHIFT) + 1);
}

static inline unsigned long kmag_key_callee(u64 key)
{
	return kmag_insn_address(key - KMAG_CALLEE_BIAS);
}

static inline enum kmag_context kmag_key_context(u64 key)
{
	return ~key >> KMAG_CONTEXT_SHIFT & 3;
}

#endif
