// SPDX-License-Identifier: GPL-2.0-only
/* kmag trace: plans a trace, records it, and then prints or saves it. */
#include <errno.h>

#include "cli/output-options.h"
#include "cli/record-options.h"
#include "cli/verb.h"
#include "render/text/print-trace.h"
#include "snapshot/write.h"
#include "trace/make-plan.h"
#include "trace/record-trace.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define DEFAULT_BUFFER_KIB 8192

struct trace_options {
	struct session_options session;
	struct plan_request plan; /* plan_request_of() adds what other options contribute */
	struct tracer_setup tracer;
	struct trace_report_options show;
	struct table_options table;
};

/* A second use would silently trace something other than what the first asked for. */
static int parse_single(const struct option_field *field, const char *text, void *result)
{
	if (*(const char **)result)
		return fail("a trace takes this option only once");
	*(const char **)result = text;
	return 0;
}

static int parse_struct(const struct option_field *field, const char *text, void *result)
{
	return parse_single(field, intern(skip_prefix(text, "struct ") ?: text), result);
}

/* clang-format off */
static const struct option plan_options[] = {
	{ "like", 0, "FILE", OPT_FILES(struct trace_options, plan.like),
	  "trace the functions that ran in the recording FILE; can be repeated" },
	{ "under", 0, "GLOB,...", OPT_LIST(struct trace_options, session.attach.filter.under),
	  "keep only the calls of these functions, and the calls beneath them" },
	{ "struct", 0, "NAME",
	  OPT_CUSTOM(struct trace_options, plan.probes.structure, const char *, parse_struct),
	  "trace the functions that take a pointer to this struct, and its members" },
	{ "at", 0, "PLACE,...", OPT_LIST(struct trace_options, plan.probes.linespecs),
	  "trace source lines, each given as FUNC, FUNC:LINE or FILE:LINE" },
	{ "vars", 0, "EXPR,...", OPT_LIST(struct trace_options, plan.probes.variables),
	  "with --at, the values to capture: 'a,p->b,name:string', or '*' for all" },
	{ "when", 0, "TEST",
	  OPT_CUSTOM(struct trace_options, plan.probes.condition, const char *, parse_single),
	  "with --at, keep only the hits that pass a test such as 'size > 1000'" },
	{ "names", 0, NULL, OPT_FLAG(struct trace_options, plan.probes.names),
	  "capture the names of the files, devices and tasks among the arguments" },
	{ "plan", 0, "FILE",
	  OPT_CUSTOM(struct trace_options, plan.plan_file, const char *, parse_single),
	  "reuse the probes of an earlier trace or --dry-run; needs no debug file" },
	{},
};

static const struct option recording_options[] = {
	{ "output", 'o', "FILE", OPT_STRING(struct trace_options, session.output),
	  "save the trace to FILE instead of printing; .zst, .xz or .gz compresses it" },
	{ "buffer", 0, "SIZE",
	  OPT_CUSTOM(struct trace_options, tracer.buffer_kib, u32, parse_buffer),
	  "the size of each CPU's event buffer (8M)" },
	{ "max-active", 0, "N",
	  OPT_RANGE(struct trace_options, tracer.max_active, 1, KMAG_ACTIVE_MAX),
	  "how many traced calls can be awaiting their return at once" },
	{},
};
/* clang-format on */

/* The result borrows from @options. */
static struct plan_request plan_request_of(struct trace_options *options)
{
	const bool *reports = options->show.reports;
	struct plan_request request = options->plan;

	request.probes.filter = &options->session.attach.filter;
	request.debug = &options->session.attach.debug;
	request.probes.members = options->show.focus.members;
	request.probes.drops = reports[REPORT_DROPS];
	request.wants_calls = reports[REPORT_FLOW] || reports[REPORT_TIMES] ||
			      reports[REPORT_ERRORS] || options->show.focus.slower_ns;
	request.has_command = options->session.command;
	return request;
}

/* Is this a dry run that prints its plan, and does not save it? */
static bool only_prints_plan(const struct trace_options *options)
{
	return options->session.dry_run && !options->session.output;
}

