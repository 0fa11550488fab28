// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/child.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/tempfile.h"
#include "util/text.h"

#define ERRORS_KEPT 399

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

static void release(struct child_process *process)
{
	close(process->in);
	close(process->out);
	close(process->errors);
	*process = (struct child_process){};
}

/* Returns the wait status. */
static int reap(pid_t pid)
{
	int status = 0;

	while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
		continue;
	return status;
}

/* A program that starts slowly can do so while its input is being made. */
int child_start(struct child_process *process, const struct child *child)
{
	/* The output goes to memory, since a child may overlook that a disk is full. */
	int out = tempfile_in_memory(), in[2] = { -1, -1 }, errors[2] = { -1, -1 };
	pid_t pid = 0;
	int err;

	/* Unlike a pipe, a socket can be written without the risk of SIGPIPE. */
	if (out < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, in) ||
	    pipe2(errors, O_CLOEXEC))
		err = fail("cannot prepare to run %s: %m", child->argv[0]);
	else
		err = spawn(child, &pid, in[0], out, errors[1]);
	close(in[0]);
	close(errors[1]);
	*process = (struct child_process){ pid, in[1], out, errors[0] };
	if (err)
		release(process);
	return err;
}

/* Ends a child that has got no input. Does nothing unless @process has been started. */
void child_cancel(struct child_process *process)
{
	if (!process->pid)
		return;
	kill(process->pid, SIGKILL);
	reap(process->pid);
	release(process);
}

/* Sends as much as the child takes. Returns false after the last of it, or if the child is gone. */
static bool send_some(int fd, const char **input, size_t *size)
{
	ssize_t sent = send(fd, *input, *size, MSG_DONTWAIT | MSG_NOSIGNAL);

	if (sent > 0) {
		*input += sent;
		*size -= sent;
	}
	if (*size && (sent >= 0 || errno == EAGAIN))
		return true;
	shutdown(fd, SHUT_WR);
	return false;
}

/*
 * Gives the child its input, and reads its standard error to the end, of which it keeps the start.
 * Returns false if the time runs out first.
 */
static bool converse(const struct child_process *process, unsigned int timeout_s, const char *input,
		     size_t size, char errors_text[ERRORS_KEPT + 1])
{
	struct pollfd fds[] = { { process->errors, POLLIN }, { process->in, POLLOUT } };
	u64 deadline = now_ns() + timeout_s * NSEC_PER_SEC;
	char rest[4096];
	size_t used = 0;

	while (now_ns() <= deadline && (fds[0].fd >= 0 || fds[1].fd >= 0)) {
		bool keep = used < ERRORS_KEPT;
		ssize_t got;

		if (poll(fds, ARRAY_SIZE(fds), 250) <= 0)
			continue;
		if (fds[1].revents && !send_some(process->in, &input, &size))
			fds[1].fd = -1;
		if (!fds[0].revents)
			continue;
		got = keep ? read(process->errors, errors_text + used, ERRORS_KEPT - used) :
			     read(process->errors, rest, sizeof(rest));
		if (got == 0)
			fds[0].fd = -1;
		if (got > 0 && keep)
			used += got;
	}
	return fds[0].fd < 0 && fds[1].fd < 0;
}

static int finish(const struct child_process *process, const struct child *child, const char *input,
		  size_t size)
{
	const char *name = child->argv[0];
	char errors_text[ERRORS_KEPT + 1] = "";
	bool ended = converse(process, child->timeout_s, input, size, errors_text);
	int status;

	if (!ended)
		kill(process->pid, SIGKILL);
	status = reap(process->pid);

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

/*
 * Runs the program on @input, and starts it first if need be. Writes to @output only if the
 * program succeeds.
 */
int child_run(struct child_process *process, const struct child *child, const char *input,
	      size_t size, FILE *output)
{
	int err;

	if (!process->pid && child_start(process, child))
		return -1;
	err = finish(process, child, input, size);
	if (!err)
		copy_out(process->out, output);
	release(process);
	return err;
}
