// SPDX-License-Identifier: GPL-2.0-only
#include <libkmod.h>

#include "record/load-module.h"
#include "util/intern.h"

static struct kmod_ctx *context(void)
{
	static struct kmod_ctx *ctx;

	if (!ctx) {
		ctx = kmod_new(NULL, NULL);
		if (!ctx)
			out_of_memory();
		/* Silence libkmod: the callers explain a failure, with its cure. */
		kmod_set_log_fn(ctx, NULL, NULL);
	}
	return ctx;
}

/* Returns the file that modprobe would load into the running kernel, interned, or NULL. */
const char *module_installed_path(const char *name)
{
	struct kmod_module *module;
	const char *path;

	if (kmod_module_new_from_name(context(), name, &module))
		return NULL;
	path = kmod_module_get_path(module);
	path = path ? intern(path) : NULL;
	kmod_module_unref(module);
	return path;
}

/* Loads a file, as insmod does. The file may be compressed. */
int module_insert(const char *path, const char *parameters)
{
	struct kmod_module *module = NULL;
	int err = kmod_module_new_from_path(context(), path, &module) ?:
			  kmod_module_insert_module(module, 0, parameters);

	kmod_module_unref(module);
	return -err;
}

/* Loads an installed module after its dependencies, as modprobe does. */
int module_probe(const char *name)
{
	struct kmod_module *module = NULL;
	int err = kmod_module_new_from_name(context(), name, &module) ?:
			  kmod_module_probe_insert_module(module, 0, NULL, NULL, NULL, NULL);

	kmod_module_unref(module);
	return -err;
}

int module_remove(const char *name)
{
	struct kmod_module *module = NULL;
	int err = kmod_module_new_from_name(context(), name, &module) ?:
			  kmod_module_remove_module(module, 0);

	kmod_module_unref(module);
	return -err;
}
