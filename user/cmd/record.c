// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "record/save.h"
#include "record/session-vm.h"
#include "snapshot/read.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/spool.h"
#include "util/text.h"

#define TICK_NS (50 * NSEC_PER_MSEC)

static const char *output = DEFAULT_RECORDING;
static bool chains;

/* The intervals wait on disk, so that memory does not grow with time. */
static struct recording recording;
static int spool_error;
static u64 interval_calls;

/* clang-format off */
static const struct option options[] = {
	{ "output", 'o', "FILE", parse_string, &output, "where to write (" DEFAULT_RECORDING ")" },
	{ "interval", 0, "TIME", parse_interval, &live_setup.interval_ns,
	  "also keep the counts of each interval, such as 100ms" },
	{ "chains", 0, NULL, parse_flag, &chains, "count each call under its whole path, and hand-offs" },
	{ "chain-entries", 0, "N", parse_entries, &live_setup.chain_entries,
	  "distinct chains in all (262144); implies --chains" },
	{ "under", 0, "GLOB,...", parse_list, &hook_filter.under,
	  "only what runs beneath these functions; implies --chains" },
	{ "record-time", 0, "SECONDS", parse_duration, &session_setup.duration_ns,
	  "kernel-magnifier's name for --duration" },
	{ "by-path", 0, "FILE", parse_string, &hook_sources.by_path },
	{},
};
/* clang-format on */

/* The sum of the ID:CALLS fields. Names in a "series" row may have colons too. */
static u64 calls_in(const char *rows, const char *end)
{
	u64 calls = 0;

	for (const char *next; (next = memchr(rows, '\n', end - rows)); rows = next + 1) {
		if (*rows != 'i')
			continue;
		while ((rows = memchr(rows, ':', next - rows)))
			calls += strtoull(++rows, NULL, 10);
	}
	return calls;
}

static int keep_intervals(void *unused, char *lines, size_t size)
{
	interval_calls += calls_in(lines, lines + size);
	fwrite(lines, 1, size, recording.intervals);
	fflush(recording.intervals);
	return 0;
}

static const char *disk_is_full(struct session *session)
{
	const char *reason;

	if (!spool_error)
		return NULL;
	reason = internf("cannot write the intervals: %s", strerror(spool_error));
	set_error("%s; free some space, or use a longer --interval", reason);
	session_warn(session, "the recording ended early");
	return reason;
}

/* Readers refuse a file whose intervals do not add up to its totals. */
static void check_intervals(struct session *session)
{
	const struct profile *profile = &session->profile;

	if (interval_calls >= profile->calls && interval_calls <= profile->calls + profile->dropped)
		return;
	drop_intervals(&recording, "some of them never reached kmag");
	session->has_failed = true;
}

static int record_here(struct session *session)
{
	int err;

	if (live_setup.interval_ns) {
		int fd = outfile_scratch(&session->file);

		if (fd < 0)
			return -1;
		recording.intervals = spool_open(fd, &spool_error);
		session->sink = keep_intervals;
		session->must_stop = disk_is_full;
		session->tick_ns = TICK_NS;
	}
	err = live_begin(&session->live, session->argv, session_setup.title);
	err = err ?: session_run(session);
	session->profile.hooked.nr = 0;
	vec_for_each(limit, &session->live.hooks.limits)
		vec_push(&session->profile.hooked, *limit);
	session_end(session);
	if (!err && recording.intervals)
		check_intervals(session);
	return err;
}

static bool is_for_guest(const struct option *option)
{
	static const char *const outside[] = { "output", "vm", "kernel", "ko", "no-resolve", NULL };

	return !option_is_named(option, outside) && !option_is_in(option, debug_options);
}

static int record_in_vm(struct session *session, const struct arguments *arguments)
{
	string_list words = {};
	struct guest guest;
	int status = session_prepare_guest(session, &guest, "record") ?:
			     session_plan_guest_hooks(session, &guest, &words);

	forward_options(&words, arguments, is_for_guest);
	add_command_words(&words, session);
	status = status ?: guest_record(&guest, &words, &recording.intervals);
	if (!session_setup.dry_run)
		status = session_read_guest(session, &guest, status, recording.intervals,
					    read_totals);
	guest_destroy(&guest);
	vec_free(&words);
	/* The guest's file is kept only for its intervals. */
	if (recording.intervals && !session->profile.interval_ns) {
		fclose(recording.intervals);
		recording.intervals = NULL;
	}
	return status;
}

static int list_hooks(char **command)
{
	struct hooks hooks = {};
	int err = recorder_preflight() ?:
					 hooks_plan(&hooks, &hook_filter, &hook_sources,
						    HOOKS_LIST | (command ? HOOKS_MAY_LOAD : 0));

	for (u32 i = 0; !err && i < hooks.chosen.nr; i++) {
		const struct traceable *function = &hooks.chosen.at[i];

		if (streq(function->module, VMLINUX))
			puts(function->name);
		else
			printf("%s [%s]\n", function->name, function->module);
	}
	fflush(stdout);
	if (!err)
		note("%s function%s would be hooked", grouped(hooks.chosen.nr).text,
		     plural(hooks.chosen.nr));
	hooks_free(&hooks);
	return err;
}

static int finish(struct session *session)
{
	int status;

	/* The outer half resolves, much faster, and does the talking. */
	if (session_setup.in_guest)
		return session_save(session, &recording);
	session_resolve(session);
	status = session_save(session, &recording);
	if (!status && !session->profile.calls)
		note("none of the hooked functions ran in that scope");
	return status;
}

static int record(const struct arguments *arguments)
{
	bool dry_run = session_setup.dry_run;
	struct session session;
	int status = session_init(&session, arguments);

	if (status)
		return status;
	if (dry_run && !session_setup.vm)
		return list_hooks(session.argv);
	if ((chains || hook_filter.under.nr) && !live_setup.chain_entries)
		live_setup.chain_entries = KMAG_CHAINS_DEFAULT;

	recording.profile = &session.profile;
	/* First, so that a bad name does not cost a recording. */
	if (open_recording(&session.file, dry_run ? "-" : output))
		return -1;
	status = session_setup.vm ? record_in_vm(&session, arguments) : record_here(&session);
	if (!status && !dry_run)
		status = finish(&session);

	if (recording.intervals)
		fclose(recording.intervals);
	session_free(&session);
	return status;
}

const struct verb record_verb = {
	.name = "record",
	.synopsis = "[-- COMMAND...]",
	.summary = "Count the kernel's calls for a command, a process or the whole system",
	.options =
		(const struct option_group[]){
			{ "Recording", options }, { "", session_options }, LIVE_OPTIONS, {} },
	.takes_command = true,
	.run = record,
};
