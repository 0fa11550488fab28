// SPDX-License-Identifier: GPL-2.0-only
/* kmag top: shows the kernel's call rates live. */
#include <unistd.h>

#include "cli/record-options.h"
#include "cli/verb.h"
#include "debuginfo/background.h"
#include "record/identity.h"
#include "record/signals.h"
#include "render/text/top-screen.h"
#include "snapshot/read-intervals.h"
#include "util/clock.h"
#include "util/log.h"

#define TICK_MS 50

/* After reading debug files, rest this many times as long, so as to disturb the system little. */
#define REST_FACTOR 9
#define MAX_REST_NS (20 * NSEC_PER_SEC)

struct top_options {
	struct attach_options attach; /* its interval is the time between updates */
	enum rates_order order;
	bool batch; /* print each update, rather than draw on the terminal */
	u32 limit; /* functions in a printed update */
	u32 nr_updates; /* after which to stop; UINT32_MAX for no limit */
	u64 duration_ns; /* after which to stop; 0 for no limit */
};

/* clang-format off */
static const struct option own_options[] = {
	{ "interval", 0, "TIME", OPT_INTERVAL(struct top_options, attach.setup.interval_ns),
	  "the time between updates (1s)" },
	{ "sort", 0, "rate|total|name", OPT_ENUM(struct top_options, order, rates_order_names),
	  "sort the functions by calls per second, total calls or name (rate)" },
	{ "batch", 'b', NULL, OPT_FLAG(struct top_options, batch),
	  "print each update as plain text; the default without a terminal" },
	{ "limit", 0, "N|all", OPT_LIMIT(struct top_options, limit),
	  "how many functions each update of --batch lists (20)" },
	{ "count", 'n', "N", OPT_LIMIT(struct top_options, nr_updates),
	  "stop after N updates" },
	{ "duration", 'd', "TIME", OPT_DURATION(struct top_options, duration_ns),
	  "stop after this long, such as 500ms, 5s or 2m" },
	{},
};
/* clang-format on */

struct top_loop {
	const struct top_options *options;
	FILE *out; /* for batch mode */
	struct attachment attachment;
	struct rates rates;

	struct resolve_job *job; /* or NULL */
	u32 nr_resolved; /* the sites and functions that the last job had */
	u64 next_job_ns;
};

/* Has the debug files read again, if new code has run since the last time. */
static void start_resolving(struct top_loop *top)
{
	const struct profile *profile = &top->rates.profile;
	u32 nr = profile->sites.nr + profile->functions.nr;
	struct profile copy = {};

	if (top->job || nr == top->nr_resolved || now_ns() < top->next_job_ns)
		return;
	rates_copy_edges(&top->rates, &copy);
	identify_objects(&copy);
	top->nr_resolved = nr;
	top->job = resolve_job_start(&copy, &top->options->attach.debug);
}

/* rates_update() must follow, since the rows refer to the profile that is replaced. */
static int finish_resolving(struct top_loop *top)
{
	struct resolve_job *job = top->job;

	if (!job || !resolve_job_is_done(job))
		return 0;
	top->job = NULL;
	profile_free(&top->rates.resolved);
	top->next_job_ns = now_ns() + MIN(REST_FACTOR * resolve_job_took_ns(job), MAX_REST_NS);
	return resolve_job_finish(job, &top->rates.resolved, &top->rates.missing_debug);
}

static int print_update(FILE *out, const struct rates *rates, u32 limit)
{
	char summary[200];

	fprintf(out, "# %s\n%13s %15s  %s\n", rates_summary(rates, summary, sizeof(summary)),
		"calls/s", "total", "function");
	for (u32 i = 0; i < MIN(rates->rows.nr, limit); i++) {
		const struct node *node = &rates->recent.nodes.at[rates->rows.at[i]];

		fprintf(out, "%13" PRIu64 " %15" PRIu64 "  %s",
			rates_per_second(rates, node->calls), rates->totals[rates->rows.at[i]],
			node->name);
		if (node->module && !streq(node->module, VMLINUX))
			fprintf(out, " [%s]", node->module);
		fputc('\n', out);
	}
	fputc('\n', out);
	return fflush(out) ? fail("cannot write the output: %m") : 0;
}

