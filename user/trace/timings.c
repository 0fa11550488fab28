// SPDX-License-Identifier: GPL-2.0-only
#include "trace/timings.h"

u64 bucket_start(u32 bucket)
{
	static const u8 digits[] = { 1, 2, 5 };
	u64 ns = bucket ? digits[(bucket - 1) % 3] : 0;

	for (; bucket > 3; bucket -= 3)
		ns *= 10;
	return ns;
}

void used_buckets(const struct timing *timing, u32 *first, u32 *end)
{
	for (*end = NR_BUCKETS; *end && !timing->buckets[*end - 1];)
		--*end;
	for (*first = 0; *first < *end && !timing->buckets[*first];)
		++*first;
}

/*
 * Use the nearest-rank method, so that the result is the time of a real call. One must have
 * returned.
 */
u64 timing_percentile(const struct timing *timing, u32 percent)
{
	return timing->times.at[MAX(((u64)timing->times.nr * percent + 99) / 100, 1) - 1];
}

static int timing_cmp(const void *left, const void *right)
{
	const struct timing *a = left, *b = right;

	return CMP(b->total_ns, a->total_ns) ?: strcmp(a->name, b->name) ?: CMP(b->calls, a->calls);
}

static int calls_cmp(const void *left, const void *right)
{
	const struct timing *a = left, *b = right;

	return CMP(b->calls, a->calls) ?: timing_cmp(a, b);
}

static void fill_buckets(struct timing *timing)
{
	u32 bucket = 0;

	vec_sort(&timing->times, u64_cmp);
	vec_for_each(ns, &timing->times) {
		while (bucket + 1 < NR_BUCKETS && *ns >= bucket_start(bucket + 1))
			bucket++;
		timing->buckets[bucket]++;
	}
}

/*
 * Return for each call the time of the traced calls directly within it. The caller frees the
 * array.
 */
static u64 *time_of_children(const struct trace *trace)
{
	u64 *ns = xcalloc(trace->calls.nr, sizeof(*ns));

	vec_for_each(call, &trace->calls)
		if (call->parent != NONE && call->took_ns != NOT_RETURNED)
			ns[call->parent] += call->took_ns;
	return ns;
}

/* The clones of a function share its key, except with --raw. Static functions of one name do not. */
static struct key function_key(const struct trace_view *view, const struct point *point)
{
	struct function_id function = point_function_id(view->profile, point);

	return KEY(KEY_PTR(trace_view_name(view, point)), KEY_PTR(function.module),
		   KEY_PTR(function.file));
}

timing_list trace_timings(const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	u64 *inner_ns = time_of_children(trace);
	struct keymap ids = {}, busy_ids = {};
	/* for each function in each task, when its outermost call returns */
	VEC(u64) busy_until = {};
	timing_list timings = {};

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		struct timing *timing;
		u32 id;

		if (!view->shown[i] || call_is_hit(trace, call))
			continue;
		id = keymap_add(&ids, function_key(view, call_point(trace, call)));
		while (id >= timings.nr)
			vec_push(&timings, { trace_view_name(view, call_point(trace, call)) });
		timing = &timings.at[id];
		if (call->took_ns != NOT_RETURNED)
			timing->self_ns += call->took_ns - MIN(inner_ns[i], call->took_ns);
		if (trace_view_continues(view, call) && view->shown[call->parent])
			continue;
		timing->calls++;
		if (call->took_ns == NOT_RETURNED)
			continue;
		vec_push(&timing->times, call->took_ns);
		if (!timing->longest || call->took_ns > timing->longest->took_ns)
			timing->longest = call;

		id = keymap_add(&busy_ids, KEY(id, call->task));
		while (id >= busy_until.nr)
			vec_push(&busy_until, 0);
		if (call->ns >= busy_until.at[id]) {
			timing->total_ns += call->took_ns;
			busy_until.at[id] = call->ns + call->took_ns;
		}
	}
	vec_for_each(timing, &timings)
		fill_buckets(timing);
	vec_sort(&timings, timings_go_by_calls(view) ? calls_cmp : timing_cmp);
	vec_free(&busy_until);
	keymap_free(&busy_ids);
	keymap_free(&ids);
	free(inner_ns);
	return timings;
}

void timings_free(timing_list *timings)
{
	vec_for_each(timing, timings)
		vec_free(&timing->times);
	vec_free(timings);
}
