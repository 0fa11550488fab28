// SPDX-License-Identifier: GPL-2.0-only
#include <ftw.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/command.h"
#include "record/machine.h"
#include "record/signals.h"
#include "record/vm.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/outfile.h"
#include "util/places.h"

#define DEFAULT_KERNEL "6.12"

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	remove(path);
	return 0;
}

/*
 * vm.sh stops the recording on a first interrupt, and ends the guest on a second. A
 * hang-up often comes twice, so only Ctrl-C counts again.
 */
static void pass_on_signal(struct guest *guest, pid_t script, bool detached)
{
	bool from_terminal;
	int number = signals_wait(NSEC_PER_SEC, &from_terminal);

	if (!number)
		return;
	if (!detached && !from_terminal)
		kill(script, SIGTERM);
	if (detached && (!guest->signal || (number == SIGINT && from_terminal)))
		kill(-script, SIGINT);
	guest->signal = guest->signal ?: number;
}

static int run_script(struct guest *guest, char *const *argv, u32 flags)
{
	struct command script;

	if (command_start(&script, argv, -1, guest->command_flags | flags))
		return -1;
	while (!command_has_ended(&script))
		pass_on_signal(guest, script.pid, flags & COMMAND_DETACHED);
	return WIFEXITED(script.status) ? WEXITSTATUS(script.status) : EXIT_FAILURE;
}

static int fail_interrupted(const struct guest *guest)
{
	return fail("interrupted by %s, with nothing recorded", signal_name(guest->signal));
}

/* @kernel may be NULL. The caller destroys @guest, also after a failure. */
int guest_create(struct guest *guest, const char *kernel, u32 command_flags)
{
	*guest = (struct guest){ source_file("scripts/record-vm.sh"), kernel ?: DEFAULT_KERNEL,
				 .command_flags = command_flags };
	if (!guest->script)
		return fail(
			"--vm needs kmag's scripts and sources; run 'make install', or the kmag in build/bin of its source tree");
	guest->dir = outfile_workspace();
	return guest->dir ? 0 : -1;
}

void guest_destroy(struct guest *guest)
{
	if (guest->dir)
		nftw(guest->dir, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	free(guest->dir);
}

/* Get QEMU, the kernel and its debug files. sudo may ask at the terminal for a password. */
int guest_release(struct guest *guest, const char **release)
{
	const char *argv[] = { guest->script, guest->kernel, guest->dir, NULL };
	int status = run_script(guest, (char *const *)argv, 0);

	if (guest->signal)
		return fail_interrupted(guest);
	if (status)
		return status;
	*release = first_line(internf("%s/release", guest->dir));
	return 0;
}

/*
 * After guest_release(), run "kmag VERB ARGUMENT...". @recording is what that wrote, even
 * if it then failed; or NULL.
 */
int guest_record(struct guest *guest, const char *verb, const string_list *arguments,
		 FILE **recording)
{
	const char *const first[] = { guest->script, guest->kernel, guest->dir, own_path(), verb };
	char *path = xasprintf("%s/snap", guest->dir);
	string_list argv = {};
	int status;

	for (size_t i = 0; i < ARRAY_SIZE(first); i++)
		vec_push(&argv, first[i]);
	vec_for_each(argument, arguments)
		vec_push(&argv, *argument);
	vec_push(&argv, NULL);
	status = run_script(guest, (char *const *)argv.at, COMMAND_DETACHED);
	*recording = fopen(path, "re");
	guest->output_failed = access(internf("%s/.output-failed", guest->dir), F_OK) == 0;
	if (!*recording && guest->signal)
		status = fail_interrupted(guest);
	vec_free(&argv);
	free(path);
	return status;
}
