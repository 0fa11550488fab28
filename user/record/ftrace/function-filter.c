// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <unistd.h>

#include "record/ftrace/function-filter.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

static bool is_chosen(const struct function_filter *filter, const char *name, const char *module)
{
	return keymap_find(&filter->names, traceable_key(&(struct traceable){ name, module })) !=
	       NONE;
}

static bool put_entry(int fd, const char *entry)
{
	__autofree char *line = xasprintf("%s\n", entry);

	return write(fd, line, strlen(line)) > 0;
}

/* The kernel searches all symbols for a name, but goes straight to a function's number. */
static bool put_functions(const struct function_filter *filter, int fd, const traceable_list *all)
{
	char number[16];

	vec_for_each(function, all) {
		snprintf(number, sizeof(number), "%u", function->line);
		if (is_chosen(filter, function->name, function->module) && !put_entry(fd, number))
			return false;
	}
	return true;
}

/* ftrace keeps an entry for a module that is not loaded, and applies it once. It takes no glob. */
static bool put_future_modules(struct function_filter *filter, int fd, const traceable_list *all)
{
	vec_for_each(glob, &filter->hooks->filter->modules) {
		__autofree char *name = strreplace(xstrdup(*glob), '-', '_');

		if (traceable_has_module(all, *glob) || strpbrk(name, "*?["))
			continue;
		if (!put_entry(fd, internf("*:mod:%s", name)))
			return false;
		vec_push(&filter->awaited, intern(name));
	}
	return true;
}

int function_filter_apply(struct function_filter *filter, const struct hooks *hooks,
			  const struct instance *instance)
{
	__autofree traceable_list all = {};
	int fd, err = 0;

	*filter = (struct function_filter){ hooks };
	if (!hooks->limits.nr)
		return 0;
	vec_for_each(function, &hooks->chosen)
		keymap_add(&filter->names, traceable_key(function));
	vec_for_each(place, &hooks->locations)
		keymap_add(&filter->places, KEY(KEY_PTR(intern(place->object)), place->offset));
	if (traceable_read(&all))
		return -1;
	fd = instance_open(instance, "set_ftrace_filter", O_WRONLY | O_TRUNC);
	if (fd < 0)
		return -1;
	if (!put_functions(filter, fd, &all) || !put_future_modules(filter, fd, &all))
		err = fail("ftrace has refused the filter: %m; it takes Linux 5.1 or later");
	close(fd);
	return err;
}

void function_filter_free(struct function_filter *filter)
{
	keymap_free(&filter->names);
	keymap_free(&filter->places);
	vec_free(&filter->awaited);
}

bool function_filter_has(const struct function_filter *filter, const struct named_code *function)
{
	const struct hooks *hooks = filter->hooks;

	if (!hooks->limits.nr || !function->object)
		return true;
	if (hooks->locations.nr)
		return keymap_find(&filter->places,
				   KEY(KEY_PTR(function->object), function->start)) != NONE;
	return is_chosen(filter, function->name, function->object) ||
	       hook_filter_may_have(hooks->filter,
				    (struct function_id){ function->name, function->object });
}

/* The module @name has loaded. Should functions of it be hooked, which ftrace's filter lacks? */
bool function_filter_misses_module(struct function_filter *filter, const char *name)
{
	const struct hooks *hooks = filter->hooks;
	const string_list *globs = &hooks->filter->modules;

	vec_for_each(awaited, &filter->awaited) {
		if (*awaited == name) {
			*awaited = NULL;
			return false;
		}
	}
	return hooks->limits.nr && !hooks->locations.nr &&
	       (!globs->nr || module_matches(globs, name));
}
