// SPDX-License-Identifier: GPL-2.0-only
/* kmag record: counts the kernel's calls, and saves them as a snapshot. */
#include "cli/record-options.h"
#include "cli/verb.h"
#include "record/record-counts.h"

struct record_options {
	struct session_options session;
	bool chains;
};

/* clang-format off */
static const struct option own_options[] = {
	{ "output", 'o', "FILE", OPT_STRING(struct record_options, session.output),
	  "write the recording to FILE; .zst, .xz or .gz compresses it (" DEFAULT_RECORDING ")" },
	{ "interval", 0, "TIME",
	  OPT_INTERVAL(struct record_options, session.attach.setup.interval_ns),
	  "also keep separate counts for each interval of this length, such as 100ms" },
	{ "chains", 0, NULL, OPT_FLAG(struct record_options, chains),
	  "count each call under its whole stack, and hand-offs such as queued work" },
	{ "chain-entries", 0, "N",
	  OPT_RANGE(struct record_options, session.attach.setup.chain_entries,
		    KMAG_ENTRIES_MIN, KMAG_ENTRIES_MAX),
	  "how many distinct chains all CPUs can count; implies --chains (262144)" },
	{ "under", 0, "GLOB,...", OPT_LIST(struct record_options, session.attach.filter.under),
	  "count only the calls made beneath these functions; implies --chains" },
	{ "record-time", 0, "SECONDS", OPT_DURATION(struct record_options, session.duration_ns),
	  "kernel-magnifier's name for --duration" },
	{ "by-path", 0, "FILE", OPT_STRING(struct record_options, session.attach.by_path) },
	{},
};
/* clang-format on */

/* With --vm, the guest's kmag gets every option but those that only concern the host. */
static bool is_for_guest(const struct option *option)
{
	static const char *const host_only[] = {
		"output", "vm", "kernel", "ko", "no-resolve", NULL
	};

	return !option_is_named(option, host_only) && !option_is_in(option, debug_options);
}

static int run_record(void *parsed, const struct arguments *arguments)
{
	struct record_options *options = parsed;
	struct session_options *session = &options->session;
	struct recorder_setup *setup = &session->attach.setup;
	__autofree string_list guest_options = {};
	int err = session_complete_options(session, arguments->command);

	if (err)
		return err;
	if (session->dry_run && !session->vm)
		return print_hooks(stdout, session);
	if ((options->chains || session->attach.filter.under.nr) && !setup->chain_entries)
		setup->chain_entries = KMAG_CHAINS_DEFAULT;
	forward_options(&guest_options, arguments, is_for_guest);
	return record_counts(session, &guest_options);
}

static const struct option_group groups[] = {
	{ "Recording", own_options },
	{ "", session_options, offsetof(struct record_options, session) },
	ATTACH_GROUPS(struct record_options, session.attach),
	{},
};

const struct verb record_verb = {
	.name = "record",
	.synopsis = "[-- COMMAND...]",
	.summary = "Count the kernel's calls for a command, a process or the whole system",
	.groups = groups,
	VERB_OPTIONS(struct record_options, .session.output = DEFAULT_RECORDING,
		     .session.attach.setup.entries = KMAG_ENTRIES_DEFAULT),
	.takes_command = true,
	.run = run_record,
};
