// SPDX-License-Identifier: GPL-2.0-only
/* The life of a recording: hook, count, pause, reset. */
#include <linux/mm.h>
#include <linux/security.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "handoff.h"
#include "hook.h"
#include "recording.h"
#include "tracer.h"

DEFINE_MUTEX(kmag_lock);
LIST_HEAD(kmag_recordings);

struct kmag_recording *kmag_recording_create(void)
{
	struct kmag_recording *rec = kvzalloc(struct_size(rec, cpus, nr_cpu_ids), GFP_KERNEL);

	if (!rec)
		return NULL;
	if (!zalloc_cpumask_var(&rec->cpumask, GFP_KERNEL)) {
		kvfree(rec);
		return NULL;
	}
	cpumask_copy(rec->cpumask, cpu_possible_mask);
	rec->contexts = KMAG_ALL_CONTEXTS;
	rec->entries = KMAG_ENTRIES_DEFAULT;
	INIT_LIST_HEAD(&rec->list);
	return rec;
}

void kmag_recording_destroy(struct kmag_recording *rec)
{
	int cpu;

	if (!rec)
		return;

	kmag_recording_stop(rec);
	kmag_tracer_destroy(rec->tracer);
	kmag_recording_unhook(rec);
	kmag_scope_exit(rec);
	ftrace_free_filter(&rec->ops);
	kmag_stream_destroy(rec);

	list_del(&rec->list);
	for_each_possible_cpu(cpu)
		kmag_table_destroy(rec->cpus[cpu].table);
	kmag_chains_destroy(rec->chains);
	kmag_archive_clear(&rec->archive);
	kmag_filter_free(&rec->filter);
	kfree(rec->under);
	free_cpumask_var(rec->cpumask);
	kvfree(rec);
}

/* ftrace leaves this check to its users. */
int kmag_check_lockdown(void)
{
	int err = security_locked_down(LOCKDOWN_TRACEFS);

	if (err)
		pr_err("kernel lockdown forbids tracing; see kernel_lockdown(7)\n");
	return err;
}

int kmag_recording_prepare(struct kmag_recording *rec)
{
	lockdep_assert_held(&kmag_lock);

	list_add(&rec->list, &kmag_recordings);
	return kmag_filter_apply(&rec->filter, &rec->ops);
}

static void kmag_set_counting(struct kmag_recording *rec, bool counting)
{
	if (counting && rec->chains)
		kmag_chains_restart(rec->chains);
	/* Pairs with kmag_scope_route(), which a task switch may run at once. */
	smp_store_release(&rec->counting, counting);
	kmag_scope_route_all(rec);
}

/* vmalloc would sooner have processes killed than fail, so do not let it come to that. */
static bool kmag_tables_fit(const struct kmag_recording *rec)
{
	u64 slots = (u64)cpumask_weight(rec->cpumask) * kmag_table_slots(rec->entries);
	u64 bytes = slots * (sizeof(struct kmag_slot) + sizeof(struct kmag_mark));

	if (rec->chain_entries && !rec->chains)
		bytes += kmag_chains_bytes(rec);
	return bytes >> PAGE_SHIFT < si_mem_available() / 2;
}

static int kmag_create_tables(struct kmag_recording *rec)
{
	bool fit = kmag_tables_fit(rec);
	int cpu;

	if (rec->chain_entries && !rec->chains) {
		rec->chains = fit ? kmag_chains_create(rec) : NULL;
		if (!rec->chains) {
			pr_err("chain_entries=%u, entries=%u: no memory for such tables; use fewer entries or CPUs\n",
			       rec->chain_entries, rec->entries);
			return -ENOMEM;
		}
	}
	for_each_cpu(cpu, rec->cpumask) {
		struct kmag_table **table = &rec->cpus[cpu].table;

		if (!*table && fit)
			*table = kmag_table_create(rec->entries, cpu_to_node(cpu));
		if (!*table) {
			pr_err("entries=%u: no memory for such a table on each CPU; use fewer entries or CPUs\n",
			       rec->entries);
			return -ENOMEM;
		}
	}
	return 0;
}

static int kmag_register(struct kmag_recording *rec)
{
	int err = kmag_hook_register(rec);

	if (err == -EBUSY)
		pr_err("ftrace is switched off; run: sysctl kernel.ftrace_enabled=1\n");
	else if (err)
		pr_err("ftrace refused the hook: error %d\n", err);
	return err;
}

int kmag_recording_hook(struct kmag_recording *rec)
{
	int err;

	lockdep_assert_held(&kmag_lock);

	err = kmag_create_tables(rec) ?: kmag_scope_attach(rec);
	if (!err && rec->chains)
		err = kmag_handoffs_attach(rec);
	err = err ?: kmag_register(rec);
	if (err)
		kmag_probes_detach(&rec->probes);
	rec->hooked = !err;
	return err;
}

/* Counting must have stopped. */
void kmag_recording_unhook(struct kmag_recording *rec)
{
	kmag_probes_detach(&rec->probes);
	/* This also waits for tasks that were preempted inside the trampoline. */
	if (rec->hooked)
		unregister_ftrace_function(&rec->ops);
	rec->hooked = false;
}

/* Counting starts after hooking, because patching the kernel makes many calls. */
int kmag_recording_start(struct kmag_recording *rec)
{
	int err;

	lockdep_assert_held(&kmag_lock);

	err = kmag_check_lockdown();
	if (!err && !rec->hooked)
		err = kmag_recording_hook(rec);
	if (err || rec->counting)
		return err;

	rec->started_ns = ktime_get_ns();
	kmag_set_counting(rec, true);
	return 0;
}

/* The hook stays, since patching is slow. On return no count changes any more. */
void kmag_recording_stop(struct kmag_recording *rec)
{
	lockdep_assert_held(&kmag_lock);

	if (!rec->counting)
		return;
	kmag_set_counting(rec, false);
	rec->elapsed_ns += ktime_get_ns() - rec->started_ns;
	kmag_hook_sync();
}

void kmag_recording_reset(struct kmag_recording *rec)
{
	bool was_counting = rec->counting;
	int cpu;

	kmag_recording_stop(rec);
	for_each_cpu(cpu, rec->cpumask) {
		if (rec->cpus[cpu].table)
			kmag_table_clear(rec->cpus[cpu].table);
		rec->cpus[cpu].archived = 0;
		rec->cpus[cpu].unarchived = 0;
		cond_resched();
	}
	if (rec->chains)
		kmag_chains_clear(rec->chains);
	kmag_archive_clear(&rec->archive);
	rec->elapsed_ns = 0;
	rec->started_ns = ktime_get_ns();
	if (was_counting)
		kmag_set_counting(rec, true);
}

u64 kmag_recording_duration(const struct kmag_recording *rec)
{
	return rec->elapsed_ns + (rec->counting ? ktime_get_ns() - rec->started_ns : 0);
}

u64 kmag_recording_counted(const struct kmag_recording *rec, int cpu)
{
	u64 calls = rec->cpus[cpu].archived;
	struct kmag_slot *slot;

	if (rec->cpus[cpu].table)
		kmag_table_for_each(slot, rec->cpus[cpu].table)
			calls += local64_read(&slot->calls);
	cond_resched();
	return calls;
}

u64 kmag_recording_dropped(const struct kmag_recording *rec, int cpu)
{
	struct kmag_table *table = rec->cpus[cpu].table;

	return rec->cpus[cpu].unarchived + (table ? local64_read(&table->dropped) : 0);
}
