// SPDX-License-Identifier: GPL-2.0-only
/* Registers the hooks on an interrupt's first and last calls, and maps the empty table. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "chains/fastpath-cache.h"
#include "count/irq-context.h"
#include "recording/irq-hooks.h"
#include "unwind/unwind.h"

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

/*
 * Call this after registering the ops that counts. ftrace calls the newest ops first, so the
 * hooked functions' own calls are then diverted too. After an error, unregister the hooks.
 */
int kmag_irq_hooks_register(struct kmag_irq_hooks *hooks)
{
	/* FRED's handlers of system vectors can be hooked, and start before irq_enter_rcu(). */
	const char *names = kmag_has_fred() ? KMAG_IRQ_FUNCTIONS ",fred_sysvec_*" :
					      KMAG_IRQ_FUNCTIONS;
	int err = kmag_named_hook_register(&hooks->calls, names, kmag_on_irq_call);

	if (!err && IS_ENABLED(CONFIG_X86_64) && preempt_model_preemptible())
		err = kmag_named_hook_register(&hooks->resched_check, KMAG_RESCHED_CHECK,
					       kmag_on_resched_check);
	return err;
}

/* After an error, a hook is left, and @hooks must not be destroyed. */
int kmag_irq_hooks_unregister(struct kmag_irq_hooks *hooks)
{
	int err = kmag_named_hook_unregister(&hooks->resched_check);

	return kmag_named_hook_unregister(&hooks->calls) ?: err;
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
