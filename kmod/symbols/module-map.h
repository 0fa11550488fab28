/* SPDX-License-Identifier: GPL-2.0-only */
/* The loaded modules, their text, and the builds of them that kmag has seen. */
#ifndef KMAG_SYMBOLS_MODULE_MAP_H
#define KMAG_SYMBOLS_MODULE_MAP_H

#include <linux/module.h>

#include "base/range.h"

/* A build of a module. Loading the same build again gives the same object. */
struct kmag_object {
	struct list_head list;
	/* The module, while this build is known to be loaded. */
	const struct module *loaded;
	u32 layout; /* a hash of its function symbols */
	unsigned int generation; /* numbers the builds with this name, from 1 */
	char name[MODULE_NAME_LEN];
};

static inline struct kmag_range kmag_module_text(const struct module *mod, bool init)
{
	return (struct kmag_range){ (unsigned long)kmag_text_base(mod, init),
				    kmag_text_size(mod, init) };
}

struct module *kmag_module_next(struct module *mod);

/* Visits all modules but kmag. The caller holds rcu_read_lock(). */
#define kmag_for_each_module(mod) for ((mod) = THIS_MODULE; ((mod) = kmag_module_next(mod));)

const struct module *kmag_module_at(unsigned long addr);
const struct kmag_object *kmag_object_at(unsigned long addr, unsigned long *offset, bool *init);
const struct kmag_object *kmag_object_peek(unsigned long addr, unsigned long *offset, bool *init,
					   struct kmag_object *object);
void kmag_object_unloaded(const struct module *mod);
void kmag_objects_free(void);

#endif
