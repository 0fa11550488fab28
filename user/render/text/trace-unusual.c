// SPDX-License-Identifier: GPL-2.0-only
/* What was unusual about one system call of a flight recording, as text. */
#include "model/errno-results.h"
#include "render/text/trace-reports.h"
#include "trace/trace-text.h"
#include "trace/unusual.h"
#include "util/intern.h"

/* Shares of the time below this percentage are summed up in one line. */
#define LEAST_PERCENT 1

static void put_summary(FILE *out, const struct trace_view *view, const struct unusual *unusual)
{
	const struct trace *trace = view->trace;
	const struct traced_call *call = &trace->calls.at[unusual->syscall];
	struct short_text buffer;
	const char *result = result_text(trace, call, &buffer);

	fprintf(out, "\n%s()%s%s in %s", point_syscall(call_point(trace, call)),
		result ? " = " : "", result ?: "", task_text(&trace->tasks.at[call->task]));
	if (call->began_earlier)
		fputs(" began before the rings did; a larger --last keeps all of it.\n", out);
	else
		fprintf(out, " at %.3f ms took %s.\n", (double)call->ns / NSEC_PER_MSEC,
			bounded_text(call->took_ns, call->bound).text);
	if (!unusual->nr_others)
		fputs("The recording has no other to compare it with.\n", out);
	else if (!unusual->nr_timed)
		fprintf(out, "The recording has %s more.\n", grouped(unusual->nr_others).text);
	else
		fprintf(out,
			"The recording has %s more, and the rings time %s of them: %s at the median.\n",
			grouped(unusual->nr_others).text, grouped(unusual->nr_timed).text,
			latency_text(unusual->median_ns).text);
}

static void put_paths(FILE *out, const struct unusual *unusual, u32 limit)
{
	if (!unusual->paths.nr) {
		if (unusual->nr_others)
			fputs("\nIt took no path that the others did not take too.\n", out);
		return;
	}
	fprintf(out, "\nPaths that it took, and the others seldom or never:\n%10s %8s %10s  %s\n",
		"took", "calls", "elsewhere", "path");
	for (u32 i = 0; i < MIN(unusual->paths.nr, limit); i++) {
		const struct rare_path *path = &unusual->paths.at[i];

		put_right(out, bounded_text(path->ns, path->bound).text, 10);
		put_right(out, grouped(path->calls).text, 9);
		put_right(out, grouped(path->elsewhere).text, 11);
		fprintf(out, "  %s\n", path->path);
	}
}

static void put_share(FILE *out, u64 ns, u64 all_ns, const char *text)
{
	put_right(out, latency_text(ns).text, 10);
	fprintf(out, " %7.1f%%  %s\n", 100 * (double)ns / (double)all_ns, text);
}

static void put_shares(FILE *out, const struct unusual *unusual)
{
	static const char *const words[] = { "asleep in ", "preempted in ", "in interrupts",
					     "running in or just after " };
	u64 all_ns = 0, rest_ns = 0;

	vec_for_each(share, &unusual->shares)
		all_ns += share->ns;
	if (all_ns)
		fputs("\nWhere its time went:\n", out);
	vec_for_each(share, &unusual->shares) {
		if (share->ns * 100 >= all_ns * LEAST_PERCENT)
			put_share(out, share->ns, all_ns,
				  internf("%s%s", words[share->how], share->where ?: ""));
		else
			rest_ns += share->ns;
	}
	if (rest_ns)
		put_share(out, rest_ns, all_ns, "elsewhere");
}

u32 render_unusual(FILE *out, const struct trace_view *view, u32 limit)
{
	__cleanup(unusual_free) struct unusual unusual;

	unusual_init(&unusual, view);
	put_summary(out, view, &unusual);
	put_paths(out, &unusual, limit);
	put_shares(out, &unusual);
	return MAX(unusual.paths.nr, 1);
}