static int update(struct top_loop *top, u64 elapsed_ns)
{
	struct rates *rates = &top->rates;
	struct kmag_status status;

	if (recorder_status(&top->attachment.recorder, &status))
		return -1;
	if (screen_is_paused()) {
		rates_skip(rates);
		return 0;
	}
	rates->profile.dropped = status.dropped;
	if (finish_resolving(top))
		return -1;
	rates_update(rates, elapsed_ns);
	start_resolving(top);
	if (top->options->batch)
		return print_update(top->out, rates, top->options->limit);
	screen_draw(rates);
	return 0;
}

/* Waits one tick, and handles keys. Returns false if a key or a signal asks to quit. */
static bool wait_tick(struct top_loop *top)
{
	bool batch = top->options->batch;
	enum screen_event event = batch ? SCREEN_IDLE : screen_poll(&top->rates, TICK_MS);

	if (event == SCREEN_CHANGED)
		screen_draw(&top->rates);
	return event != SCREEN_QUIT && !signals_wait(batch ? TICK_MS * NSEC_PER_MSEC : 0, NULL);
}

static int watch(struct top_loop *top)
{
	const struct top_options *options = top->options;
	struct series_reader reader = { .profile = &top->rates.profile };
	u64 interval = options->attach.setup.interval_ns, start = now_ns();
	/* Update a little after the module's interval ends, when all CPUs' counts have arrived. */
	u64 due = interval + MIN(interval / 2, 200 * NSEC_PER_MSEC);
	u32 updates_left = options->nr_updates;
	int err = 0;

	if (!options->batch)
		screen_draw(&top->rates);
	while (!err && updates_left && !attached_process_has_ended(&top->attachment) &&
	       wait_tick(top)) {
		u64 elapsed = now_ns() - start;

		err = recorder_drain(&top->attachment.recorder, read_stream, &reader);
		if (err || elapsed < due)
			continue;
		err = update(top, elapsed - elapsed % interval);
		due += interval * (1 + (elapsed - due) / interval);
		updates_left -= updates_left != UINT32_MAX;
		if (options->duration_ns && elapsed >= options->duration_ns)
			break;
	}
	series_reader_free(&reader);
	return err;
}

static int watch_rates(FILE *out, const struct top_options *options)
{
	struct top_loop top = { options, out, .rates.order = options->order };
	int err = attachment_begin(&top.attachment, &options->attach, NULL, NULL);

	if (!err && !options->batch)
		err = screen_open(out);
	top.rates.profile.scope = top.attachment.scope_text;
	vec_for_each(limit, &top.attachment.hooks.limits)
		vec_push(&top.rates.profile.hooked, *limit);
	top.rates.profile.entries = options->attach.setup.entries;
	err = err ?: recorder_start(&top.attachment.recorder) ?: watch(&top);
	screen_close();
	if (!options->batch && top.rates.missing_debug)
		note("%s were unknown, because there is %s", profile_lacks(&top.rates.resolved),
		     top.rates.missing_debug);
	resolve_job_abandon(top.job);
	attachment_end(&top.attachment);
	rates_free(&top.rates);
	return err;
}

static int run_top(void *parsed, const struct arguments *arguments)
{
	struct top_options *options = parsed;

	options->batch |= !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO);
	return recorder_choose_scope(&options->attach.setup, NULL, false) ?:
		       watch_rates(stdout, options);
}

static const struct option_group groups[] = {
	{ "Display", own_options },
	ATTACH_GROUPS(struct top_options, attach),
	{},
};

const struct verb top_verb = {
	.name = "top",
	.synopsis = "",
	.summary = "Watch call rates live, with each function's callers and callees",
	.groups = groups,
	VERB_OPTIONS(struct top_options,
		     .attach.setup = { .entries = KMAG_ENTRIES_DEFAULT,
				       .interval_ns = NSEC_PER_SEC },
		     .limit = 20, .nr_updates = UINT32_MAX),
	.run = run_top,
};
