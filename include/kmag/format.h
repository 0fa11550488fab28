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

/* The code that counts a call: a callback behind ftrace's trampoline, or kmag's own trampoline. */
enum kmag_engine_type {
	KMAG_ENGINE_CALLBACK,
	KMAG_ENGINE_DIRECT,
	KMAG_NR_ENGINES,
};

static inline const char *kmag_engine_name(enum kmag_engine_type engine)
{
	return engine == KMAG_ENGINE_DIRECT ? "direct" : "callback";
}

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

/* Fields are separated by blanks, so these bytes are written as \xHH. */
static inline int kmag_needs_escape(unsigned char c)
{
	return c <= ' ' || c == '\\' || c == 0x7f;
}

#endif
