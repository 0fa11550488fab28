/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An edge (call site, callee, context) in one word.
 *
 * All x86-64 kernel text lies in the top 2 GiB, so the low 32 bits identify an
 * address and bit 31 is always set. A key is the two halves side by side, and
 * the context flips those two spare bits. No address has all of its low 31
 * bits clear, so no key is zero.
 */
#ifndef KMAG_KEY_H
#define KMAG_KEY_H

#include <kmag/format.h>
#include <linux/compiler.h>

#define KMAG_TEXT_BASE 0xffffffff80000000UL

/* Stands in for a site that does not fit. No code lies there. */
#define KMAG_NO_SITE (KMAG_TEXT_BASE + 1)

/* Nor do these targets of hand-offs: a softirq's number, and the node in which a task sleeps. */
#define KMAG_SOFTIRQ_BASE (KMAG_TEXT_BASE + 16)
#define KMAG_SLEEPER_BASE (KMAG_TEXT_BASE + 64)

static __always_inline bool kmag_key_fits(unsigned long addr)
{
	return addr > KMAG_TEXT_BASE;
}

static __always_inline u64 kmag_key(unsigned long site, unsigned long callee,
				    enum kmag_context context)
{
	u64 flips = (u64)(context & 1) << 63 | (u64)(context & 2) << 30;

	/* Adding the whole callee borrows 1 from the site, and saves masking it. */
	return ((site << 32) + callee) ^ flips;
}

/* Put KMAG_NO_SITE in place of the @site that @key was made from. */
static __always_inline u64 kmag_key_without_site(u64 key, unsigned long site)
{
	return key + ((KMAG_NO_SITE - site) << 32);
}

static inline u64 kmag_any_key(unsigned long site, unsigned long callee, enum kmag_context context)
{
	return kmag_key(kmag_key_fits(site) ? site : KMAG_NO_SITE, callee, context);
}

static inline unsigned long kmag_key_site(u64 key)
{
	return KMAG_TEXT_BASE | (u32)((key >> 32) + 1);
}

static inline unsigned long kmag_key_callee(u64 key)
{
	return KMAG_TEXT_BASE | (u32)key;
}

static inline enum kmag_context kmag_key_context(u64 key)
{
	return (~key >> 63) | (~key >> 30 & 2);
}

#endif
