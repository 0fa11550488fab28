// SPDX-License-Identifier: GPL-2.0-only
/* Keeps recordings right while modules come and go. */
#include "recording/livepatch-scan.h"
#include "recording/module-notifier.h"
#include "recording/recording.h"
#include "symbols/namer.h"
#include "trace/tracer-setup.h"

/* Retire the edges with an end in @text, none of which is running. */
static void kmag_retire(struct kmag_recording *rec, struct kmag_range text, bool is_stale)
{
	struct kmag_namer *namer;

	if (!text.size)
		return;

	namer = kmag_namer_create();
	if (namer && is_stale)
		kmag_namer_set_stale(namer, text);

	kmag_counts_retire(&rec->counts, text, namer);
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

	kmag_filter_module_event(&rec->engine.filter, &rec->engine.ops, mod, state);
	if (rec->tracer)
		kmag_tracer_module_event(rec->tracer, mod, state);
	if (rec->attached && kmag_livepatch_update(rec))
		rec->engine.filter.missed_modules++;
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
