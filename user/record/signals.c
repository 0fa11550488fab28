// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "record/signals.h"
#include "util/intern.h"

static sigset_t held, original;

/* One that is ignored, as under nohup, or has a handler, is left as it is. */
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

/* From here on a signal cannot cut short the saving or the clean-up. */
void signals_hold(void)
{
	sigemptyset(&held);
	for (int number = 1; number <= SIGRTMAX; number++)
		if (would_terminate(number))
			sigaddset(&held, number);
	sigaddset(&held, SIGCHLD);
	sigprocmask(SIG_BLOCK, &held, &original);
	/* If it is ignored, children vanish without a status. */
	signal(SIGCHLD, SIG_DFL);
}

/* In a child, before its exec. */
void signals_restore(void)
{
	sigprocmask(SIG_SETMASK, &original, NULL);
}

/* The writer sees these as EPIPE and EFBIG, and deals with them. */
static bool is_from_own_write(const siginfo_t *info)
{
	return (info->si_signo == SIGPIPE || info->si_signo == SIGXFSZ) && info->si_pid == getpid();
}

/*
 * Sleep for at most @ns, or until a child ends. Returns the signal that asks kmag to
 * end, or 0. @from_terminal may be NULL.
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

/* Such as "SIGHUP"; interned. */
const char *signal_name(int number)
{
	if (number >= SIGRTMIN)
		return internf("SIGRTMIN+%d", number - SIGRTMIN);
	return sigabbrev_np(number) ? internf("SIG%s", sigabbrev_np(number)) :
				      internf("signal %d", number);
}
