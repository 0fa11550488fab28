// SPDX-License-Identifier: GPL-2.0-only
/* A trace's calls as text: in order, and by their times. */
#include "render/text/trace-reports.h"
#include "trace/folding.h"
#include "trace/timings.h"
#include "trace/trace-text.h"
#include "util/intern.h"

#define MAX_INDENT 64
#define DEFAULT_HISTOGRAMS 5
#define BAR_WIDTH 40

void put_right(FILE *out, const char *text, u32 width)
{
	fprintf(out, "%*s%s", (int)(width - MIN(text_width(text), width)), "", text);
}

static double in_ms(u64 ns)
{
	return (double)ns / NSEC_PER_MSEC;
}

/* Writes "[inlined a > b] f(x=1)". */
void put_invocation(FILE *out, const struct trace_view *view, u32 id)
{
	__autofree char *values = values_text(view->trace, &view->trace->calls.at[id]);
	const char *inlined = trace_view_inlined(view, id);

	if (inlined)
		fprintf(out, "[inlined %s] ", inlined);
	fputs(trace_view_call_name(view, id), out);
	if (!call_point(view->trace, &view->trace->calls.at[id])->is_mark)
		fprintf(out, "(%s)", values);
}

static void put_call(FILE *out, const struct trace_view *view, u32 id)
{
	const struct trace *trace = view->trace;
	const struct traced_call *call = &trace->calls.at[id];
	const struct point *point = call_point(trace, call);
	struct short_text buffer;
	const char *result = result_text(trace, call, &buffer);
	u32 depth = view->depth[id];

	if (call->began_earlier)
		put_right(out, "earlier", 12);
	else
		fprintf(out, "%12.3f", in_ms(call->ns));
	if (call->took_ns != NOT_RETURNED)
		put_right(out, bounded_text(call->took_ns, call->bound).text, 11);
	else
		put_right(out, point->type == KMAG_POINT_CALL ? "no return" : "", 11);
	put_right(out, call->cpu == UNKNOWN_CPU ? "?" : internf("%u", call->cpu), 5);
	fprintf(out, "  %*s", 2 * MIN(depth, MAX_INDENT), "");
	if (depth > MAX_INDENT)
		fprintf(out, "[depth %u] ", depth);
	if (trace_view_enters_context(view, id))
		fprintf(out, "[%s] ", kmag_context_name(call->context));
	if (point->type == KMAG_POINT_LINE)
		fprintf(out, "[at %s] ", position_text(point->at));
	else if (point->type == KMAG_POINT_DROP)
		fputs("[drop] ", out);
	put_invocation(out, view, id);
	fprintf(out, "%s%s\n", result ? " = " : "", result ?: "");
}

u32 render_flow(FILE *out, const struct trace_view *view, u32 limit)
{
	const struct trace *trace = view->trace;
	__autofree index_list order = trace_view_flow(view, limit);
	u32 task = NONE, nr = 0;

	vec_for_each(id, &order) {
		if (trace->calls.at[*id].task != task) {
			task = trace->calls.at[*id].task;
			fprintf(out, "\n%12s %10s %4s  %s\n", "ms", "took", "cpu",
				task_text(&trace->tasks.at[task]));
		}
		put_call(out, view, *id);
	}
	for (u32 i = 0; i < trace->calls.nr; i++)
		nr += trace_view_lists(view, i);
	if (view->nr_folded)
		fprintf(out, "# %s\n", folding_text(view));
	return nr;
}

void put_frames(FILE *out, const call_frame_list *frames)
{
	vec_for_each(frame, frames) {
		if (frame->at.file)
			fprintf(out, "        %-44s %s\n", frame_text(frame),
				position_text(frame->at));
		else
			fprintf(out, "        %s\n", frame_text(frame));
	}
}

struct hit_stack {
	u32 first;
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
	struct keymap ids = {};
	u32 nr = 0;

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *hit = &trace->calls.at[i];
		const struct point *point;
		u32 id;

		if (!view->shown[i])
			continue;
		/* The duplicates of a line are separate points, but have the same backtrace. */
		point = call_point(trace, hit);
		id = keymap_add(&ids, KEY(KEY_PAIR(point->function, hit->origin),
					  KEY_PTR(point->at.file), point->at.line));
		while (id >= stacks.nr)
			vec_push(&stacks, { i });
		stacks.at[id].hits++;
		if (!nr)
			fprintf(out, "\n%12s %4s  %-24s %-8s %5s\n", "ms", "cpu", "task", "context",
				"stack");
		if (nr++ < limit)
			put_hit(out, trace, hit, id);
	}
	for (u32 i = 0; i < MIN(stacks.nr, limit); i++) {
		__autofree call_frame_list frames = trace_view_backtrace(view, stacks.at[i].first);

		fprintf(out, "\nstack %u: %s hit%s\n", i + 1, grouped(stacks.at[i].hits).text,
			plural(stacks.at[i].hits));
		put_frames(out, &frames);
	}
	vec_free(&stacks);
	keymap_free(&ids);
	return nr;
}

static void put_timing(FILE *out, const struct timing *timing)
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
	put_right(out, timing->longest ? internf("%.3f", in_ms(timing->longest->ns)) : "-", 12);
	fprintf(out, "  %s", timing->name);
	if (unreturned)
		fprintf(out, " (%s without a return)", grouped(unreturned).text);
	fputc('\n', out);
}

static void put_histogram(FILE *out, const struct timing *timing)
{
	u32 first, end;
	u64 most = 1;

	used_buckets(timing, &first, &end);
	for (u32 i = first; i < end; i++)
		most = MAX(most, timing->buckets[i]);
	if (first < end)
		fprintf(out, "\n%s\n", timing->name);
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
		fprintf(out, "%10s%10s%10s%10s%10s%10s%10s%12s  function\n", "calls", "total",
			"self", "median", "90%", "99%", "longest", "at ms");
	for (u32 i = 0; i < MIN(nr, limit); i++)
		put_timing(out, &timings.at[i]);
	for (u32 i = 0; i < MIN(nr, limit == UINT32_MAX ? DEFAULT_HISTOGRAMS : limit); i++)
		put_histogram(out, &timings.at[i]);
	timings_free(&timings);
	return nr;
}
