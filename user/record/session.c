// SPDX-License-Identifier: GPL-2.0-only
/* Runs a recording until its command ends, its time is up or a signal arrives, and saves it. */
#include <signal.h>
#include <unistd.h>

#include "model/caption.h"
#include "record/device-recorder.h"
#include "record/session.h"
#include "record/signals.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define DEFAULT_DURATION_NS (10 * NSEC_PER_SEC)
#define PROGRESS_NS (500 * NSEC_PER_MSEC)

/* If @kernel is a build tree, or an image within one, look for its debug files in that tree. */
static void search_near_kernel(struct debug_search *search, const char *kernel)
{
	__autofree char *path = realpath(kernel, NULL);
	const char *tree = path ? intern(path) : NULL;

	for (int up = 0; tree && up <= 4 && !search->dirs.nr; up++, tree = path_dir(tree))
		if (access(internf("%s/include/config/kernel.release", tree), F_OK) == 0)
			vec_push(&search->dirs, tree);
}

/* A module's file that @command mentions, perhaps in a script, is probably being loaded. */
static void search_command(struct debug_search *search, char **command)
{
	for (char **argument = command; argument && *argument; argument++) {
		__autofree char *copy = xstrdup(*argument);
		char *rest = copy;

		for (const char *word; (word = strsep(&rest, " \t\n;&|()'\""));)
			if (*module_name_of(word) && !access(word, R_OK))
				add_once(&search->module_files, intern(word));
	}
}

/*
 * Checks @options, and fills in the defaults that depend on other options. @command may be NULL
 * or empty.
 */
int session_complete_options(struct session_options *options, char **command)
{
	struct recorder_setup *setup = &options->attach.setup;
	int err;

	options->command = command && *command ? command : NULL;
	err = recorder_choose_scope(setup, options->command, options->all);
	if (err)
		return err;
	if (options->kernel && !options->vm)
		return usage_error("--kernel goes with --vm");
	if (options->vm && (setup->pid || setup->cgroup))
		return usage_error(
			"a guest has none of this machine's processes; give --vm a command");
	if (!options->command && !options->duration_ns && !options->awaits_trigger)
		options->duration_ns = DEFAULT_DURATION_NS;
	if (options->kernel)
		search_near_kernel(&options->attach.debug, options->kernel);
	search_command(&options->attach.debug, options->command);
	return 0;
}

/* @options must be complete, and must outlive @session. */
void session_init(struct session *session, const struct session_options *options)
{
	*session = (struct session){ options, ATTACHMENT_INIT, .tick_ns = PROGRESS_NS };
}

void session_free(struct session *session)
{
	outfile_abort(&session->file);
	profile_free(&session->profile);
}

/* The caller calls session_detach(), also after a failure. */
int session_attach(struct session *session)
{
	const struct session_options *options = session->options;

	return attachment_begin(&session->attachment, &options->attach, options->command,
				options->title);
}

/*
 * Unhooks first, so that the kernel runs at full speed again as early as possible. A guest is
 * thrown away afterwards, so it skips the slow unhooking.
 */
void session_detach(struct session *session)
{
	if (session->options->in_guest)
		recorder_abandon(&session->attachment.recorder);
	attachment_end(&session->attachment);
	command_end(&session->command);
}

static void show_progress(struct session *session, u64 elapsed_ns)
{
	/* The module does not count the calls of a trace. */
	bool has_calls = !session->attachment.setup.traces;
	u64 duration_ns = session->options->duration_ns;
	struct kmag_status status;

	if (recorder_status(&session->attachment.recorder, &status))
		return;
	progress_show("%.1f %s%s: %s%s%s dropped (Ctrl-C to stop) ",
		      (double)elapsed_ns / NSEC_PER_SEC, duration_ns ? "of " : "s",
		      duration_ns ? duration_text(duration_ns).text : "",
		      has_calls ? abbreviated(status.calls).text : "", has_calls ? " calls, " : "",
		      abbreviated(status.dropped).text);
}

/* Stores the last error as a warning in the recording, whose remainder is still saved. */
void session_warn(struct session *session, const char *consequence)
{
	add_once(&session->profile.warnings, internf("%s: %s", consequence, last_error()));
	session->has_failed = true;
}

const char *signal_reason(int number)
{
	return internf("kmag got %s", signal_name(number));
}

/*
 * Logs the signal, and returns it as a reason to stop. In a guest, SIGTERM stands for any signal
 * to the host's kmag, which logs the real one.
 */
const char *stopped_by_signal(const struct session *session, int number)
{
	if (!session->options->in_guest || number != SIGTERM)
		note("stopped by %s", signal_name(number));
	return signal_reason(number);
}

/*
 * The command has ended. Returns the reason to stop, or NULL to go on with the processes that it
 * has left. A daemon may never end, so that takes a --duration. What goes into the recording omits
 * the command's name, which --title keeps out of it.
 */
