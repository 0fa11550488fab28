/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A call of a live-patched function passes two hooks: that of the old body, where ftrace
 * redirects it, and that of the new body. It counts for the body that runs.
 *
 * While a patch spreads or is withdrawn, that differs from task to task. So an old body
 * never counts under the address of its hook, which the fast paths look for, but under its
 * last address, which has the same name. Its calls then always reach a slow path, which asks.
 */
#ifndef KMAG_COUNT_LIVEPATCH_H
#define KMAG_COUNT_LIVEPATCH_H

#include <linux/rcupdate.h>

struct kmag_recording;

#ifdef CONFIG_LIVEPATCH

extern struct kmag_patches __rcu *kmag_patches;

unsigned long __kmag_counted_callee(unsigned long ip, unsigned long site);
int kmag_livepatch_update(struct kmag_recording *rec);

static __always_inline bool kmag_has_patches(void)
{
	return unlikely(rcu_access_pointer(kmag_patches));
}

/*
 * The address under which a call of the hook at @ip counts, or 0 if the other body's hook
 * counts it. With preemption off. It calls nothing that is hooked.
 */
static __always_inline unsigned long kmag_counted_callee(unsigned long ip, unsigned long site)
{
	return kmag_has_patches() ? __kmag_counted_callee(ip, site) : ip;
}

#else

static inline bool kmag_has_patches(void)
{
	return false;
}

static inline unsigned long kmag_counted_callee(unsigned long ip, unsigned long site)
{
	return ip;
}

static inline int kmag_livepatch_update(struct kmag_recording *rec)
{
	return 0;
}

#endif
#endif
