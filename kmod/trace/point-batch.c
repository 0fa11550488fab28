// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "base/glob-list.h"
#include "base/memory.h"
#include "base/mutex.h"
#include "symbols/module-map.h"
#include "trace/kprobes.h"
#include "trace/module-hold.h"
#include "trace/point-batch.h"

/*
 * __switch_to() returns in another task. With lockdep, a return hook calls the others before fprobe
 * guards against recursion, so that a hook on one of them would overflow the stack.
 */
#define KMAG_FPROBE_UNSAFE "__switch_to,rcu_read_lock*_held*,rcu_lockdep_current_cpu_online"

/*
 * The address @offset bytes past the function of @setup, or 0 unless that lies in vmlinux, in a
 * live module or in the one that is held. Such code cannot be freed while kmag_lock is held.
 */
static unsigned long kmag_find_code(const struct kmag_tracer *tracer,
				    const struct kmag_point_setup *setup, int offset)
{
	const struct kmag_place *place = &setup->function;
	bool init = setup->flags & KMAG_POINT_IN_INIT;
	unsigned long addr = 0;
	struct module *mod;

	lockdep_assert_held(&kmag_lock);

	if (!strncmp(place->object, "vmlinux", sizeof(place->object))) {
		addr = (unsigned long)KMAG_ANCHOR + place->offset + offset;
		return kmag_in_vmlinux(addr) && !init ? addr : 0;
	}
	rcu_read_lock();
	kmag_for_each_module(mod) {
		struct kmag_range text = kmag_module_text(mod, init);
		bool is_live = !init && READ_ONCE(mod->state) == MODULE_STATE_LIVE;

		if ((is_live || kmag_holds_coming(tracer, mod)) &&
		    !strncmp(place->object, mod->name, sizeof(place->object)) &&
		    kmag_range_has(text, text.start + place->offset + offset))
			addr = text.start + place->offset + offset;
	}
	rcu_read_unlock();
	return addr;
}

/* A probe runs before the hooks of recording/irq-hooks.c, so it has to know their functions. */
static enum kmag_function_role kmag_role_of(unsigned long function)
{
	char name[KSYM_SYMBOL_LEN];

	if (!kmag_in_vmlinux(function))
		return KMAG_NO_ROLE;
	sprint_symbol_no_offset(name, function);
	if (kmag_globs_match(KMAG_IRQ_FUNCTIONS, name))
		return KMAG_IRQ_FUNCTION;
	if (!strcmp(name, KMAG_RESCHED_CHECK))
		return KMAG_IRQ_RESCHED_CHECK;
	return kmag_globs_match(KMAG_FPROBE_UNSAFE, name) ? KMAG_UNSAFE_FOR_FPROBE : KMAG_NO_ROLE;
}

static int kmag_point_init_programs(struct kmag_point *point, const struct kmag_point_setup *setup,
				    const struct kmag_op *ops, unsigned int nr_ops)
{
	int err = kmag_fetch_init(&point->condition, setup->condition, ops, nr_ops) ?:
			  kmag_fetch_init(&point->keep, setup->keep, ops, nr_ops)   ?:
			  kmag_fetch_init(&point->entry, setup->entry, ops, nr_ops) ?:
			  kmag_fetch_init(&point->exit, setup->exit, ops, nr_ops);

	point->has_memories = point->condition.has_memories || point->keep.has_memories ||
			      point->entry.has_memories || point->exit.has_memories;
	return err;
}

