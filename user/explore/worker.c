// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "explore/worker.h"
#include "util/error.h"
#include "util/tempfile.h"

#define OUTPUT_FD 3
#define EXIT_REFUSED 3

static _Noreturn void work(int output, answer_fn *answer, void *context, const char *question,
			   char **argv)
{
	sigset_t none;
	FILE *out;

	setpgid(0, 0);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	/* Close inherited sockets, or they would stay open after the server has closed them. */
	dup2(output, OUTPUT_FD);
	closefrom(OUTPUT_FD + 1);
	out = fdopen(OUTPUT_FD, "w");
	if (!out)
		_exit(EXIT_FAILURE);

	if (!answer(context, question, argv, out))
		_exit(fclose(out) ? EXIT_FAILURE : EXIT_SUCCESS);
	rewind(out);
	if (ftruncate(OUTPUT_FD, 0))
		_exit(EXIT_FAILURE);
	fprintf(out, "%s\n", last_error());
	_exit(fclose(out) ? EXIT_FAILURE : EXIT_REFUSED);
}

int worker_start(struct answer_worker *worker, answer_fn *answer, void *context,
		 const char *question, char **argv)
{
	worker->output = tempfile_in_memory();
	worker->pid = worker->output < 0 ? -1 : fork();
	worker->state = worker->pid < 0 ? WORKER_DIED : WORKER_BUSY;
	if (worker->pid < 0)
		return fail("cannot start a process: %m");
	if (!worker->pid)
		work(worker->output, answer, context, question, argv);
	/* Parent and child both do this, so that the group exists whichever runs first. */
	setpgid(worker->pid, 0);
	return 0;
}

/* Updates the worker's state, without blocking. */
void worker_check(struct answer_worker *worker)
{
	int status;

	if (worker->state != WORKER_BUSY || waitpid(worker->pid, &status, WNOHANG) <= 0)
		return;
	if (!status)
		worker->state = WORKER_ANSWERED;
	else if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_REFUSED)
		worker->state = WORKER_REFUSED;
	else
		worker->state = WORKER_DIED;
}

void worker_cancel(struct answer_worker *worker)
{
	if (worker->state != WORKER_BUSY)
		return;
	kill(-worker->pid, SIGKILL);
	waitpid(worker->pid, NULL, 0);
	worker->state = WORKER_CANCELLED;
}
