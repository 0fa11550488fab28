/* SPDX-License-Identifier: GPL-2.0-only */
/* What the module and the tools agree on; docs/snapshot-format.md has the rest. */
#ifndef KMAG_FORMAT_H
#define KMAG_FORMAT_H

#define KMAG_FORMAT_MAGIC "# kmag snapshot"
#define KMAG_FORMAT_VERSION 1

/* The most that Linux can be configured for. */
#define KMAG_CPUS_MAX 8192

/* Distinct edges that one CPU's table holds. */
#define KMAG_ENTRIES_MIN 16U
#define KMAG_ENTRIES_DEFAULT 65536U
#define KMAG_ENTRIES_MAX 16777216U

/* What to advise after drops. Nobody knows how many edges the dropped calls had. */
static inline unsigned int kmag_larger_entries(unsigned int entries)
{
	if (entries < KMAG_ENTRIES_DEFAULT / 4)
		return KMAG_ENTRIES_DEFAULT;
	return entries < KMAG_ENTRIES_MAX / 4 ? entries * 4 : KMAG_ENTRIES_MAX;
}

/* Offsets in vmlinux count from this exported function, which cancels KASLR. */
#define KMAG_ANCHOR register_ftrace_function
#define KMAG_ANCHOR_NAME "register_ftrace_function"

/* The caller's name for code that lies in no object. */
#define KMAG_NAME_BPF "[bpf]"
#define KMAG_NAME_RETURN_HOOK "[return-hook]"
#define KMAG_NAME_UNKNOWN "[unknown]"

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

/* Fields are separated by blanks, so these bytes are written as \xHH. */
static inline int kmag_needs_escape(unsigned char c)
{
	return c <= ' ' || c == '\\' || c == 0x7f;
}

#endif
