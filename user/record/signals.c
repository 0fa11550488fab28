// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "record/signals.h"
#include "util/intern.h"

static sigset_t held, original;

/* A signal that has a handler or is ignored, as SIGHUP is under nohup, does not count. */
static bool would_terminate(int number)
{
	static const int harmless[] = { SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN,
					SIGTTOU, SIGURG,  SIGWINCH };
	struct sigaction action;

	for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
		if (number == harmless[i])
			return false;
	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_DFL;
}

/* Blocks the terminating signals, so that none can interrupt the saving or the clean-up. */
void signals_hold(void)
{
	sigemptyset(&held);
	for (int number = 1; number <= SIGRTMAX; number++)
		if (would_terminate(number))
			sigaddset(&held, number);
	sigaddset(&held, SIGCHLD);
	sigprocmask(SIG_BLOCK, &held, &original);
	/* If SIGCHLD were ignored, children would be reaped without a status. */
	signal(SIGCHLD, SIG_DFL);
}

/* Restores the original signal mask. For a child, before its exec. */
void signals_restore(void)
{
	sigprocmask(SIG_SETMASK, &original, NULL);
}

/* A write that raises these also fails with EPIPE or EFBIG, and its caller handles that. */
static bool is_from_own_write(const siginfo_t *info)
{
	return (info->si_signo == SIGPIPE || info->si_signo == SIGXFSZ) && info->si_pid == getpid();
}

/*
 * Sleeps for at most @ns, or until a child ends. Returns a signal that asks kmag to end, or 0.
 * Unless NULL, @from_terminal is set to whether the terminal sent it.
 */
int signals_wait(u64 ns, bool *from_terminal)
{
	struct timespec timeout = { ns / NSEC_PER_SEC, ns % NSEC_PER_SEC };
	siginfo_t info;

	while (sigtimedwait(&held, &info, &timeout) > 0) {
		if (info.si_signo != SIGCHLD && !is_from_own_write(&info)) {
			if (from_terminal)
				*from_terminal = info.si_code == SI_KERNEL;
			return info.si_signo;
		}
		timeout = (struct timespec){};
	}
	return 0;
}

/* Returns a name such as "SIGHUP", interned. */
const char *signal_name(int number)
{
	if (number >= SIGRTMIN)
		return internf("SIGRTMIN+%d", number - SIGRTMIN);
	return sigabbrev_np(number) ? internf("SIG%s", sigabbrev_np(number)) :
				      internf("signal %d", number);
}
