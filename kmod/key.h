/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An edge (call site, callee, context) in one word.
 *
 * All x86-64 kernel text lies in the top 2 GiB, so the low 31 bits identify an
 * address. A key is the site's, two bits for the context, and the callee's. No
 * address has all of those bits clear, so no key is zero.
 */
#ifndef KMAG_KEY_H
#define KMAG_KEY_H

#include <kmag/format.h>
#include <linux/compiler.h>

#define KMAG_TEXT_BASE 0xffffffff80000000UL
#define KMAG_CONTEXT_SHIFT 31
#define KMAG_SITE_SHIFT 33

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
	/* Adding the whole callee sets both bits and borrows 1 from the site, but saves masking. */
	return ((site << KMAG_SITE_SHIFT) + callee) ^ (u64)context << KMAG_CONTEXT_SHIFT;
}

/* Put KMAG_NO_SITE in place of the @site that @key was made from. */
static __always_inline u64 kmag_key_without_site(u64 key, unsigned long site)
{
	return key + ((KMAG_NO_SITE - site) << KMAG_SITE_SHIFT);
}

static inline u64 kmag_any_key(unsigned long site, unsigned long callee, enum kmag_context context)
{
	return kmag_key(kmag_key_fits(site) ? site : KMAG_NO_SITE, callee, context);
}

static inline unsigned long kmag_key_site(u64 key)
{
	return KMAG_TEXT_BASE | ((key >> KMAG_SITE_SHIFT) + 1);
}

static inline unsigned long kmag_key_callee(u64 key)
{
	return KMAG_TEXT_BASE | key;
}

static inline enum kmag_context kmag_key_context(u64 key)
{
	return ~key >> KMAG_CONTEXT_SHIFT & 3;
}

#endif
