// SPDX-License-Identifier: GPL-2.0-only
/* Updates the recordings when a module is loaded or unloaded. */
#include "recording/livepatch-scan.h"
#include "recording/module-notifier.h"
#include "recording/recording.h"
#include "symbols/namer.h"
#include "trace/event-writer.h"
#include "trace/module-hold.h"
#include "trace/traced-modules.h"

/* A trace holds one module at a time. This lock comes before kmag_lock. */
static DEFINE_MUTEX(kmag_notifier_lock);

/*
 * Move the counts of @text, in which no code is running, out of the tables and the tree. With
 * @is_stale they were of earlier code at those addresses, and get no names.
 */
static void kmag_retire(struct kmag_recording *rec, struct kmag_range text, bool is_stale)
{
	struct kmag_namer *namer;

	if (!text.size)
		return;

	namer = kmag_namer_create();
	if (namer && is_stale)
		kmag_namer_set_stale(namer, text);

	kmag_chains_sum_pairs(rec->chains, &rec->counts);
	kmag_counts_retire(&rec->counts, text, namer);
	if (rec->chains)
		kmag_chains_retire(rec->chains, text, namer);
	kmag_namer_destroy(namer);
}

static void kmag_recording_module_event(struct kmag_recording *rec, struct module *mod,
					unsigned long state)
{
	/* A new module has not run yet, so counts at its addresses are a freed BPF program's. */
	bool coming = state == MODULE_STATE_COMING;

	/* ftrace most often shuts down while it patches a new module. */
	kmag_recording_check_hook(rec);

	/* Init text that runs asynchronously after LIVE can lose calls; see docs/limits.md. */
	kmag_retire(rec, kmag_module_text(mod, true), coming);
	if (state != MODULE_STATE_LIVE)
		kmag_retire(rec, kmag_module_text(mod, false), coming);

	kmag_filter_module_event(&rec->engine.filter, &rec->engine.ops, mod, state);
	if (rec->tracer)
		kmag_tracer_module_event(rec->tracer, mod, state);
	if (rec->attached && kmag_livepatch_update(rec))
		rec->engine.filter.missed_modules++;
}

/* At most one recording has a tracer. The list may change during the wait. */
static void kmag_wait_for_tracer(struct module *mod, unsigned long state)
{
	struct kmag_recording *rec;

	list_for_each_entry(rec, &kmag_recordings, list) {
		if (rec->tracer) {
			kmag_hold_module(rec->tracer, mod, state);
			return;
		}
	}
}

static int kmag_module_event(struct notifier_block *block, unsigned long state, void *mod)
{
	struct kmag_recording *rec;

	mutex_lock(&kmag_notifier_lock);
	WRITE_ONCE(kmag_muted_task, current);
	mutex_lock(&kmag_lock);
	if (state != MODULE_STATE_COMING)
		kmag_wait_for_tracer(mod, state);
	list_for_each_entry(rec, &kmag_recordings, list)
		kmag_recording_module_event(rec, mod, state);
	if (state == MODULE_STATE_GOING)
		kmag_object_unloaded(mod);
	else if (state == MODULE_STATE_COMING)
		kmag_wait_for_tracer(mod, state);
	mutex_unlock(&kmag_lock);
	WRITE_ONCE(kmag_muted_task, NULL);
	mutex_unlock(&kmag_notifier_lock);
	return NOTIFY_OK;
}

static struct notifier_block kmag_module_notifier = {
	.notifier_call = kmag_module_event,
	/* Run last, since other notifiers may still call into a module that is going. */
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
