/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A spinlock for tracepoint probes. The kernel's spinlocks call traceable functions when
 * contended, so a probe cannot use them.
 */
#ifndef KMAG_BASE_SPINLOCK_H
#define KMAG_BASE_SPINLOCK_H

#include <linux/spinlock.h>

/* The caller has interrupts off, and is not in an NMI. */
static inline void kmag_spin_lock(arch_spinlock_t *lock)
{
	/* lockdep sees neither this lock nor raw_local_irq_save(), so ask the CPU. */
	WARN_ON_ONCE(IS_ENABLED(CONFIG_PROVE_LOCKING) && !irqs_disabled());
	while (!arch_spin_trylock(lock))
		cpu_relax();
}

static inline void kmag_spin_unlock(arch_spinlock_t *lock)
{
	arch_spin_unlock(lock);
}

#endif
