/* SPDX-License-Identifier: GPL-2.0-only */
/* Limits and names that the module and the tools share; see also docs/snapshot-format.md. */
#ifndef KMAG_FORMAT_H
#define KMAG_FORMAT_H

#define KMAG_FORMAT_MAGIC "# kmag snapshot"
#define KMAG_FORMAT_VERSION 1

/* The most CPUs that Linux can be configured for. */
#define KMAG_CPUS_MAX 8192

/* Distinct edges that one CPU's table holds. */
#define KMAG_ENTRIES_MIN 16U
#define KMAG_ENTRIES_DEFAULT 65536U
#define KMAG_ENTRIES_MAX 16777216U

/* The table size to advise after drops. It is a guess, as the dropped calls' edges are unknown. */
static inline unsigned int kmag_larger_entries(unsigned int entries)
{
	if (entries < KMAG_ENTRIES_DEFAULT / 4)
		return KMAG_ENTRIES_DEFAULT;
	return entries < KMAG_ENTRIES_MAX / 4 ? entries * 4 : KMAG_ENTRIES_MAX;
}

/* The default number of distinct chains for all CPUs together, and the most calls in a chain. */
#define KMAG_CHAINS_DEFAULT 262144U
#define KMAG_CHAIN_DEPTH 126

/* The distinct names of tasks that one recording keeps apart. */
#define KMAG_TASK_NAMES_MAX 2047U

/* Offsets in vmlinux count from this exported function, which cancels KASLR. */
#define KMAG_ANCHOR register_ftrace_function
#define KMAG_ANCHOR_NAME "register_ftrace_function"

/* Names for callers that lie neither in vmlinux nor in a module. */
#define KMAG_NAME_BPF "[bpf]"
#define KMAG_NAME_RETURN_HOOK "[return-hook]"
#define KMAG_NAME_UNKNOWN "[unknown]"

/* The target of a hand-off to a softirq. */
#define KMAG_NAME_SOFTIRQ "[softirq:%s]"

enum kmag_context {
	KMAG_TASK,
	KMAG_SOFTIRQ,
	KMAG_HARDIRQ,
	KMAG_NMI,
	KMAG_NR_CONTEXTS,
};

#define KMAG_ALL_CONTEXTS ((1U << KMAG_NR_CONTEXTS) - 1)

static inline const char *kmag_context_name(enum kmag_context context)
{
	static const char *const names[] = { "task", "softirq", "hardirq", "nmi" };

	return names[context];
}

/* The code that counts a call: a callback behind ftrace's trampoline, kmag's own trampoline, or the tools from the function tracer's events. */
enum kmag_engine_type {
	KMAG_ENGINE_CALLBACK,
	KMAG_ENGINE_DIRECT,
	KMAG_ENGINE_FTRACE,
	KMAG_NR_ENGINES,
};

static inline const char *kmag_engine_name(enum kmag_engine_type engine)
{
	if (engine == KMAG_ENGINE_FTRACE)
		return "ftrace";
	return engine == KMAG_ENGINE_DIRECT ? "direct" : "callback";
}

/*
 * The softirqs TIMER, SCHED, HRTIMER and RCU do whatever has fallen due on the CPU, so they are not
 * the work of who raises them.
 */
#define KMAG_HOUSEKEEPING (1U << 1 | 1U << 7 | 1U << 8 | 1U << 9)

/* The kinds of hand-off: ways in which code makes work run later, or in another context. */
enum kmag_handoff {
	KMAG_HANDOFF_WORK,
	KMAG_HANDOFF_TIMER,
	KMAG_HANDOFF_TASKLET,
	KMAG_HANDOFF_NAPI,
	KMAG_HANDOFF_RCU,
	KMAG_HANDOFF_SOFTIRQ,
	KMAG_HANDOFF_WAKEUP,
	KMAG_NR_HANDOFFS,
};

static inline const char *kmag_handoff_name(enum kmag_handoff kind)
{
	static const char *const names[] = { "work", "timer",	"tasklet", "napi",
					     "rcu",  "softirq", "wakeup" };

	return names[kind];
}

