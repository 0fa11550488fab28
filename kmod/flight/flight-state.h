/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The flight recorder: each CPU's ring of its last calls, and what freezes the rings. The calls are
 * written where they are counted; see chains/call-ring.h.
 */
#ifndef KMAG_FLIGHT_FLIGHT_STATE_H
#define KMAG_FLIGHT_FLIGHT_STATE_H

#include <kmag/device.h>

#include "base/comm.h"
#include "chains/call-ring.h"
#include "chains/chain-state.h"
#include "count/clock.h"
#include "count/named-hook.h"

/* The task that a stretch of a ring belongs to. */
struct kmag_owner {
	u32 pid;
	u32 turn; /* how often it had left a CPU before, which reveals turns that no ring has */
	union kmag_comm comm;
};

/* Only its CPU changes this, except for the ring's mode. */
struct kmag_flight_cpu {
	struct kmag_ring *ring; /* NULL for a CPU that does not count */
	struct kmag_owner owner; /* of the ring's newest entries */
	u32 owned_from; /* the position of the first of those entries */
	u32 quiet_at; /* while the ring stays at this position, the task is in no call that it has */
	bool counts; /* the running task's own calls go into the ring */
};

/* The event that has frozen the rings. */
struct kmag_cause {
	enum kmag_trigger_kind kind;
	u32 node; /* in which it happened, or KMAG_ROOT */
	int syscall; /* that it ended, or KMAG_ANY_SYSCALL */
	u64 value; /* the system call's nanoseconds, or its errno */
	char text[96]; /* a warning's place, an unchained call's name, or a death's message */

	int cpu;
	struct kmag_owner task;
	u64 ns;
};

struct kmag_flight {
	const struct kmag_flight_setup *setup;
	struct kmag_chains *chains;
	struct kmag_flight_cpu __percpu *cpus;

	struct kmag_clock clock;
	u64 tsc_mult; /* that of @clock, for as long as it was the TSC */
	u64 start_ns; /* when the recording first started */
	bool has_started, running;

	atomic_t frozen; /* whoever sets this writes @cause */
	bool has_cause; /* @cause is complete */
	struct kmag_cause cause;

	/* See triggers.c. */
	struct kmag_watch watch;
	struct kmag_syscall_starts *starts; /* NULL without a trigger for slow system calls */
	struct kmag_named_hook warn_hook, report_hook, death_hook;

	struct kmag_console *console;
};

/* The ring of @cpu, or NULL. A CPU may be getting its ring meanwhile. */
static inline struct kmag_ring *kmag_ring_of(const struct kmag_flight *flight, int cpu)
{
	/* Pairs with kmag_flight_add_cpu(). */
	return smp_load_acquire(&per_cpu_ptr(flight->cpus, cpu)->ring);
}

/* A quiet ring gets no marks, or the tasks of a busy machine would push a few hooked calls out. */
static inline bool kmag_ring_is_quiet(const struct kmag_flight_cpu *own)
{
	return kmag_ring_position(own->ring) == own->quiet_at;
}

static inline const struct kmag_cause *kmag_flight_cause(const struct kmag_flight *flight)
{
	/* Pairs with kmag_flight_freeze(). */
	return smp_load_acquire(&flight->has_cause) ? &flight->cause : NULL;
}

static inline struct kmag_owner kmag_owner_of(const struct task_struct *task)
{
	return (struct kmag_owner){ task->pid, task->nvcsw + task->nivcsw, kmag_comm_of(task) };
}

u64 kmag_flight_cpu_bytes(unsigned int entries);
struct kmag_flight *kmag_flight_create(const struct kmag_flight_setup *setup,
				       struct kmag_chains *chains);
int kmag_flight_add_cpu(struct kmag_flight *flight, int cpu);
void kmag_flight_destroy(struct kmag_flight *flight);
void kmag_flight_start(struct kmag_flight *flight, bool suspending);
void kmag_flight_stop(struct kmag_flight *flight);
void kmag_flight_clear(struct kmag_flight *flight);
bool kmag_flight_follow_mode(struct kmag_flight *flight, struct kmag_ring *ring);
void kmag_flight_freeze(struct kmag_flight *flight, const struct kmag_cause *cause);

#endif