/* The result borrows from @options. */
static struct trace_report_options reports_of(const struct trace_options *options)
{
	struct trace_report_options show = options->show;

	/* --members narrows a new plan, which then has no others to hide. */
	if (!options->plan.plan_file)
		show.focus.members = (string_list){};
	if (only_prints_plan(options) && !show.reports[REPORT_LAYOUT]) {
		show.reports[REPORT_POINTS] = true;
		show.reports[REPORT_DROPS] = false;
	}
	return show;
}

/* Makes the plan, and checks that the wanted reports suit it before anything is traced. */
static int plan_trace(struct profile *plan, struct trace_options *options, const char *release,
		      u32 flags)
{
	struct plan_request request = plan_request_of(options);
	struct trace_report_options show = reports_of(options);
	int err;

	if (only_prints_plan(options))
		flags |= PLAN_SURVEY;
	err = make_plan(plan, &request, release, flags);
	/* A guest has no options for views, and gets the host's choice with the plan. */
	if (!options->session.in_guest)
		plan->trace.kept = retention_for_reports(&show);
	return err ?: check_trace_reports(&plan->trace, &show, &options->table);
}

/*
 * With --vm, the guest's kmag gets the plan, and only the options on how to record it, and on how
 * to add the modules that are loaded meanwhile.
 */
static bool is_for_guest(const struct option *option)
{
	static const char *const names[] = { "duration", "all",	    "buffer", "max-active", "title",
					     "names",	 "exclude", "under",  NULL };

	return option_is_named(option, names) || option_is_in(option, scope_options);
}

/* Lists the modules that a guest has loaded when it starts, but for kmag. */
static string_list modules_of_guest(const struct guest *guest)
{
	__cleanup(profile_free) struct profile kernel = {};
	string_list names = {};

	guest_add_objects(guest, &kernel);
	vec_for_each(object, &kernel.objects)
		if (!object_is_vmlinux(object) && object_needs_source(object))
			vec_push(&names, object->name);
	return names;
}

static int trace_in_vm(struct session *session, struct trace_options *options,
		       const struct arguments *arguments)
{
	__autofree string_list guest_options = {};
	struct guest guest;
	int status = session_prepare_guest(session, &guest, "trace");

	if (!status) {
		note("choosing what to hook in Linux %s", guest.release);
		options->plan.loaded = modules_of_guest(&guest);
		status = plan_trace(&session->profile, options, guest.release, 0);
		vec_free(&options->plan.loaded);
	}
	forward_options(&guest_options, arguments, is_for_guest);
	if (!status && !options->session.dry_run)
		status = record_trace_in_guest(session, &guest, &guest_options);
	guest_destroy(&guest);
	return status;
}

static int trace_here(struct session *session, struct trace_options *options)
{
	struct plan_request request = plan_request_of(options);
	int err;

	/* With --vmlinux, a dry run can plan for a kernel other than the running one. */
	if (options->session.dry_run)
		return plan_trace(&session->profile, options, NULL,
				  options->session.attach.debug.vmlinux ? 0 : PLAN_RUNNING);
	err = recorder_preflight() ?: plan_trace(&session->profile, options, NULL, PLAN_RUNNING);
	return err ?: record_trace(session, &options->tracer, &request);
}

/* Where a function of --under is inlined, the kernel has kept all the calls of its host. */
static struct load_options selection_of(const struct profile *profile,
					const struct trace_options *options)
{
	const string_list *under = &options->session.attach.filter.under;
	__autofree string_list hosts = hosts_of_roots(profile, under);

	if (!hosts.nr || !profile->trace.calls.nr)
		return (struct load_options){};
	return (struct load_options){ .selection.under = *under, .show_inlined = true };
}

