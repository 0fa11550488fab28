// SPDX-License-Identifier: GPL-2.0-only
/* Keeps recordings right while modules come and go. */
#include "count/livepatch.h"
#include "recording/module-notifier.h"
#include "recording/recording.h"
#include "symbols/namer.h"
#include "trace/tracer-state.h"

/* Move a slot to the archive, under the names that its addresses have now. */
static void kmag_retire_slot(struct kmag_recording *rec, int cpu, struct kmag_slot *slot,
			     struct kmag_namer *namer)
{
	const char *text = namer ? kmag_name_edge(namer, slot->key) : NULL;
	struct kmag_cpu *counts = &rec->cpus[cpu];
	u64 calls = kmag_table_remove(counts->table, slot);
	struct kmag_archive_row *row = NULL;
	struct kmag_sent_count sent = {};

	if (counts->sent)
		swap(sent, counts->sent[slot - counts->table->slots]);
	if (!IS_ERR_OR_NULL(text))
		row = kmag_archive_get(&rec->archive, cpu, text);
	if (!row) {
		counts->unarchived += calls;
		return;
	}
	row->calls += calls;
	row->sent.calls += sent.calls;
	counts->archived += calls;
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
		kmag_namer_set_stale(namer, text);

	for_each_cpu(cpu, rec->cpumask) {
		struct kmag_table *table = kmag_table_of(rec, cpu);

		kmag_table_for_each(slot, table) {
			u64 key = READ_ONCE(slot->key);

			if (key && kmag_edge_touches(key, text)) {
				kmag_retire_slot(rec, cpu, slot, namer);
				cond_resched();
			}
		}
	}
	if (rec->chains)
		kmag_chains_retire(rec->chains, text, namer);
	kmag_namer_destroy(namer);
}

static void kmag_recording_module_event(struct kmag_recording *rec, struct module *mod,
					unsigned long state)
{
	/* Counts at the address of a module that has not run are a freed BPF program's. */
	bool coming = state == MODULE_STATE_COMING;

	/* Patching a new module's code is where ftrace most often dies. */
	kmag_recording_check_hook(rec);

	/* Init text that runs asynchronously past LIVE can lose calls here; docs/limits.md. */
	kmag_retire(rec, kmag_module_text(mod, true), coming);
	if (state != MODULE_STATE_LIVE)
		kmag_retire(rec, kmag_module_text(mod, false), coming);

	kmag_filter_module_event(&rec->filter, &rec->ops, mod, state);
	if (rec->tracer)
		kmag_tracer_module_event(rec->tracer, mod, state);
	if (rec->attached && kmag_livepatch_update(rec))
		rec->filter.missed_modules++;
}

static int kmag_module_event(struct notifier_block *block, unsigned long state, void *mod)
{
	struct kmag_recording *rec;

	mutex_lock(&kmag_lock);
	list_for_each_entry(rec, &kmag_recordings, list)
		kmag_recording_module_event(rec, mod, state);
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

int kmag_module_notifier_init(void)
{
	return register_module_notifier(&kmag_module_notifier);
}

void kmag_module_notifier_exit(void)
{
	unregister_module_notifier(&kmag_module_notifier);
	kmag_objects_free();
}
