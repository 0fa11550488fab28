// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "debuginfo/proc-kallsyms.h"
#include "util/error.h"

#define KALLSYMS "/proc/kallsyms"

int for_each_kallsyms_line(void (*visit)(const struct kallsyms_line *line, void *context),
			   void *context)
{
	FILE *file = fopen(KALLSYMS, "re");
	__autofree char *text = NULL;
	bool has_addresses = false;
	size_t room = 0;

	if (!file)
		return fail("cannot open " KALLSYMS ": %m");
	while (getline(&text, &room, file) > 0) {
		char *rest;
		struct kallsyms_line line = { strtoull(text, &rest, 16) };

		if (strnlen(rest, strlen(" t ")) < strlen(" t "))
			continue;
		line.type = rest[1];
		rest += strlen(" t ");
		line.name = strsep(&rest, "\t\n");
		if (rest && *rest++ == '[')
			line.module = strsep(&rest, "]");
		has_addresses |= line.address != 0;
		visit(&line, context);
	}
	fclose(file);
	return has_addresses ?
		       0 :
		       fail(KALLSYMS
			    " hides the addresses; run as root, with kernel.kptr_restrict at most 1");
}
