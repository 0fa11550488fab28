// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "record/running-kernel.h"
#include "record/syscall-formats.h"
#include "util/intern.h"

bool read_syscall_format(const char *name, string_list *parameters)
{
	const char *dir = tracefs_dir();
	FILE *file =
		dir ? fopen(internf("%s/events/syscalls/sys_enter_%s/format", dir, name), "re") :
		      NULL;
	bool has_begun = false;
	char line[256], field[256];

	if (!file)
		return false;
	/* The parameters follow the call's number. On newer kernels, copies of their strings follow them. */
	while (fgets(line, sizeof(line), file)) {
		if (sscanf(line, " field:%255[^;]", field) != 1)
			continue;
		if (has_begun && strchr(field, ' ') && !skip_prefix(field, "__data_loc"))
			vec_push(parameters, intern(field));
		has_begun |= has_suffix(field, " __syscall_nr");
	}
	fclose(file);
	return true;
}
