// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "cli/live-options.h"
#include "record/signals.h"
#include "render/text/top-screen.h"
#include "snapshot/read-intervals.h"
#include "util/clock.h"
#include "util/text.h"

#define TICK_MS 50

static struct rates rates;
static bool batch;
static u32 rounds = UINT32_MAX, limit = 20;
static u64 duration_ns;

static int parse_order(const char *text, void *result)
{
	const char *const *name = choose(text, rates_order_names, sizeof(*rates_order_names));

	rates.order = name ? name - rates_order_names : 0;
	return name ? 0 : -1;
}

/* clang-format off */
static const struct option options[] = {
	{ "interval", 0, "TIME", parse_interval, &live_setup.interval_ns, "between updates (1s)" },
	{ "sort", 0, "rate|total|name", parse_order, NULL, "the order of the functions (rate)" },
	{ "batch", 'b', NULL, parse_flag, &batch, "print the updates; the default without a terminal" },
	{ "limit", 0, "N|all", parse_limit, &limit, "functions in each printed update (20)" },
	{ "count", 'n', "N", parse_limit, &rounds, "end after N updates" },
	{ "duration", 'd', "TIME", parse_duration, &duration_ns, "end after this long: 500ms, 5s, 2m" },
	{},
};
/* clang-format on */

static int print_update(void)
{
	char summary[200];

	printf("# %s\n%13s %15s  %s\n", rates_summary(&rates, summary, sizeof(summary)), "calls/s",
	       "total", "function");
	for (u32 i = 0; i < MIN(rates.rows.nr, limit); i++) {
		const struct node *node = &rates.recent.nodes.at[rates.rows.at[i]];

		printf("%13" PRIu64 " %15" PRIu64 "  %s", rates_per_second(&rates, node->calls),
		       rates.totals[rates.rows.at[i]], node->name);
		if (node->module && !streq(node->module, VMLINUX))
			printf(" [%s]", node->module);
		putchar('\n');
	}
	putchar('\n');
	return fflush(stdout) ? fail("cannot write the output: %m") : 0;
}

static int update(struct recorder *recorder, u64 elapsed_ns)
{
	struct kmag_status status;

	if (recorder_status(recorder, &status))
		return -1;
	if (screen_is_paused()) {
		rates_skip(&rates);
		return 0;
	}
	rates.profile.dropped = status.dropped;
	rates_update(&rates, elapsed_ns);
	if (batch)
		return print_update();
	screen_draw(&rates);
	return 0;
}

/* Returns false when the user has had enough. */
static bool pass_time(void)
{
	enum screen_event event = batch ? SCREEN_IDLE : screen_poll(&rates, TICK_MS);

	if (event == SCREEN_CHANGED)
		screen_draw(&rates);
	return event != SCREEN_QUIT && !signals_wait(batch ? TICK_MS * NSEC_PER_MSEC : 0, NULL);
}

static int watch(struct recorder *recorder)
{
	struct series_reader reader = { .profile = &rates.profile };
	u64 interval = live_setup.interval_ns, start = now_ns();
	/* A little after the module's tick, when every CPU's counts are in. */
	u64 due = interval + MIN(interval / 2, 200 * NSEC_PER_MSEC);
	int err = 0;

	if (!batch)
		screen_draw(&rates);
	while (!err && rounds && !live_process_has_ended() && pass_time()) {
		u64 elapsed = now_ns() - start;

		err = recorder_drain(recorder, read_stream, &reader);
		if (err || elapsed < due)
			continue;
		err = update(recorder, elapsed - elapsed % interval);
		due += interval * (1 + (elapsed - due) / interval);
		rounds -= rounds != UINT32_MAX;
		if (duration_ns && elapsed >= duration_ns)
			break;
	}
	series_reader_free(&reader);
	return err;
}

static int top(const struct arguments *arguments)
{
	int err = live_choose_scope(NULL, false);
	struct live live;

	if (err)
		return err;
	batch |= !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO);
	live_setup.interval_ns = live_setup.interval_ns ?: NSEC_PER_SEC;

	err = live_begin(&live, NULL, NULL) ?: batch ? 0 : screen_open();
	rates.profile.scope = live.scope;
	rates.profile.entries = live_setup.entries;
	err = err ?: recorder_start(&live.recorder) ?: watch(&live.recorder);
	screen_close();
	live_end(&live);
	rates_free(&rates);
	return err;
}

const struct verb top_verb = {
	.name = "top",
	.synopsis = "",
	.summary = "Watch call rates live, with each function's callers and callees",
	.options = (const struct option_group[]){ { "Display", options }, LIVE_OPTIONS, {} },
	.run = top,
};
