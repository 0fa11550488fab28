// SPDX-License-Identifier: GPL-2.0-only
/* Creates and destroys a tracer, and tracks the modules that come and go during a trace. */
#include <linux/slab.h>
#include <linux/timekeeping.h>
#include <linux/uaccess.h>

#include "base/glob-list.h"
#include "base/memory.h"
#include "base/mutex.h"
#include "count/active-table.h"
#include "symbols/module-map.h"
#include "trace/event-writer.h"
#include "trace/kprobes.h"
#include "trace/slab-probes.h"
#include "trace/tracer-setup.h"

/* A module that was loaded at the time @ns. Earlier events at its addresses were of other code. */
struct kmag_module_load {
	struct list_head list;
	const struct module *mod; /* only to compare with: the module may have been freed */
	u64 ns;
	bool is_going;
};

/*
 * The address @offset bytes past @place, or 0 unless that lies in vmlinux or in a live module.
 * Such a module cannot be unloaded while kmag_lock is held.
 */
static unsigned long kmag_find_code(const struct kmag_place *place, int offset)
{
	unsigned long addr = 0;
	struct module *mod;

	lockdep_assert_held(&kmag_lock);

	if (!strncmp(place->object, "vmlinux", sizeof(place->object))) {
		addr = (unsigned long)KMAG_ANCHOR + place->offset + offset;
		return kmag_in_vmlinux(addr) ? addr : 0;
	}
	rcu_read_lock();
	kmag_for_each_module(mod) {
		struct kmag_range text = kmag_module_text(mod, false);

		if (READ_ONCE(mod->state) == MODULE_STATE_LIVE &&
		    !strncmp(place->object, mod->name, sizeof(place->object)) &&
		    kmag_range_has(text, text.start + place->offset + offset))
			addr = text.start + place->offset + offset;
	}
	rcu_read_unlock();
	return addr;
}

/* A probe runs before the hooks of recording/irq-hooks.c, so it has to know their functions. */
static enum kmag_irq_role kmag_irq_role_of(unsigned long function)
{
	char name[KSYM_SYMBOL_LEN];

	if (!kmag_in_vmlinux(function))
		return KMAG_IRQ_NO_ROLE;
	sprint_symbol_no_offset(name, function);
	if (kmag_globs_match(KMAG_IRQ_FUNCTIONS, name))
		return KMAG_IRQ_FUNCTION;
	return strcmp(name, KMAG_RESCHED_CHECK) ? KMAG_IRQ_NO_ROLE : KMAG_IRQ_RESCHED_CHECK;
}

static int kmag_point_init(struct kmag_tracer *tracer, unsigned int id,
			   const struct kmag_point_setup __user *from, unsigned int nr_ops)
{
	struct kmag_point *point = &tracer->points[id];
	struct kmag_point_setup setup;
	int err;

	if (copy_from_user(&setup, from, sizeof(setup)))
		return -EFAULT;
	if (setup.type != KMAG_POINT_LINE && (setup.type != KMAG_POINT_CALL || setup.offset))
		return -EINVAL;
	err = kmag_fetch_init(&point->condition, setup.condition, tracer->ops, nr_ops) ?:
		      kmag_fetch_init(&point->entry, setup.entry, tracer->ops, nr_ops) ?:
		      kmag_fetch_init(&point->exit, setup.exit, tracer->ops, nr_ops);
	if (err)
		return err;
	point->tracer = tracer;
	point->id = id;
	point->type = setup.type;
	point->offset = setup.offset;

	mutex_lock(&kmag_lock);
	if (kmag_find_code(&setup.function, setup.offset))
		point->function = kmag_find_code(&setup.function, 0);
	point->state = point->function ? KMAG_POINT_WAITING : KMAG_POINT_NO_MODULE;
	mutex_unlock(&kmag_lock);
	point->irq_role = kmag_irq_role_of(point->function);
	return 0;
}

/* Copy the points and programs from the user and open the ring. Takes kmag_lock. */
int kmag_tracer_load(struct kmag_tracer *tracer, const struct kmag_trace_setup *setup)
{
	const struct kmag_point_setup __user *points = u64_to_user_ptr(setup->points);
	struct kmag_op *ops;
	unsigned int i;
	int err = 0;

	ops = vmemdup_user(u64_to_user_ptr(setup->ops), setup->nr_ops * sizeof(*ops));
	if (IS_ERR(ops))
		return PTR_ERR(ops);
	tracer->ops = ops;
	for (i = 0; !err && i < tracer->nr_points; i++) {
		err = kmag_point_init(tracer, i, &points[i], setup->nr_ops);
		cond_resched();
	}
	if (err)
		return err;
	tracer->writers = alloc_percpu(struct kmag_writer);
	tracer->watch = kvzalloc(sizeof(*tracer->watch), GFP_KERNEL);
	if (!tracer->writers || !tracer->watch)
		return -ENOMEM;
	return kmag_ring_open(&tracer->ring, setup->nr_chunks) ?: kmag_slab_probes_attach(tracer);
}

