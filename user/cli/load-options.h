/* SPDX-License-Identifier: GPL-2.0-only */
/* The option tables of the verbs that read a recording. */
#ifndef KMAG_CLI_LOAD_OPTIONS_H
#define KMAG_CLI_LOAD_OPTIONS_H

#include "cli/options.h"
#include "graph/load.h"

/* Beside each table is the type that it fills. */
extern const struct option selection_options[]; /* struct load_options */
extern const struct option coverage_selection_options[]; /* struct load_options */
extern const struct option symmap_file_options[]; /* struct load_options */
extern const struct option debug_options[]; /* struct debug_search */
extern const struct option source_options[]; /* string_list */
extern const struct option normalize_options[]; /* bool */

/* The groups for a struct load_options that is the @member of a verb's options. */
/* clang-format off */
#define LOAD_GROUPS(type, member) \
	{ "Selection", selection_options, typed_offset(type, member, struct load_options) }, \
	{ "Debug files", debug_options, offsetof(type, member.debug) }, \
	{ "", symmap_file_options, offsetof(type, member) }
/* clang-format on */

bool option_is_event(const struct option *option);
const char *recording_operand(const struct arguments *arguments, u32 index);

#endif
