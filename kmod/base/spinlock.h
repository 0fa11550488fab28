/* SPDX-License-Identifier: GPL-2.0-only */
/* A lock for tracepoint probes. The kernel's own call hooked functions, if only when they wait. */
#ifndef KMAG_BASE_SPINLOCK_H
#define KMAG_BASE_SPINLOCK_H

#include <linux/spinlock.h>

/* Not in an NMI. */
static inline void kmag_spin_lock(arch_spinlock_t *lock)
{
	/* lockdep knows neither this lock nor of raw_local_irq_save(). */
	WARN_ON_ONCE(IS_ENABLED(CONFIG_PROVE_LOCKING) && !irqs_disabled());
	while (!arch_spin_trylock(lock))
		cpu_relax();
}

static inline void kmag_spin_unlock(arch_spinlock_t *lock)
{
	arch_spin_unlock(lock);
}

#endif
