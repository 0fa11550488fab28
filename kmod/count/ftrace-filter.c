// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds and maintains ftrace's filter, the set of hooked functions.
 *
 * ftrace keeps the set as addresses and never updates it. So a module's functions are added
 * here when it loads, and removed when their code is freed. Excluded functions are removed from
 * that same set, because ftrace's notrace set cannot be changed by address.
 *
 * A module's address is never added while the set holds it. Before Linux 6.1.130, 6.12.17 and
 * 6.14, ftrace would store it twice, and a removal would take only one copy.
 */
#include <kmag/format.h>
#include <kmag/syscall-aliases.h>
#include <linux/ctype.h>
#include <linux/glob.h>
#include <linux/kallsyms.h>
#include <linux/panic.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "base/glob-list.h"
#include "base/mutex.h"
#include "count/ftrace-filter.h"
#include "symbols/module-map.h"

/* ftrace would read a leading digit or '!', or a colon, as a command. */
static bool kmag_glob_is_plain(const char *glob)
{
	if (!*glob || isdigit(*glob) || *glob == '!')
		return false;
	for (; *glob; glob++)
		if (*glob == ':' || !isgraph(*glob))
			return false;
	return true;
}

/* Add or remove the functions that ftrace knows by @glob. Returns -EINVAL if there is none. */
static int kmag_filter_apply_name(struct ftrace_ops *ops, const char *glob, bool remove)
{
	/* ftrace writes to the string, so it always needs a copy. */
	char *command = kasprintf(GFP_KERNEL, "%s%s", remove ? "!" : "", glob);
	int err;

	if (!command)
		return -ENOMEM;
	err = ftrace_set_filter(ops, command, strlen(command), 0);
	kfree(command);
	return err;
}

/* Add or remove the system call that has these @names, if @glob matches only an alias of it. */
static int kmag_filter_apply_alias(struct ftrace_ops *ops, const char *glob,
				   const char *const *names, bool remove)
{
	bool matches = false;
	int i, err = -EINVAL;

	for (i = 0; i < KMAG_SYSCALL_NAMES; i++)
		matches |= glob_match(glob, names[i]);
	/* Each try makes ftrace look up the name of every function, so stop at the first hit. */
	for (i = 0; matches && err == -EINVAL && i < KMAG_SYSCALL_NAMES; i++) {
		if (glob_match(glob, names[i]))
			break;
		err = kmag_filter_apply_name(ops, names[i], remove);
	}
	return err;
}

static int kmag_filter_apply_glob(struct ftrace_ops *ops, const char *glob, bool remove)
{
	int result = kmag_filter_apply_name(ops, glob, remove);
	unsigned int i;

	for (i = 0; IS_ENABLED(CONFIG_X86) && i < ARRAY_SIZE(kmag_syscall_aliases); i++) {
		int err;

		if (result && result != -EINVAL)
			break;
		err = kmag_filter_apply_alias(ops, glob, kmag_syscall_aliases[i], remove);
		if (err != -EINVAL)
			result = err;
	}
	return result;
}

/*
 * Add or remove the functions that match the globs of @list. @again means that the list was
 * applied before. A glob may then match nothing, since its module may have been unloaded.
 */
static int kmag_filter_apply_list(struct ftrace_ops *ops, const char *list, bool remove, bool again)
{
	const char *param = remove ? "exclude" : "functions";
	char glob[KSYM_NAME_LEN];
	int err;

	while (kmag_globs_next(&list, glob)) {
		if (!kmag_glob_is_plain(glob)) {
			pr_err("%s: '%s' is not a function's name or a glob\n", param, glob);
			return -EINVAL;
		}

		err = kmag_filter_apply_glob(ops, glob, remove);
		if (err == -EINVAL && again)
			continue;
		if (err == -EINVAL)
			pr_err("%s: no traceable function matches '%s'; it is misspelt, inlined, notrace, or in a module that is not loaded\n",
			       param, glob);
		if (err)
			return err;
	}
	return 0;
}

bool kmag_filter_is_empty(const struct kmag_filter *filter)
{
	return !filter->functions && !filter->exclude && !filter->modules && !filter->places;
}

static bool kmag_filter_wants_object(const struct kmag_filter *filter, const char *name)
{
	return !filter->places && kmag_globs_match(filter->modules ?: "*", name);
}

/* Does a glob of @list match @name, or another name of that system call? */
static bool kmag_filter_matches(const char *list, const char *name)
{
	unsigned int i, j;

	for (i = 0; IS_ENABLED(CONFIG_X86) && i < ARRAY_SIZE(kmag_syscall_aliases); i++) {
		const char *const *names = kmag_syscall_aliases[i];

		if (match_string(names, KMAG_SYSCALL_NAMES, name) < 0)
			continue;
		for (j = 0; j < KMAG_SYSCALL_NAMES; j++)
			if (kmag_globs_match(list, names[j]))
				return true;
	}
	return kmag_globs_match(list, name);
}

