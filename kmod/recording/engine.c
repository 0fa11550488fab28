// SPDX-License-Identifier: GPL-2.0-only
/* Chooses a recording's callback and trampoline, and registers them with ftrace. */
#include "base/ftrace-failure.h"
#include "base/mutex.h"
#include "chains/chain-callback.h"
#include "count/callback.h"
#include "count/edge-table.h"
#include "recording/engine.h"
#include "x86/trampoline.h"

/* Why the direct engine cannot count with @config, or NULL if it can. */
const char *kmag_direct_obstacle(const struct kmag_config *config)
{
	if (config->chain_entries)
		return "it counts no chains";
	if (!IS_ENABLED(CONFIG_X86_64))
		return "it is written for x86-64";
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		return "it cannot tell softirqs from tasks under PREEMPT_RT";
	return NULL;
}

/* Returns one of kmag's own trampolines, or 0 for ftrace's. */
static unsigned long kmag_prepare_trampoline(const struct kmag_config *config)
{
#ifdef CONFIG_X86_64
	if (config->chain_entries)
		return (unsigned long)kmag_chain_trampoline;
	if (config->direct && !kmag_direct_obstacle(config)) {
		kmag_direct_mask = kmag_table_mask(config->entries);
		return (unsigned long)kmag_direct_trampoline;
	}
#endif
	return 0;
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

	if (!kmag_filter_is_empty(&a->filter) || !kmag_filter_is_empty(&b->filter))
		return false;
	if (x->chain_entries || y->chain_entries)
		return x->chain_entries && y->chain_entries;
	/* The direct engine's trampoline is set up for one size of table. */
	return x->direct == y->direct && (!x->direct || x->entries == y->entries);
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
	const char *obstacle = kmag_direct_obstacle(config);
	struct ftrace_ops *ops = &engine->ops;
	int err;

	ops->func = config->chain_entries ? kmag_chain_callback : kmag_hook_call;
	/* Without this flag, kernel.ftrace_enabled=0 would silently end the counting. */
	ops->flags |= FTRACE_OPS_FL_PERMANENT;

	if (config->direct && obstacle)
		pr_notice("engine=direct: %s; using the callback\n", obstacle);
	ops->trampoline = kmag_prepare_trampoline(config);

	err = register_ftrace_function(ops);
	engine->registered = !err;
	if (!err)
		err = kmag_irq_hooks_register(&engine->irq_hooks,
					      config->direct ? config->entries : KMAG_ENTRIES_MIN);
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
