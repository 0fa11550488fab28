// SPDX-License-Identifier: GPL-2.0-only
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/live.h"
#include "cmd/save.h"
#include "read/read.h"
#include "record/command.h"
#include "record/vm.h"
#include "render/render.h"
#include "util/intern.h"
#include "util/text.h"

#define DEFAULT_DURATION_NS (10 * NSEC_PER_SEC)
#define TICK_NS (50 * NSEC_PER_MSEC)
#define PROGRESS_NS (500 * NSEC_PER_MSEC)

static const char *output = DEFAULT_RECORDING, *kernel;
static bool chains, all, dry_run, vm, in_guest, no_resolve;
static u64 duration_ns;

/* clang-format off */
static const struct option options[] = {
	{ "output", 'o', "FILE", parse_string, &output, "where to write (" DEFAULT_RECORDING ")" },
	{ "duration", 'd', "TIME", parse_duration, &duration_ns,
	  "how long: 500ms, 5s, 2m (10s, or while COMMAND runs)" },
	{ "interval", 0, "TIME", parse_interval, &live_setup.interval_ns,
	  "also keep the counts of each interval: 100ms" },
	{ "chains", 0, NULL, parse_flag, &chains, "count each call under its whole path, and hand-offs" },
	{ "chain-entries", 0, "N", parse_entries, &live_setup.chain_entries,
	  "distinct chains in all (262144); implies --chains" },
	{ "under", 0, "GLOB,...", parse_list, &selection.under,
	  "only what runs beneath these functions; implies --chains" },
	{ "all", 'a', NULL, parse_flag, &all, "the whole system, while COMMAND runs" },
	{ "dry-run", 0, NULL, parse_flag, &dry_run, "only list what would be hooked" },
	{ "no-resolve", 0, NULL, parse_flag, &no_resolve, "do not look up and store source files" },
	{ "vm", 0, NULL, parse_flag, &vm, "in a throwaway QEMU guest; needs no root" },
	{ "kernel", 0, "KERNEL", parse_string, &kernel,
	  "for --vm: an image, a build tree, or 6.1 or 6.12 (6.12)" },
	{ "record-time", 0, "SECONDS", parse_duration, &duration_ns, "the same as --duration" },
	/* The inner half of --vm. */
	{ "in-guest", 0, NULL, parse_flag, &in_guest },
	{},
};
/* clang-format on */

struct session {
	struct live live;
	struct command command;
	struct outfile file;
	struct profile profile;
	FILE *intervals; /* on disk, so that memory does not grow with time */
};

static int keep_intervals(void *context, char *lines, size_t size)
{
	struct session *session = context;

	if (fwrite(lines, 1, size, session->intervals) == size && !fflush(session->intervals))
		return 0;
	return fail(
		"cannot write the intervals for %s: %m; free some space, or use a longer --interval",
		output);
}

static void show_progress(struct recorder *recorder, u64 elapsed_ns)
{
	struct kmag_status status;

	if (recorder_status(recorder, &status))
		return;
	fprintf(stderr, "\rkmag: %.1f of %s: %s calls, %s dropped (Ctrl-C to stop) \033[K",
		(double)elapsed_ns / NSEC_PER_SEC, duration_text(duration_ns).text,
		abbreviated(status.calls).text, abbreviated(status.dropped).text);
}

