// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <unistd.h>

#include "record/session.h"
#include "record/signals.h"
#include "util/clock.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define DEFAULT_DURATION_NS (10 * NSEC_PER_SEC)
#define PROGRESS_NS (500 * NSEC_PER_MSEC)
#define MAX_TITLE 200

struct session_options session_setup;

static int parse_title(const char *text, void *result)
{
	if (strlen(text) > MAX_TITLE)
		return fail("expected at most %d bytes", MAX_TITLE);
	return parse_string(text, result);
}

/* clang-format off */
const struct option session_options[] = {
	{ "duration", 'd', "TIME", parse_duration, &session_setup.duration_ns,
	  "end after this long: 500ms, 5s, 2m (10s, or with COMMAND)" },
	{ "all", 'a', NULL, parse_flag, &session_setup.all, "the whole system, while COMMAND runs" },
	{ "title", 0, "TEXT", parse_title, &session_setup.title,
	  "what the recording and its pictures call this run (the program's name)" },
	{ "dry-run", 0, NULL, parse_flag, &session_setup.dry_run, "only list what would be hooked" },
	{ "no-resolve", 0, NULL, parse_flag, &session_setup.no_resolve,
	  "do not look up and store source files" },
	{ "vm", 0, NULL, parse_flag, &session_setup.vm, "in a throwaway QEMU guest; needs no root" },
	{ "kernel", 0, "KERNEL", parse_string, &session_setup.kernel,
	  "for --vm: an image, a build tree, or 6.1, 6.12, 6.12-rt or 7.x (6.12)" },
	{ "in-guest", 0, NULL, parse_flag, &session_setup.in_guest },
	{},
};
/* clang-format on */

int session_init(struct session *session, const struct arguments *arguments)
{
	char **argv = arguments->command && *arguments->command ? arguments->command : NULL;
	int err = live_choose_scope(argv, session_setup.all);

	*session = (struct session){ argv, .live.recorder.fd = -1, .tick_ns = PROGRESS_NS };
	if (err)
		return err;
	if (session_setup.kernel && !session_setup.vm)
		return usage_error("--kernel goes with --vm");
	if (session_setup.vm && (live_setup.pid || live_setup.cgroup))
		return usage_error(
			"a guest has none of this machine's processes; give --vm a command");
	if (!argv && !session_setup.duration_ns)
		session_setup.duration_ns = DEFAULT_DURATION_NS;
	return 0;
}

static void show_progress(struct recorder *recorder, u64 elapsed_ns)
{
	struct kmag_status status;

	if (recorder_status(recorder, &status))
		return;
	/* A tracer's calls are in no table. */
	progress_show("%.1f of %s: %s%s%s dropped (Ctrl-C to stop) ",
		      (double)elapsed_ns / NSEC_PER_SEC,
		      duration_text(session_setup.duration_ns).text,
		      live_setup.traces ? "" : abbreviated(status.calls).text,
		      live_setup.traces ? "" : " calls, ", abbreviated(status.dropped).text);
}

/* The last error has cost part of the recording. The rest is saved, with a warning. */
void session_warn(struct session *session, const char *consequence)
{
	add_once(&session->profile.warnings, internf("%s: %s", consequence, last_error()));
	session->has_failed = true;
}

const char *signal_reason(int number)
{
	return internf("kmag got %s", signal_name(number));
}

/* A guest gets each of the host's signals as SIGTERM, so the host names that one. */
const char *stopped_by_signal(int number)
{
	if (!session_setup.in_guest || number != SIGTERM)
		note("stopped by %s", signal_name(number));
	return signal_reason(number);
}

static const char *reason_to_stop(struct session *session, u64 elapsed_ns)
{
	struct command *command = &session->command;

	if (session->argv && command_has_ended(command)) {
		if (command_has_failed(command))
			note("%s %s", command->name, command_outcome(command));
		/* Not by its name, which --title keeps out of the recording. */
		return internf("the command %s", command_outcome(command));
	}
	if (live_process_has_ended())
		return internf("process %u ended", live_setup.pid);
	if (session_setup.duration_ns && elapsed_ns >= session_setup.duration_ns)
		return "the time was up";
	return session->must_stop ? session->must_stop(session) : NULL;
}

/* Until the command ends, the time is up, or the user has had enough. Returns which. */
static const char *wait_for_end(struct session *session)
{
	u64 start = now_ns(), shown = 0, duration_ns = session_setup.duration_ns;
	bool progress = !session->argv && isatty(STDERR_FILENO);

	for (;;) {
		u64 elapsed = now_ns() - start, nap = session->tick_ns;
		const char *reason = reason_to_stop(session, elapsed);
		int number;

		if (reason)
			return reason;
		if (progress && elapsed >= shown) {
			show_progress(&session->live.recorder, elapsed);
			shown = elapsed + PROGRESS_NS;
		}
		number = signals_wait(duration_ns ? MIN(nap, duration_ns - elapsed) : nap, NULL);
		if (number)
			return stopped_by_signal(number);
		if (recorder_drain(&session->live.recorder, session->sink, session->context)) {
			session_warn(session, "the recording ended early");
			return intern(last_error());
		}
	}
}

u32 command_flags(const struct session *session)
{
	if (session_setup.dry_run || !outfile_shares_stdout(&session->file))
		return 0;
	return COMMAND_TO_STDERR;
}

/* After live_begin(). Adds the module's snapshot to the profile. Fails if there is nothing to save. */
int session_run(struct session *session)
{
	struct recorder *recorder = &session->live.recorder;
	struct profile *profile = &session->profile;
	int joins = live_setup.scope == KMAG_SCOPE_COMMAND ? recorder->fd : -1;
	u64 start = now_ns();

	if (!session->argv)
		note("recording %s for %s", session->live.scope,
		     duration_text(session_setup.duration_ns).text);
	else if (session_setup.in_guest)
		note("recording %s", session->live.scope);
	if (recorder_start(recorder) ||
	    (session->argv &&
	     command_start(&session->command, session->argv, joins, command_flags(session))))
		return -1;
	profile->scope = session->live.scope;
	profile->stop_reason = wait_for_end(session);
	profile->duration_ns = now_ns() - start; /* until the module gives its own */
	progress_clear();

	if (recorder_stop(recorder, session->sink, session->context) && !session->has_failed)
		session_warn(session, "the end of the recording may be missing");
	if (!recorder_read(recorder, profile))
		return 0;
	/* A trace's events are here already. */
	if (!live_setup.traces)
		return -1;
	session_warn(session, "the number of dropped calls is unknown");
	return 0;
}

/* The kernel gets its speed back before anything else is done, unless it is thrown away. */
void session_end(struct session *session)
{
	if (session_setup.in_guest)
		recorder_abandon(&session->live.recorder);
	live_end(&session->live);
	command_end(&session->command);
}

/* Whatever is wrong with the debug files, the recording is worth keeping. */
void session_resolve(struct session *session)
{
	const char *missing;

	if (session_setup.no_resolve)
		return;
	if (session_setup.vm)
		note("looking up source files");
	if (debuginfo_resolve(&session->profile, &debug_search, true, &missing))
		note("the recording will have no source files: %s", last_error());
	else if (missing)
		note("the recording will lack some source files, because there is %s", missing);
}

/* Returns the verb's status. */
int session_save(struct session *session, struct recording *recording)
{
	int status = session_setup.in_guest ? save_for_host(&session->file, recording) :
					      save_recording(&session->file, recording);

	return status ?: session->has_failed ? EXIT_FAILURE : 0;
}

void session_free(struct session *session)
{
	outfile_abort(&session->file);
	profile_free(&session->profile);
}
