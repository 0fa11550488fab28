/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts a call of a live-patched function once, for the body that runs.
 *
 * Such a call passes two hooks: that of the old body, where ftrace redirects it, and that of
 * the new body. While a patch is in transition, the body that runs differs from task to task.
 * So an old body is counted under its last address, which has the same symbol, and never under
 * the address of its hook. The fast paths look only for the latter, so its calls always reach a
 * slow path, which checks the patch.
 */
#ifndef KMAG_COUNT_LIVEPATCH_H
#define KMAG_COUNT_LIVEPATCH_H

#include <linux/rcupdate.h>

#include "base/range.h"

#ifdef CONFIG_LIVEPATCH

struct klp_func;

/* The patched functions whose new body is hooked. */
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
 * The callee under which to count a call that hit the hook at @ip, or 0 if the other body's
 * hook counts it. The caller has preemption off. This calls nothing traceable.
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
