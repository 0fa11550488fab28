// SPDX-License-Identifier: GPL-2.0-only
#include "util/places.h"
#include "util/intern.h"

static const char *setting(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

/* The lab's cache; scripts/common.sh has the same rule. */
const char *cache_dir(void)
{
	if (setting("KMAG_CACHE"))
		return setting("KMAG_CACHE");
	if (setting("XDG_CACHE_HOME"))
		return internf("%s/kmag", setting("XDG_CACHE_HOME"));
	return internf("%s/.cache/kmag", setting("HOME") ?: "");
}
