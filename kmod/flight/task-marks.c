// SPDX-License-Identifier: GPL-2.0-only
/*
 * Marks task switches in the rings. A switch between two tasks that have no calls there leaves no
 * trace.
 *
 * A ring loses its oldest entries first. So a mark names the task that ran before it, and the CPU's
 * state names the one that ran last.
 */
#include "chains/task-switch.h"
#include "count/active-table.h"
#include "flight/flight-state.h"
#include "flight/ring-reader.h"
#include "flight/task-marks.h"

static void kmag_set_owner(struct kmag_flight_cpu *own, struct kmag_owner owner)
{
	struct kmag_ring *ring = own->ring;
	u32 position, words[KMAG_OWNER_DATA];
	unsigned int i;

	if ((owner.pid != own->owner.pid || owner.turn != own->owner.turn) &&
	    kmag_ring_position(ring) != own->owned_from) {
		position = upper_32_bits(kmag_ring_reserve(ring, 1 + KMAG_OWNER_DATA));
		kmag_ring_store(ring, position, kmag_entry_what(KMAG_ENTRY_OWNER, own->owner.pid),
				own->owner.turn);
		__builtin_memcpy(words, &own->owner.comm, sizeof(words));
		for (i = 0; i < KMAG_OWNER_DATA; i++)
			kmag_ring_store(ring, ++position, kmag_entry_what(KMAG_ENTRY_DATA, 0),
					words[i]);
		own->owned_from = position + 1;
	}
	own->owner = owner;
}

/* Returns this CPU's state if its ring is on, or NULL. */
static struct kmag_flight_cpu *kmag_flight_here(struct kmag_flight *flight)
{
	struct kmag_flight_cpu *own = this_cpu_ptr(flight->cpus);
	enum kmag_context context = kmag_context_now();
	struct kmag_table *table;

	if (!own->ring)
		return NULL;
	table = kmag_mute(context);
	kmag_clock_check(&flight->clock);
	kmag_unmute(context, table);

	if (!kmag_ring_is_on(own->ring))
		own->counts = false;
	return kmag_flight_follow_mode(flight, own->ring) ? own : NULL;
}

/* Make @task the ring's owner if any context counts while it runs. */
static void kmag_begin_turn(struct kmag_flight_cpu *own, const struct task_struct *task)
{
	int context;

	own->counts = raw_cpu_read(kmag_active_table[KMAG_TASK]);
	for (context = 0; context < KMAG_NR_CONTEXTS; context++)
		if (raw_cpu_read(kmag_active_table[context]))
			return kmag_set_owner(own, kmag_owner_of(task));
}

/* The current task leaves the CPU in @node, with a @step that blocks, preempts or ends it. */
void kmag_flight_switch(struct kmag_flight *flight, enum kmag_step step, u32 node,
			const struct task_struct *next)
{
	struct kmag_flight_cpu *own = kmag_flight_here(flight);
	bool is_busy, resumes;

	if (!own)
		return;
	/* An exit is always marked, since another task may get the same ID. */
	is_busy = !kmag_ring_is_quiet(own) || kmag_chain_is_in_call(flight->chains, node) ||
		  step == KMAG_STEP_EXIT;
	own->ring->tail = own->counts ? KMAG_TAIL_PASSED_ON : KMAG_TAIL_DROPPED;
	if (own->counts && is_busy) {
		own->ring->tail = KMAG_TAIL_KEPT;
		kmag_get_comm(&own->owner.comm, current);
		kmag_ring_add(own->ring, kmag_entry_what(step, node));
	}
	kmag_begin_turn(own, next);
	resumes = own->counts && kmag_chain_resumes_call(flight->chains);
	if (resumes || (own->counts && is_busy))
		kmag_ring_add(own->ring, kmag_entry_what(KMAG_STEP_RESUME, 0));
	if (!resumes)
		own->quiet_at = kmag_ring_position(own->ring);
}

/* The current task goes on, but its calls may start or stop being counted. */
void kmag_flight_keep_task(struct kmag_flight *flight)
{
	struct kmag_flight_cpu *own = kmag_flight_here(flight);
	bool counted;

	if (!own)
		return;
	counted = own->counts;
	kmag_begin_turn(own, current);
	if (own->counts && !counted)
		kmag_ring_add(own->ring, kmag_entry_what(KMAG_STEP_GAP, 0));
}

/* A softirq of the scope runs in @task, which may be outside the scope. */
void kmag_flight_note_owner(struct kmag_flight *flight, const struct task_struct *task)
{
	struct kmag_flight_cpu *own = this_cpu_ptr(flight->cpus);

	if (own->ring && kmag_ring_is_on(own->ring))
		kmag_set_owner(own, kmag_owner_of(task));
}
