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
#include <linux/slab.h>

#include "filter.h"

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

static bool kmag_filter_is_empty(const struct kmag_filter *filter)
{
	return !filter->functions && !filter->exclude;
}

/* Fill the set of @ops, which is not registered yet. */
int kmag_filter_apply(const struct kmag_filter *filter, struct ftrace_ops *ops)
{
	int err;

	if (kmag_filter_is_empty(filter))
		return 0;

	err = kmag_filter_apply_list(ops, filter->functions ?: "*", false);
	if (!err)
		err = kmag_filter_apply_list(ops, filter->exclude, true);
	if (err)
		return err;

	/* An empty set means everything. Keep a function in it that does not run. */
	return ftrace_set_filter_ip(ops, (unsigned long)panic, 0, 0);
}

static bool kmag_list_matches(const char *list, const char *name)
{
	char glob[KSYM_NAME_LEN];

	while (kmag_next_glob(&list, glob))
		if (glob_match(glob, name))
			return true;
	return false;
}

static bool kmag_filter_wants(const struct kmag_filter *filter, unsigned long ip)
{
	char name[KSYM_SYMBOL_LEN];

	sprint_symbol_no_offset(name, ip);
	*strchrnul(name, ' ') = '\0';
	return kmag_list_matches(filter->functions ?: "*", name) &&
	       !kmag_list_matches(filter->exclude, name);
}

/*
 * Make the set right for a module that has not run yet. The set may still hold
 * addresses of whatever lay there before, and ftrace refuses to remove one that
 * it does not hold. So add all of the module, then remove what is unwanted.
 */
int kmag_filter_add_module(const struct kmag_filter *filter, struct ftrace_ops *ops,
			   struct module *mod)
{
	unsigned int i, nr = 0, nr_unwanted = 0;
	unsigned long *ips;
	int err;

	if (kmag_filter_is_empty(filter) || !mod->num_ftrace_callsites)
		return 0;

	ips = kvmalloc_array(mod->num_ftrace_callsites, sizeof(*ips), GFP_KERNEL);
	if (!ips)
		return -ENOMEM;
	for (i = 0; i < mod->num_ftrace_callsites; i++)
		if (mod->ftrace_callsites[i])
			ips[nr++] = mod->ftrace_callsites[i];
	err = ftrace_set_filter_ips(ops, ips, nr, 0, 0);

	for (i = 0; i < nr; i++)
		if (!kmag_filter_wants(filter, ips[i]))
			ips[nr_unwanted++] = ips[i];
	if (!err && nr_unwanted)
		err = ftrace_set_filter_ips(ops, ips, nr_unwanted, 1, 0);

	kvfree(ips);
	return err;
}
