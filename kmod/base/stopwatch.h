/* SPDX-License-Identifier: GPL-2.0-only */
/* The time for which a recording has counted, pauses left out. It changes under kmag_lock. */
#ifndef KMAG_BASE_STOPWATCH_H
#define KMAG_BASE_STOPWATCH_H

#include <linux/timekeeping.h>

struct kmag_stopwatch {
	bool running; /* also read without the lock */
	u64 started_ns; /* the latest start, by ktime_get_ns() */
	u64 elapsed_ns; /* the time that it ran before @started_ns */
};

static inline u64 kmag_stopwatch_read(const struct kmag_stopwatch *watch)
{
	return watch->elapsed_ns + (watch->running ? ktime_get_ns() - watch->started_ns : 0);
}

static inline void kmag_stopwatch_start(struct kmag_stopwatch *watch)
{
	watch->started_ns = ktime_get_ns();
	WRITE_ONCE(watch->running, true);
}

static inline void kmag_stopwatch_stop(struct kmag_stopwatch *watch)
{
	watch->elapsed_ns = kmag_stopwatch_read(watch);
	WRITE_ONCE(watch->running, false);
}

/* The stopwatch must be stopped. */
static inline void kmag_stopwatch_reset(struct kmag_stopwatch *watch)
{
	watch->elapsed_ns = 0;
}

#endif
