/* SPDX-License-Identifier: GPL-2.0-only */
/* The option tables of the verbs that talk to the module: record, trace and top. */
#ifndef KMAG_CLI_RECORD_OPTIONS_H
#define KMAG_CLI_RECORD_OPTIONS_H

#include "cli/load-options.h"
#include "record/session.h"

/* Beside each table is the type that it fills. */
extern const struct option session_options[]; /* struct session_options */
extern const struct option scope_options[]; /* struct recorder_setup */
extern const struct option counting_options[]; /* struct recorder_setup */
extern const struct option hook_options[]; /* struct hook_filter */
extern const struct option module_options[]; /* struct attach_options */

field_parser parse_buffer; /* into a u32 of KiB */

/* The groups for a struct attach_options that is the @member of a verb's options. */
/* clang-format off */
#define ATTACH_GROUPS(type, member) \
	{ "Scope", scope_options, offsetof(type, member.setup) }, \
	{ "What to hook", hook_options, offsetof(type, member.filter) }, \
	{ "The module", module_options, typed_offset(type, member, struct attach_options) }, \
	{ "", counting_options, offsetof(type, member.setup) }, \
	{ "Debug files", debug_options, offsetof(type, member.debug) }
/* clang-format on */

#endif
