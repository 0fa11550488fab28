/* SPDX-License-Identifier: GPL-2.0-only */
/* A verb of kmag, such as "record": its help, its options and its entry point. */
#ifndef KMAG_CLI_VERB_H
#define KMAG_CLI_VERB_H

#include "cli/options.h"
#include "util/error.h"

struct verb {
	const char *name;
	const char *synopsis; /* the operands, as the usage line shows them */
	const char *summary;
	const struct option_group *groups;
	const void *defaults; /* each run parses into its own copy of this struct */
	size_t options_size;
	u32 max_operands;
	bool takes_command; /* after "--"; otherwise the words there are operands */
	/* Returns the exit status, or an enum error, whose sentence main() prints. */
	int (*run)(void *options, const struct arguments *arguments);
};

/* In a struct verb's initialiser: the type of its options, and the defaults that are not zero. */
#define VERB_OPTIONS(type, ...) \
	.defaults = &(const type){ __VA_ARGS__ }, .options_size = sizeof(type)

extern const struct verb record_verb, trace_verb, top_verb, doctor_verb, plot_verb, report_verb,
	explore_verb, annotate_verb, coverage_verb, symmap_verb, diff_verb, merge_verb, export_verb,
	visualize_verb, generate_symbol_map_verb;

#endif
