// SPDX-License-Identifier: GPL-2.0-only
/* The life of a recording: hook, count, pause, reset. */
#include <linux/security.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "base/ftrace-failure.h"
#include "chains/handoff-probes.h"
#include "count/callback.h"
#include "count/livepatch.h"
#include "recording/cpu-hotplug.h"
#include "recording/recording.h"
#include "trace/tracer-state.h"

DEFINE_MUTEX(kmag_lock);
LIST_HEAD(kmag_recordings);

struct kmag_recording *kmag_recording_create(void)
{
	struct kmag_recording *rec = kvzalloc(struct_size(rec, cpus, nr_cpu_ids), GFP_KERNEL);

	if (!rec)
		return NULL;
	if (!zalloc_cpumask_var(&rec->wanted, GFP_KERNEL) ||
	    !zalloc_cpumask_var(&rec->cpumask, GFP_KERNEL)) {
		free_cpumask_var(rec->wanted);
		kvfree(rec);
		return NULL;
	}
	cpumask_copy(rec->wanted, cpu_possible_mask);
	rec->contexts = KMAG_ALL_CONTEXTS;
	rec->entries = KMAG_ENTRIES_DEFAULT;
	INIT_LIST_HEAD(&rec->list);
	return rec;
}

static void kmag_unregister(struct kmag_recording *rec)
{
	if (!rec->registered)
		return;
	kmag_unpatch_sites(&rec->ops);
	rec->filter.emptied = true;
	/* This also waits for tasks that were preempted inside the trampoline. */
	if (unregister_ftrace_function(&rec->ops))
		kmag_recording_pin(rec);
	kmag_recording_check_hook(rec);
	rec->registered = false;
}

void kmag_recording_destroy(struct kmag_recording *rec)
{
	if (!rec)
		return;

	kmag_recording_stop(rec);
	kmag_tracer_destroy(rec->tracer);
	kmag_recording_detach(rec);
	kmag_unregister(rec);
	kmag_scope_destroy(rec);
	kmag_stream_destroy(rec);
	list_del(&rec->list);
	if (rec->stuck)
		return;

	ftrace_free_filter(&rec->ops);
	kmag_cpus_free(rec);
	kmag_archive_clear(&rec->archive);
	kmag_filter_free(&rec->filter);
	kfree(rec->under);
	free_cpumask_var(rec->cpumask);
	free_cpumask_var(rec->wanted);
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
	int err;

	lockdep_assert_held(&kmag_lock);

	kmag_cpus_choose(rec);
	err = kmag_check_ftrace() ?: kmag_filter_apply(&rec->filter, &rec->ops);
	if (!err)
		list_add(&rec->list, &kmag_recordings);
	return err;
}

static void kmag_set_counting(struct kmag_recording *rec, bool counting)
{
	if (counting && rec->chains)
		kmag_chains_restart(rec->chains);
	/* Pairs with kmag_scope_apply(), which a task switch may run at once. */
	smp_store_release(&rec->counting, counting);
	kmag_scope_apply_all(rec);
}

/* A hook of @rec, or a probe of its tracer, stays in the kernel's code for good. */
void kmag_recording_pin(struct kmag_recording *rec)
{
	rec->stuck = true;
	kmag_pin();
}

/* Has ftrace died under the hook? Asking early lets rmmod fail, where later it would hang. */
bool kmag_recording_check_hook(struct kmag_recording *rec)
{
	lockdep_assert_held(&kmag_lock);

	if (!(rec->attached || rec->registered) || !kmag_ftrace_is_dead())
		return false;
	kmag_recording_pin(rec);
	return true;
}

/*
 * Patching every function takes seconds. So if the parameters' paused recording has a
 * registered ops that would serve @rec, leave it and count through that: the callback finds
 * its table in kmag_active_table, whichever ops called it. The device's recording cannot outlive
 * that ops, since an open device pins the module. Any other ops is unregistered first.
 */
static int kmag_register(struct kmag_recording *rec)
{
	struct kmag_recording *other;
	int err;

	list_for_each_entry(other, &kmag_recordings, list) {
		if (other->registered && (other == rec || kmag_engines_are_alike(rec, other)))
			return 0;
		kmag_unregister(other);
	}

	err = kmag_hook_register(rec);
	rec->registered = !err;
	if (err == -ENODEV)
		kmag_recording_pin(rec); /* ftrace may have died with some sites patched */
	else if (err == -EBUSY)
		pr_err("ftrace is switched off; run: sysctl kernel.ftrace_enabled=1\n");
	else if (err)
		pr_err("ftrace refused the hook: error %d\n", err);
	return err;
}

int kmag_recording_hook(struct kmag_recording *rec)
{
	int err;

	lockdep_assert_held(&kmag_lock);

	err = kmag_check_ftrace();
	if (!err && rec->filter.emptied)
		err = kmag_filter_apply(&rec->filter, &rec->ops);
	err = err ?: kmag_cpus_attach(rec) ?: kmag_scope_attach(rec);
	if (!err && rec->chains)
		err = kmag_handoffs_attach(rec);
	err = err ?: kmag_register(rec);
	rec->attached = !err;
	if (err)
		kmag_recording_detach(rec);
	return err;
}

/* Undo kmag_recording_hook(), but leave the ops registered. Counting must have stopped. */
void kmag_recording_detach(struct kmag_recording *rec)
{
	kmag_tracepoints_detach(&rec->probes);
	kmag_recording_check_hook(rec);
	if (rec->attached)
		kmag_livepatch_update(NULL);
	rec->attached = false;
	kmag_cpus_detach(rec);
}

/* Counting starts after hooking, because patching the kernel makes many calls. */
int kmag_recording_start(struct kmag_recording *rec)
{
	int err;

	lockdep_assert_held(&kmag_lock);

	err = kmag_check_lockdown();
	if (!err && !rec->attached)
		err = kmag_recording_hook(rec);
	if (err || rec->counting)
		return err;
	err = kmag_livepatch_update(rec);
	if (err)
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
		struct kmag_table *table = kmag_table_of(rec, cpu);

		if (table)
			kmag_table_clear(table);
		rec->cpus[cpu].archived = 0;
		rec->cpus[cpu].unarchived = 0;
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
	struct kmag_table *table = kmag_table_of(rec, cpu);
	u64 calls = rec->cpus[cpu].archived;
	struct kmag_slot *slot;

	kmag_table_for_each(slot, table)
		calls += local64_read(&slot->calls);
	return calls;
}

u64 kmag_recording_dropped(const struct kmag_recording *rec, int cpu)
{
	struct kmag_table *table = kmag_table_of(rec, cpu);

	return rec->cpus[cpu].unarchived + (table ? local64_read(&table->dropped) : 0);
}

unsigned int kmag_recording_edges(const struct kmag_recording *rec, int cpu)
{
	struct kmag_table *table = kmag_table_of(rec, cpu);

	return table ? atomic_read(&table->used) : 0;
}
