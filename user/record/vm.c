// SPDX-License-Identifier: GPL-2.0-only
/* Recording in a guest, by way of scripts/record-vm.sh. */
#include <ftw.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/command.h"
#include "record/vm.h"
#include "util/error.h"
#include "util/places.h"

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

/**
 * vm_record - run "kmag record" in a guest
 * @arguments: for that command
 * @recording: returns what it wrote, or NULL if it wrote nothing
 *
 * Return: -1, or the exit status of the script, which has said why if it failed.
 */
int vm_record(const char *kernel, const string_list *arguments, FILE **recording)
{
	const char *script = source_file("scripts/record-vm.sh");
	char *dir = xasprintf("%s/kmag-XXXXXX", temp_dir()), *path;
	string_list argv = {};
	int status;

	if (!script || !mkdtemp(dir)) {
		free(dir);
		return script ?
			       fail("cannot make a directory in %s: %m", temp_dir()) :
			       fail("--vm needs kmag's scripts and sources; run 'make install', or the kmag in build/bin of its source tree");
	}

	vec_push(&argv, script);
	vec_push(&argv, kernel);
	vec_push(&argv, dir);
	vec_push(&argv, own_path());
	vec_for_each(argument, arguments)
		vec_push(&argv, *argument);
	vec_push(&argv, NULL);
	status = run_script((char *const *)argv.at);

	path = xasprintf("%s/snap", dir);
	*recording = status ? NULL : fopen(path, "re");
	nftw(dir, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	vec_free(&argv);
	free(path);
	free(dir);
	return status;
}
