// SPDX-License-Identifier: GPL-2.0-only
/* The recording half of "kmag trace": sets the probes, runs the session, and removes them. */
#include "record/load-module.h"
#include "record/signals.h"
#include "snapshot/read.h"
#include "snapshot/write.h"
#include "trace/late-modules.h"
#include "trace/record-trace.h"
#include "trace/trace-text.h"
#include "trace/trace-view.h"
#include "util/clock.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define TICK_NS (10 * NSEC_PER_MSEC)
#define REFUSALS_NAMED 8

/* Without a terminal, each report of progress is a new line, so they come this far apart. */
#define PROGRESS_IN_LOG_NS (5 * NSEC_PER_SEC)

struct trace_progress {
	u64 shown_ns; /* when the last line was logged; 0 before a phase begins */
	bool can_cancel; /* only while attaching: later, a signal must not cost the trace */
};

static int show_progress(void *context, const char *doing, u32 left, u32 all)
{
	struct trace_progress *progress = context;
	u64 now = now_ns();
	int number;

	progress->shown_ns = progress->shown_ns ?: now;
	if (!left)
		progress_clear();
	else if (!progress_show("%s, %u of %u to go", doing, left, all) &&
		 now - progress->shown_ns >= PROGRESS_IN_LOG_NS)
		note("%s, %u of %u to go", doing, left, all);
	if (!left || now - progress->shown_ns >= PROGRESS_IN_LOG_NS)
		progress->shown_ns = left ? now : 0;
	number = progress->can_cancel ? signals_wait(0, NULL) : 0;
	return number ? fail("interrupted by %s, with nothing recorded", signal_name(number)) : 0;
}

/*
 * Is it news that @point was not hooked? Nobody has asked for particular functions of the whole
 * kernel, and a module that was loaded already has no init.
 */
static bool is_missed(const struct profile *profile, const struct point *point)
{
	return point->refused && !profile->functions.at[point->function].entry.init &&
	       (!profile->trace.is_whole || point->type != KMAG_POINT_CALL);
}

/* Logs the points that are not hooked, a line for each reason: the @awaited ones, or the others. */
static void note_refusals(const struct tracer *tracer, bool awaited)
{
	const struct profile *profile = tracer->events.profile;
	const struct trace *trace = &profile->trace;
	struct keymap reasons = {};

	vec_for_each(first, &trace->points) {
		u32 nr = reasons.keys.nr;
		string_list names = {};

		if (!is_missed(profile, first) || tracer_awaits(tracer, first) != awaited ||
		    keymap_add(&reasons, KEY(KEY_PTR(first->refused))) != nr)
			continue;
		vec_for_each(point, &trace->points)
			if (point->refused == first->refused && is_missed(profile, point))
				vec_push(&names, point->type == KMAG_POINT_CALL ?
							 point->name :
							 position_text(point->at));
		nr = names.nr;
		names.nr = MIN(nr, REFUSALS_NAMED);
		note("not hooked, as %s: %s%s", first->refused, join(&names, ", "),
		     nr > names.nr ? internf(" and %u more, which --points lists", nr - names.nr) :
				     "");
		vec_free(&names);
	}
	keymap_free(&reasons);
}

/*
 * Loads the plan's modules, but for those that the command is to load. Only for a guest, which boots
 * with few and is thrown away.
 */
static void load_modules(const struct profile *plan)
{
	__autofree bool *has_init = xcalloc(plan->objects.nr, sizeof(*has_init));

	vec_for_each(function, &plan->functions)
		if (function->entry.init)
			has_init[function->entry.object] = true;
	/* A failure needs no report: the module's points are then logged as not hooked. */
	for (u32 i = 0; i < plan->objects.nr; i++)
		if (!object_is_vmlinux(&plan->objects.at[i]) && !has_init[i])
			module_probe(plan->objects.at[i].name);
}

struct trace_run {
	struct tracer tracer;
	const struct plan_request *request;
};

static int take_events(void *context, char *chunk, size_t size)
{
	struct trace_run *run = context;

	return events_take(&run->tracer.events, chunk, size);
}

static const char *on_tick(struct session *session)
{
	struct trace_run *run = session->context;

	if (serve_held_modules(&run->tracer, run->request)) {
		session_warn(session, "the recording ended early");
		return intern(last_error());
	}
	return tracer_is_full(&run->tracer) ? "more events would not fit into memory" : NULL;
}

/*
 * Traces the running kernel by the session's plan, which @request extends for modules that come
 * later. Of @wanted, only the buffer size and @max_active are used.
 */
int record_trace(struct session *session, const struct tracer_setup *wanted,
		 const struct plan_request *request)
{
	bool in_guest = session->options->in_guest;
	struct profile *profile = &session->profile;
	struct trace_progress progress = { .can_cancel = true };
	struct tracer_setup setup = *wanted;
	struct trace_run run = { .request = request };
	struct tracer *tracer = &run.tracer;
	int err;

	setup.expects_modules = request_takes_late_modules(request, &profile->trace);
	setup.progress = show_progress;
	setup.context = &progress;
	session->sink = take_events;
	session->must_stop = on_tick;
	session->context = &run;
	session->tick_ns = TICK_NS;

	err = session_attach(session);
	if (!err && profile->trace.is_whole)
		err = tracer_check_fprobe(&session->attachment.recorder);
	if (!err && in_guest)
		load_modules(profile);
	err = err ?: tracer_check_builds(profile);
	if (!err && profile->trace.is_whole)
		plan_loaded_modules(profile, request);
	err = err ?: tracer_attach(tracer, &session->attachment.recorder, profile, &setup);
	progress.can_cancel = false;
	if (!err)
		note_refusals(tracer, false);
	err = err ?: session_run(session);
	if (!err && tracer_conclude(tracer))
		session_warn(session, "the trace may be incomplete");
	if (!err)
		note_refusals(tracer, true);
	/* session_detach() would remove the probes too, but without showing progress. */
	if (!err && !in_guest && tracer_detach(tracer))
		note("%s", last_error());
	session_detach(session);
	tracer_free(tracer);
	session->context = NULL;
	profile->entries = 0; /* a trace does not use the table of counts */
	return err;
}

static int write_plan(const struct guest *guest, const struct profile *plan)
{
	struct outfile file;

	if (outfile_open(&file, internf("%s/plan", guest->dir), OUTFILE_INTERNAL))
		return -1;
	write_snapshot(file.stream, plan, NULL);
	return outfile_commit(&file);
}

/* The guest's kmag gets @guest_options and the finished plan: it would read debug files slowly. */
int record_trace_in_guest(struct session *session, struct guest *guest,
			  const string_list *guest_options)
{
	__autofree string_list words = {};
	FILE *recording = NULL;
	int status;

	vec_push(&words, "--plan=" GUEST_DIR "/plan");
	add_guest_words(&words, guest_options, session->options->command);
	status = write_plan(guest, &session->profile) ?: guest_record(guest, &words, &recording);
	status = session_read_guest(session, guest, status, recording, read_snapshot);
	if (recording)
		fclose(recording);
	return status;
}
