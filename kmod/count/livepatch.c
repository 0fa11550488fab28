// SPDX-License-Identifier: GPL-2.0-only
#include <linux/kernfs.h>
#include <linux/livepatch.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "base/key.h"
#include "base/memory.h"
#include "count/callback.h"
#include "count/livepatch.h"
#include "recording/recording.h"
#include "symbols/module-map.h"
#include "trace/tracer-state.h"

struct kmag_patches {
	unsigned int nr;
	struct kmag_patched {
		const struct module *mod;
		const struct klp_func *func; /* NULL while @mod is initialising */
		struct kmag_range code; /* the old body; without @func, all text of @mod */
	} at[];
};

/* The attached recording's, or NULL. The callbacks read it, so kmag_hook_sync() waits for readers. */
struct kmag_patches __rcu *kmag_patches;

/* A patch may free its klp_funcs in its exit function, which runs before any notifier. */
static bool kmag_func_flag(const struct kmag_patched *patched, const bool *flag)
{
	bool value;

	if (READ_ONCE(patched->mod->state) == MODULE_STATE_GOING)
		return false;
	__get_kernel_nofault(&value, flag, bool, freed);
	return value;
freed:
	return false;
}

/* As klp_ftrace_handler() decides. A task's patch_state is 0 while it must run old bodies. */
static bool kmag_is_redirected(const struct kmag_patched *patched)
{
	return kmag_func_flag(patched, &patched->func->patched) &&
	       (!kmag_func_flag(patched, &patched->func->transition) || current->patch_state);
}

static unsigned long kmag_last_address(struct kmag_range body)
{
	return body.start + body.size - KMAG_INSN_ALIGN;
}

unsigned long __kmag_counted_callee(unsigned long ip, unsigned long site)
{
	const struct kmag_patches *patches = rcu_dereference_raw(kmag_patches);
	const struct kmag_patched *patched;
	unsigned long callee = ip;

	if (!patches)
		return ip;
	for (patched = patches->at; patched < patches->at + patches->nr; patched++) {
		if (!kmag_range_has(patched->code, ip))
			continue;
		/*
		 * A patch takes effect in its module's init, when its functions are not known yet.
		 * So the old bodies still count, and calls into the module are taken for theirs.
		 */
		if (!patched->func)
			return kmag_range_has(patched->code, site) ? ip : 0;
		if (kmag_is_redirected(patched))
			return 0;
		callee = kmag_last_address(patched->code);
	}
	return callee;
}

static int kmag_patches_add(struct kmag_patches **patches, struct kmag_patched patched, gfp_t gfp)
{
	unsigned int nr = *patches ? (*patches)->nr : 0;
	struct kmag_patches *grown = krealloc(*patches, struct_size(grown, at, nr + 1), gfp);

	if (!grown)
		return -ENOMEM;
	grown->at[nr] = patched;
	grown->nr = nr + 1;
	*patches = grown;
	return 0;
}

/* Livepatch exports no list, but a patch's directory in sysfs leads to it. */
static struct klp_patch *kmag_patch_of(const struct module *mod)
{
	struct kernfs_node *all = sysfs_get_dirent(kernel_kobj->sd, "livepatch");
	struct kernfs_node *dir = all ? sysfs_get_dirent(all, mod->name) : NULL;
	struct klp_patch *patch = dir ? container_of(dir->priv, struct klp_patch, kobj) : NULL;

	sysfs_put(dir);
	sysfs_put(all);
	return patch;
}

static bool kmag_recording_hooks(const struct kmag_recording *rec, unsigned long function)
{
	return rec->tracer ? kmag_tracer_has_call(rec->tracer, function) :
			     kmag_filter_has(&rec->filter, function);
}

/* The caller holds a reference to @mod, and so its patch stays in memory. */
static int kmag_patches_add_module(struct kmag_patches **patches, const struct kmag_recording *rec,
				   const struct module *mod)
{
	struct klp_patch *patch = kmag_patch_of(mod);
	struct klp_object *object;
	struct klp_func *func;

	if (!patch)
		return 0;
	/* Not the patch's lists, which change under a mutex that is not exported. */
	klp_for_each_object_static(patch, object) {
		klp_for_each_func_static(object, func) {
			struct kmag_range old = { (unsigned long)READ_ONCE(func->old_func),
						  READ_ONCE(func->old_size) };

			if (old.start && kmag_recording_hooks(rec, (unsigned long)func->new_func) &&
			    kmag_patches_add(patches, (struct kmag_patched){ mod, func, old },
					     GFP_KERNEL))
				return -ENOMEM;
			cond_resched();
		}
	}
	return 0;
}

static int kmag_patches_find(struct kmag_patches **patches, const struct kmag_recording *rec)
{
	struct module *mod;
	int err = 0;

	rcu_read_lock();
	kmag_for_each_module(mod) {
		struct kmag_patched whole = { mod, NULL, kmag_module_text(mod, false) };

		if (err || !is_livepatch_module(mod))
			continue;
		if (READ_ONCE(mod->state) == MODULE_STATE_COMING) {
			err = kmag_patches_add(patches, whole, GFP_ATOMIC);
		} else if (try_module_get(mod)) {
			rcu_read_unlock();
			err = kmag_patches_add_module(patches, rec, mod);
			rcu_read_lock();
			module_put(mod);
		}
	}
	rcu_read_unlock();
	return err;
}

/* Take a key that an old body got before it was patched off the fast path. Its count stays. */
static void kmag_patches_rekey(const struct kmag_patches *patches, u64 *place)
{
	const struct kmag_patched *patched;
	u64 key = READ_ONCE(*place);

	for (patched = patches->at; key && patched < patches->at + patches->nr; patched++)
		if (patched->func && kmag_range_has(patched->code, kmag_key_callee(key)))
			WRITE_ONCE(*place,
				   kmag_key(kmag_key_site(key), kmag_last_address(patched->code),
					    kmag_key_context(key)));
}

static void kmag_rekey_all(const struct kmag_patches *patches, struct kmag_recording *rec)
{
	struct kmag_tree *tree;
	struct kmag_slot *slot;
	int cpu, id;

	if (!patches)
		return;
	for_each_cpu(cpu, rec->cpumask) {
		struct kmag_table *table = kmag_table_of(rec, cpu);

		kmag_table_for_each(slot, table)
			kmag_patches_rekey(patches, &slot->key);
	}
	tree = rec->chains ? &rec->chains->tree : NULL;
	for (id = KMAG_FIRST_NODE; tree && id < atomic_read(&tree->used); id++) {
		/* Pairs with kmag_tree_add(). */
		if (smp_load_acquire(&tree->links[id].node))
			kmag_patches_rekey(patches, &tree->links[id].key);
		kmag_resched_at(id);
	}
}

/* Find the patched functions whose new body @rec hooks. With NULL, forget them. */
int kmag_livepatch_update(struct kmag_recording *rec)
{
	struct kmag_patches *patches = NULL, *older;
	int err = rec ? kmag_patches_find(&patches, rec) : 0;

	older = rcu_replace_pointer(kmag_patches, patches, lockdep_is_held(&kmag_lock));
	/* At once, since both bodies count until then; and again for what the older list let in. */
	kmag_rekey_all(patches, rec);
	if (older || patches)
		kmag_hook_sync();
	kmag_rekey_all(patches, rec);
	kfree(older);
	return err;
}