static noinline_for_stack bool kmag_filter_wants(const struct kmag_filter *filter, unsigned long ip)
{
	char name[KSYM_SYMBOL_LEN];

	sprint_symbol_no_offset(name, ip);
	*strchrnul(name, ' ') = '\0';
	return kmag_filter_matches(filter->functions ?: "*", name) &&
	       !kmag_filter_matches(filter->exclude, name);
}

/* Does @filter select the function that starts at this address? ftrace may still not hook it. */
bool kmag_filter_has(const struct kmag_filter *filter, unsigned long function)
{
	const struct kmag_object *object;
	unsigned long offset;
	unsigned int i;
	bool init;

	for (i = 0; i < filter->nr_places; i++)
		if (filter->addresses[i] == function)
			return true;
	object = kmag_object_at(function, &offset, &init);
	return !IS_ERR(object) &&
	       kmag_filter_wants_object(filter, object ? object->name : "vmlinux") &&
	       kmag_filter_wants(filter, function);
}

/*
 * Add or remove @ips in batches. ftrace fails a whole batch for one address that it cannot
 * hook, or that it is to remove and does not have. Such an address is found by halving, and
 * skipped.
 */
static int kmag_filter_change(struct ftrace_ops *ops, unsigned long *ips, unsigned int nr,
			      bool remove)
{
	unsigned int batch = nr;
	int err;

	while (nr) {
		batch = min(batch, nr);
		err = ftrace_set_filter_ips(ops, ips, batch, remove, 0);
		if (err && err != -EINVAL && err != -ENOENT)
			return err;
		/* A removal must finish, or the next module at these addresses would be hooked. */
		if (!remove && fatal_signal_pending(current))
			return -EINTR;
		if (err && batch > 1) {
			batch /= 2;
		} else {
			ips += batch;
			nr -= batch;
			batch *= 2;
		}
		cond_resched();
	}
	return 0;
}

/* Add or remove the selected functions of a module's init text or core text. */
static int kmag_filter_change_text(const struct kmag_filter *filter, struct ftrace_ops *ops,
				   struct module *mod, bool init, bool remove)
{
	struct kmag_range text = kmag_module_text(mod, init);
	unsigned int i, nr = 0;
	unsigned long *ips;
	int err;

	if (!text.size)
		return 0;
	ips = kvmalloc_array(mod->num_ftrace_callsites, sizeof(*ips), GFP_KERNEL);
	if (!ips)
		return -ENOMEM;
	for (i = 0; i < mod->num_ftrace_callsites; i++) {
		unsigned long ip = mod->ftrace_callsites[i] + KMAG_CALLSITE_SKEW;

		if (kmag_range_has(text, ip) && kmag_filter_wants(filter, ip))
			ips[nr++] = ip;
		cond_resched();
	}
	err = kmag_filter_change(ops, ips, nr, remove);
	kvfree(ips);
	return err;
}

static bool kmag_place_is_in(const struct kmag_place *place, const char *object)
{
	return !strncmp(place->object, object, sizeof(place->object));
}

static bool kmag_filter_has_places_in(const struct kmag_filter *filter, const struct module *mod)
{
	unsigned int i;

	for (i = 0; i < filter->nr_places; i++)
		if (kmag_place_is_in(&filter->places[i], mod->name))
			return true;
	return false;
}

/* Add or remove the places that lie in @range. A removed place is never added again. */
static int kmag_filter_change_places(struct kmag_filter *filter, struct ftrace_ops *ops,
				     struct kmag_range range, bool remove)
{
	unsigned long *ips = kvmalloc_array(filter->nr_places, sizeof(*ips), GFP_KERNEL);
	unsigned int i, nr = 0;
	int err;

	if (!ips)
		return -ENOMEM;
	for (i = 0; i < filter->nr_places; i++) {
		if (!filter->addresses[i] || !kmag_range_has(range, filter->addresses[i]))
			continue;
		ips[nr++] = filter->addresses[i];
		if (remove)
			filter->addresses[i] = 0;
	}
	err = kmag_filter_change(ops, ips, nr, remove);
	kvfree(ips);
	return err;
}

static int kmag_filter_update_places(struct kmag_filter *filter, struct ftrace_ops *ops,
				     struct module *mod, unsigned long state)
{
	if (state == MODULE_STATE_GOING)
		return kmag_filter_change_places(filter, ops, kmag_module_text(mod, false), true);
	/* Places are offsets in the build that was loaded at the start; a new one may differ. */
	return state == MODULE_STATE_COMING && kmag_filter_has_places_in(filter, mod) ? -ESTALE : 0;
}