static int kmag_point_init(struct kmag_point *point, const struct kmag_point_setup __user *from,
			   const struct kmag_op *ops, unsigned int nr_ops)
{
	struct kmag_point_setup setup;
	int err;

	if (copy_from_user(&setup, from, sizeof(setup)))
		return -EFAULT;
	if (setup.type >= KMAG_NR_POINT_TYPES || (setup.type != KMAG_POINT_LINE && setup.offset))
		return -EINVAL;
	point->type = setup.type;
	if (setup.type == KMAG_POINT_DROP)
		return 0;
	err = kmag_point_init_programs(point, &setup, ops, nr_ops);
	if (err)
		return err;
	point->offset = setup.offset;
	point->flags = setup.flags;
	point->result_bits = setup.result_bits;

	mutex_lock(&kmag_lock);
	if (kmag_find_code(point->tracer, &setup, setup.offset))
		point->function = kmag_find_code(point->tracer, &setup, 0);
	point->state = point->function ? KMAG_POINT_WAITING : KMAG_POINT_NO_MODULE;
	mutex_unlock(&kmag_lock);
	point->role = kmag_role_of(point->function);
	if (point->function == (unsigned long)kmem_cache_size)
		WRITE_ONCE(point->tracer->traces_cache_size, true);
	return 0;
}

static int kmag_batch_load(struct kmag_tracer *tracer, struct kmag_batch *batch,
			   const struct kmag_batch_setup *setup)
{
	const struct kmag_point_setup __user *points = u64_to_user_ptr(setup->points);
	struct kmag_op *ops =
		vmemdup_user(u64_to_user_ptr(setup->ops), setup->nr_ops * sizeof(*ops));
	unsigned int i;
	int err = 0;

	if (IS_ERR(ops))
		return PTR_ERR(ops);
	batch->ops = ops;
	for (i = 0; !err && i < batch->nr_points; i++) {
		batch->points[i].tracer = tracer;
		batch->points[i].id = tracer->nr_points + i;
		err = kmag_point_init(&batch->points[i], &points[i], ops, setup->nr_ops);
		cond_resched();
	}
	return err;
}

/* Check that there is memory for the batch and for the kernel's probes. */
static int kmag_batch_fits(const struct kmag_tracer *tracer, struct kmag_batch_setup *setup)
{
	const struct kmag_point_setup __user *points = u64_to_user_ptr(setup->points);
	unsigned int i, nr_calls = 0;
	u64 bytes;
	u8 type;

	for (i = 0; i < setup->nr_points; i++) {
		if (get_user(type, &points[i].type))
			return -EFAULT;
		nr_calls += type == KMAG_POINT_CALL;
	}
	bytes = setup->nr_points * sizeof(struct kmag_point) +
		setup->nr_ops * sizeof(struct kmag_op) +
		kmag_points_bytes(nr_calls, tracer->max_active);
	return kmag_memory_allows(&setup->budget, bytes) ? 0 : -ENOMEM;
}

/* The caller holds the device's lock, and not kmag_lock. The points are not attached yet. */
int kmag_batch_add(struct kmag_tracer *tracer, struct kmag_batch_setup *setup)
{
	struct kmag_batch *batch;
	int err;

	if (!setup->nr_points || setup->nr_points > KMAG_POINTS_MAX ||
	    setup->nr_ops > KMAG_OPS_MAX || tracer->nr_points > INT_MAX - setup->nr_points)
		return -EINVAL;
	err = kmag_batch_fits(tracer, setup);
	if (err)
		return err;
	batch = kvzalloc(struct_size(batch, points, setup->nr_points), GFP_KERNEL);
	if (!batch)
		return -ENOMEM;
	batch->nr_points = setup->nr_points;

	/* The module notifier must see the batch first, or a point could outlive its module. */
	mutex_lock(&kmag_lock);
	list_add_tail(&batch->list, &tracer->batches);
	mutex_unlock(&kmag_lock);

	err = kmag_batch_load(tracer, batch, setup);

	mutex_lock(&kmag_lock);
	if (err)
		kmag_batch_free(batch);
	else
		tracer->nr_points += batch->nr_points;
	mutex_unlock(&kmag_lock);
	return err;
}

/* None of its points may be attached. */
void kmag_batch_free(struct kmag_batch *batch)
{
	list_del(&batch->list);
	kvfree(batch->ops);
	kvfree(batch);
}
