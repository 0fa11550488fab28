// SPDX-License-Identifier: GPL-2.0-only
#include <linux/kernfs.h>
#include <linux/livepatch.h>
#include <linux/slab.h>

#include "hook.h"
#include "livepatch.h"
#include "modules.h"
#include "recording.h"
#include "tracer.h"

/* Only addresses are kept: nothing tells when livepatch frees its own structures. */
struct kmag_patches {
	unsigned int nr;
	struct kmag_patched {
		struct kmag_range old, new; /* the two bodies */
		struct kmag_range patch; /* the text of the module that has the new one */
	} at[];
};

/* The hooked recording's, or NULL. The callbacks read it, so kmag_hook_sync() waits for readers. */
struct kmag_patches __rcu *kmag_patches;

/* Is @site in a patch that replaces the old body at @ip? Several patches may do that. */
static bool kmag_patch_calls(const struct kmag_patches *patches, unsigned long ip,
			     unsigned long site)
{
	const struct kmag_patched *func;

	for (func = patches->at; func < patches->at + patches->nr; func++)
		if (kmag_range_has(func->old, ip) && kmag_range_has(func->patch, site))
			return true;
	return false;
}

bool __kmag_is_duplicate_call(unsigned long ip, unsigned long site)
{
	const struct kmag_patches *patches = rcu_dereference_raw(kmag_patches);
	const struct kmag_patched *func;

	if (!patches)
		return false;
	for (func = patches->at; func < patches->at + patches->nr; func++) {
		if (kmag_range_has(func->old, ip))
			return kmag_patch_calls(patches, ip, site);
		if (kmag_range_has(func->new, ip))
			return !kmag_range_has(func->patch, site) &&
			       !kmag_patch_calls(patches, func->old.start, site);
	}
	return false;
}

static int kmag_patches_add(struct kmag_patches **patches, struct kmag_patched func, gfp_t gfp)
{
	unsigned int nr = *patches ? (*patches)->nr : 0;
	struct kmag_patches *grown = krealloc(*patches, struct_size(grown, at, nr + 1), gfp);

	if (!grown)
		return -ENOMEM;
	grown->at[nr] = func;
	grown->nr = nr + 1;
	*patches = grown;
	return 0;
}

/* Livepatch exports no list, but a patch's directory in sysfs leads to it. Hold @mod. */
static struct klp_patch *kmag_patch_of(const struct module *mod)
{
	struct kernfs_node *all = sysfs_get_dirent(kernel_kobj->sd, "livepatch");
	struct kernfs_node *dir = all ? sysfs_get_dirent(all, mod->name) : NULL;
	struct klp_patch *patch = dir ? container_of(dir->priv, struct klp_patch, kobj) : NULL;

	sysfs_put(dir);
	sysfs_put(all);
	return patch;
}

static bool kmag_hooks(const struct kmag_recording *rec, unsigned long function)
{
	return rec->tracer ? kmag_tracer_has_call(rec->tracer, function) :
			     kmag_filter_has(&rec->filter, function);
}

static int kmag_patches_add_module(struct kmag_patches **patches, const struct kmag_recording *rec,
				   struct module *mod)
{
	struct kmag_range text = kmag_module_text(mod, false);
	struct klp_patch *patch = kmag_patch_of(mod);
	struct klp_object *object;
	struct klp_func *func;

	if (!patch)
		return 0;

	/* The static arrays last as long as the module. The lists change under a private mutex. */
	klp_for_each_object_static(patch, object) {
		klp_for_each_func_static(object, func) {
			struct kmag_patched bodies = {
				{ (unsigned long)READ_ONCE(func->old_func),
				  READ_ONCE(func->old_size) },
				{ (unsigned long)func->new_func, READ_ONCE(func->new_size) },
				text,
			};

			if (bodies.old.start && kmag_hooks(rec, bodies.old.start) &&
			    kmag_hooks(rec, bodies.new.start) &&
			    kmag_patches_add(patches, bodies, GFP_KERNEL))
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
		struct kmag_range text = kmag_module_text(mod, false);

		if (err || !is_livepatch_module(mod))
			continue;
		if (READ_ONCE(mod->state) == MODULE_STATE_COMING) {
			/* A patch takes effect within its init, and so before it can be read. */
			err = kmag_patches_add(patches,
					       (struct kmag_patched){ .new = text, .patch = text },
					       GFP_ATOMIC);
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

/* Find the patched functions of which @rec hooks both bodies. With NULL, forget them. */
int kmag_livepatch_update(const struct kmag_recording *rec)
{
	struct kmag_patches *patches = NULL;
	int err = rec ? kmag_patches_find(&patches, rec) : 0;

	patches = rcu_replace_pointer(kmag_patches, patches, lockdep_is_held(&kmag_lock));
	if (patches) {
		kmag_hook_sync();
		kfree(patches);
	}
	return err;
}
