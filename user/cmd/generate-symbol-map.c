// SPDX-License-Identifier: GPL-2.0-only
/* kmag generate-symbol-map: kmag symmap, with kernel-magnifier's option and file name. */
#include "cli/magnifier.h"
#include "cli/verb.h"
#include "render/export/write-symmap.h"
#include "util/log.h"

/* clang-format off */
static const struct option own_options[] = {
	{ "debug-kernel-path", 'k', "FILE", OPT_STRING(struct symmap_options, debug.vmlinux),
	  "the debug file of the kernel to map (that of the running kernel)" },
	{},
};
/* clang-format on */

static int run_generate_symbol_map(void *options, const struct arguments *arguments)
{
	int err = write_symmap(options);

	if (!err)
		note("wrote " MAGNIFIER_MAP);
	return err;
}

static const struct option_group groups[] = {
	{ "Map", own_options },
	{},
};

const struct verb generate_symbol_map_verb = {
	.name = "generate-symbol-map",
	.synopsis = "",
	.summary = "Write kernel-magnifier's symbol map, " MAGNIFIER_MAP,
	.groups = groups,
	VERB_OPTIONS(struct symmap_options, .output = MAGNIFIER_MAP, .rooted = true),
	.run = run_generate_symbol_map,
};
