// SPDX-License-Identifier: GPL-2.0-only
/*
 * Gives each CPU its memory in a recording.
 *
 * A virtual machine may have two CPUs present and hundreds possible, so only present CPUs get
 * memory. A CPU that is plugged in later gets its own before it first runs.
 */
#include <linux/cpu.h>
#include <linux/sizes.h>

#include "base/memory.h"
#include "intervals/line-channel.h"
#include "recording/cpu-hotplug.h"
#include "recording/recording.h"

static enum cpuhp_state kmag_cpuhp_state;

/*
 * The recording that new CPUs join, protected by the CPU hotplug lock. That lock nests inside
 * kmag_lock, so a CPU joins without kmag_lock, while others may be reading the recording.
 */
static struct kmag_recording *kmag_joinable;

static u64 kmag_cpu_bytes(const struct kmag_config *config)
{
	u64 bytes = kmag_cpu_counts_bytes(config->entries, config->interval_ns);

	if (config->chain_entries)
		bytes += kmag_chain_cpu_bytes(config->chain_entries);
	if (config->times)
		bytes += kmag_time_cpu_bytes(config->chain_entries);
	if (config->flight.entries)
		bytes += kmag_flight_cpu_bytes(config->flight.entries);
	return bytes;
}

/* A CPU counts only once it has all of its memory, so its table comes last. */
static int kmag_cpu_add(struct kmag_recording *rec, int cpu)
{
	struct kmag_cpu_counts own;

	if (kmag_cpu_counts_init(&own, cpu, rec->config.entries, rec->config.interval_ns))
		return -ENOMEM;
	if ((rec->chains && kmag_chains_add_cpu(rec->chains, cpu)) ||
	    (rec->times && kmag_times_add_cpu(rec->times, cpu)) ||
	    (rec->flight && kmag_flight_add_cpu(rec->flight, cpu))) {
		kmag_cpu_counts_destroy(&own);
		return -ENOMEM;
	}
	kmag_counts_add_cpu(&rec->counts, cpu, &own);
	return 0;
}

/* A CPU comes up even if there is no memory for its table. The snapshot then has a warning. */
static int kmag_cpu_prepare(unsigned int cpu)
{
	struct kmag_recording *rec = kmag_joinable;
	struct kmag_budget budget;

	/* The kernel checks only later whether the new CPU's TSC is in step. */
	if (rec)
		kmag_recording_leave_tsc(rec);
	if (!rec || !cpumask_test_cpu(cpu, rec->counts.wanted) || rec->counts.cpus[cpu].table)
		return 0;
	if (kmag_memory_allows(&budget, kmag_cpu_bytes(&rec->config)) && !kmag_cpu_add(rec, cpu))
		kmag_scope_apply_offline(&rec->scope, cpu);
	else
		atomic_inc(&rec->missed_cpus);
	return 0;
}

static int kmag_cpus_alloc(struct kmag_recording *rec)
{
	bool lacks_chains = rec->config.chain_entries && !rec->chains;
	bool lacks_times = rec->config.times && !rec->times;
	u64 bytes = (lacks_chains ? kmag_chains_bytes(rec->config.chain_entries) : 0) +
		    (lacks_times ? kmag_times_bytes() : 0);
	int cpu;

	/* relay allocates a buffer for every online CPU, whether it counts or not. */
	if (rec->config.interval_ns)
		bytes += (u64)num_online_cpus() * KMAG_CHANNEL_BYTES;
	for_each_cpu(cpu, rec->counts.cpumask)
		if (!rec->counts.cpus[cpu].table)
			bytes += kmag_cpu_bytes(&rec->config);
	if (!kmag_memory_allows(&rec->budget, bytes))
		return -ENOMEM;

	if (lacks_chains) {
		rec->chains = kmag_chains_create(rec->config.chain_entries, rec->config.under,
						 rec->config.tasks);
		if (!rec->chains)
			return -ENOMEM;
		rec->scope.chains = rec->chains;
	}
	if (lacks_times) {
		rec->times = kmag_times_create(rec->chains);
		if (!rec->times)
			return -ENOMEM;
		rec->times->main = rec->scope.process;
		rec->scope.times = rec->times;
	}
	if (rec->config.flight.entries && !rec->flight) {
		rec->flight = kmag_flight_create(&rec->config.flight, rec->chains);
		if (!rec->flight)
			return -ENOMEM;
		rec->scope.flight = rec->flight;
	}
	for_each_cpu(cpu, rec->counts.cpumask)
		if (!rec->counts.cpus[cpu].table && kmag_cpu_add(rec, cpu))
			return -ENOMEM;
	return 0;
}

/* Allocate what @rec lacks for the present CPUs, and let new CPUs join until kmag_cpus_detach(). */
int kmag_cpus_attach(struct kmag_recording *rec)
{
	int err;

	lockdep_assert_held(&kmag_lock);

	cpus_read_lock();
	kmag_counts_choose_cpus(&rec->counts);
	err = kmag_cpus_alloc(rec);
	if (!err)
		kmag_joinable = rec;
	cpus_read_unlock();

	if (err)
		pr_err("entries=%u: no memory for the tables%s%s, which need %llu MiB where %llu MiB can be spared; use fewer entries or CPUs\n",
		       rec->config.entries,
		       rec->config.chain_entries ? " and the chain_entries" : "",
		       rec->config.flight.entries ? " and the last calls" : "",
		       DIV_ROUND_UP(rec->budget.needed, SZ_1M), rec->budget.allowed / SZ_1M);
	return err;
}

void kmag_cpus_detach(struct kmag_recording *rec)
{
	lockdep_assert_held(&kmag_lock);

	cpus_read_lock();
	if (kmag_joinable == rec)
		kmag_joinable = NULL;
	cpus_read_unlock();
}

int kmag_cpus_init(void)
{
	int state = cpuhp_setup_state_nocalls(CPUHP_BP_PREPARE_DYN, "kmag:prepare",
					      kmag_cpu_prepare, NULL);

	if (state < 0)
		return state;
	kmag_cpuhp_state = state;
	return 0;
}

void kmag_cpus_exit(void)
{
	cpuhp_remove_state_nocalls(kmag_cpuhp_state);
}
