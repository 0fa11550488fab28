// SPDX-License-Identifier: GPL-2.0-only
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/session.h"
#include "util/clock.h"
#include "util/intern.h"
#include "util/text.h"

#define DEFAULT_DURATION_NS (10 * NSEC_PER_SEC)
#define PROGRESS_NS (500 * NSEC_PER_MSEC)

struct session_options session_setup;

/* clang-format off */
const struct option session_options[] = {
	{ "duration", 'd', "TIME", parse_duration, &session_setup.duration_ns,
	  "end after this long: 500ms, 5s, 2m (10s, or with COMMAND)" },
	{ "all", 'a', NULL, parse_flag, &session_setup.all, "the whole system, while COMMAND runs" },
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

static bool has_ended(struct session *session)
{
	return live_process_has_ended() ||
	       (session->argv && command_has_ended(&session->command)) ||
	       (session->is_full && session->is_full(session));
}

/* Until the command ends, the time is up, or the user has had enough. */
static int wait_for_end(struct session *session)
{
	u64 start = now_ns(), shown = 0, duration_ns = session_setup.duration_ns;
	bool progress = !session->argv && isatty(STDERR_FILENO);
	int err = 0;

	while (!err && !has_ended(session)) {
		u64 elapsed = now_ns() - start, nap = session->tick_ns;

		if (duration_ns && elapsed >= duration_ns)
			break;
		if (progress && elapsed >= shown) {
			show_progress(&session->live.recorder, elapsed);
			shown = elapsed + PROGRESS_NS;
		}
		if (signals_wait(duration_ns ? MIN(nap, duration_ns - elapsed) : nap))
			break;
		err = recorder_drain(&session->live.recorder, session->sink, session->context);
	}
	progress_clear();
	return err;
}

static void report_command(const struct command *command)
{
	if (WIFSIGNALED(command->status))
		note("%s was ended by a signal: %s", command->name,
		     strsignal(WTERMSIG(command->status)));
	else if (WEXITSTATUS(command->status))
		note("%s exited with status %d", command->name, WEXITSTATUS(command->status));
}

/* After live_begin(). Adds the module's snapshot to the session's profile. */
int session_run(struct session *session)
{
	struct recorder *recorder = &session->live.recorder;
	int joins = live_setup.scope == KMAG_SCOPE_COMMAND ? recorder->fd : -1;

	if (!session->argv)
		note("recording %s for %s", session->live.scope,
		     duration_text(session_setup.duration_ns).text);
	if (recorder_start(recorder) ||
	    (session->argv && command_start(&session->command, session->argv, joins)) ||
	    wait_for_end(session) || recorder_stop(recorder, session->sink, session->context) ||
	    recorder_read(recorder, &session->profile))
		return -1;
	report_command(&session->command);
	session->profile.scope = session->live.scope;
	return 0;
}

/* The kernel gets its speed back before anything else is done. */
void session_end(struct session *session)
{
	live_end(&session->live);
	command_end(&session->command);
}

/* Whatever is wrong with the debug files, the recording is worth keeping. */
void session_resolve(struct session *session)
{
	const char *missing;

	if (session_setup.no_resolve)
		return;
	if (debuginfo_resolve(&session->profile, &debug_search, true, &missing))
		note("the recording will have no source files: %s", last_error());
	else if (missing)
		note("the recording will lack some source files, because there is %s", missing);
}

void session_free(struct session *session)
{
	outfile_abort(&session->file);
	profile_free(&session->profile);
}

/* A build tree has the debug files of its kernel. */
void search_near_kernel(void)
{
	const char *kernel = session_setup.kernel;
	char *path = kernel && !debug_search.dirs.nr ? realpath(kernel, NULL) : NULL;
	const char *tree = path ? intern(path) : NULL;

	for (int up = 0; tree && up <= 4 && !debug_search.dirs.nr; up++, tree = path_dir(tree))
		if (access(internf("%s/include/config/kernel.release", tree), F_OK) == 0)
			vec_push(&debug_search.dirs, tree);
	free(path);
}

/* For the kmag in a guest. */
void add_command_words(string_list *words, const struct session *session)
{
	vec_push(words, "--");
	for (char **word = session->argv; word && *word; word++)
		vec_push(words, *word);
}

/* In place of the session's profile. @recording, which may be NULL, stays open. */
int session_read_guest(struct session *session, FILE *recording,
		       int (*reader)(struct lines *lines, struct profile *profile))
{
	struct lines *lines;
	int err;

	if (!recording)
		return fail("the guest left no recording");
	profile_free(&session->profile);
	lines = lines_from_fd(dup(fileno(recording)), "the guest's recording");
	err = reader(lines, &session->profile);
	lines_close(lines);
	return err;
}
