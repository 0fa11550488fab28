/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A call of a live-patched function passes two hooks with one call site: that of the old
 * body, where ftrace redirects it, and that of the new body. Only one of them may count.
 *
 * That is the old body's, which every call passes, even while a patch is still spreading.
 * But a patch calls its own functions directly, so for its calls it is the new body's.
 */
#ifndef KMAG_LIVEPATCH_H
#define KMAG_LIVEPATCH_H

#include <linux/rcupdate.h>

struct kmag_recording;

#ifdef CONFIG_LIVEPATCH

extern struct kmag_patches __rcu *kmag_patches;

bool __kmag_is_duplicate_call(unsigned long ip, unsigned long site);
int kmag_livepatch_update(const struct kmag_recording *rec);

/* Does the other body's hook count this call? With preemption off. It calls nothing hooked. */
static __always_inline bool kmag_is_duplicate_call(unsigned long ip, unsigned long site)
{
	return unlikely(rcu_access_pointer(kmag_patches)) && __kmag_is_duplicate_call(ip, site);
}

#else

static inline bool kmag_is_duplicate_call(unsigned long ip, unsigned long site)
{
	return false;
}

static inline int kmag_livepatch_update(const struct kmag_recording *rec)
{
	return 0;
}

#endif
#endif
