// SPDX-License-Identifier: GPL-2.0-only
/* Registers the hooks on an interrupt's first and last calls, and maps the empty table. */
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/ftrace-failure.h"
#include "base/glob-list.h"
#include "chains/fastpath-cache.h"
#include "count/irq-context.h"
#include "recording/irq-hooks.h"
#include "unwind/unwind.h"

/* How many symbols on each side of a landmark are searched. */
#define KMAG_LANDMARK_REACH 200

/*
 * The empty table of the recording that was attached last, whichever engine's hooks serve it. It
 * may be stale while nothing counts, but then no context is diverted.
 */
static struct kmag_table *kmag_empty_table __read_mostly;

/* The fast paths for chains do not look into the table, so they have to be diverted separately. */
static void kmag_divert_chains(void)
{
	kmag_fastpath_set_shadow(kmag_interrupted_context(), NULL);
}

static void kmag_on_irq_call(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			     struct ftrace_regs *regs)
{
	if (in_nmi())
		return;
	kmag_irq_note_call(READ_ONCE(kmag_empty_table), kmag_hooked_slot(regs), site);
	kmag_divert_chains();
}

static void kmag_on_resched_check(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
				  struct ftrace_regs *regs)
{
	if (in_nmi() || in_hardirq())
		return;
	kmag_irq_note_resched_check(READ_ONCE(kmag_empty_table), ip);
	kmag_divert_chains();
}

/* Nothing writes to the empty table, so one page of zeros serves for all of it. */
static int kmag_map_empty_table(struct kmag_irq_hooks *hooks, unsigned int entries)
{
	size_t i, nr = PFN_UP(struct_size(hooks->empty, slots, kmag_table_slots(entries)));
	struct page **pages = kvmalloc_array(nr, sizeof(*pages), GFP_KERNEL);

	if (!hooks->zeros)
		hooks->zeros = alloc_page(GFP_KERNEL | __GFP_ZERO);
	if (pages && hooks->zeros) {
		for (i = 0; i < nr; i++)
			pages[i] = hooks->zeros;
		hooks->empty = vmap(pages, nr, VM_MAP, PAGE_KERNEL);
	}
	kvfree(pages);
	return hooks->empty ? 0 : -ENOMEM;
}

/* Divert into an empty table of @entries from now on. Nothing may be counting. */
int kmag_irq_hooks_prepare(struct kmag_irq_hooks *hooks, unsigned int entries)
{
	int err = hooks->empty ? 0 : kmag_map_empty_table(hooks, entries);

	WRITE_ONCE(kmag_empty_table, hooks->empty);
	return err;
}

/* The address of the function @name if it lies near @landmark, or else 0. */
static noinline_for_stack unsigned long kmag_find_near(const char *name, const void *landmark)
{
	unsigned long next[] = { (unsigned long)landmark, (unsigned long)landmark - 1 };
	char symbol[KSYM_SYMBOL_LEN];
	int i;

	for (i = 0; i < 2 * KMAG_LANDMARK_REACH; i++) {
		bool down = i % 2;
		struct kmag_range function = kmag_function_at(next[down], symbol);

		if (!function.size)
			break;
		*strchrnul(symbol, '+') = '\0';
		if (!strcmp(symbol, name))
			return function.start;
		next[down] = down ? function.start - 1 : function.start + function.size;
	}
	return 0;
}

/*
 * To find a name, ftrace looks up the symbol of every function, which costs as much as hooking
 * them all. So first look beside exported functions that are linked next to the wanted ones: in
 * kernel/softirq.c, just after kernel/entry/, and in kernel/time/hrtimer.c.
 */
static int kmag_set_filter_by_name(struct ftrace_ops *ops, char *name, bool reset)
{
	const void *landmarks[] = { tasklet_init, register_module_notifier, hrtimer_cancel };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(landmarks); i++) {
		unsigned long function = kmag_find_near(name, landmarks[i]);

		if (function)
			return ftrace_set_filter_ip(ops, function, 0, reset);
	}
	return ftrace_set_filter(ops, name, strlen(name), reset);
}

/* Hook those of @names that this kernel has, if any. An empty filter would hook all functions. */
static int kmag_irq_hook_register(struct kmag_irq_hook *hook, const char *names, ftrace_func_t func)
{
	char name[KSYM_NAME_LEN];
	bool found = false;
	int err;

	while (kmag_globs_next(&names, name)) {
		err = kmag_set_filter_by_name(&hook->ops, name, !found);
		if (err && err != -EINVAL)
			return err;
		found |= !err;
	}
	if (!found)
		return 0;
	hook->ops.func = func;
	hook->ops.flags |= FTRACE_OPS_FL_PERMANENT;
	err = register_ftrace_function(&hook->ops);
	hook->registered = !err;
	return err;
}

/*
 * Call this after registering the ops that counts. ftrace calls the newest ops first, so the
 * hooked functions' own calls are then diverted too. After an error, unregister the hooks.
 */
int kmag_irq_hooks_register(struct kmag_irq_hooks *hooks)
{
	int err = kmag_irq_hook_register(&hooks->calls, KMAG_IRQ_FUNCTIONS, kmag_on_irq_call);

	if (!err && IS_ENABLED(CONFIG_X86_64) && preempt_model_preemptible())
		err = kmag_irq_hook_register(&hooks->resched_check, KMAG_RESCHED_CHECK,
					     kmag_on_resched_check);
	return err;
}

static int kmag_irq_hook_unregister(struct kmag_irq_hook *hook)
{
	if (!hook->registered)
		return 0;
	hook->registered = false;
	kmag_unpatch_sites(&hook->ops);
	return unregister_ftrace_function(&hook->ops);
}

/* After an error, a hook is left, and @hooks must not be destroyed. */
int kmag_irq_hooks_unregister(struct kmag_irq_hooks *hooks)
{
	int err = kmag_irq_hook_unregister(&hooks->resched_check);

	return kmag_irq_hook_unregister(&hooks->calls) ?: err;
}

/* No active table is the empty one any more, since stopping a recording sets them all. */
void kmag_irq_hooks_destroy(struct kmag_irq_hooks *hooks)
{
	ftrace_free_filter(&hooks->calls.ops);
	ftrace_free_filter(&hooks->resched_check.ops);
	vunmap(hooks->empty);
	if (hooks->zeros)
		__free_page(hooks->zeros);
}
