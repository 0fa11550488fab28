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
					    tracer->programs.ids.nr))
			return -1;
	} while (left);
	return 0;
}

/*
 * Refuses a point where --when cannot be evaluated, since it would keep unwanted hits. And fprobe
 * would count the module's own reads as missed calls, in a task that is preempted at a probe's end.
 */
static const char *why_useless(const struct trace *trace, const struct point *point)
{
	if (trace->is_whole && point->type == KMAG_POINT_CALL &&
	    skip_prefix(point->name, "copy_from_kernel_nofault"))
		return "kmag reads the values with it";
	for_each_variable(variable, trace, point)
		if (variable->role == ROLE_CONDITION && variable->absent)
			return internf("the variable of --when is %s there", variable->absent);
	return NULL;
}

static int add_batches(struct tracer *tracer, const index_list *ids)
{
	struct fetch_programs *programs = &tracer->programs;

	for (u32 done = 0, nr; done < ids->nr; done += nr) {
		struct kmag_batch_setup batch;
		u32 nr_before = programs->ids.nr;
		int err;

		nr = MIN(ids->nr - done, KMAG_POINTS_MAX);
		err = programs_make_batch(programs, tracer->events.profile, ids->at + done, nr);
		batch = (struct kmag_batch_setup){ (uintptr_t)programs->points.at,
						   (uintptr_t)programs->ops.at, nr,
						   programs->ops.nr };
		if (!err && ioctl(tracer->recorder->fd, KMAG_IOC_ADD, &batch))
			err = errno == ENOMEM ? recorder_lacks_memory("this trace", &batch.budget,
								      TAKE_LESS) :
						explain("take the plan");
		if (err) {
			programs->ids.nr = nr_before;
			return err;
		}
	}
	return 0;
}

static const struct location *point_entry(const struct profile *profile, const struct point *point)
{
	return &profile->functions.at[point->function].entry;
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
		if (states[i] == KMAG_POINT_UNLOADED && point->type == KMAG_POINT_LINE)
			add_once(
				&profile->warnings,
				internf("the module %s was unloaded, and its lines were not traced after that",
					function_object(profile, function)->name));
	}
	return err;
}

/* Will @point be attached if its module is loaded? */
bool tracer_awaits(const struct tracer *tracer, const struct point *point)
{
	return tracer->holds_modules && point->type == KMAG_POINT_CALL &&
	       point->refused == intern(refusals[KMAG_POINT_NO_MODULE]);
}

/* Without a probe on a function of --under, no call would be known to lie beneath it. */
static int check_attached(const struct tracer *tracer, const struct trace *trace)
{
	const struct point *refused_root = NULL;
	bool has_any = false, has_root = false;

	vec_for_each(point, &trace->points) {
		bool is_usable = !point->refused || tracer_awaits(tracer, point);

		has_any |= is_usable;
		has_root |= is_usable && point->is_root;
		refused_root = point->is_root ? point : refused_root;
	}
	if (!has_any)
		return fail("nothing can be hooked; as for %s, %s", trace->points.at->name,
			    trace->points.at->refused);
	if (refused_root && !has_root)
		return fail("--under needs %s hooked, but %s; name a function that it calls",
			    refused_root->name, refused_root->refused);
	return 0;
}

static bool has_calls_in_modules(const struct profile *plan)
{
	vec_for_each(point, &plan->trace.points)
		if (point->type == KMAG_POINT_CALL &&
		    !object_is_vmlinux(&plan->objects.at[point_entry(plan, point)->object]))
			return true;
	return false;
}

static int configure(struct tracer *tracer, const struct trace *trace)
{
	struct kmag_trace_setup request = {
		.nr_chunks = tracer->setup->buffer_kib / (KMAG_STREAM_CHUNK / 1024),
		.max_active = tracer->setup->max_active,
		.has_roots = trace_has_roots(trace),
		.keeps_failed = trace->kept.failed,
		.holds_modules = tracer->holds_modules,
		.slower_ns = trace->kept.slower_ns,
	};

	if (!ioctl(tracer->recorder->fd, KMAG_IOC_TRACE, &request))
		return 0;
	return errno == ENOMEM ? recorder_lacks_memory("this trace", &request.budget, TAKE_LESS) :
				 explain("set up the trace");
}

/* A trace of the whole kernel needs fprobe. */
int tracer_check_fprobe(const struct recorder *recorder)
{
	if (!ioctl(recorder->fd, KMAG_IOC_HAS_FPROBE))
		return fail(
			"this kernel has no fprobe that can hook all functions at once; first run kmag record -- COMMAND, and then kmag trace --like kmag.snap -- COMMAND");
	return 0;
}

/* The caller frees @tracer, also after a failure. */
int tracer_attach(struct tracer *tracer, struct recorder *recorder, struct profile *profile,
		  const struct tracer_setup *setup)
{
	struct trace *trace = &profile->trace;
	__autofree index_list ids = {};
	struct kmag_outcome outcome;

	*tracer = (struct tracer){
		recorder, setup,
		.events = { profile, &tracer->programs, { recorder->fd, profile } },
		.holds_modules = setup->expects_modules || has_calls_in_modules(profile)
	};
	programs_init(&tracer->programs, trace);
	vec_for_each(point, &trace->points) {
		point->refused = why_useless(trace, point);
		if (!point->refused && point->type != KMAG_POINT_CALL)
			vec_push(&ids, point - trace->points.at);
	}
	/* Of two probes at one address the later runs first, and a call must precede its hits. */
	vec_for_each(point, &trace->points)
		if (!point->refused && point->type == KMAG_POINT_CALL)
			vec_push(&ids, point - trace->points.at);
	if (!ids.nr)
		return fail("nothing can be traced: %s", trace->points.at->refused);
	if (configure(tracer, trace) || add_batches(tracer, &ids) ||
	    repeat_ioctl(tracer, KMAG_IOC_ATTACH, "hooking") || get_outcome(tracer, &outcome))
		return -1;
	tracer->missed_before = outcome.missed;
	return check_attached(tracer, trace);
}

/*
 * Attaches the points for calls in the module @object, which is being held before its init. Those
 * in its init text get batches of their own, which the module can remove when that text is freed.
 */
int tracer_add_module(struct tracer *tracer, u32 object)
{
	const struct profile *profile = tracer->events.profile;
	__autofree index_list core = {};
	__autofree index_list init = {};

	vec_for_each(point, &profile->trace.points) {
		const struct location *entry = point_entry(profile, point);

		if (point->type == KMAG_POINT_CALL && entry->object == object)
			vec_push(entry->init ? &init : &core, point - profile->trace.points.at);
	}
	return add_batches(tracer, &core)	  ?:
		       add_batches(tracer, &init) ?:
						    repeat_ioctl(tracer, KMAG_IOC_ATTACH, "hooking");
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
	if (outcome.hold_expired)
		add_once(
			&profile->warnings,
			intern("kmag took too long to hook a module that was being loaded, so that one and all later ones were not traced; name them with --module"));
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
