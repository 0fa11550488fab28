// SPDX-License-Identifier: GPL-2.0-only
/* Chooses a recording's callback and trampoline, and registers them with ftrace. */
#include "base/ftrace-failure.h"
#include "base/mutex.h"
#include "chains/chain-callback.h"
#include "count/callback.h"
#include "count/edge-table.h"
#include "recording/engine.h"
#include "x86/trampoline.h"

/* Why the direct engine cannot run on this kernel, or NULL if it can. */
const char *kmag_direct_obstacle(void)
{
	if (!IS_ENABLED(CONFIG_X86_64))
		return "it is written for x86-64";
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		return "it cannot tell softirqs from tasks under PREEMPT_RT";
	return NULL;
}

enum kmag_engine_type kmag_engine_choose(enum kmag_engine_type wanted)
{
	return kmag_direct_obstacle() ? KMAG_ENGINE_CALLBACK : wanted;
}

#ifdef CONFIG_X86_64

/* Returns one of kmag's own trampolines, or 0 for ftrace's. */
static unsigned long kmag_trampoline_for(const struct kmag_config *config)
{
	if (config->engine != KMAG_ENGINE_DIRECT)
		return 0;
	if (config->flight.entries)
		return (unsigned long)kmag_ring_trampoline;
	return (unsigned long)(config->chain_entries ? kmag_chain_trampoline :
						       kmag_direct_trampoline);
}

/*
 * Nothing counts meanwhile, and the trampoline reads the mask only once it has found an active
 * table. So the mask always fits that table.
 */
static void kmag_set_direct_mask(unsigned int entries)
{
	WRITE_ONCE(kmag_direct_mask, kmag_table_mask(entries));
}

#else

static unsigned long kmag_trampoline_for(const struct kmag_config *config)
{
	return 0;
}

static void kmag_set_direct_mask(unsigned int entries)
{
}

#endif

static ftrace_func_t kmag_callback_for(const struct kmag_config *config)
{
	if (config->flight.entries)
		return kmag_ring_callback;
	return config->chain_entries ? kmag_chain_callback : kmag_hook_call;
}

/* @engine must be zeroed, and @config must outlive it. */
void kmag_engine_init(struct kmag_engine *engine, const struct kmag_config *config)
{
	engine->config = config;
}

/* The engine must be neither registered nor stuck. */
void kmag_engine_destroy(struct kmag_engine *engine)
{
	kmag_irq_hooks_destroy(&engine->irq_hooks);
	ftrace_free_filter(&engine->ops);
	kmag_filter_free(&engine->filter);
}

/* Do both hook all functions, with the same callback and trampoline? */
bool kmag_engines_are_alike(const struct kmag_engine *a, const struct kmag_engine *b)
{
	const struct kmag_config *x = a->config, *y = b->config;

	return kmag_filter_is_empty(&a->filter) && kmag_filter_is_empty(&b->filter) &&
	       x->engine == y->engine && !x->chain_entries == !y->chain_entries &&
	       !x->flight.entries == !y->flight.entries;
}

/*
 * Make the registered engine, which is @engine or one like it, serve the tables of @engine's
 * recording. Nothing may be counting. The direct engine has one mask for all tables, so the empty
 * one must be as large as the rest.
 */
int kmag_engine_fit_tables(struct kmag_engine *engine)
{
	const struct kmag_config *config = engine->config;

	if (config->engine != KMAG_ENGINE_DIRECT)
		return kmag_irq_hooks_prepare(&engine->irq_hooks, KMAG_ENTRIES_MIN);
	kmag_set_direct_mask(config->entries);
	return kmag_irq_hooks_prepare(&engine->irq_hooks, config->entries);
}

/* A hook of @engine stays in the kernel's code for good. */
void kmag_engine_pin(struct kmag_engine *engine)
{
	engine->stuck = true;
	kmag_pin();
}

/*
 * No other engine may be registered. The configuration must not change between registrations:
 * once ftrace has allocated a trampoline for an ops, it takes any later ops->trampoline for its
 * own, and would free it.
 */
int kmag_engine_register(struct kmag_engine *engine)
{
	const struct kmag_config *config = engine->config;
	struct ftrace_ops *ops = &engine->ops;
	int err = kmag_engine_fit_tables(engine);

	if (err)
		return err;
	ops->func = kmag_callback_for(config);
	ops->trampoline = kmag_trampoline_for(config);
	/* Without this flag, kernel.ftrace_enabled=0 would silently end the counting. */
	ops->flags |= FTRACE_OPS_FL_PERMANENT;

	err = register_ftrace_function(ops);
	engine->registered = !err;
	if (!err)
		err = kmag_irq_hooks_register(&engine->irq_hooks);
	if (err)
		kmag_engine_unregister(engine);
	if (err == -ENODEV)
		kmag_engine_pin(engine); /* ftrace may have shut down with some sites patched */
	else if (err == -EBUSY)
		pr_err("ftrace is switched off; run: sysctl kernel.ftrace_enabled=1\n");
	else if (err)
		pr_err("ftrace refused the hook: error %d\n", err);
	return err;
}

void kmag_engine_unregister(struct kmag_engine *engine)
{
	lockdep_assert_held(&kmag_lock);

	if (!engine->registered)
		return;
	kmag_unpatch_sites(&engine->ops);
	engine->filter.emptied = true;
	/* This also waits for tasks that were preempted inside the trampoline. */
	if (unregister_ftrace_function(&engine->ops))
		kmag_engine_pin(engine);
	if (kmag_irq_hooks_unregister(&engine->irq_hooks) || kmag_ftrace_is_dead())
		kmag_engine_pin(engine);
	engine->registered = false;
}
