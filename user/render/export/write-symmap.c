// SPDX-License-Identifier: GPL-2.0-only
/* Writes a symbol map from a debug file, or from those of the running kernel and its modules. */
#include "record/identity.h"
#include "render/export/write-symmap.h"
#include "render/output-path.h"
#include "util/outfile.h"

static int map_running_kernel(const struct debug_search *search, function_map *map)
{
	__cleanup(profile_free) struct profile running = {};

	identify_objects(&running);
	return debuginfo_map(&running, search, VISIT_VMLINUX, map);
}

int write_symmap(const struct symmap_options *options)
{
	const struct debug_search *search = &options->debug;
	__cleanup(outfile_abort) struct outfile file = {};
	__autofree function_map map = {};
	int err;

	if (check_output_path(options->output) || outfile_open(&file, options->output, 0))
		return -1;
	err = search->vmlinux ? debuginfo_map_file(search->vmlinux, &map) :
				map_running_kernel(search, &map);
	vec_for_each(function, &map)
		fprintf(file.stream, "%s|%s%s\n", function->name,
			options->rooted && *function->file != '/' ? "/" : "", function->file);
	return err ?: outfile_commit(&file);
}
