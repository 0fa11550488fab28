// SPDX-License-Identifier: GPL-2.0-only
/* The life of a recording: hook, count, pause, and follow modules as they come and go. */
#include <linux/cpu.h>
#include <linux/security.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "hook.h"
#include "key.h"
#include "modules.h"
#include "names.h"
#include "recording.h"

DEFINE_MUTEX(kmag_lock);
static LIST_HEAD(kmag_recordings);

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
	kmag_hook_init(&rec->ops);
	return rec;
}

void kmag_recording_destroy(struct kmag_recording *rec)
{
	int cpu;

	if (!rec)
		return;

	kmag_recording_stop(rec);
	/* This also waits for tasks that were preempted inside the trampoline. */
	if (rec->hooked)
		unregister_ftrace_function(&rec->ops);
	ftrace_free_filter(&rec->ops);

	list_del(&rec->list);
	for_each_possible_cpu(cpu)
		kmag_table_destroy(rec->cpus[cpu].table);
	kmag_archive_clear(&rec->archive);
	kfree(rec->filter.functions);
	kfree(rec->filter.exclude);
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

static void kmag_route_cpu(struct kmag_recording *rec, int cpu)
{
	kmag_hook_route(cpu, rec->counting ? rec->cpus[cpu].table : NULL, rec->contexts);
}

static void kmag_route_this_cpu(void *rec)
{
	kmag_route_cpu(rec, smp_processor_id());
}

static void kmag_set_counting(struct kmag_recording *rec, bool counting)
{
	int cpu;

	cpus_read_lock();
	rec->counting = counting;
	/* A CPU calls back long before it is online, so it must find its route set. */
	for_each_possible_cpu(cpu)
		if (!cpu_online(cpu))
			kmag_route_cpu(rec, cpu);
	on_each_cpu(kmag_route_this_cpu, rec, true);
	cpus_read_unlock();
}

static int kmag_recording_hook(struct kmag_recording *rec)
{
	int cpu, err;

	for_each_cpu(cpu, rec->cpumask) {
		struct kmag_table **table = &rec->cpus[cpu].table;

		*table = *table ?: kmag_table_create(rec->entries, cpu_to_node(cpu));
		if (!*table) {
			pr_err("entries=%u: no memory for a table of that size on each CPU\n",
			       rec->entries);
			return -ENOMEM;
		}
	}

	err = register_ftrace_function(&rec->ops);
	if (err == -EBUSY)
		pr_err("ftrace is switched off; run: sysctl kernel.ftrace_enabled=1\n");
	else if (err)
		pr_err("ftrace refused the hook: error %d\n", err);
	rec->hooked = !err;
	return err;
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

/* Move a slot to the archive, under the names that its addresses have now. */
static void kmag_retire_slot(struct kmag_recording *rec, int cpu, struct kmag_slot *slot,
			     struct kmag_namer *namer)
{
	const char *text = namer ? kmag_name_edge(namer, slot->key) : NULL;
	u64 calls = kmag_table_remove(rec->cpus[cpu].table, slot);
	struct kmag_archived *row = NULL;

	if (!IS_ERR_OR_NULL(text))
		row = kmag_archive_row(&rec->archive, cpu, text);
	if (!row) {
		rec->cpus[cpu].unarchived += calls;
		return;
	}
	row->calls += calls;
	rec->cpus[cpu].archived += calls;
}

/* Retire the edges with an end in @text, none of which is running. */
static void kmag_retire(struct kmag_recording *rec, struct kmag_range text, bool is_stale)
{
	struct kmag_namer *namer;
	struct kmag_slot *slot;
	int cpu;

	if (!text.size)
		return;

	namer = kmag_namer_create();
	if (namer && is_stale)
		kmag_namer_disown(namer, text);

	for_each_cpu(cpu, rec->cpumask) {
		if (!rec->cpus[cpu].table)
			continue;
		kmag_table_for_each(slot, rec->cpus[cpu].table) {
			u64 key = READ_ONCE(slot->key);

			if (key && (kmag_range_has(text, kmag_key_site(key) - 1) ||
				    kmag_range_has(text, kmag_key_callee(key)))) {
				kmag_retire_slot(rec, cpu, slot, namer);
				cond_resched();
			}
		}
		cond_resched();
	}
	kmag_namer_destroy(namer);
}

static void kmag_follow_module(struct kmag_recording *rec, struct module *mod, unsigned long state)
{
	/* Counts at the address of a module that has not run are a freed BPF program's. */
	bool coming = state == MODULE_STATE_COMING;

	kmag_retire(rec, kmag_module_text(mod, true), coming);
	if (state != MODULE_STATE_LIVE)
		kmag_retire(rec, kmag_module_text(mod, false), coming);

	if (coming && kmag_filter_add_module(&rec->filter, &rec->ops, mod))
		rec->missed_modules++;
}

static int kmag_module_event(struct notifier_block *block, unsigned long state, void *mod)
{
	struct kmag_recording *rec;

	mutex_lock(&kmag_lock);
	list_for_each_entry(rec, &kmag_recordings, list)
		kmag_follow_module(rec, mod, state);
	if (state == MODULE_STATE_GOING)
		kmag_object_unloaded(mod);
	mutex_unlock(&kmag_lock);
	return NOTIFY_OK;
}

static struct notifier_block kmag_module_notifier = {
	.notifier_call = kmag_module_event,
	/* Last, since other notifiers may still call into a module that is going. */
	.priority = INT_MIN,
};

int kmag_recordings_init(void)
{
	return register_module_notifier(&kmag_module_notifier);
}

void kmag_recordings_exit(void)
{
	unregister_module_notifier(&kmag_module_notifier);
	kmag_objects_free();
}
