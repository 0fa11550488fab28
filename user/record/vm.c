// SPDX-License-Identifier: GPL-2.0-only
#include <ftw.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "input/lines.h"
#include "record/command.h"
#include "record/running-kernel.h"
#include "record/signals.h"
#include "record/vm.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/outfile.h"
#include "util/own-paths.h"
#include "util/tempfile.h"

#define DEFAULT_KERNEL "6.12"

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	remove(path);
	return 0;
}

/*
 * Waits up to a second for a signal, and forwards it. vm.sh stops the recording on a first
 * interrupt, and kills the guest on a second. A hang-up often arrives twice, so only a key press
 * counts as a second interrupt.
 */
static void pass_on_signal(struct guest *guest, pid_t script, bool detached)
{
	bool from_terminal;
	int number = signals_wait(NSEC_PER_SEC, &from_terminal);
	bool is_key = number == SIGINT || number == SIGQUIT;

	if (!number)
		return;
	if (!detached && !from_terminal)
		kill(script, SIGTERM);
	if (detached && (!guest->signal || (is_key && from_terminal)))
		kill(-script, SIGINT);
	guest->signal = guest->signal ?: number;
}

/* @argv[0] is the script's path within kmag's tree. */
static int run_script(struct guest *guest, const char **argv, u32 flags)
{
	struct command script;

	argv[0] = source_file(argv[0]);
	if (!argv[0])
		return fail(
			"--vm needs kmag's scripts and sources; run 'make install', or the kmag in build/bin of its source tree");
	if (command_start(&script, (char *const *)argv, -1, guest->command_flags | flags))
		return -1;
	while (!command_has_ended(&script))
		pass_on_signal(guest, script.pid, flags & COMMAND_DETACHED);
	return WIFEXITED(script.status) ? WEXITSTATUS(script.status) : EXIT_FAILURE;
}

static int fail_interrupted(const struct guest *guest)
{
	return fail("interrupted by %s, with nothing recorded", signal_name(guest->signal));
}

void guest_destroy(struct guest *guest)
{
	if (guest->dir)
		nftw(guest->dir, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	free(guest->dir);
}

/*
 * Fetches QEMU, the kernel and its debug files, for which sudo may ask for a password at the
 * terminal. The caller destroys @guest, also after a failure.
 */
int guest_prepare(struct guest *guest)
{
	int status;

	guest->dir = tempfile_make_dir();
	if (!guest->dir)
		return -1;
	status = run_script(guest,
			    (const char *[]){ "scripts/prepare-vm.sh",
					      guest->kernel ?: DEFAULT_KERNEL, guest->dir,
					      guest->verb, guest->program, NULL },
			    0);
	if (guest->signal)
		return fail_interrupted(guest);
	guest->release = first_line(internf("%s/release", guest->dir));
	guest->parameters = "enable=0";
	return status;
}

/* Adds the guest's kernel, and the modules that it starts with, to @kernel. */
void guest_add_objects(const struct guest *guest, struct profile *kernel)
{
	char *names = xstrdup(first_line(internf("%s/modules", guest->dir))), *rest = names;

	profile_add_kernel(kernel, guest->release);
	for (const char *name; (name = strtok_r(rest, " ", &rest));)
		profile_object(kernel, intern(name), 1);
	free(names);
}

/*
 * Chooses module parameters with which the saved guest has already hooked all functions in the way
 * that @setup needs; see kmag_engines_are_alike(). The tables that these parameters size are
 * never used, so they are as small as can be.
 */
void guest_keep_hooked(struct guest *guest, const struct recorder_setup *setup)
{
	guest->parameters = internf("entries=%u chain_entries=%u%s%s%s", KMAG_ENTRIES_MIN,
				    KMAG_ENTRIES_MIN, setup->chain_entries ? " chains=1" : "",
				    setup->flight.entries ? " last=1K" : "",
				    setup->engine == ENGINE_CALLBACK ? " engine=callback" : "");
}

/*
 * Chooses vm.sh's --input. vm.sh reads ahead for the command, and gets no SIGTTIN since it has its
 * own session. So it must not read a terminal whose keys may be meant for the shell, or for "|
 * less".
 */
static const char *input_kind(const struct guest *guest)
{
	int output = guest->command_flags & COMMAND_TO_STDERR ? STDERR_FILENO : STDOUT_FILENO;
	pid_t foreground = tcgetpgrp(STDIN_FILENO);
	struct stat status;

	if (!guest->program || (foreground >= 0 && foreground != getpgrp()))
		return "none";
	if (!isatty(STDIN_FILENO))
		return "pipe";
	if (isatty(output))
		return "terminal";
	return !fstat(output, &status) && S_ISFIFO(status.st_mode) ? "none" : "pipe";
}

/* Returns the console's log if the guest has printed its last calls there as it died, or NULL. */
FILE *guest_last_words(const struct guest *guest)
{
	const char *path = internf("%s/console.log", guest->dir);
	struct lines *lines = lines_open(path);
	bool found = false;
	char *line;

	if (!lines)
		return NULL;
	lines->drops_zeros = true;
	while (!found && lines_next(lines, &line) > 0)
		found = strstr(line, KMAG_CONSOLE_MARGIN KMAG_FORMAT_MAGIC);
	lines_close(lines);
	return found ? fopen(path, "re") : NULL;
}

/*
 * Runs "kmag VERB ARGUMENT..." in the guest, after guest_prepare(). @recording gets the file that
 * this wrote, even if it failed afterwards; or NULL.
 */
int guest_record(struct guest *guest, const string_list *arguments, FILE **recording)
{
	const char *const first[] = {
		"scripts/record-vm.sh", guest->dir, input_kind(guest), internf("%d", GUEST_CPUS),
		guest->parameters,	own_path(), guest->verb
	};
	__autofree char *path = xasprintf("%s/snap", guest->dir);
	__autofree string_list argv = {};
	int status;

	for (size_t i = 0; i < ARRAY_SIZE(first); i++)
		vec_push(&argv, first[i]);
	vec_for_each(argument, arguments)
		vec_push(&argv, *argument);
	vec_push(&argv, NULL);
	status = run_script(guest, argv.at, COMMAND_DETACHED);
	*recording = fopen(path, "re");
	guest->output_failed = access(internf("%s/.output-failed", guest->dir), F_OK) == 0;
	if (!*recording && guest->signal)
		status = fail_interrupted(guest);
	return status;
}
