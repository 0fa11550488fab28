/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the time of a recording's tasks went: on a CPU, by samples, and off it, exactly. */
#ifndef KMAG_MODEL_TIMES_H
#define KMAG_MODEL_TIMES_H

#include <kmag/format.h>

#include "util/text.h"

/* With fewer samples than this, a time is known only to its order of magnitude. */
#define FEW_SAMPLES 10

/* A time, and how many samples it was estimated from; 0 if it was measured. */
struct estimate {
	u64 ns;
	u64 samples;
};

/* The samples that hit the callee of a chain itself, on one CPU. */
struct cpu_time {
	u32 chain; /* NONE if they lie outside all chains */
	u32 cpu;
	struct estimate time;
};

/* The waits that began in one chain on one CPU, and ended in the same way. */
struct wait {
	u32 chain; /* NONE if they lie outside all chains */
	u32 cpu;
	u64 count;
	u64 blocked_ns, runnable_ns;
	u64 longest_ns; /* of one wait, blocked and runnable together */
	u32 end; /* an enum kmag_wait_end, or the enum kmag_context of the wake-up */
	u32 waker; /* the chain that made the wake-up, or NONE */
	const char *waker_task; /* NULL unless @end is KMAG_TASK */
};

struct account {
	struct estimate parts[KMAG_NR_TIME_PARTS];
};

struct times {
	bool taken;
	struct account accounts[KMAG_NR_ACCOUNTS];
	VEC(struct cpu_time) cpu;
	VEC(struct wait) waits;
};

static inline void estimate_add(struct estimate *sum, struct estimate part)
{
	sum->ns += part.ns;
	sum->samples += part.samples;
}

void times_free(struct times *times);
u64 times_checksum(const struct times *times);
struct estimate account_total(const struct account *account);
const struct account *wall_account(const struct times *times);

const char *estimate_text(struct estimate time);
const char *share_text(struct estimate time, u64 total_ns);
const char *account_text(const struct account *account);

#endif
