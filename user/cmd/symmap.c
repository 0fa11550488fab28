// SPDX-License-Identifier: GPL-2.0-only
#include "cli/output-options.h"
#include "record/identity.h"
#include "util/outfile.h"

static bool rooted;

static const struct option options[] = {
	{ "rooted", 0, NULL, parse_flag, &rooted, "start each path with a slash" },
	{},
};

static int map_running_kernel(function_map *map)
{
	struct profile running = {};
	int err;

	identify_objects(&running);
	err = debuginfo_map(&running, &debug_search, true, map);
	profile_free(&running);
	return err;
}

static int symmap(const struct arguments *arguments)
{
	function_map map = {};
	struct outfile file;
	int err;

	if (check_output(output_path) || outfile_open(&file, output_path, 0))
		return -1;
	err = debug_search.vmlinux ? debuginfo_map_file(debug_search.vmlinux, &map) :
				     map_running_kernel(&map);
	vec_for_each(function, &map)
		fprintf(file.stream, "%s|%s%s\n", function->name,
			rooted && *function->file != '/' ? "/" : "", function->file);
	vec_free(&map);
	err = err ?: outfile_commit(&file);
	outfile_abort(&file);
	return err;
}

const struct verb symmap_verb = {
	.name = "symmap",
	.synopsis = "",
	.summary = "Write name|path for every function of a kernel, by default the running one",
	.options = (const struct option_group[]){ { "Map", options },
						  { "", output_options },
						  { "Debug files", debug_options },
						  {} },
	.run = symmap,
};