/* Sets @pipe_closed if printing fails because the reader of a pipe has exited. */
static int print_reports(const struct profile *profile, const struct trace_options *options,
			 bool *pipe_closed)
{
	struct trace_report_options show = reports_of(options);
	const struct load_options load = selection_of(profile, options);
	__cleanup(trace_view_free) struct trace_view view = {};
	struct outfile file;
	int err = trace_view_select(&view, profile, "the trace", &load, &show.focus,
				    trace_reports_use(&profile->trace, &show));

	err = err ?: outfile_open(&file, "-", 0);
	if (err)
		return err;
	print_trace(file.stream, &view, &show, &options->table);
	err = outfile_commit(&file);
	*pipe_closed = err && errno == EPIPE;
	return err;
}

/* A trace that cannot be printed is saved instead. A closed pipe, as after "| head", is no error. */
static int print_or_rescue(struct session *session, const struct trace_options *options)
{
	int status = session->has_failed ? EXIT_FAILURE : 0;
	bool pipe_closed = false;
	int err = print_reports(&session->profile, options, &pipe_closed);
	const char *why, *saved;

	if (!err)
		return status;
	why = intern(last_error());
	saved = rescue_recording(&(struct pending_snapshot){ &session->profile });
	if (saved && pipe_closed) {
		note("the output was closed before its end; the whole trace is in %s", saved);
		return status;
	}
	if (saved)
		set_error("%s. The trace is in %s instead", why, saved);
	else
		set_error("%s", why);
	return err;
}

static int finish_dry_run(struct session *session, const struct trace_options *options)
{
	const struct profile *profile = &session->profile;
	u32 nr = profile->trace.points.nr;
	bool pipe_closed;
	int err;

	if (options->session.output) {
		write_snapshot(session->file.stream, profile, NULL);
		err = outfile_commit(&session->file);
	} else {
		err = print_reports(profile, options, &pipe_closed);
	}
	if (!err)
		note("%s %s%s would be hooked", grouped(nr).text,
		     trace_has_hits(&profile->trace) ? "place" : "function", plural(nr));
	return err;
}

static int finish(struct session *session, const struct trace_options *options)
{
	if (options->session.dry_run)
		return finish_dry_run(session, options);
	if (!options->session.in_guest)
		session_resolve(session);
	if (options->session.output)
		return session_save(session, &(struct pending_snapshot){ &session->profile });
	return print_or_rescue(session, options);
}

static int run_trace(void *parsed, const struct arguments *arguments)
{
	struct trace_options *options = parsed;
	struct plan_request request = plan_request_of(options);
	struct session session;
	int status = session_complete_options(&options->session, arguments->command);

	if (!status && !options->session.in_guest)
		status = check_plan_request(&request);
	if (status)
		return status;

	session_init(&session, &options->session);
	/* Open the output first, so that a bad path is found before anything is traced. */
	if (options->session.output)
		status = open_recording(&session.file, options->session.output);
	if (!status)
		status = options->session.vm ? trace_in_vm(&session, options, arguments) :
					       trace_here(&session, options);
	status = status ?: finish(&session, options);
	session_free(&session);
	return status;
}

static const struct option_group groups[] = {
	{ "What to trace", plan_options },
	{ "", hook_options, offsetof(struct trace_options, session.attach.filter) },
	{ "What to show", trace_report_options, offsetof(struct trace_options, show) },
	{ "", focus_options, offsetof(struct trace_options, show.focus) },
	{ "", table_options, offsetof(struct trace_options, table) },
	{ "Recording", recording_options },
	{ "", session_options, offsetof(struct trace_options, session) },
	{ "Scope", scope_options, offsetof(struct trace_options, session.attach.setup) },
	{ "The module", module_options, offsetof(struct trace_options, session.attach) },
	{ "Debug files", debug_options, offsetof(struct trace_options, session.attach.debug) },
	{},
};

const struct verb trace_verb = {
	.name = "trace",
	.synopsis = "[-- COMMAND...]",
	.summary = "Show calls in order, with times, errors, drops, variables and struct changes",
	.groups = groups,
	VERB_OPTIONS(struct trace_options,
		     .session.attach.setup = { .traces = true, .entries = KMAG_ENTRIES_MIN },
		     .tracer.buffer_kib = DEFAULT_BUFFER_KIB, .table.format = table_formats),
	.takes_command = true,
	.run = run_trace,
};