/* Until the command ends, the time is up, or the user has had enough. */
static int wait_for_end(struct session *session)
{
	bool progress = !session->command.name && isatty(STDERR_FILENO);
	u64 start = now_ns(), shown = 0;
	int err = 0;

	while (!err && !live_process_has_ended() &&
	       !(session->command.name && command_has_ended(&session->command))) {
		u64 elapsed = now_ns() - start, nap = session->intervals ? TICK_NS : PROGRESS_NS;

		if (duration_ns && elapsed >= duration_ns)
			break;
		if (progress && elapsed >= shown) {
			show_progress(&session->live.recorder, elapsed);
			shown = elapsed + PROGRESS_NS;
		}
		if (signals_wait(duration_ns ? MIN(nap, duration_ns - elapsed) : nap))
			break;
		err = recorder_drain(&session->live.recorder, keep_intervals, session);
	}
	if (progress)
		fputs("\r\033[K", stderr);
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

static int count(struct session *session, char **command)
{
	struct recorder *recorder = &session->live.recorder;
	int joins = live_setup.scope == KMAG_SCOPE_COMMAND ? recorder->fd : -1;
	struct profile *profile = &session->profile;

	if (!command)
		note("recording %s for %s", session->live.scope, duration_text(duration_ns).text);
	if (recorder_start(recorder) ||
	    (command && command_start(&session->command, command, joins)) ||
	    wait_for_end(session) || recorder_stop(recorder, keep_intervals, session) ||
	    recorder_read(recorder, profile))
		return -1;
	report_command(&session->command);

	profile->scope = session->live.scope;
	profile->hooked.nr = 0;
	vec_for_each(limit, &session->live.hooks.limits)
		vec_push(&profile->hooked, *limit);
	return 0;
}

static int record_here(struct session *session, char **command)
{
	int err;

	if (live_setup.interval_ns && !(session->intervals = outfile_scratch(&session->file)))
		return -1;
	err = live_begin(&session->live, command) ?: count(session, command);
	/* The kernel gets its speed back before anything else is done. */
	live_end(&session->live);
	command_end(&session->command);
	return err;
}

/* A build tree has the debug files of its kernel. */
static void search_near_kernel(void)
{
	char *path = kernel && !debug_search.dirs.nr ? realpath(kernel, NULL) : NULL;
	const char *tree = path ? intern(path) : NULL;

	for (int up = 0; tree && up <= 4 && !debug_search.dirs.nr; up++, tree = path_dir(tree))
		if (access(internf("%s/include/config/kernel.release", tree), F_OK) == 0)
			vec_push(&debug_search.dirs, tree);
	free(path);
}

static int record_in_vm(struct session *session, const struct arguments *arguments)
{
	static const char *const outside[] = { "output", "vm", "kernel", "ko", "no-resolve", NULL };
	string_list words = forward_options(arguments, outside);
	struct lines *lines;
	int status;

	search_near_kernel();
	vec_for_each(dir, &debug_search.dirs)
		vec_push(&words, internf("--debug-dir=%s", *dir));
	vec_push(&words, "--");
	for (char **word = arguments->command; word && *word; word++)
		vec_push(&words, *word);

	signals_hold();
	status = vm_record(kernel ?: VM_DEFAULT_KERNEL, &words, &session->intervals);
	vec_free(&words);
	if (status || dry_run)
		return status;
	if (!session->intervals)
		return fail("the guest left no recording");

	lines = lines_from_fd(dup(fileno(session->intervals)), "the guest's recording");
	status = read_totals(lines, &session->profile);
	lines_close(lines);
	return status;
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

/* Whatever is wrong with the debug files, the recording is worth keeping. */
static void resolve(struct profile *profile)
{
	const char *missing;

	if (debuginfo_resolve(profile, &debug_search, true, &missing))
		note("the recording will have no source files: %s", last_error());
	else if (missing)
		note("the recording will lack some source files, because there is %s", missing);
}

static int finish(struct session *session)
{
	/* The outer half resolves, much faster, and does the talking. */
	if (in_guest) {
		render_snapshot(session->file.stream, &session->profile, session->intervals);
		return outfile_commit(&session->file);
	}
	if (!no_resolve)
		resolve(&session->profile);
	if (save_recording(&session->file, &session->profile, session->intervals))
		return -1;
	if (!session->profile.calls)
		note("none of the hooked functions ran in that scope");
	return 0;
}

static int record(const struct arguments *arguments)
{
	char **command = arguments->command && *arguments->command ? arguments->command : NULL;
	struct session session = {};
	int status = live_choose_scope(command, all);

	if (status)
		return status;
	if (kernel && !vm)
		return usage_error("--kernel goes with --vm");
	if (vm && (live_setup.pid || live_setup.cgroup))
		return usage_error(
			"a guest has none of this machine's processes; give --vm a command");
	if (dry_run && !vm)
		return list_hooks(command);
	if ((chains || selection.under.nr) && !live_setup.chain_entries)
		live_setup.chain_entries = KMAG_CHAINS_DEFAULT;
	if (!command && !duration_ns)
		duration_ns = DEFAULT_DURATION_NS;

	/* First, so that a bad name does not cost a recording. */
	if (outfile_open(&session.file, dry_run ? "-" : output))
		return -1;
	status = vm ? record_in_vm(&session, arguments) : record_here(&session, command);
	if (!status && !dry_run)
		status = finish(&session);

	outfile_abort(&session.file);
	if (session.intervals)
		fclose(session.intervals);
	profile_free(&session.profile);
	return status;
}

const struct verb record_verb = {
	.name = "record",
	.synopsis = "[-- COMMAND...]",
	.summary = "Count the kernel's calls for a command, a process or the whole system",
	.options = (const struct option_group[]){ { "Recording", options }, LIVE_OPTIONS, {} },
	.takes_command = true,
	.run = record,
};
