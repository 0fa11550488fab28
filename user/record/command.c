// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <kmag/device.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "record/command.h"
#include "util/clock.h"
#include "util/error.h"

#define GRACE_NS (2 * NSEC_PER_SEC)

static sigset_t held, original;

/* From here on a signal cannot cut short the saving or the clean-up. */
void signals_hold(void)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD };
	sigset_t blocked;

	sigemptyset(&held);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaddset(&held, signals[i]);
	/* These two become write errors. */
	blocked = held;
	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &blocked, &original);
	/* If it is ignored, children vanish without a status. */
	signal(SIGCHLD, SIG_DFL);
}

/* Sleep for at most @ns, or until a child ends. */
enum stop_request signals_wait(u64 ns)
{
	struct timespec timeout = { ns / NSEC_PER_SEC, ns % NSEC_PER_SEC };
	siginfo_t info;

	if (sigtimedwait(&held, &info, &timeout) < 0 || info.si_signo == SIGCHLD)
		return NO_SIGNAL;
	return info.si_code == SI_KERNEL ? SIGNAL_FROM_TERMINAL : SIGNAL_FROM_PROCESS;
}

static _Noreturn void become(char *const *argv, int recorder_fd, int report_fd)
{
	sigprocmask(SIG_SETMASK, &original, NULL);
	/* The child names itself, so PID namespaces do not come into it. */
	if (recorder_fd < 0 || !ioctl(recorder_fd, KMAG_IOC_JOIN))
		execvp(argv[0], argv);
	_exit(write(report_fd, &errno, sizeof(errno)) < 0 ? 126 : 127);
}

/* With a @recorder_fd, which is otherwise -1, the command is the recording's scope. */
int command_start(struct command *command, char *const *argv, int recorder_fd)
{
	int report[2], error = 0;

	*command = (struct command){ .name = argv[0] };
	if (pipe2(report, O_CLOEXEC))
		return fail("cannot run %s: %m", argv[0]);
	command->pid = fork();
	if (command->pid == 0)
		become(argv, recorder_fd, report[1]);
	if (command->pid < 0)
		error = errno;
	close(report[1]);

	/* A successful exec closes the pipe with nothing in it. */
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

/* Ask a command that outlives its recording to go. One that will not is left alone. */
void command_end(struct command *command)
{
	u64 deadline = now_ns() + GRACE_NS;

	if (command_has_ended(command))
		return;
	kill(command->pid, SIGTERM);
	while (!command_has_ended(command) && now_ns() < deadline)
		signals_wait(GRACE_NS / 20);
	if (command->pid)
		note("%s is still running, as process %d", command->name, command->pid);
	*command = (struct command){};
}
