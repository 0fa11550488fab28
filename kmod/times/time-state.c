// SPDX-License-Identifier: GPL-2.0-only
/* Allocates and clears the times of a recording. */
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/memory.h"
#include "times/time-state.h"

static size_t kmag_samples_bytes(unsigned int nr_nodes)
{
	return nr_nodes * sizeof(u64);
}

/* The memory that each CPU needs for times, with @entries chains. */
size_t kmag_time_cpu_bytes(unsigned int entries)
{
	return sizeof(struct kmag_time_cpu) + kmag_samples_bytes(KMAG_FIRST_NODE + entries) +
	       kmag_wait_table_bytes(entries);
}

/* The memory that all CPUs share. */
size_t kmag_times_bytes(void)
{
	return KMAG_PTRSET_SLOTS * sizeof(struct kmag_task_time);
}

/* @chains must outlive the times. */
struct kmag_times *kmag_times_create(struct kmag_chains *chains)
{
	struct kmag_times *times = kvzalloc(struct_size(times, cpus, nr_cpu_ids), GFP_KERNEL);

	if (!times)
		return NULL;
	times->chains = chains;
	times->set = kmag_ptrset_create();
	times->tasks = vzalloc(kmag_times_bytes());
	if (times->set && times->tasks)
		return times;
	kmag_times_destroy(times);
	return NULL;
}

/* The CPU has its chains. Other CPUs may be counting, and a snapshot may be reading. */
int kmag_times_add_cpu(struct kmag_times *times, int cpu)
{
	unsigned int nr_nodes = times->chains->tree.limit;
	struct kmag_time_cpu *pcpu =
		vzalloc_node(sizeof(*pcpu) + kmag_samples_bytes(nr_nodes), cpu_to_node(cpu));

	if (!pcpu || kmag_wait_table_init(&pcpu->waits, nr_nodes - KMAG_FIRST_NODE, cpu)) {
		vfree(pcpu);
		return -ENOMEM;
	}
	pcpu->times = times;
	pcpu->cpu = cpu;
	/* Pairs with kmag_time_cpu_of(). */
	smp_store_release(&times->cpus[cpu], pcpu);
	return 0;
}

/* The times must be stopped, and the sampler detached. */
void kmag_times_destroy(struct kmag_times *times)
{
	int cpu;

	if (!times)
		return;
	for_each_possible_cpu(cpu) {
		if (times->cpus[cpu])
			kmag_wait_table_destroy(&times->cpus[cpu]->waits);
		vfree(times->cpus[cpu]);
	}
	ftrace_free_filter(&times->tick.ops);
	vfree(times->tasks);
	kmag_ptrset_destroy(times->set);
	kvfree(times);
}

/* Zero the times, which must be stopped. */
void kmag_times_clear(struct kmag_times *times)
{
	struct kmag_time_cpu *pcpu;
	int cpu;

	for_each_possible_cpu(cpu) {
		pcpu = kmag_time_cpu_of(times, cpu);
		if (!pcpu)
			continue;
		pcpu->account = (struct kmag_cpu_account){};
		pcpu->cut = pcpu->in_unwinder = 0;
		kmag_zero(pcpu->samples, kmag_samples_bytes(times->chains->tree.limit));
		kmag_wait_table_clear(&pcpu->waits);
	}
	times->main_account = (struct kmag_cpu_account){};
	times->main_blocked_ns = times->main_runnable_ns = 0;
	atomic_set(&times->missed_tasks, 0);
}
