// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "model/profile.h"
#include "util/intern.h"

u64 flight_nr_calls(const struct flight *flight)
{
	u64 nr = 0;

	vec_for_each(step, &flight->steps)
		nr += step->kind == KMAG_STEP_CALL;
	return nr;
}

/* Gives a profile without counts those of its rings' calls. */
void flight_count_calls(struct profile *profile)
{
	vec_for_each(step, &profile->flight.steps) {
		u32 cpu = profile->flight.turns.at[step->turn].cpu;
		const struct chain *chain;

		if (step->kind != KMAG_STEP_CALL)
			continue;
		chain = &profile->chains.at[step->chain];
		cpu_set_add(&profile->cpus, cpu);
		profile_add_edge(profile, (struct edge){ chain->site, chain->callee, cpu,
							 chain->context, 1 });
		profile_count_chain(profile, (struct chain_count){ step->chain, cpu, 1 });
	}
}

static const char *syscall_text(const char *syscall)
{
	if (!syscall)
		return "a system call";
	return internf(isdigit((unsigned char)*syscall) ? "system call %s" : "%s()", syscall);
}

static const char *event_text(const struct profile *profile, const struct trigger *trigger)
{
	static const char *const names[] = { [KMAG_TRIGGER_CALL] = "a call",
					     [KMAG_TRIGGER_WARNING] = "a warning",
					     [KMAG_TRIGGER_OOPS] = "an oops",
					     [KMAG_TRIGGER_PANIC] = "a panic" };

	if (trigger->kind == KMAG_TRIGGER_SLOW)
		return internf("%s taking %s", syscall_text(trigger->syscall),
			       latency_text(trigger->value).text);
	if (trigger->kind == KMAG_TRIGGER_ERRNO)
		return internf("%s failing with %s", syscall_text(trigger->syscall),
			       errno_text(trigger->value).text + 1);
	if (trigger->kind == KMAG_TRIGGER_CALL && trigger->text)
		return internf("a call of %s()", trigger->text);
	if (trigger->kind == KMAG_TRIGGER_CALL && trigger->chain != NONE)
		return internf(
			"a call of %s()",
			source_name(profile->functions.at[profile->chains.at[trigger->chain].callee]
					    .name));
	return trigger->text ? internf("%s (%s)", names[trigger->kind], trigger->text) :
			       names[trigger->kind];
}

/* Says what has frozen the rings, in which task and when. Returns NULL if nothing has. */
const char *trigger_text(const struct profile *profile)
{
	const struct trigger *trigger = &profile->flight.trigger;

	if (!profile->flight.has_trigger)
		return NULL;
	return internf("set off by %s, in %s/%u on CPU %u at %.3f ms", event_text(profile, trigger),
		       trigger->turn.name, trigger->turn.pid, trigger->turn.cpu,
		       (double)trigger->ns / NSEC_PER_MSEC);
}
