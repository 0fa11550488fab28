// SPDX-License-Identifier: GPL-2.0-only
/* CPU time in known shares, and a kernel thread that works when it is woken. */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/kthread.h>

#include "fixture.h"

#define SPINS 50000

static __always_inline void spin(unsigned int shares)
{
	unsigned int i;

	for (i = 0; i < shares * SPINS; i++)
		asm volatile("" : "+r"(i));
}

static KNOWN void spin_three(unsigned int scale)
{
	spin(3 * scale);
}

static KNOWN void spin_one(unsigned int scale)
{
	spin(scale);
}

static KNOWN notrace void spin_unhookable(unsigned int scale)
{
	spin(2 * scale);
}

static KNOWN void spin_beneath(unsigned int scale)
{
	spin_unhookable(scale);
	NO_TAIL_CALL();
}

/* Run COUNT rounds, of START times the shortest length. */
int run_spins(const struct fixture_args *args)
{
	unsigned int scale = args->start ?: 1;
	unsigned long i;

	for (i = 0; i < args->count; i++) {
		spin_three(scale);
		spin_one(scale);
		spin_beneath(scale);
	}
	return 0;
}

#define LONG_SPINS 100

static KNOWN void spin_with_irqs_off(void)
{
	local_irq_disable();
	spin(LONG_SPINS);
	local_irq_enable();
	/* An interrupt that is pending comes only after the next instruction. */
	spin(1);
}

static KNOWN void spin_with_irqs_on(void)
{
	spin(3 * LONG_SPINS);
}

/* Each loop outlasts several samples. */
int run_long_spins(const struct fixture_args *args)
{
	unsigned long i;

	for (i = 0; i < args->count; i++) {
		spin_with_irqs_off();
		spin_with_irqs_on();
		cond_resched();
	}
	return 0;
}

static struct task_struct *servant;
static DECLARE_COMPLETION(asked);
static DECLARE_COMPLETION(served);

/* A job has two halves, with an uninterruptible wait between them, as for a disk. */
static KNOWN void serve_half(void)
{
	WRITE_ONCE(servant, current);
}

static int serve(void *unused)
{
	for (;;) {
		/* kthread_stop() interrupts the wait. */
		if (wait_for_completion_interruptible(&asked))
			return 0;
		serve_half();
		msleep(1);
		serve_half();
		complete(&served);
	}
}

/* Have the thread do COUNT jobs. It is started by the first command, and then stays. */
int run_jobs(const struct fixture_args *args)
{
	struct task_struct *thread = servant ?: kthread_run(serve, NULL, "fix_servant");
	unsigned long i;

	if (IS_ERR(thread))
		return PTR_ERR(thread);
	servant = thread;
	for (i = 0; i < args->count; i++) {
		/* Only a thread that sleeps can be woken. */
		while (READ_ONCE(thread->__state) != TASK_INTERRUPTIBLE)
			msleep(1);
		complete(&asked);
		wait_for_completion(&served);
	}
	return 0;
}

void stop_servant(void)
{
	if (servant)
		kthread_stop(servant);
}
