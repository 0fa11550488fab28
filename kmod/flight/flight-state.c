// SPDX-License-Identifier: GPL-2.0-only
/*
 * Allocates the rings, and turns them on and off. Any CPU may turn a ring off, but only its own
 * turns it on, when it knows which task it runs.
 */
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/memory.h"
#include "flight/flight-state.h"

u64 kmag_flight_cpu_bytes(unsigned int entries)
{
	return sizeof(struct kmag_ring) + (u64)entries * sizeof(struct kmag_ring_entry);
}

/* @setup, whose entries are a power of two, and @chains must outlive the result. */
struct kmag_flight *kmag_flight_create(const struct kmag_flight_setup *setup,
				       struct kmag_chains *chains)
{
	struct kmag_flight *flight = kzalloc(sizeof(*flight), GFP_KERNEL);

	if (!flight)
		return NULL;
	flight->cpus = alloc_percpu(struct kmag_flight_cpu);
	if (!flight->cpus) {
		kfree(flight);
		return NULL;
	}
	flight->setup = setup;
	flight->chains = chains;
	kmag_clock_init(&flight->clock);
	flight->tsc_mult = flight->clock.mult;
	return flight;
}

/* @cpu has its chains already, and does not count yet. */
int kmag_flight_add_cpu(struct kmag_flight *flight, int cpu)
{
	struct kmag_ring *ring;

	if (kmag_ring_of(flight, cpu))
		return 0;
	ring = vzalloc_node(kmag_flight_cpu_bytes(flight->setup->entries), cpu_to_node(cpu));
	if (!ring)
		return -ENOMEM;
	ring->mask = flight->setup->entries - 1;
	ring->mode = KMAG_RING_OFF;
	ring->clock = &flight->clock;
	flight->chains->cpus[cpu]->ring = ring;
	/* Pairs with kmag_ring_of(). */
	smp_store_release(&per_cpu_ptr(flight->cpus, cpu)->ring, ring);
	return 0;
}

void kmag_flight_destroy(struct kmag_flight *flight)
{
	int cpu;

	if (!flight)
		return;
	for_each_possible_cpu(cpu)
		vfree(kmag_ring_of(flight, cpu));
	ftrace_free_filter(&flight->warn_hook.ops);
	ftrace_free_filter(&flight->report_hook.ops);
	ftrace_free_filter(&flight->death_hook.ops);
	free_percpu(flight->cpus);
	kfree(flight);
}

/* Each ring starts when its CPU next applies the scope. @suspending is as for kmag_times_start(). */
void kmag_flight_start(struct kmag_flight *flight, bool suspending)
{
	if (suspending)
		kmag_clock_leave_tsc(&flight->clock);
	if (!flight->has_started)
		flight->start_ns = kmag_clock_now(&flight->clock);
	WRITE_ONCE(flight->has_started, true);
	WRITE_ONCE(flight->running, true);
}

static void kmag_turn_rings_off(struct kmag_flight *flight)
{
	int cpu;

	/* Pairs with kmag_flight_follow_mode(). */
	smp_mb();
	for_each_possible_cpu(cpu) {
		struct kmag_ring *ring = kmag_ring_of(flight, cpu);

		if (ring)
			WRITE_ONCE(ring->mode, KMAG_RING_OFF);
	}
}

/* Writers may still be finishing their entries; see kmag_hook_sync(). */
void kmag_flight_stop(struct kmag_flight *flight)
{
	WRITE_ONCE(flight->running, false);
	kmag_turn_rings_off(flight);
}

/* Empty the rings, and let a trigger freeze them again. Nothing may be counting. */
void kmag_flight_clear(struct kmag_flight *flight)
{
	int cpu;

	/* Wait for a CPU that is printing the rings after an oops. */
	WRITE_ONCE(flight->has_started, false);
	synchronize_rcu();
	for_each_possible_cpu(cpu) {
		struct kmag_flight_cpu *own = per_cpu_ptr(flight->cpus, cpu);
		struct kmag_ring *ring = kmag_ring_of(flight, cpu);

		if (!ring)
			continue;
		kmag_zero(ring->entries, flex_array_size(ring, entries, ring->mask + 1));
		local64_set(&ring->head, 0);
		own->owned_from = 0;
		own->quiet_at = 0;
	}
	flight->has_cause = false;
	atomic_set_release(&flight->frozen, 0);
}

static enum kmag_ring_mode kmag_wanted_mode(const struct kmag_flight *flight)
{
	if (!READ_ONCE(flight->running) || atomic_read(&flight->frozen))
		return KMAG_RING_OFF;
	/* Pairs with kmag_clock_leave_tsc(). */
	return smp_load_acquire(&flight->clock.mult) ? KMAG_RING_TSC : KMAG_RING_MONOTONIC;
}

/* Give this CPU's @ring the mode that it should have, and return whether it is on. */
bool kmag_flight_follow_mode(struct kmag_flight *flight, struct kmag_ring *ring)
{
	enum kmag_ring_mode mode;

	while ((mode = kmag_wanted_mode(flight)) != READ_ONCE(ring->mode)) {
		WRITE_ONCE(ring->mode, mode);
		/* Pairs with kmag_turn_rings_off(), whose write this may have undone. */
		smp_mb();
	}
	return mode != KMAG_RING_OFF;
}

/*
 * Freeze the rings of all CPUs, unless that has happened. @cause is completed with the current CPU,
 * task and time. This works in any context, with preemption off.
 */
void kmag_flight_freeze(struct kmag_flight *flight, const struct kmag_cause *cause)
{
	if (!READ_ONCE(flight->has_started) || atomic_xchg(&flight->frozen, 1))
		return;
	kmag_turn_rings_off(flight);
	flight->cause = *cause;
	flight->cause.cpu = raw_smp_processor_id();
	flight->cause.task = kmag_owner_of(current);
	flight->cause.ns = kmag_clock_now(&flight->clock);
	/* Pairs with kmag_flight_cause(). */
	smp_store_release(&flight->has_cause, true);
}
