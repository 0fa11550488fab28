// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "record/load-module.h"
#include "record/machine.h"
#include "record/save.h"
#include "record/session-vm.h"
#include "record/signals.h"
#include "render/text/print-trace.h"
#include "snapshot/read.h"
#include "snapshot/write.h"
#include "trace/capture.h"
#include "trace/make-plan.h"
#include "util/clock.h"
#include "util/intern.h"
#include "util/log.h"

#define TICK_NS (10 * NSEC_PER_MSEC)
#define CHUNK_KIB (KMAG_STREAM_CHUNK / 1024)
#define REFUSALS_NAMED 8

/* Where progress cannot be overwritten, it comes this seldom. */
#define PROGRESS_IN_LOG_NS (5 * NSEC_PER_SEC)

static int show_progress(const char *doing, u32 left, u32 all);

static const char *output;
static struct tracer_setup setup = { .buffer_kib = 8192, .progress = show_progress };
static struct tracer tracer;

static int parse_buffer(const char *text, void *result)
{
	u64 bytes;

	if (!parse_size(text, &bytes) || bytes / 1024 < KMAG_EVENT_CHUNKS_MIN * CHUNK_KIB ||
	    bytes / 1024 > KMAG_EVENT_CHUNKS_MAX * CHUNK_KIB)
		return fail("expected a size from 128K to 1G, such as 64M");
	*(u32 *)result = bytes / 1024;
	return 0;
}

static int parse_active(const char *text, void *result)
{
	return parse_within(text, result, 1, KMAG_ACTIVE_MAX);
}

/* clang-format off */
static const struct option options[] = {
	{ "output", 'o', "FILE", parse_string, &output, "write the trace here, and do not show it" },
	{ "buffer", 0, "SIZE", parse_buffer, &setup.buffer_kib, "room for each CPU's events (8M)" },
	{ "max-active", 0, "N", parse_active, &setup.max_active, "how many calls can await their return at once" },
	{},
};
/* clang-format on */

static int show_progress(const char *doing, u32 left, u32 all)
{
	static u64 shown_ns;
	u64 now = now_ns();
	int number;

	shown_ns = shown_ns ?: now;
	if (!left)
		progress_clear();
	else if (!progress_show("%s, %u of %u to go", doing, left, all) &&
		 now - shown_ns >= PROGRESS_IN_LOG_NS)
		note("%s, %u of %u to go", doing, left, all);
	if (!left || now - shown_ns >= PROGRESS_IN_LOG_NS)
		shown_ns = left ? now : 0;
	/* Once there is a trace, a signal must not cost it. */
	number = streq(doing, "hooking") ? signals_wait(0, NULL) : 0;
	return number ? fail("interrupted by %s, with nothing recorded", signal_name(number)) : 0;
}