/* Why a call was counted in its edge but in no chain. */
enum kmag_unchained {
	KMAG_UNCHAINED_FULL,
	KMAG_UNCHAINED_DEEP,
	KMAG_NR_UNCHAINED,
};

static inline const char *kmag_unchained_name(enum kmag_unchained why)
{
	return why == KMAG_UNCHAINED_FULL ? "full" : "deep";
}

/* What ended a wait. The first values are those of enum kmag_context: a wake-up made there. */
enum kmag_wait_end {
	KMAG_WAIT_PREEMPTED = KMAG_NR_CONTEXTS, /* the task never blocked, and got a CPU again */
	KMAG_WAIT_NEW, /* a new task got its first CPU */
	KMAG_WAIT_OPEN, /* nothing did: the task was still blocked when counting stopped */
	KMAG_WAIT_UNKNOWN,
	KMAG_NR_WAIT_ENDS,
};

static inline const char *kmag_wait_end_name(unsigned int end)
{
	static const char *const names[] = { "preempted", "new", "open", "unknown" };

	return end < KMAG_NR_CONTEXTS ? kmag_context_name(end) : names[end - KMAG_NR_CONTEXTS];
}

/* The parts into which an account divides the time of tasks. */
enum kmag_time_part {
	KMAG_TIME_USER,
	KMAG_TIME_KERNEL,
	KMAG_TIME_OVERHEAD, /* in kmag's own hooks and sampler */
	KMAG_TIME_UNSAMPLED, /* on a CPU, with no sample to say which of the first three it was */
	KMAG_TIME_BLOCKED,
	KMAG_TIME_RUNNABLE,
	KMAG_NR_TIME_PARTS,
};

static inline const char *kmag_time_part_name(enum kmag_time_part part)
{
	static const char *const names[] = { "user",	  "kernel",  "overhead",
					     "unsampled", "blocked", "runnable" };

	return names[part];
}

/* Whose time an account has: all recorded tasks, or the first thread of the command or process. */
enum kmag_account_owner {
	KMAG_ACCOUNT_ALL,
	KMAG_ACCOUNT_MAIN,
	KMAG_NR_ACCOUNTS,
};

static inline const char *kmag_account_name(enum kmag_account_owner owner)
{
	return owner == KMAG_ACCOUNT_MAIN ? "main" : "all";
}

/* The entries of each CPU's ring in a flight recording, rounded up to a power of two. */
#define KMAG_LAST_MIN 1000U
#define KMAG_LAST_MAX 67108864U

/* What a ring says that a task did. */
enum kmag_step {
	KMAG_STEP_CALL,
	KMAG_STEP_RETURN, /* from a system call */
	KMAG_STEP_BLOCK,
	KMAG_STEP_PREEMPT,
	KMAG_STEP_EXIT,
	KMAG_STEP_RESUME, /* it got a CPU */
	KMAG_STEP_GAP, /* it may have made calls that the ring lacks */
	KMAG_STEP_UNCHAINED, /* it made a call that got no chain */
	KMAG_NR_STEPS,
};

/* The letter of each step in a snapshot. */
#define KMAG_STEP_LETTERS "crbpxwgu"

/* What freezes the rings. The last two do so unasked. */
enum kmag_trigger_kind {
	KMAG_TRIGGER_SLOW,
	KMAG_TRIGGER_ERRNO,
	KMAG_TRIGGER_CALL,
	KMAG_TRIGGER_WARNING,
	KMAG_TRIGGER_OOPS,
	KMAG_TRIGGER_PANIC,
	KMAG_NR_TRIGGERS,
};

static inline const char *kmag_trigger_name(enum kmag_trigger_kind kind)
{
	static const char *const names[] = { "slow", "errno", "call", "warning", "oops", "panic" };

	return names[kind];
}

/* The start of each line of the snapshot that a dying kernel prints. */
#define KMAG_CONSOLE_MARGIN "kmag-last: "

/* Fields are separated by blanks, so these bytes are written as \xHH. */
static inline int kmag_needs_escape(unsigned char c)
{
	return c <= ' ' || c == '\\' || c == 0x7f;
}

#endif
