/* SPDX-License-Identifier: GPL-2.0-only */
/* What the verbs that talk to the module share: their options, and getting ready. */
#ifndef KMAG_CLI_LIVE_OPTIONS_H
#define KMAG_CLI_LIVE_OPTIONS_H

#include "graph/load.h"
#include "record/recorder.h"

extern const struct option scope_options[];
extern const struct option hook_options[];
extern const struct option module_options[];
extern const struct option counting_options[];
extern struct recorder_setup live_setup;
extern struct hook_filter hook_filter;
extern struct hook_sources hook_sources;

/* clang-format off */
#define LIVE_OPTIONS \
	{ "Scope", scope_options }, { "What to hook", hook_options }, { "The module", module_options }, \
	{ "", counting_options }, { "Debug files", debug_options }
/* clang-format on */

struct live {
	struct hooks hooks;
	struct recorder recorder;
	const char *scope; /* in words */
};

int parse_entries(const char *text, void *result); /* u32 */

int live_choose_scope(char **command, bool all);
int live_begin(struct live *live, char **command, const char *title);
void live_end(struct live *live);
bool live_process_has_ended(void);

#endif