static const char *after_command(struct session *session)
{
	const struct command *command = &session->command;
	u32 left = recorder_processes_left(&session->attachment.recorder);
	const char *processes = internf("%u process%s", left, left == 1 ? "" : "es");

	if (session->outlasts_command)
		return left ? NULL :
			      internf("the command %s, and the processes that it left have ended",
				      command_outcome(command));
	if (command_has_failed(command))
		note("%s %s", command->name, command_outcome(command));
	if (left && session->options->duration_ns) {
		note("%s has left %s running; the recording goes on", command->name, processes);
		session->outlasts_command = true;
		return NULL;
	}
	if (left)
		add_once(
			&session->profile.warnings,
			internf("the command left %s running, whose later calls are missing; with --duration, kmag records them too",
				processes));
	return internf("the command %s", command_outcome(command));
}

static const char *reason_to_stop(struct session *session, u64 elapsed_ns)
{
	const struct session_options *options = session->options;
	const char *reason = NULL;

	if (options->command && command_has_ended(&session->command))
		reason = after_command(session);
	if (reason)
		return reason;
	if (attached_process_has_ended(&session->attachment))
		return internf("process %u ended", options->attach.setup.pid);
	if (options->duration_ns && elapsed_ns >= options->duration_ns)
		return "the time was up";
	return session->must_stop ? session->must_stop(session) : NULL;
}

/* Drains the module's stream until the recording must end, and returns the reason. */
static const char *wait_for_end(struct session *session)
{
	u64 start = now_ns(), shown = 0, duration_ns = session->options->duration_ns;
	bool progress = !session->options->command && isatty(STDERR_FILENO);

	for (;;) {
		u64 elapsed = now_ns() - start, nap = session->tick_ns;
		const char *reason = reason_to_stop(session, elapsed);
		int number;

		if (reason)
			return reason;
		if (progress && elapsed >= shown) {
			show_progress(session, elapsed);
			shown = elapsed + PROGRESS_NS;
		}
		number = signals_wait(duration_ns ? MIN(nap, duration_ns - elapsed) : nap, NULL);
		if (number)
			return stopped_by_signal(session, number);
		if (recorder_drain(&session->attachment.recorder, session->sink,
				   session->context)) {
			session_warn(session, "the recording ended early");
			return intern(last_error());
		}
	}
}

/* If the recording goes to standard output, the command's output must go elsewhere. */
u32 session_command_flags(const struct session *session)
{
	if (session->options->dry_run || !outfile_shares_stdout(&session->file))
		return 0;
	return COMMAND_TO_STDERR;
}

/*
 * Records, after session_attach(), and adds the module's snapshot to the profile. Fails only if
 * there is nothing to save.
 */
int session_run(struct session *session)
{
	const struct session_options *options = session->options;
	struct recorder *recorder = &session->attachment.recorder;
	struct profile *profile = &session->profile;
	int scope_fd = options->attach.setup.scope == KMAG_SCOPE_COMMAND ? recorder->fd : -1;
	u64 start = now_ns();

	if (!options->command && !options->duration_ns)
		note("recording %s until a trigger, or Ctrl-C", session->attachment.scope_text);
	else if (!options->command)
		note("recording %s for %s", session->attachment.scope_text,
		     duration_text(options->duration_ns).text);
	else if (options->in_guest)
		note("recording %s", session->attachment.scope_text);
	if (recorder_start(recorder) ||
	    (options->command && command_start(&session->command, options->command, scope_fd,
					       session_command_flags(session))))
		return -1;
	profile->scope = session->attachment.scope_text;
	profile->stop_reason = wait_for_end(session);
	profile->duration_ns = now_ns() - start; /* the module's snapshot replaces this */
	progress_clear();

	if (recorder_stop(recorder, session->sink, session->context) && !session->has_failed)
		session_warn(session, "the end of the recording may be missing");
	if (!recorder_read(recorder, profile))
		return 0;
	/* A trace is worth saving without the snapshot: its events came by the stream. */
	if (!options->attach.setup.traces)
		return -1;
	session_warn(session, "the number of dropped calls is unknown");
	return 0;
}

/* Adds source files to the profile. A failure is only logged: the recording is worth keeping. */
void session_resolve(struct session *session)
{
	const struct session_options *options = session->options;
	const char *missing;

	if (options->no_resolve)
		return;
	if (options->vm)
		note("looking up source files");
	if (debuginfo_resolve(&session->profile, &options->attach.debug, true, &missing))
		note("the recording will have no source files: %s", last_error());
	else if (missing)
		note("the recording will lack %s, because there is %s",
		     profile_lacks(&session->profile), missing);
}

/* Returns the verb's exit status, or an error. */
int session_save(struct session *session, struct pending_snapshot *snapshot)
{
	int status = session->options->in_guest ? save_for_host(&session->file, snapshot) :
						  save_recording(&session->file, snapshot);

	return status ?: session->has_failed ? EXIT_FAILURE : 0;
}
