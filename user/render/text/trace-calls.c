// SPDX-License-Identifier: GPL-2.0-only
/* A trace's calls as text: in order, by their times, and by their errors. */
#include "graph/tail-calls.h"
#include "render/text/trace-reports.h"
#include "trace/error-paths.h"
#include "trace/timings.h"
#include "trace/trace-text.h"
#include "util/intern.h"

#define MAX_INDENT 64
#define DEFAULT_HISTOGRAMS 5
#define BAR_WIDTH 40

static void put_right(FILE *out, const char *text, u32 width)
{
	fprintf(out, "%*s%s", (int)(width - MIN(text_width(text), width)), "", text);
}

static double in_ms(u64 ns)
{
	return (double)ns / NSEC_PER_MSEC;
}

static void put_invocation(FILE *out, const struct trace *trace, const struct traced_call *call)
{
	char *values = values_text(trace, call);
	struct short_text buffer;
	const char *result = result_text(trace, call, &buffer);

	fprintf(out, "%s(%s)%s%s", call_point(trace, call)->name, values, result ? " = " : "",
		result ?: "");
	free(values);
}

static void put_call(FILE *out, const struct trace_view *view, u32 id)
{
	const struct trace *trace = view->trace;
	const struct traced_call *call = &trace->calls.at[id];
	u32 depth = view->depth[id];

	fprintf(out, "%12.3f", in_ms(call->ns));
	put_right(out,
		  call->took_ns == NOT_RETURNED ? "no return" : latency_text(call->took_ns).text,
		  11);
	put_right(out, call->cpu == UNKNOWN_CPU ? "?" : internf("%u", call->cpu), 5);
	fprintf(out, "  %*s", 2 * MIN(depth, MAX_INDENT), "");
	if (depth > MAX_INDENT)
		fprintf(out, "[depth %u] ", depth);
	if (call->context != (depth ? trace->calls.at[call->parent].context : KMAG_TASK))
		fprintf(out, "[%s] ", kmag_context_name(call->context));
	put_invocation(out, trace, call);
	fputc('\n', out);
}

/* Write the calls task by task, in the order of each task's first call. */
u32 render_flow(FILE *out, const struct trace_view *view, u32 limit)
{
	const struct trace *trace = view->trace;
	VEC(index_list) tasks = {};
	struct keymap ids = {};
	u32 nr = 0;

	for (u32 i = 0; i < trace->calls.nr; i++) {
		u32 id;

		if (!view->shown[i] || nr++ >= limit)
			continue;
		id = keymap_add(&ids, KEY(trace->calls.at[i].task));
		while (id >= tasks.nr)
			vec_push(&tasks, {});
		vec_push(&tasks.at[id], i);
	}
	vec_for_each(calls, &tasks) {
		fprintf(out, "\n%12s %10s %4s  %s\n", "ms", "took", "cpu",
			task_text(&trace->tasks.at[trace->calls.at[calls->at[0]].task]));
		vec_for_each(id, calls)
			put_call(out, view, *id);
		vec_free(calls);
	}
	vec_free(&tasks);
	keymap_free(&ids);
	return nr;
}

static void put_frame(FILE *out, const char *name, struct position at, const char *remark)
{
	const char *text = remark ? internf("%s (%s)", name, remark) : name;

	if (at.file)
		fprintf(out, "        %-44s %s\n", text, position_text(at));
	else
		fprintf(out, "        %s\n", text);
}

static void put_site(FILE *out, const struct profile *profile, u32 id)
{
	const struct site *site = &profile->sites.at[id];
	const char *remark = site->is_jump ? "tail call" : NULL;

	if (!site->nr_frames)
		put_frame(out, profile->functions.at[site->function].name, (struct position){},
			  remark);
	for (u32 i = site->nr_frames; i--;)
		put_frame(out, profile->frames.at[site->first_frame + i].name,
			  profile->frames.at[site->first_frame + i].at, i ? "inlined" : remark);
}

/* A function that made a tail call has left the stack. Show it if repair finds only one route. */
static void put_jumps(FILE *out, const struct profile *profile, const struct repair *repair,
		      u32 site, u32 callee)
{
	u32 pair = keymap_find(&repair->pair_ids, KEY(site, callee));
	const struct route *route;

	if (pair == NONE || repair->pairs.at[pair].nr_routes != 1)
		return;
	route = &repair->routes.at[repair->pairs.at[pair].first_route];
	for (u32 i = route->nr_hops; i-- && route->hops[i] != site;)
		put_site(out, profile, route->hops[i]);
}

static void put_backtrace(FILE *out, const struct trace_view *view, const struct repair *repair,
			  const struct traced_call *hit)
{
	const struct profile *profile = view->profile;
	const struct point *point = call_point(view->trace, hit);
	const char *host = source_name(profile->functions.at[point->function].name);
	u32 callee = point->function;

	put_frame(out, point->name, point->at, host != point->name ? "inlined" : NULL);
	if (host != point->name)
		put_frame(out, host, (struct position){}, NULL);
	for (u32 id = hit->origin; id != NONE; id = view->trace->origins.at[id].outer) {
		u32 site = view->trace->origins.at[id].site;

		put_jumps(out, profile, repair, site, callee);
		put_site(out, profile, site);
		callee = profile->sites.at[site].function;
	}
}

struct hit_stack {
	const struct traced_call *first;
	u64 hits;
};

