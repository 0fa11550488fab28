// SPDX-License-Identifier: GPL-2.0-only
/* The work of "kmag record": counts calls, spools the intervals, and saves the snapshot. */
#include "record/device-recorder.h"
#include "record/record-counts.h"
#include "record/session-vm.h"
#include "record/triggers.h"
#include "snapshot/read.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/spool.h"
#include "util/text.h"

#define TICK_NS (50 * NSEC_PER_MSEC)

/* The intervals are spooled to disk, so that memory use does not grow with time. */
struct count_run {
	struct session session;
	struct pending_snapshot snapshot;
	int spool_error; /* an errno, or 0 */
	u64 interval_calls; /* the sum of all spooled intervals */
};

/* Adds up the ID:CALLS fields of "interval" rows. "series" rows are skipped: names have colons too. */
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

static int spool_intervals(void *context, char *lines, size_t size)
{
	struct count_run *run = context;

	run->interval_calls += calls_in(lines, lines + size);
	fwrite(lines, 1, size, run->snapshot.intervals);
	fflush(run->snapshot.intervals);
	return 0;
}

static const char *must_stop(struct session *session)
{
	const struct count_run *run = session->context;
	const char *reason;

	if (session->options->attach.setup.flight.entries &&
	    recorder_is_frozen(&session->attachment.recorder))
		return "the rings were frozen";
	if (!run->spool_error)
		return NULL;
	reason = internf("cannot write the intervals: %s", strerror(run->spool_error));
	set_error("%s; free some space, or use a longer --interval", reason);
	session_warn(session, "the recording ended early");
	return reason;
}

/* Readers refuse a file whose intervals do not add up to its totals, so drop such intervals. */
static void check_intervals(struct count_run *run)
{
	const struct profile *profile = &run->session.profile;

	if (run->interval_calls >= profile->calls &&
	    run->interval_calls <= profile->calls + profile->dropped)
		return;
	drop_intervals(&run->snapshot, "some of them never reached kmag");
	run->session.has_failed = true;
}

static int record_here(struct count_run *run)
{
	struct session *session = &run->session;
	int err;

	if (session->options->attach.setup.interval_ns) {
		int fd = outfile_scratch(&session->file);

		if (fd < 0)
			return -1;
		run->snapshot.intervals = spool_open(fd, &run->spool_error);
		session->sink = spool_intervals;
	}
	if (session->sink || session->options->attach.setup.flight.entries) {
		session->context = run;
		session->must_stop = must_stop;
		session->tick_ns = TICK_NS;
	}
	err = session_attach(session);
	err = err ?: session_run(session);
	name_trigger_syscall(&session->profile.flight.trigger);
	session->profile.hooked.nr = 0;
	vec_for_each(limit, &session->attachment.hooks.limits)
		vec_push(&session->profile.hooked, *limit);
	session_detach(session);
	if (!err && run->snapshot.intervals)
		check_intervals(run);
	return err;
}

static int record_in_vm(struct count_run *run, const string_list *guest_options)
{
	struct session *session = &run->session;
	FILE **guest_file = &run->snapshot.intervals;
	__autofree string_list words = {};
	struct guest guest;
	int status = session_prepare_guest(session, &guest, "record");

	status = status ?: session_plan_guest_hooks(session, &guest, &words);
	add_guest_words(&words, guest_options, session->options->command);
	status = status ?: guest_record(&guest, &words, guest_file);
	if (status > 0 && !*guest_file && (*guest_file = guest_last_words(&guest))) {
		note("the recording has the last calls that the guest printed as it died");
		status = 0;
	}
	if (!session->options->dry_run)
		status = session_read_guest(session, &guest, status, *guest_file, read_totals);
	guest_destroy(&guest);
	/* The guest's file stays open only if it has intervals to copy. */
	if (*guest_file && !session->profile.interval_ns) {
		fclose(*guest_file);
		*guest_file = NULL;
	}
	return status;
}

static int resolve_and_save(struct count_run *run, saved_fn *saved)
{
	struct session *session = &run->session;
	int status;

	/* The host's kmag resolves a guest's recording, much faster, and reports on it. */
	if (session->options->in_guest)
		return session_save(session, &run->snapshot);
	session_resolve(session);
	status = session_save(session, &run->snapshot);
	if (!status && !session->profile.calls)
		note("none of the hooked functions ran in that scope");
	if (!status)
		saved(&session->profile, session->options);
	return status;
}

/*
 * Returns the verb's exit status, or an error. With --vm, @guest_options go to the guest's kmag,
 * which also carries out a dry run. For a dry run on this machine, call print_hooks() instead.
 */
int record_counts(const struct session_options *options, const string_list *guest_options,
		  saved_fn *saved)
{
	struct count_run run = { .snapshot.profile = &run.session.profile };
	int status;

	session_init(&run.session, options);
	/* Open the output first, so that a bad path is found before anything is recorded. */
	if (open_recording(&run.session.file, options->dry_run ? "-" : options->output))
		return -1;
	status = options->vm ? record_in_vm(&run, guest_options) : record_here(&run);
	if (!status && !options->dry_run)
		status = resolve_and_save(&run, saved);

	if (run.snapshot.intervals)
		fclose(run.snapshot.intervals);
	session_free(&run.session);
	return status;
}

/* Lists the functions of the running kernel that a recording would hook. */
int print_hooks(FILE *out, const struct session_options *options)
{
	struct hook_sources sources = { &options->attach.debug, options->attach.by_path };
	u32 flags = HOOKS_LIST | (options->command ? HOOKS_MAY_LOAD : 0);
	__cleanup(hooks_free) struct hooks hooks = {};
	int err = recorder_preflight();

	if (!err)
		err = hooks_plan(&hooks, &options->attach.filter, &sources, flags);
	if (err)
		return err;
	vec_for_each(function, &hooks.chosen) {
		if (streq(function->module, VMLINUX))
			fprintf(out, "%s\n", function->name);
		else
			fprintf(out, "%s [%s]\n", function->name, function->module);
	}
	fflush(out);
	note("%s function%s would be hooked", grouped(hooks.chosen.nr).text,
	     plural(hooks.chosen.nr));
	return 0;
}
