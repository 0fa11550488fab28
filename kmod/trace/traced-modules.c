// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "base/mutex.h"
#include "symbols/module-map.h"
#include "trace/fprobe.h"
#include "trace/traced-modules.h"

/* A module that was loaded at the time @ns. Earlier events at its addresses were of other code. */
struct kmag_module_load {
	struct list_head list;
	const struct module *mod; /* only to compare with: the module may have been freed */
	u64 ns;
	bool is_going;
};

static struct kmag_module_load *kmag_tracer_find_load(const struct kmag_tracer *tracer,
						      const struct module *mod)
{
	struct kmag_module_load *load;

	list_for_each_entry(load, &tracer->module_loads, list)
		if (load->mod == mod)
			return load;
	return NULL;
}

static void kmag_tracer_module_coming(struct kmag_tracer *tracer, const struct module *mod)
{
	struct kmag_module_load *load = kmag_tracer_find_load(tracer, mod);
	u64 now = ktime_get_mono_fast_ns();

	if (!load) {
		load = kmalloc(sizeof(*load), GFP_KERNEL);
		if (!load) {
			tracer->unlisted_load_ns = now;
			return;
		}
		load->mod = mod;
		list_add(&load->list, &tracer->module_loads);
	}
	load->ns = now;
	load->is_going = false;
}

/*
 * Give @state to the points of @batch in @text, which is about to be freed. The kernel marks its
 * kprobes as gone, but an fprobe may keep the addresses, and fire for whatever is loaded there next.
 */
static void kmag_retire_points(struct kmag_tracer *tracer, struct kmag_batch *batch,
			       struct kmag_range text, enum kmag_point_state state)
{
	struct kmag_point *point;
	bool is_in_use = false;

	kmag_for_each_in_batch(point, batch) {
		bool goes = kmag_range_has(text, point->function);

		if (goes && point->state == KMAG_POINT_ATTACHED)
			WRITE_ONCE(point->state, state);
		else if (goes && point->state == KMAG_POINT_WAITING)
			WRITE_ONCE(point->state, KMAG_POINT_NO_MODULE);
		is_in_use |= point->state == KMAG_POINT_ATTACHED;
	}
	/* A module may load during a resume, so this must not need kmag_fprobe_lock_sleep(). */
	if (!is_in_use && !KMAG_FPROBE_ON_FGRAPH)
		kmag_fprobe_detach(tracer, batch);
}

void kmag_tracer_module_event(struct kmag_tracer *tracer, struct module *mod, unsigned long state)
{
	struct kmag_module_load *load;
	struct kmag_batch *batch;

	lockdep_assert_held(&kmag_lock);

	if (state == MODULE_STATE_COMING) {
		kmag_tracer_module_coming(tracer, mod);
		return;
	}
	list_for_each_entry(batch, &tracer->batches, list) {
		kmag_retire_points(tracer, batch, kmag_module_text(mod, true),
				   KMAG_POINT_INIT_ENDED);
		if (state == MODULE_STATE_GOING)
			kmag_retire_points(tracer, batch, kmag_module_text(mod, false),
					   KMAG_POINT_UNLOADED);
	}
	/* The entry stays, because kallsyms shows the module for a while after this notifier. */
	load = kmag_tracer_find_load(tracer, mod);
	if (load && state == MODULE_STATE_GOING)
		load->is_going = true;
}

/* Is @mod being loaded, or did its load fail? Only a finished load switches the symbol table. */
static bool kmag_module_is_half_loaded(const struct module *mod)
{
	return READ_ONCE(mod->state) != MODULE_STATE_LIVE &&
	       rcu_access_pointer(mod->kallsyms) != &mod->core_kallsyms;
}

/*
 * The time before which @addr may have belonged to other code than the module that holds it
 * now. The caller holds kmag_lock and rcu_read_lock().
 */
u64 kmag_tracer_loaded_since(const struct kmag_tracer *tracer, unsigned long addr)
{
	const struct module *mod = kmag_module_at(addr);
	const struct kmag_module_load *load;

	if (!mod)
		return 0;
	load = kmag_tracer_find_load(tracer, mod);
	/* The notifier hears of a load after kallsyms shows it, and of a refused load never. */
	if (kmag_module_is_half_loaded(mod) && (!load || load->is_going))
		return U64_MAX;
	return load ? load->ns : tracer->unlisted_load_ns;
}

void kmag_tracer_forget_loads(struct kmag_tracer *tracer)
{
	struct kmag_module_load *load, *next;

	list_for_each_entry_safe(load, next, &tracer->module_loads, list)
		kfree(load);
}
