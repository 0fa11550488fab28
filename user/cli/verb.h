/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_CLI_VERB_H
#define KMAG_CLI_VERB_H

#include "cli/options.h"
#include "util/error.h"

#define DEFAULT_RECORDING "kmag.snap"

struct verb {
	const char *name;
	const char *synopsis; /* what follows the options */
	const char *summary;
	const struct option_group *options;
	u32 max_words;
	bool takes_command;
	/* Returns the exit status, or -1 or ERR_USAGE with an error to print. */
	int (*run)(const struct arguments *arguments);
};

extern const struct verb record_verb, trace_verb, top_verb, doctor_verb, plot_verb, report_verb,
	explore_verb, annotate_verb, symmap_verb, diff_verb, merge_verb, export_verb,
	visualize_verb, generate_symbol_map_verb;

#endif
