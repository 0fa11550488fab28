// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "cmd/save.h"
#include "cmd/session.h"
#include "read/read.h"
#include "record/vm.h"
#include "render/render.h"
#include "util/intern.h"
#include "util/text.h"

#define TICK_NS (50 * NSEC_PER_MSEC)

static const char *output = DEFAULT_RECORDING;
static bool chains;

/* On disk, so that memory does not grow with time. */
static FILE *intervals;

/* clang-format off */
static const struct option options[] = {
	{ "output", 'o', "FILE", parse_string, &output, "where to write (" DEFAULT_RECORDING ")" },
	{ "interval", 0, "TIME", parse_interval, &live_setup.interval_ns,
	  "also keep the counts of each interval, such as 100ms" },
	{ "chains", 0, NULL, parse_flag, &chains, "count each call under its whole path, and hand-offs" },
	{ "chain-entries", 0, "N", parse_entries, &live_setup.chain_entries,
	  "distinct chains in all (262144); implies --chains" },
	{ "under", 0, "GLOB,...", parse_list, &selection.under,
	  "only what runs beneath these functions; implies --chains" },
	{ "record-time", 0, "SECONDS", parse_duration, &session_setup.duration_ns,
	  "kernel-magnifier's name for --duration" },
	{},
};
/* clang-format on */

static int keep_intervals(void *unused, char *lines, size_t size)
{
	if (fwrite(lines, 1, size, intervals) == size && !fflush(intervals))
		return 0;
	return fail(
		"cannot write the intervals for %s: %m; free some space, or use a longer --interval",
		output);
}

static int record_here(struct session *session)
{
	int err;

	if (live_setup.interval_ns) {
		intervals = outfile_scratch(&session->file);
		if (!intervals)
			return -1;
		session->sink = keep_intervals;
		session->tick_ns = TICK_NS;
	}
	err = live_begin(&session->live, session->argv) ?: session_run(session);
	session->profile.hooked.nr = 0;
	vec_for_each(limit, &session->live.hooks.limits)
		vec_push(&session->profile.hooked, *limit);
	session_end(session);
	return err;
}

static bool is_for_guest(const struct option *option)
{
	static const char *const outside[] = { "output", "vm", "kernel", "ko", "no-resolve", NULL };

	return !option_is_named(option, outside);
}

static int record_in_vm(struct session *session, const struct arguments *arguments)
{
	string_list words = {};
	struct guest guest;
	int status;

	forward_options(&words, arguments, is_for_guest);
	search_near_kernel();
	vec_for_each(dir, &debug_search.dirs)
		vec_push(&words, internf("--debug-dir=%s", *dir));
	add_command_words(&words, session);

	signals_hold();
	status = guest_create(&guest, session_setup.kernel) ?:
			 guest_record(&guest, "record", &words, &intervals);
	guest_destroy(&guest);
	vec_free(&words);
	if (status || session_setup.dry_run)
		return status;
	return session_read_guest(session, intervals, read_totals);
}

static int list_hooks(char **command)
{
	struct hooks hooks = {};
	int err = recorder_preflight() ?:
					 hooks_plan(&hooks, &selection, &debug_search,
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
	/* The outer half resolves, much faster, and does the talking. */
	if (session_setup.in_guest) {
		render_snapshot(session->file.stream, &session->profile, intervals);
		return outfile_commit(&session->file);
	}
	session_resolve(session);
	if (save_recording(&session->file, &session->profile, intervals))
		return -1;
	if (!session->profile.calls)
		note("none of the hooked functions ran in that scope");
	return 0;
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
	if ((chains || selection.under.nr) && !live_setup.chain_entries)
		live_setup.chain_entries = KMAG_CHAINS_DEFAULT;

	/* First, so that a bad name does not cost a recording. */
	if (outfile_open(&session.file, dry_run ? "-" : output))
		return -1;
	status = session_setup.vm ? record_in_vm(&session, arguments) : record_here(&session);
	if (!status && !dry_run)
		status = finish(&session);

	if (intervals)
		fclose(intervals);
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
