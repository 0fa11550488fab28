// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "record/identity.h"
#include "trace/assemble.h"
#include "record/device-recorder.h"
#include "trace/capture.h"
#include "util/error.h"
#include "util/intern.h"

/*
 * The limits on the memory for events: a fraction of RAM, and an absolute size. They are low
 * because growing, sorting and assembling the events takes several times as much.
 */
#define MEMORY_DIVISOR 16
#define MAX_MEMORY (1ULL << 30)

static const char *const refusals[KMAG_NR_POINT_STATES] = {
	[KMAG_POINT_NO_MODULE] = "its module is not loaded",
	[KMAG_POINT_NOT_TRACEABLE] = "ftrace cannot hook the function: it is notrace, or assembly",
	[KMAG_POINT_REFUSED] = "the kernel holds it unsafe to probe",
};

/* A plan consists of offsets, which in another build would put probes at arbitrary instructions. */
int tracer_check_builds(const struct profile *plan)
{
	__autofree index_list objects = {};
	const char *running_id;
	u32 id;

	vec_for_each(point, &plan->trace.points)
		vec_push(&objects, plan->functions.at[point->function].entry.object);
	id = find_build_mismatch(plan, &objects, &running_id);
	if (id == NONE)
		return 0;
	return fail("the plan is for another build of %s (%s) than is running (%s); make it again",
		    plan->objects.at[id].name, plan->objects.at[id].build_id ?: "unknown",
		    running_id);
}

#define TAKE_LESS "trace fewer functions, or use a smaller --buffer or --max-active"

static int explain(const char *doing)
{
	if (errno == ENOMEM)
		return fail("the kernel has no memory to %s; " TAKE_LESS, doing);
	if (errno == ENODEV)
		return fail(FTRACE_IS_DEAD);
	if (errno == E2BIG)
		return fail(
			"the values do not fit into one event; name fewer with --members or --vars");
	if (errno == EOPNOTSUPP)
		return fail("this kernel has no probes; build it with CONFIG_KPROBES");
	return fail("the module cannot %s: %m", doing);
}

/* Repeats an ioctl that handles some probe points and returns how many are left. */
static int repeat_ioctl(const struct tracer *tracer, unsigned long command, const char *doing)
{
	int left;

	do {
		left = ioctl(tracer->recorder->fd, command);
		if (left < 0)
			return explain(command == KMAG_IOC_DETACH ? "remove the probes" :
								    "set the probes");
		if (tracer->setup->progress(tracer->setup->context, doing, left,
					    tracer->programs.points.nr))
			return -1;
	} while (left);
	return 0;
}

/* Also records in each probe point why it is not attached, if it is not. */
static int get_outcome(struct tracer *tracer, struct kmag_outcome *outcome)
{
	struct profile *profile = tracer->events.profile;
	const index_list *ids = &tracer->programs.ids;
	__autofree u8 *states = xcalloc(ids->nr, 1);
	int err;

	*outcome = (struct kmag_outcome){ .states = (uintptr_t)states };
	err = ioctl(tracer->recorder->fd, KMAG_IOC_OUTCOME, outcome) ? explain("report") : 0;
	for (u32 i = 0; !err && i < ids->nr; i++) {
		struct point *point = &profile->trace.points.at[ids->at[i]];
		const struct function *function = &profile->functions.at[point->function];

		point->refused = refusals[states[i]] ? intern(refusals[states[i]]) : NULL;
		if (states[i] == KMAG_POINT_UNLOADED)
			add_once(&profile->warnings,
				 internf("the module %s was unloaded, and not traced after that",
					 function_object(profile, function)->name));
	}
	return err;
}

/* Without a probe on a function of --under, no call would be known to lie beneath it. */
static int check_roots(const struct trace *trace)
{
	const struct point *refused = NULL;

	vec_for_each(point, &trace->points) {
		if (point->is_root && !point->refused)
			return 0;
		if (point->is_root)
			refused = point;
	}
	return refused ? fail("--under needs %s hooked, but %s; name a function that it calls",
			      refused->name, refused->refused) :
			 0;
}

/* The caller frees @tracer, also after a failure. */
int tracer_attach(struct tracer *tracer, struct recorder *recorder, struct profile *profile,
		  const struct tracer_setup *setup)
{
	struct fetch_programs *programs = &tracer->programs;
	struct kmag_trace_setup request;
	struct kmag_outcome outcome;

	*tracer = (struct tracer){ recorder, setup,
				   .events = { profile, programs, { recorder->fd, profile } } };
	if (programs_make(programs, profile))
		return -1;
	request = (struct kmag_trace_setup){
		.points = (uintptr_t)programs->points.at,
		.ops = (uintptr_t)programs->ops.at,
		.nr_points = programs->points.nr,
		.nr_ops = programs->ops.nr,
		.nr_chunks = setup->buffer_kib / (KMAG_STREAM_CHUNK / 1024),
		.max_active = setup->max_active,
	};
	if (ioctl(recorder->fd, KMAG_IOC_TRACE, &request))
		return errno == ENOMEM ?
			       recorder_lacks_memory("this trace", &request.budget, TAKE_LESS) :
			       explain("take the plan");
	if (repeat_ioctl(tracer, KMAG_IOC_ATTACH, "hooking") || get_outcome(tracer, &outcome))
		return -1;
	tracer->missed_before = outcome.missed;
	if (!trace_nr_hooked(&profile->trace))
		return fail("nothing can be hooked; as for %s, %s", profile->trace.points.at->name,
			    profile->trace.points.at->refused);
	return check_roots(&profile->trace);
}

bool tracer_is_full(const struct tracer *tracer)
{
	static u64 most;

	if (!most)
		most = MIN((u64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / MEMORY_DIVISOR,
			   MAX_MEMORY);
	return events_memory(&tracer->events) > most;
}

/*
 * Finishes the trace. Call it after recorder_stop(), and after recorder_read() into the plan's
 * profile. The calls are assembled even if it fails.
 */
int tracer_conclude(struct tracer *tracer)
{
	struct profile *profile = tracer->events.profile;
	struct kmag_outcome outcome;
	int err = get_outcome(tracer, &outcome);
	u64 missed = err ? 0 : outcome.missed - tracer->missed_before;

	if (outcome.lost_returns)
		add_once(&profile->warnings,
			 internf("%s return%s lost for lack of room; use a larger --buffer",
				 grouped(outcome.lost_returns).text, plural(outcome.lost_returns)));
	if (missed)
		add_once(
			&profile->warnings,
			internf("%s call%s, in or out of scope, missed by the kernel's probes: they came within another probe, or too many were under way; raise --max-active",
				grouped(missed).text, plural(missed)));
	if (outcome.watch_overflowed)
		add_once(
			&profile->warnings,
			intern("too many addresses to watch for all frees, so some objects may share a number with a later one; trace less"));
	if (tracer_is_full(tracer))
		add_once(
			&profile->warnings,
			intern("the trace ends early, as more would not fit into memory; trace less"));
	err = events_catch_up(&tracer->events) ?: err;
	events_assemble(&tracer->events);
	return err;
}

int tracer_detach(struct tracer *tracer)
{
	return repeat_ioctl(tracer, KMAG_IOC_DETACH, "unhooking");
}

void tracer_free(struct tracer *tracer)
{
	events_free(&tracer->events);
	programs_free(&tracer->programs);
}