/* A module's init text is freed once it is live, and its core text once it has gone. */
static int kmag_filter_update_globs(struct kmag_filter *filter, struct ftrace_ops *ops,
				    struct module *mod, unsigned long state)
{
	bool remove = state != MODULE_STATE_COMING;
	int err;

	if (!kmag_filter_wants_object(filter, mod->name))
		return 0;
	err = kmag_filter_change_text(filter, ops, mod, true, remove);
	if (state != MODULE_STATE_LIVE)
		err = kmag_filter_change_text(filter, ops, mod, false, remove) ?: err;
	return err;
}

/* Update the filter of @ops for a module that enters @state. */
void kmag_filter_module_event(struct kmag_filter *filter, struct ftrace_ops *ops,
			      struct module *mod, unsigned long state)
{
	if (kmag_filter_is_empty(filter) || filter->emptied)
		return;
	if (filter->places ? kmag_filter_update_places(filter, ops, mod, state) :
			     kmag_filter_update_globs(filter, ops, mod, state))
		filter->missed_modules++;
}

/*
 * Apply the choice of modules to those that are loaded, since ftrace's globs match in all of
 * them. If globs have filled the set (@by_glob), remove the unwanted modules. Otherwise add the
 * wanted.
 */
static int kmag_filter_match_loaded(struct kmag_filter *filter, struct ftrace_ops *ops,
				    bool by_glob)
{
	struct module *mod;
	int err = 0;

	lockdep_assert_held(&kmag_lock);

	rcu_read_lock();
	kmag_for_each_module(mod) {
		bool wanted = kmag_filter_wants_object(filter, mod->name);

		if (err || (!wanted && !by_glob))
			continue;
		/*
		 * The module is in transition, and kmag's notifier may or may not have seen
		 * that.
		 */
		if (READ_ONCE(mod->state) != MODULE_STATE_LIVE ||
		    kmag_module_text(mod, true).size) {
			filter->missed_modules++;
			continue;
		}
		if (wanted && by_glob)
			continue;
		/* @mod stays: to unload, it must pass kmag's notifier, which takes kmag_lock. */
		rcu_read_unlock();
		err = kmag_filter_change_text(filter, ops, mod, false, by_glob);
		rcu_read_lock();
	}
	rcu_read_unlock();
	return err;
}

static unsigned long kmag_place_address(const struct kmag_place *place)
{
	unsigned long addr = 0;
	struct module *mod;

	if (kmag_place_is_in(place, "vmlinux"))
		return (unsigned long)KMAG_ANCHOR + place->offset;

	rcu_read_lock();
	kmag_for_each_module(mod)
		if (kmag_place_is_in(place, mod->name))
			addr = kmag_module_text(mod, false).start + place->offset;
	rcu_read_unlock();
	return addr;
}

static int kmag_filter_apply_places(struct kmag_filter *filter, struct ftrace_ops *ops)
{
	unsigned int i;

	kvfree(filter->addresses);
	filter->addresses = kvcalloc(filter->nr_places, sizeof(*filter->addresses), GFP_KERNEL);
	if (!filter->addresses)
		return -ENOMEM;
	for (i = 0; i < filter->nr_places; i++) {
		filter->addresses[i] = kmag_place_address(&filter->places[i]);
		cond_resched();
	}
	return kmag_filter_change_places(filter, ops, (struct kmag_range){ 0, ULONG_MAX }, false);
}

static int kmag_filter_fill(struct kmag_filter *filter, struct ftrace_ops *ops)
{
	bool by_glob = kmag_filter_wants_object(filter, "vmlinux");
	int err = 0;

	if (filter->places)
		err = kmag_filter_apply_places(filter, ops);
	if (by_glob)
		err = kmag_filter_apply_list(ops, filter->functions ?: "*", false, filter->emptied) ?:
			      kmag_filter_apply_list(ops, filter->exclude, true, filter->emptied);
	if (!err && !filter->places)
		err = kmag_filter_match_loaded(filter, ops, by_glob);

	/*
	 * ftrace takes an empty set for all functions, so keep panic(), which does not run, in
	 * it.
	 */
	return err ?: ftrace_set_filter_ip(ops, (unsigned long)panic, 0, 0);
}

/* Build the ftrace filter of @ops, which is not registered. */
int kmag_filter_apply(struct kmag_filter *filter, struct ftrace_ops *ops)
{
	int err = ftrace_set_filter(ops, NULL, 0, 1);

	if (!err && !kmag_filter_is_empty(filter))
		err = kmag_filter_fill(filter, ops);
	if (!err)
		filter->emptied = false;
	return err;
}

void kmag_filter_free(struct kmag_filter *filter)
{
	kfree(filter->functions);
	kfree(filter->exclude);
	kfree(filter->modules);
	kvfree(filter->places);
	kvfree(filter->addresses);
}
