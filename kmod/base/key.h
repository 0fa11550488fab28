/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An edge (call site, callee, context) in one word.
 *
 * The code of the kernel and its modules lies among the 2^31 places for an
 * instruction that follow KMAG_TEXT_BASE. A key is the site's place, two bits for
 * the context, and the callee's place. No code has place 0, so no key is zero.
 */
#ifndef KMAG_BASE_KEY_H
#define KMAG_BASE_KEY_H

#include <kmag/format.h>
#include <linux/compiler.h>

#define KMAG_CONTEXT_SHIFT 31
#define KMAG_SITE_SHIFT 33

/* With these bits set, a place on x86-64 is simply its address. */
#define KMAG_INDEX_ONES (~0UL << KMAG_CONTEXT_SHIFT)

/* No code has the first places. They stand for a site that does not fit... */
#define KMAG_NO_SITE kmag_insn_address(1)

/* ...and for targets of hand-offs: a softirq's number, and the node in which a task sleeps. */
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
	return kmag_insn_index(addr) > KMAG_INDEX_ONES;
}

static __always_inline u64 kmag_key(unsigned long site, unsigned long callee,
				    enum kmag_context context)
{
	/* The callee's ones set both bits and borrow 1 from the site, but that saves masking. */
	return ((kmag_insn_index(site) << KMAG_SITE_SHIFT) + kmag_insn_index(callee)) ^
	       (u64)context << KMAG_CONTEXT_SHIFT;
}

/* Put KMAG_NO_SITE in place of the @site that @key was made from. */
static __always_inline u64 kmag_key_without_site(u64 key, unsigned long site)
{
	return key + (kmag_insns_between(site, KMAG_NO_SITE) << KMAG_SITE_SHIFT);
}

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
	return kmag_insn_address(key);
}

static inline enum kmag_context kmag_key_context(u64 key)
{
	return ~key >> KMAG_CONTEXT_SHIFT & 3;
}

#endif
