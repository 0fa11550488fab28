/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A spinlock for tracepoint probes. The kernel's spinlocks call traceable functions when
 * contended, so a probe cannot use them.
 */
#ifndef KMAG_BASE_SPINLOCK_H
#define KMAG_BASE_SPINLOCK_H

#include <linux/atomic.h>
#include <linux/irqflags.h>

/* A zeroed lock is free. */
struct kmag_spinlock {
	int locked;
};

/* The caller has interrupts off, and is not in an NMI. */
static __always_inline bool kmag_spin_trylock(struct kmag_spinlock *lock)
{
	return !xchg_acquire(&lock->locked, 1);
}

static inline void kmag_spin_lock(struct kmag_spinlock *lock)
{
	/* lockdep sees neither this lock nor raw_local_irq_save(), so ask the CPU. */
	WARN_ON_ONCE(IS_ENABLED(CONFIG_PROVE_LOCKING) && !irqs_disabled());
	while (!kmag_spin_trylock(lock))
		while (READ_ONCE(lock->locked))
			cpu_relax();
}

static __always_inline void kmag_spin_unlock(struct kmag_spinlock *lock)
{
	/* Pairs with kmag_spin_trylock(). */
	smp_store_release(&lock->locked, 0);
}

#endif
