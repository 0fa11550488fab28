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

#include "base/range.h"

#ifdef CONFIG_LIVEPATCH

struct klp_func;

struct kmag_patches {
	unsigned int nr;
	struct kmag_patched {
		const struct module *mod;
		const struct klp_func *func; /* NULL while @mod is initialising */
		struct kmag_range code; /* the old body; without @func, all text of @mod */
	} at[];
};

extern struct kmag_patches __rcu *kmag_patches;

unsigned long __kmag_counted_callee(unsigned long ip, unsigned long site);
void kmag_patches_rekey(const struct kmag_patches *patches, u64 *stored);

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

#endif
#endif
