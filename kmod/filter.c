// SPDX-License-Identifier: GPL-2.0-only
/*
 * The set of hooked functions.
 *
 * ftrace keeps it as addresses and never updates it, so each module that loads
 * later is matched here. Exclusions are taken out of that one set, because
 * ftrace's notrace set cannot be corrected by address.
 */
#include <linux/ctype.h>
#include <linux/glob.h>
#include <linux/kallsyms.h>
#include <linux/panic.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "filter.h"
#include "names.h"
#include "recording.h"

/* Copy the next item of a list into @glob, which holds KSYM_NAME_LEN bytes. */
static bool kmag_next_glob(const char **list, char *glob)
{
	size_t len;

	if (!*list)
		return false;
	len = strcspn(*list, ",");
	strscpy(glob, *list, min_t(size_t, len + 1, KSYM_NAME_LEN));
	*list = (*list)[len] ? *list + len + 1 : NULL;
	return true;
}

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

static int kmag_filter_apply_list(struct ftrace_ops *ops, const char *list, bool remove)
{
	const char *param = remove ? "exclude" : "functions";
	char glob[KSYM_NAME_LEN], *command;
	int err;

	while (kmag_next_glob(&list, glob)) {
		if (!kmag_glob_is_plain(glob)) {
			pr_err("%s: '%s' is not a function's name or a glob\n", param, glob);
			return -EINVAL;
		}

		/* A copy in any case: ftrace writes to it. */
		command = kasprintf(GFP_KERNEL, "%s%s", remove ? "!" : "", glob);
		if (!command)
			return -ENOMEM;
		err = ftrace_set_filter(ops, command, strlen(command), 0);
		kfree(command);
		if (err == -EINVAL)
			pr_err("%s: no traceable function matches '%s'; it is misspelt, inlined, notrace, or in a module that is not loaded\n",
			       param, glob);
		if (err)
			return err;
	}
	return 0;
}

bool kmag_list_matches(const char *list, const char *name)
{
	char glob[KSYM_NAME_LEN];

	while (kmag_next_glob(&list, glob))
		if (glob_match(glob, name))
			return true;
	return false;
}

static bool kmag_filter_is_empty(const struct kmag_filter *filter)
{
	return !filter->functions && !filter->exclude && !filter->modules && !filter->places;
}

static bool kmag_filter_wants_object(const struct kmag_filter *filter, const char *name)
{
	return !filter->places && kmag_list_matches(filter->modules ?: "*", name);
}

static noinline_for_stack bool kmag_filter_wants(const struct kmag_filter *filter, unsigned long ip)
{
	char name[KSYM_SYMBOL_LEN];

	sprint_symbol_no_offset(name, ip);
	*strchrnul(name, ' ') = '\0';
	return kmag_list_matches(filter->functions ?: "*", name) &&
	       !kmag_list_matches(filter->exclude, name);
}

/*
 * The set may hold addresses of whatever lay here before, and ftrace refuses to
 * remove one that it does not hold. So add all of the module, then remove what is
 * unwanted. Either the module or the hook is not running yet.
 */
static int kmag_filter_match_module(const struct kmag_filter *filter, struct ftrace_ops *ops,
				    struct module *mod)
{
	bool wanted = kmag_filter_wants_object(filter, mod->name);
	unsigned int i, nr = 0, nr_unwanted = 0;
	unsigned long *ips;
	int err;

	ips = kvmalloc_array(mod->num_ftrace_callsites, sizeof(*ips), GFP_KERNEL);
	if (!ips)
		return -ENOMEM;
	for (i = 0; i < mod->num_ftrace_callsites; i++) {
		unsigned long ip = mod->ftrace_callsites[i] + KMAG_CALLSITE_SKEW;

		if (kmag_range_has(kmag_module_text(mod, false), ip) ||
		    (mod->state == MODULE_STATE_COMING && within_module_init(ip, mod)))
			ips[nr++] = ip;
	}
	err = nr ? ftrace_set_filter_ips(ops, ips, nr, 0, 0) : 0;

	for (i = 0; i < nr; i++) {
		if (!wanted || !kmag_filter_wants(filter, ips[i]))
			ips[nr_unwanted++] = ips[i];
		cond_resched();
	}
	if (!err && nr_unwanted)
		err = ftrace_set_filter_ips(ops, ips, nr_unwanted, 1, 0);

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

/* Make the set right for a module that is coming. */
void kmag_filter_add_module(struct kmag_filter *filter, struct ftrace_ops *ops, struct module *mod)
{
	if (kmag_filter_is_empty(filter))
		return;
	/* Places are those of the build that was loaded at the start, so they are not used again. */
	if (kmag_filter_match_module(filter, ops, mod) || kmag_filter_has_places_in(filter, mod))
		filter->missed_modules++;
}

/* ftrace's globs know nothing of modules, so each is matched here. */
static int kmag_filter_match_loaded(struct kmag_filter *filter, struct ftrace_ops *ops, bool all)
{
	struct module *mod;
	int err = 0;

	lockdep_assert_held(&kmag_lock);

	rcu_read_lock();
	kmag_for_each_module(mod) {
		enum module_state state = READ_ONCE(mod->state);

		if (err || state == MODULE_STATE_GOING ||
		    (!all && !kmag_filter_wants_object(filter, mod->name)))
			continue;
		if (state != MODULE_STATE_LIVE) {
			filter->missed_modules++;
			continue;
		}
		/* To leave, a live module has to get past our notifier, and so the lock. */
		rcu_read_unlock();
		err = kmag_filter_match_module(filter, ops, mod);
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

/* One untraceable address fails a whole batch, so find those by halving. */
static int kmag_filter_add_traceable(struct ftrace_ops *ops, unsigned long *ips, unsigned int nr)
{
	unsigned int batch = nr;
	int err;

	while (nr) {
		batch = min(batch, nr);
		err = ftrace_set_filter_ips(ops, ips, batch, 0, 0);
		if (err && err != -EINVAL)
			return err;
		if (fatal_signal_pending(current))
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

static int kmag_filter_apply_places(const struct kmag_filter *filter, struct ftrace_ops *ops)
{
	unsigned long *ips = kvmalloc_array(filter->nr_places, sizeof(*ips), GFP_KERNEL);
	unsigned int i;
	int err;

	if (!ips)
		return -ENOMEM;
	for (i = 0; i < filter->nr_places; i++) {
		ips[i] = kmag_place_address(&filter->places[i]);
		cond_resched();
	}
	err = kmag_filter_add_traceable(ops, ips, filter->nr_places);
	kvfree(ips);
	return err;
}

/* Fill the set of @ops, which is not registered yet. */
int kmag_filter_apply(struct kmag_filter *filter, struct ftrace_ops *ops)
{
	bool by_glob = kmag_filter_wants_object(filter, "vmlinux");
	int err = 0;

	if (kmag_filter_is_empty(filter))
		return 0;

	if (filter->places)
		err = kmag_filter_apply_places(filter, ops);
	if (by_glob)
		err = kmag_filter_apply_list(ops, filter->functions ?: "*", false) ?:
			      kmag_filter_apply_list(ops, filter->exclude, true);
	if (!err && filter->modules)
		err = kmag_filter_match_loaded(filter, ops, by_glob);

	/* An empty set means everything. Keep a function in it that does not run. */
	return err ?: ftrace_set_filter_ip(ops, (unsigned long)panic, 0, 0);
}

void kmag_filter_free(struct kmag_filter *filter)
{
	kfree(filter->functions);
	kfree(filter->exclude);
	kfree(filter->modules);
	kvfree(filter->places);
}
