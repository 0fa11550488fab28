// SPDX-License-Identifier: GPL-2.0-only
/* Finds the module that holds an address, and tells builds of one module apart. */
#include <linux/jhash.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "base/mutex.h"
#include "symbols/module-map.h"

static LIST_HEAD(kmag_objects);

/*
 * The module after @mod, or NULL once all are visited. The head of the kernel's list is not
 * exported, but the list is circular, so a walk can start and end at kmag itself.
 */
struct module *kmag_module_next(struct module *mod)
{
	do {
		mod = list_entry_rcu(mod->list.next, struct module, list);
		if (mod == THIS_MODULE)
			return NULL;
	} while (kmag_in_vmlinux((unsigned long)&mod->list) /* the list's head */ ||
		 mod->state == MODULE_STATE_UNFORMED);
	return mod;
}

/* The module whose code or data holds @addr, or NULL. The caller holds rcu_read_lock(). */
const struct module *kmag_module_at(unsigned long addr)
{
	struct module *mod = THIS_MODULE;

	while (mod && !within_module(addr, mod))
		mod = kmag_module_next(mod);
	return mod;
}

/* A hash of the module's function symbols. It stands in for a build id, which is not kept. */
static u32 kmag_module_layout(const struct module *mod)
{
	const struct mod_kallsyms *symbols = rcu_dereference_raw(mod->kallsyms);
	struct kmag_range text = kmag_module_text(mod, false);
	u32 hash = text.size;
	unsigned int i;

	for (i = 0; i < symbols->num_symtab; i++) {
		const Elf_Sym *sym = &symbols->symtab[i];
		const char *name = symbols->strtab + sym->st_name;

		if (ELF_ST_TYPE(sym->st_info) == STT_FUNC && kmag_range_has(text, sym->st_value))
			hash += jhash(name, strlen(name),
				      jhash_2words(sym->st_value - text.start, sym->st_size, 0));
	}
	return hash;
}

static struct kmag_object *kmag_object_of(const struct module *mod)
{
	unsigned int generation = 1;
	struct kmag_object *object;
	u32 layout;

	list_for_each_entry(object, &kmag_objects, list)
		if (object->loaded == mod)
			return object;

	layout = kmag_module_layout(mod);
	list_for_each_entry(object, &kmag_objects, list) {
		if (strcmp(object->name, mod->name))
			continue;
		if (object->layout == layout)
			goto found;
		generation++;
	}

	object = kzalloc(sizeof(*object), GFP_ATOMIC | __GFP_NOWARN);
	if (!object)
		return ERR_PTR(-ENOMEM);
	strscpy(object->name, mod->name, sizeof(object->name));
	object->layout = layout;
	object->generation = generation;
	list_add(&object->list, &kmag_objects);
found:
	/* The notifier clears @loaded, and is sure to be called again only for a live module. */
	if (READ_ONCE(mod->state) == MODULE_STATE_LIVE)
		object->loaded = mod;
	return object;
}

static bool kmag_module_has(const struct module *mod, unsigned long addr, unsigned long *offset,
			    bool *init)
{
	struct kmag_range text = kmag_module_text(mod, false);

	*init = !kmag_range_has(text, addr);
	if (*init)
		text = kmag_module_text(mod, true);
	*offset = addr - text.start;
	/* When init text is freed, its base is cleared before its size. */
	return text.start && kmag_range_has(text, addr);
}

/**
 * kmag_object_at - find the module whose text holds an address
 * @addr: the address
 * @offset: returns its distance from the start of that text
 * @init: returns whether that is the init text
 *
 * Return: the object, which lasts until kmag is unloaded; NULL if no module holds
 * @addr; or an ERR_PTR().
 */
const struct kmag_object *kmag_object_at(unsigned long addr, unsigned long *offset, bool *init)
{
	const struct kmag_object *object = NULL;
	struct module *mod = THIS_MODULE;

	lockdep_assert_held(&kmag_lock);

	rcu_read_lock();
	while (mod && !kmag_module_has(mod, addr, offset, init))
		mod = kmag_module_next(mod);
	if (mod)
		object = kmag_object_of(mod);
	rcu_read_unlock();
	return object;
}

/* Like kmag_object_at(), in any context. @object is filled as if this were the only build. */
const struct kmag_object *kmag_object_peek(unsigned long addr, unsigned long *offset, bool *init,
					   struct kmag_object *object)
{
	struct module *mod = THIS_MODULE;

	rcu_read_lock();
	while (mod && !kmag_module_has(mod, addr, offset, init))
		mod = kmag_module_next(mod);
	if (mod)
		strscpy(object->name, mod->name, sizeof(object->name));
	rcu_read_unlock();
	object->generation = 1;
	return mod ? object : NULL;
}

void kmag_object_unloaded(const struct module *mod)
{
	struct kmag_object *object;

	lockdep_assert_held(&kmag_lock);

	list_for_each_entry(object, &kmag_objects, list)
		if (object->loaded == mod)
			object->loaded = NULL;
}

void kmag_objects_free(void)
{
	struct kmag_object *object, *next;

	list_for_each_entry_safe(object, next, &kmag_objects, list)
		kfree(object);
}
