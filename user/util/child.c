// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/child.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/tempfile.h"
#include "util/text.h"

/* Is @program on the PATH? */
static bool child_exists(const char *program)
{
	const char *dir = getenv("PATH") ?: "/bin:/usr/bin";
	bool found = false;

	do {
		int len = (int)strcspn(dir, ":");
		__autofree char *path = xasprintf("%.*s%s%s", len, dir, len ? "/" : "", program);

		found = access(path, X_OK) == 0;
		dir += len;
	} while (!found && *dir++);
	return found;
}

/* Fails, naming the package to install, if the program is missing. */
int child_check(const struct child *child)
{
	if (child_exists(child->argv[0]))
		return 0;
	return fail("'%s' is not installed; install the package %s", child->argv[0],
		    child->package);
}

static int spawn(const struct child *child, pid_t *pid, int in, int out, int errors)
{
	posix_spawn_file_actions_t actions;
	int err;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
	err = posix_spawnp(pid, child->argv[0], &actions, NULL, (char **)child->argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return err ? fail("cannot run %s: %s", child->argv[0], strerror(err)) : 0;
}

/*
 * Reads the child's standard error from @fd to its end, and keeps the first @size - 1 bytes.
 * Returns false if the time runs out first.
 */
static bool collect_stderr(int fd, unsigned int timeout_s, char *errors_text, size_t size)
{
	u64 deadline = now_ns() + timeout_s * NSEC_PER_SEC;
	struct pollfd poller = { .fd = fd, .events = POLLIN };
	char rest[4096];
	size_t used = 0;

	while (now_ns() <= deadline) {
		bool keep = used < size - 1;
		ssize_t got;

		if (poll(&poller, 1, 250) <= 0)
			continue;
		got = keep ? read(fd, errors_text + used, size - 1 - used) :
			     read(fd, rest, sizeof(rest));
		if (got == 0)
			return true;
		if (got > 0 && keep)
			used += got;
	}
	return false;
}

static int finish(const struct child *child, pid_t pid, int errors)
{
	const char *name = child->argv[0];
	char errors_text[400] = "";
	bool ended = collect_stderr(errors, child->timeout_s, errors_text, sizeof(errors_text));
	int status = 0;

	if (!ended)
		kill(pid, SIGKILL);
	while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
		continue;

	if (!ended)
		return fail("%s was not done after %u s; %s", name, child->timeout_s,
			    child->if_slow);
	if (WIFSIGNALED(status))
		return fail("%s died: %s", name, strsignal(WTERMSIG(status)));
	if (!WEXITSTATUS(status))
		return 0;
	strreplace(errors_text, '\n', ' ');
	return fail("%s failed with status %d: %s", name, WEXITSTATUS(status), intern(errors_text));
}

static void copy_out(int fd, FILE *output)
{
	char buffer[65536];
	ssize_t got;

	for (off_t at = 0; (got = pread(fd, buffer, sizeof(buffer), at)) > 0; at += got)
		fwrite(buffer, 1, got, output);
}

/* Runs the program on @input. Writes to @output only if the program succeeds. */
int child_run(const struct child *child, const char *input, size_t size, FILE *output)
{
	/*
	 * Use files in memory: unlike pipes they cannot deadlock, and a child may overlook that a
	 * disk is full.
	 */
	int in = tempfile_in_memory(), out = tempfile_in_memory();
	int errors[2], err;
	pid_t pid;

	if (in < 0 || out < 0 || pwrite(in, input, size, 0) != (ssize_t)size ||
	    pipe2(errors, O_CLOEXEC)) {
		err = fail("cannot prepare to run %s: %m", child->argv[0]);
	} else {
		err = spawn(child, &pid, in, out, errors[1]);
		close(errors[1]);
		err = err ?: finish(child, pid, errors[0]);
		close(errors[0]);
	}
	if (!err)
		copy_out(out, output);
	close(in);
	close(out);
	return err;
}
