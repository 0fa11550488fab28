// SPDX-License-Identifier: GPL-2.0-only
#include <ftw.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/command.h"
#include "record/machine.h"
#include "record/vm.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/places.h"

#define DEFAULT_KERNEL "6.12"

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	remove(path);
	return 0;
}

static int run_script(char *const *argv)
{
	struct command script;

	if (command_start(&script, argv, -1))
		return -1;
	/* A terminal's interrupt reaches the script by itself. */
	while (!command_has_ended(&script))
		if (signals_wait(NSEC_PER_SEC) == SIGNAL_FROM_PROCESS)
			kill(script.pid, SIGTERM);
	return WIFEXITED(script.status) ? WEXITSTATUS(script.status) : EXIT_FAILURE;
}

/* @kernel may be NULL. The caller destroys @guest, also after a failure. */
int guest_create(struct guest *guest, const char *kernel)
{
	char *dir;

	*guest = (struct guest){ source_file("scripts/record-vm.sh"), kernel ?: DEFAULT_KERNEL };
	if (!guest->script)
		return fail(
			"--vm needs kmag's scripts and sources; run 'make install', or the kmag in build/bin of its source tree");
	dir = xasprintf("%s/kmag-XXXXXX", temp_dir());
	guest->dir = mkdtemp(dir);
	if (guest->dir)
		return 0;
	free(dir);
	return fail("cannot make a directory in %s: %m", temp_dir());
}

void guest_destroy(struct guest *guest)
{
	if (guest->dir)
		nftw(guest->dir, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	free(guest->dir);
}

/* Get the kernel and its debug files, and boot nothing. */
int guest_release(struct guest *guest, const char **release)
{
	const char *argv[] = { guest->script, guest->kernel, guest->dir, NULL };
	int status = run_script((char *const *)argv);

	if (status)
		return status;
	*release = first_line(internf("%s/release", guest->dir));
	return 0;
}

/* Run "kmag VERB ARGUMENT...". @recording is what that wrote, or NULL if it wrote nothing. */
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
	status = run_script((char *const *)argv.at);
	*recording = status ? NULL : fopen(path, "re");
	vec_free(&argv);
	free(path);
	return status;
}