static void note_refusals(const struct profile *profile)
{
	const struct trace *trace = &profile->trace;
	struct keymap reasons = {};

	vec_for_each(first, &trace->points) {
		u32 nr = reasons.keys.nr;
		string_list names = {};

		if (!first->refused || keymap_add(&reasons, KEY(KEY_PTR(first->refused))) != nr)
			continue;
		vec_for_each(point, &trace->points)
			if (point->refused == first->refused)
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

/* A guest starts with few modules, and is thrown away afterwards. */
static void load_modules(const struct profile *plan)
{
	/* One that will not load is named among the points that are not hooked. */
	vec_for_each(object, &plan->objects)
		if (!object_is_vmlinux(object))
			module_probe(object->name);
}

static const char *memory_is_full(struct session *session)
{
	return tracer_is_full(&tracer) ? "more events would not fit into memory" : NULL;
}

static int trace_here(struct session *session)
{
	struct profile *profile = &session->profile;
	int err;

	live_setup.traces = true;
	live_setup.entries = KMAG_ENTRIES_MIN;
	session->sink = events_take;
	session->context = &tracer.events;
	session->tick_ns = TICK_NS;
	session->must_stop = memory_is_full;

	err = live_begin(&session->live, session->argv, session_setup.title);
	if (!err && session_setup.in_guest)
		load_modules(profile);
	err = err				   ?:
		      tracer_check_builds(profile) ?:
		      tracer_attach(&tracer, &session->live.recorder, profile, &setup);
	if (!err)
		note_refusals(profile);
	err = err ?: session_run(session);
	if (!err && tracer_conclude(&tracer))
		session_warn(session, "the trace may be incomplete");
	/* Closing the recorder unhooks too, only without showing progress. */
	if (!err && !session_setup.in_guest && tracer_detach(&tracer))
		note("%s", last_error());
	session_end(session);
	tracer_free(&tracer);
	profile->entries = 0;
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

static bool is_for_guest(const struct option *option)
{
	static const char *const names[] = { "duration",   "all",   "buffer",
					     "max-active", "title", NULL };

	return option_is_named(option, names) || option_is_in(option, scope_options);
}

/* The guest gets a finished plan, since it would read debug files slowly. */
static int trace_in_guest(struct session *session, struct guest *guest,
			  const struct arguments *arguments)
{
	string_list words = {};
	FILE *recording = NULL;
	int status;

	vec_push(&words, "--plan=" GUEST_DIR "/plan");
	forward_options(&words, arguments, is_for_guest);
	add_command_words(&words, session);
	status = write_plan(guest, &session->profile) ?: guest_record(guest, &words, &recording);
	vec_free(&words);
	status = session_read_guest(session, guest, status, recording, read_snapshot);
	if (recording)
		fclose(recording);
	return status;
}

static int plan(struct session *session, const char *release, bool running)
{
	bool only_shows = session_setup.dry_run && !output;
	int err = make_plan(&session->profile, release,
			    (running ? PLAN_RUNNING : 0) | (only_shows ? PLAN_SURVEY : 0));

	if (only_shows && !trace_reports[REPORT_LAYOUT])
		trace_reports[REPORT_POINTS] = true;
	return err ?: check_trace_reports(&session->profile.trace);
}

static int run_in_vm(struct session *session, const struct arguments *arguments)
{
	struct guest guest;
	int status = session_prepare_guest(session, &guest, "trace");

	if (!status) {
		note("choosing what to hook in Linux %s", guest.release);
		status = plan(session, guest.release, false);
	}
	if (!status && !session_setup.dry_run)
		status = trace_in_guest(session, &guest, arguments);
	guest_destroy(&guest);
	return status;
}

static int run_here(struct session *session)
{
	/* A dry run may be for any kernel whose debug file is at hand. */
	if (session_setup.dry_run)
		return plan(session, NULL, !debug_search.vmlinux);
	return recorder_preflight() ?: plan(session, NULL, true) ?: trace_here(session);
}

/* Sets @unread if it fails because the reader of a pipe has gone. */
static int show(const struct profile *profile, bool *unread)
{
	struct outfile file;
	struct trace_view view;
	int err = trace_view_select(&view, profile, "the trace") ?: outfile_open(&file, "-", 0);

	if (!err) {
		print_trace(file.stream, &view);
		err = outfile_commit(&file);
		*unread = err && errno == EPIPE;
	}
	trace_view_free(&view);
	return err;
}

/* A trace that could not be shown is saved. After "| head" that is no failure. */
static int show_or_rescue(struct session *session)
{
	int status = session->has_failed ? EXIT_FAILURE : 0;
	bool unread = false;
	int err = show(&session->profile, &unread);
	const char *why, *saved;

	if (!err)
		return status;
	why = intern(last_error());
	saved = rescue_recording(&(struct recording){ &session->profile });
	if (saved && unread) {
		note("the output was closed before its end; the whole trace is in %s", saved);
		return status;
	}
	if (saved)
		set_error("%s. The trace is in %s instead", why, saved);
	else
		set_error("%s", why);
	return err;
}

static int finish_dry_run(struct session *session)
{
	const struct profile *profile = &session->profile;
	u32 nr = profile->trace.points.nr;
	bool unread;
	int err;

	if (output) {
		write_snapshot(session->file.stream, profile, NULL);
		err = outfile_commit(&session->file);
	} else {
		err = show(profile, &unread);
	}
	if (!err)
		note("%s %s%s would be hooked", grouped(nr).text,
		     trace_has_lines(&profile->trace) ? "place" : "function", plural(nr));
	return err;
}

static int finish(struct session *session)
{
	if (session_setup.dry_run)
		return finish_dry_run(session);
	if (!session_setup.in_guest)
		session_resolve(session);
	return output ? session_save(session, &(struct recording){ &session->profile }) :
			show_or_rescue(session);
}

static int trace(const struct arguments *arguments)
{
	struct session session;
	int status = session_init(&session, arguments) ?: check_plan_options();

	/* First, so that a bad name does not cost a trace. */
	if (!status && output)
		status = open_recording(&session.file, output);
	if (!status)
		status = session_setup.vm ? run_in_vm(&session, arguments) : run_here(&session);
	status = status ?: finish(&session);
	session_free(&session);
	return status;
}

const struct verb trace_verb = {
	.name = "trace",
	.synopsis = "[-- COMMAND...]",
	.summary = "Show calls in order, with times, errors, variables and a struct's changes",
	.options = (const struct option_group[]){ { "What to trace", plan_options },
						  { "", hook_options },
						  { "What to show", trace_report_options },
						  { "", focus_options },
						  { "", table_options },
						  { "Recording", options },
						  { "", session_options },
						  { "Scope", scope_options },
						  { "The module", module_options },
						  { "Debug files", debug_options },
						  {} },
	.takes_command = true,
	.run = trace,
};
