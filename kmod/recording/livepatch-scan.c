// SPDX-License-Identifier: GPL-2.0-only
/* Finds the live patches that concern a recording, and publishes them to its callbacks. */
#include <linux/kernfs.h>
#include <linux/livepatch.h>
#include <linux/slab.h>

#include "base/memory.h"
#include "base/mutex.h"
#include "count/active-table.h"
#include "count/livepatch.h"
#include "recording/livepatch-scan.h"
#include "recording/recording.h"
#include "symbols/module-map.h"
#include "trace/tracer-setup.h"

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

/* Livepatch exports no list of patches, but a patch's directory in sysfs leads to its struct. */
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
			     kmag_filter_has(&rec->engine.filter, function);
}

/* Add the functions that @mod patches. The caller holds @mod, so its patch stays in memory. */
static int kmag_patches_add_module(struct kmag_patches **patches, const struct kmag_recording *rec,
				   const struct module *mod)
{
	struct klp_patch *patch = kmag_patch_of(mod);
	struct klp_object *object;
	struct klp_func *func;

	if (!patch)
		return 0;
	/* Use the static arrays: the patch's lists change under a mutex that is not exported. */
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

static void kmag_rekey_all(const struct kmag_patches *patches, struct kmag_recording *rec)
{
	struct kmag_tree *tree;
	struct kmag_slot *slot;
	int cpu, id;

	if (!patches)
		return;
	for_each_cpu(cpu, rec->counts.cpumask) {
		struct kmag_table *table = kmag_table_of(&rec->counts, cpu);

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

/* Publish the patched functions whose new body @rec hooks. With a NULL @rec, publish none. */
int kmag_livepatch_update(struct kmag_recording *rec)
{
	struct kmag_patches *patches = NULL, *older;
	int err = rec ? kmag_patches_find(&patches, rec) : 0;

	older = rcu_replace_pointer(kmag_patches, patches, lockdep_is_held(&kmag_lock));
	/*
	 * Change the keys at once, since both bodies count until then. Change them again after
	 * the wait, for keys that callbacks inserted while they still saw the older list.
	 */
	kmag_rekey_all(patches, rec);
	if (older || patches)
		kmag_hook_sync();
	kmag_rekey_all(patches, rec);
	kfree(older);
	return err;
}