/* Check that there is memory for the tracer, its ring and the kernel's probes. */
int kmag_tracer_fits(const struct kmag_trace_setup *setup, struct kmag_budget *budget)
{
	const struct kmag_point_setup __user *points = u64_to_user_ptr(setup->points);
	unsigned int i, type, nr_calls = 0;
	u64 bytes;

	for (i = 0; i < setup->nr_points; i++) {
		if (get_user(type, &points[i].type))
			return -EFAULT;
		nr_calls += type == KMAG_POINT_CALL;
	}
	bytes = setup->nr_points * sizeof(struct kmag_point) +
		setup->nr_ops * sizeof(struct kmag_op) + sizeof(struct kmag_slab_watch) +
		(u64)num_online_cpus() * setup->nr_chunks * KMAG_STREAM_CHUNK +
		kmag_points_bytes(nr_calls, setup->max_active);
	return kmag_memory_allows(budget, bytes) ? 0 : -ENOMEM;
}

/* The points are blank until kmag_tracer_load(). @stopwatch must outlive the tracer. */
struct kmag_tracer *kmag_tracer_create(const struct kmag_trace_setup *setup,
				       const struct kmag_stopwatch *stopwatch)
{
	struct kmag_tracer *tracer =
		kvzalloc(struct_size(tracer, points, setup->nr_points), GFP_KERNEL);

	if (!tracer)
		return NULL;
	tracer->stopwatch = stopwatch;
	tracer->nr_points = setup->nr_points;
	tracer->max_active = setup->max_active;
	INIT_LIST_HEAD(&tracer->module_loads);
	return tracer;
}

/* Remove all probes and close the ring, under kmag_lock. This may leave the tracer stuck. */
void kmag_tracer_shut_down(struct kmag_tracer *tracer)
{
	while (kmag_points_detach(tracer))
		cond_resched();
	kmag_tracepoints_detach(&tracer->slab_probes);
	/* Probes that could not be removed must not write to the ring. */
	WRITE_ONCE(tracer->paused, true);
	/* Unregistering a probe does not wait for handlers that run in the idle task. */
	kmag_hook_sync();
	kmag_ring_close(&tracer->ring);
}

/* Free a tracer that has been shut down and is not stuck. */
void kmag_tracer_destroy(struct kmag_tracer *tracer)
{
	struct kmag_module_load *load, *next;

	if (!tracer)
		return;
	ftrace_free_filter(&tracer->test_ops);
	list_for_each_entry_safe(load, next, &tracer->module_loads, list)
		kfree(load);
	free_percpu(tracer->writers);
	kvfree(tracer->watch);
	kvfree(tracer->ops);
	kvfree(tracer);
}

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
 * Mark the points of a module that is going. The kernel marks its kprobes as gone, but an
 * fprobe keeps the addresses, and would fire for whatever is loaded there next.
 */
static void kmag_tracer_module_going(struct kmag_tracer *tracer, const struct module *mod)
{
	struct kmag_module_load *load = kmag_tracer_find_load(tracer, mod);
	struct kmag_point *point;

	for (point = tracer->points; point < tracer->points + tracer->nr_points; point++) {
		if (!kmag_range_has(kmag_module_text(mod, false), point->function))
			continue;
		if (point->state == KMAG_POINT_ATTACHED)
			WRITE_ONCE(point->state, KMAG_POINT_UNLOADED);
		else if (point->state == KMAG_POINT_WAITING)
			WRITE_ONCE(point->state, KMAG_POINT_NO_MODULE);
	}
	/* The entry stays, because kallsyms shows the module for a while after this notifier. */
	if (load)
		load->is_going = true;
}

void kmag_tracer_module_event(struct kmag_tracer *tracer, struct module *mod, unsigned long state)
{
	lockdep_assert_held(&kmag_lock);

	if (state == MODULE_STATE_COMING)
		kmag_tracer_module_coming(tracer, mod);
	else if (state == MODULE_STATE_GOING)
		kmag_tracer_module_going(tracer, mod);
}

bool kmag_tracer_has_call(const struct kmag_tracer *tracer, unsigned long function)
{
	const struct kmag_point *point;

	for (point = tracer->points; point < tracer->points + tracer->nr_points; point++)
		if (point->function == function && point->type == KMAG_POINT_CALL &&
		    point->state == KMAG_POINT_ATTACHED)
			return true;
	return false;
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
