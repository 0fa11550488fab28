// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <kmag/device.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/command.h"
#include "record/signals.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define GRACE_NS (2 * NSEC_PER_SEC)

/* Also resets SIGINT and SIGTERM: a shell cannot trap a signal that was ignored when it started. */
static void detach(void)
{
	setsid();
	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static _Noreturn void exec_child(char *const *argv, int recorder_fd, u32 flags, int report_fd)
{
	if (flags & COMMAND_DETACHED)
		detach();
	if (flags & COMMAND_TO_STDERR)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	signals_restore();
	/* The child joins the scope itself, which avoids translating a PID between namespaces. */
	if (recorder_fd < 0 || !ioctl(recorder_fd, KMAG_IOC_JOIN))
		execvp(argv[0], argv);
	_exit(write(report_fd, &errno, sizeof(errno)) < 0 ? 126 : 127);
}

/* Unless @recorder_fd is -1, the command joins that recording's scope before it executes. */
int command_start(struct command *command, char *const *argv, int recorder_fd, u32 flags)
{
	int report[2], error = 0;

	*command = (struct command){ .name = intern(path_base(argv[0])) };
	if (pipe2(report, O_CLOEXEC))
		return fail("cannot run %s: %m", argv[0]);
	command->pid = fork();
	if (command->pid == 0)
		exec_child(argv, recorder_fd, flags, report[1]);
	if (command->pid < 0)
		error = errno;
	close(report[1]);

	/* The child writes its errno to the pipe. A successful exec just closes it. */
	if (!error && read(report[0], &error, sizeof(error)) > 0)
		waitpid(command->pid, NULL, 0);
	close(report[0]);
	if (!error)
		return 0;
	command->pid = 0;
	return fail("cannot run %s: %s", argv[0], strerror(error));
}

bool command_has_ended(struct command *command)
{
	if (command->pid && waitpid(command->pid, &command->status, WNOHANG))
		command->pid = 0;
	return !command->pid;
}

/* Only valid once the command has ended, as is command_outcome(). */
bool command_has_failed(const struct command *command)
{
	return command->status != 0;
}

/* Returns how the command ended, such as "exited with status 1". */
const char *command_outcome(const struct command *command)
{
	int status = command->status;

	if (WIFSIGNALED(status))
		return internf("was ended by a signal: %s (%s)", strsignal(WTERMSIG(status)),
			       signal_name(WTERMSIG(status)));
	return internf("exited with status %d", WEXITSTATUS(status));
}

/* Sends SIGTERM to a command that outlives its recording. One that stays is left running. */
void command_end(struct command *command)
{
	u64 deadline = now_ns() + GRACE_NS;

	if (command_has_ended(command))
		return;
	kill(command->pid, SIGTERM);
	while (!command_has_ended(command) && now_ns() < deadline)
		signals_wait(GRACE_NS / 20, NULL);
	if (command->pid)
		note("%s is still running, as process %d", command->name, command->pid);
	*command = (struct command){};
}
