// SPDX-License-Identifier: GPL-2.0-only
#include <asm/unistd.h>
#include <strings.h>

#include "model/trace.h"
#include "record/triggers.h"
#include "util/error.h"
#include "util/intern.h"

static const struct {
	const char *name;
	int nr;
} syscalls[] = {
#define SYSCALL(name) { #name, __NR_##name },
#include "syscall-names.h"
};

/* A number serves for a system call that is newer than this build. */
static int parse_syscall(const char *name, __s32 *nr)
{
	u64 number;

	for (size_t i = 0; i < ARRAY_SIZE(syscalls); i++) {
		if (streq(name, syscalls[i].name)) {
			*nr = syscalls[i].nr;
			return 0;
		}
	}
	if (!parse_u64(name, 10, &number) || number > INT32_MAX)
		return fail("there is no system call '%s'; name one as strace does, such as openat",
			    name);
	*nr = (__s32)number;
	return 0;
}

static int parse_errno(const char *name, __u64 *error)
{
	u64 number = 0;

	name += *name == '-';
	parse_u64(name, 10, &number);
	for (*error = 1; *error <= MAX_ERRNO; ++*error)
		if (*error == number || !strcasecmp(name, errno_text(*error).text + 1))
			return 0;
	return fail("there is no errno '%s'; name one such as ENOENT", name);
}

static int parse_slow(const char *time, __u64 *ns)
{
	u64 parsed;

	if (!parse_time(time, &parsed) || !parsed)
		return fail("expected a time above 0, such as slow=5ms");
	*ns = parsed;
	return 0;
}

/* Parses slow=TIME[:SYSCALL] or errno=NAME[:SYSCALL]. */
static int parse_syscall_trigger(const char *text, struct kmag_trigger *trigger)
{
	const char *colon = strchrnul(text, ':'), *condition = intern_len(text, colon - text);
	const char *time = skip_prefix(condition, "slow="),
		   *error = skip_prefix(condition, "errno=");

	if (!time && !error)
		return fail(
			"expected slow=TIME[:SYSCALL], errno=NAME[:SYSCALL], call=FUNCTION or warning");
	trigger->kind = time ? KMAG_TRIGGER_SLOW : KMAG_TRIGGER_ERRNO;
	if (*colon && parse_syscall(colon + 1, &trigger->syscall))
		return -1;
	return time ? parse_slow(time, &trigger->value) : parse_errno(error, &trigger->value);
}

int parse_trigger(const char *text, struct kmag_flight_setup *setup, string_list *calls)
{
	struct kmag_trigger trigger = { KMAG_TRIGGER_WARNING, KMAG_ANY_SYSCALL };
	const char *function = skip_prefix(text, "call=");

	if (function && *function) {
		vec_push(calls, intern(function));
		return 0;
	}
	if (!streq(text, "warning") && parse_syscall_trigger(text, &trigger))
		return -1;
	if (setup->nr_triggers == KMAG_TRIGGERS_MAX)
		return fail("there can be at most %d triggers besides call=", KMAG_TRIGGERS_MAX);
	setup->triggers[setup->nr_triggers++] = trigger;
	return 0;
}

/* The module knows only numbers, which mean nothing on another architecture. */
void name_trigger_syscall(struct trigger *trigger)
{
	for (size_t i = 0; trigger->syscall && i < ARRAY_SIZE(syscalls); i++)
		if (streq(trigger->syscall, internf("%d", syscalls[i].nr)))
			trigger->syscall = intern(syscalls[i].name);
}
