// SPDX-License-Identifier: GPL-2.0-only
/* kmag record: counts the kernel's calls, and saves them as a snapshot. */
#include "cli/record-options.h"
#include "cli/verb.h"
#include "record/record-counts.h"
#include "record/triggers.h"
#include "render/text/print-times.h"
#include "util/log.h"

#define CHAIN_OPTIONS "--chains, --chain-entries, --times, --tasks, --under, --last and --until"
#define DEFAULT_LAST (1U << 20)
/* A guest's console is quick, and its recording has nothing else if it dies. */
#define GUEST_CONSOLE_CALLS 20000

struct record_options {
	struct session_options session;
	bool pairs, chains;
	string_list until;
};

/* Stores a power of two. */
static int parse_last(const struct option_field *field, const char *text, void *result)
{
	u32 *entries = result;
	u64 nr;

	if (!parse_size(text, &nr) || nr < KMAG_LAST_MIN || nr > KMAG_LAST_MAX)
		return fail("expected a number of calls from 1K to 64M, such as 1M");
	for (*entries = 1; *entries < nr;)
		*entries *= 2;
	return 0;
}

/* clang-format off */
static const struct option own_options[] = {
	{ "output", 'o', "FILE", OPT_STRING(struct record_options, session.output),
	  "write the recording to FILE; .zst, .xz or .gz compresses it (" DEFAULT_RECORDING ")" },
	{ "interval", 0, "TIME",
	  OPT_INTERVAL(struct record_options, session.attach.setup.interval_ns),
	  "also keep separate counts for each interval of this length, such as 100ms" },
	{ "pairs", 0, NULL, OPT_FLAG(struct record_options, pairs),
	  "count only caller/callee pairs, which costs least (for the whole system)" },
	{ "times", 0, NULL, OPT_FLAG(struct record_options, session.attach.setup.times),
	  "take chains with their CPU time and waits (for COMMAND, --pid or --cgroup)" },
	{ "tasks", 0, NULL, OPT_FLAG(struct record_options, session.attach.setup.tasks),
	  "keep the calls of each task name apart; implies --chains" },
	{ "chains", 0, NULL, OPT_FLAG(struct record_options, chains),
	  "count each call under its whole stack, and hand-offs such as queued work" },
	{ "chain-entries", 0, "N",
	  OPT_RANGE(struct record_options, session.attach.setup.chain_entries,
		    KMAG_ENTRIES_MIN, KMAG_ENTRIES_MAX),
	  "how many distinct chains all CPUs can count; implies --chains (262144)" },
	{ "under", 0, "GLOB,...", OPT_LIST(struct record_options, session.attach.filter.under),
	  "count only the calls made beneath these functions; implies --chains" },
	{ "last", 0, "N",
	  OPT_CUSTOM(struct record_options, session.attach.setup.flight.entries, u32, parse_last),
	  "also keep each CPU's last N calls in order, such as 1M; implies --chains" },
	{ "until", 0, "TRIGGER,...", OPT_LIST(struct record_options, until),
	  "end at slow=TIME[:SYSCALL], errno=NAME[:SYSCALL], call=GLOB or warning; implies --last 1M" },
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

static int choose_triggers(struct record_options *options)
{
	struct attach_options *attach = &options->session.attach;
	struct kmag_flight_setup *flight = &attach->setup.flight;

	vec_for_each(text, &options->until)
		if (parse_trigger(*text, flight, &attach->filter.until))
			return usage_error("--until %s: %s", *text, last_error());
	for (u32 i = 0; i < flight->nr_triggers; i++)
		if (flight->triggers[i].kind != KMAG_TRIGGER_WARNING && attach->setup.contexts &&
		    !(attach->setup.contexts & BIT(KMAG_TASK)))
			return usage_error(
				"slow= and errno= watch system calls; add task to --context");
	if (options->until.nr && !flight->entries)
		flight->entries = DEFAULT_LAST;
	flight->console_calls = options->session.in_guest ? GUEST_CONSOLE_CALLS : 0;
	options->session.awaits_trigger = options->until.nr;
	return 0;
}

/* A scope gets chains and times, unless --pairs or an engine asks for the cheaper recording. */
static int choose_detail(struct record_options *options)
{
	struct recorder_setup *setup = &options->session.attach.setup;
	bool has_tasks = setup->contexts & BIT(KMAG_TASK);
	bool chains = options->chains || setup->chain_entries || setup->times || setup->tasks ||
		      options->session.attach.filter.under.nr || setup->flight.entries;

	if (options->pairs && chains)
		return usage_error("--pairs takes no chains; leave it out, or " CHAIN_OPTIONS);
	if (setup->engine == ENGINE_FTRACE && chains)
		return usage_error(
			"--engine ftrace takes no chains; leave it out, or " CHAIN_OPTIONS);
	setup->needs_chains = chains;
	if (setup->times && !has_tasks)
		return usage_error("--times times tasks; add task to --context");
	if (setup->scope != KMAG_SCOPE_OTHERS && !options->pairs &&
	    setup->engine == ENGINE_DEFAULT) {
		chains = true;
		setup->times = has_tasks;
	}
	if (chains && !setup->chain_entries)
		setup->chain_entries = KMAG_CHAINS_DEFAULT;
	return 0;
}

static void sum_up(const struct profile *profile, const struct session_options *options)
{
	const char *name = outfile_is_stdout(options->output) ? "FILE" : options->output;

	if (profile->flight.has_trigger) {
		note("%s", trigger_text(profile));
		note("see what led there with: kmag report %s --flow%s", name,
		     trigger_ends_syscall(&profile->flight.trigger) ? ", or --unusual" : "");
		return;
	}
	if (profile->times.taken)
		note_times(profile, name);
	if (profile->flight.entries)
		note("%ssee the last %s calls with: kmag report %s --flow",
		     options->awaits_trigger ? "no trigger came; " : "",
		     grouped(flight_nr_calls(&profile->flight)).text, name);
}

static int run_record(void *parsed, const struct arguments *arguments)
{
	struct record_options *options = parsed;
	struct session_options *session = &options->session;
	__autofree string_list guest_options = {};
	int err = choose_triggers(options);

	err = err ?: session_complete_options(session, arguments->command);
	err = err ?: choose_detail(options);
	forward_options(&guest_options, arguments, is_for_guest);
	if (!err && session->dry_run && !session->vm)
		err = print_hooks(stdout, session);
	else if (!err)
		err = record_counts(session, &guest_options, sum_up);
	vec_free(&session->attach.filter.until);
	return err;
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