static void put_hit(FILE *out, const struct trace *trace, const struct traced_call *hit, u32 stack)
{
	char *values = values_text(trace, hit);

	fprintf(out, "%12.3f %4u  %-24s %-8s %5u%s%s\n", in_ms(hit->ns), hit->cpu,
		task_text(&trace->tasks.at[hit->task]), kmag_context_name(hit->context), stack + 1,
		*values ? "  " : "", values);
	free(values);
}

/* Write each hit, and then each distinct backtrace once. */
u32 render_hits(FILE *out, const struct trace_view *view, u32 limit)
{
	const struct trace *trace = view->trace;
	VEC(struct hit_stack) stacks = {};
	struct repair repair = {};
	struct keymap ids = {};
	u32 nr = 0;

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *hit = &trace->calls.at[i];
		u32 id;

		if (!view->shown[i])
			continue;
		id = keymap_add(&ids, KEY(hit->point, hit->origin));
		while (id >= stacks.nr)
			vec_push(&stacks, { hit });
		stacks.at[id].hits++;
		if (!nr)
			fprintf(out, "\n%12s %4s  %-24s %-8s %5s\n", "ms", "cpu", "task", "context",
				"stack");
		if (nr++ < limit)
			put_hit(out, trace, hit, id);
	}
	repair_profile(&repair, view->profile, false);
	for (u32 i = 0; i < MIN(stacks.nr, limit); i++) {
		fprintf(out, "\nstack %u: %s hit%s\n", i + 1, grouped(stacks.at[i].hits).text,
			plural(stacks.at[i].hits));
		put_backtrace(out, view, &repair, stacks.at[i].first);
	}
	repair_free(&repair);
	vec_free(&stacks);
	keymap_free(&ids);
	return nr;
}

static void put_timing(FILE *out, const struct trace *trace, const struct timing *timing)
{
	static const u32 percents[] = { 50, 90, 99, 100 };
	u64 unreturned = timing->calls - timing->times.nr;

	put_right(out, grouped(timing->calls).text, 10);
	put_right(out, timing->times.nr ? latency_text(timing->total_ns).text : "-", 10);
	put_right(out, timing->times.nr ? latency_text(timing->self_ns).text : "-", 10);
	for (size_t i = 0; i < ARRAY_SIZE(percents); i++)
		put_right(out,
			  timing->times.nr ?
				  latency_text(timing_percentile(timing, percents[i])).text :
				  "-",
			  10);
	fprintf(out, "  %s", trace->points.at[timing->point].name);
	if (unreturned)
		fprintf(out, " (%s without a return)", grouped(unreturned).text);
	fputc('\n', out);
}

static void put_histogram(FILE *out, const struct trace *trace, const struct timing *timing)
{
	u32 first, end;
	u64 most = 1;

	used_buckets(timing, &first, &end);
	for (u32 i = first; i < end; i++)
		most = MAX(most, timing->buckets[i]);
	if (first < end)
		fprintf(out, "\n%s\n", trace->points.at[timing->point].name);
	for (u32 i = first; i < end; i++) {
		put_right(out, format_time(bucket_start(i), TIME_BOUND).text, 10);
		fputs(" ..", out);
		put_right(out, format_time(bucket_start(i + 1), TIME_BOUND).text, 7);
		put_right(out, grouped(timing->buckets[i]).text, 12);
		for (u64 n = 0; n < (timing->buckets[i] * BAR_WIDTH + most - 1) / most; n++)
			fputs(n ? "█" : "  █", out);
		fputc('\n', out);
	}
}

u32 render_times(FILE *out, const struct trace_view *view, u32 limit)
{
	timing_list timings = trace_timings(view);
	u32 nr = timings.nr;

	if (nr)
		fprintf(out, "%10s%10s%10s%10s%10s%10s%10s  function\n", "calls", "total", "self",
			"median", "90%", "99%", "longest");
	for (u32 i = 0; i < MIN(nr, limit); i++)
		put_timing(out, view->trace, &timings.at[i]);
	for (u32 i = 0; i < MIN(nr, limit == UINT32_MAX ? DEFAULT_HISTOGRAMS : limit); i++)
		put_histogram(out, view->trace, &timings.at[i]);
	timings_free(&timings);
	return nr;
}

static void put_error(FILE *out, const struct trace_view *view, const struct error_path *path)
{
	const struct trace *trace = view->trace;
	const struct traced_call *first = &trace->calls.at[path->calls.at[0]];
	const struct traced_call *last = &trace->calls.at[path->calls.at[path->calls.nr - 1]];

	fprintf(out,
		"\n%s%s failed with %s, which arose in %s (%s time%s, first at %.3f ms in %s)\n",
		path->syscall ?: call_point(trace, last)->name, path->syscall ? "(2)" : "",
		errno_text(path->error).text, call_point(trace, first)->name,
		grouped(path->count).text, plural(path->count), in_ms(last->ns),
		task_text(&trace->tasks.at[last->task]));
	for (u32 i = 0; i < path->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[path->calls.at[i]];
		char *values = values_text(trace, call);

		fprintf(out, "    %-32s %s(%s)\n", position_text(error_position(view, path, i)),
			call_point(trace, call)->name, values);
		free(values);
	}
}

u32 render_errors(FILE *out, const struct trace_view *view, u32 limit)
{
	error_list errors = trace_error_paths(view);
	u32 nr = errors.nr;

	for (u32 i = 0; i < MIN(nr, limit); i++)
		put_error(out, view, &errors.at[i]);
	errors_free(&errors);
	return nr;
}
