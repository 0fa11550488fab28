// SPDX-License-Identifier: GPL-2.0-only
/* Lists of globs with commas between them, such as "tcp_*,udp_*". NULL is an empty list. */
#include <linux/glob.h>
#include <linux/kallsyms.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "base/glob-list.h"

/* Copy the next glob of *@list into @glob, of KSYM_NAME_LEN bytes. Returns false at the end. */
bool kmag_globs_next(const char **list, char *glob)
{
	size_t len;

	if (!*list)
		return false;
	len = strcspn(*list, ",");
	strscpy(glob, *list, min_t(size_t, len + 1, KSYM_NAME_LEN));
	*list = (*list)[len] ? *list + len + 1 : NULL;
	return true;
}

bool kmag_globs_match(const char *list, const char *name)
{
	char glob[KSYM_NAME_LEN];

	while (kmag_globs_next(&list, glob))
		if (glob_match(glob, name))
			return true;
	return false;
}
