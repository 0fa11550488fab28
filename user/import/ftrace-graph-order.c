// SPDX-License-Identifier: GPL-2.0-only
#include "import/ftrace-graph-order.h"
#include "model/errno-results.h"
#include "util/intern.h"

/*
 * Adds the call that @entry begins, and returns its index. Until order_finish(), its task is one
 * of fgraph_tasks and its time is the line's timestamp.
 */
u32 order_add_call(struct call_order *order, const struct fgraph_record *entry, struct chain chain,
		   u32 task, u32 parent)
{
	struct trace *trace = &order->profile->trace;
	const char *symbol = order->profile->functions.at[chain.callee].name;
	struct traced_call call = {
		.point = keymap_add(&order->point_ids, KEY(chain.callee)),
		.parent = parent,
		.task = task,
		.origin = keymap_add(&order->origin_ids, KEY(chain.site)),
		.cpu = entry->cpu,
		.context = chain.context,
		.ns = entry->has_time ? entry->ns : 0,
		.took_ns = NOT_RETURNED,
	};

	if (call.point == trace->points.nr)
		trace_add_point(trace, (struct point){ .type = KMAG_POINT_CALL,
						       .function = chain.callee,
						       .name = source_name(symbol) });
	if (call.origin == trace->origins.nr)
		vec_push(&trace->origins, { chain.site, NONE });
	vec_push(&trace->calls, call);
	return trace->calls.nr - 1;
}

/*
 * The kernel prints the register, whatever the function's type. Like the kernel, take an errno in
 * its lower half for an int. Any other large value may be an address, so it is numbered.
 */
static struct captured result_of(struct call_order *order, u64 value)
{
	if (value <= UINT32_MAX && -(u32)value <= MAX_ERRNO)
		value = (s64)(int32_t)value;
	if (value <= INT32_MAX || -value <= MAX_ERRNO)
		return (struct captured){ VALUE_NUMBER, .number = value };
	return (struct captured){ VALUE_OBJECT,
				  .number = keymap_add(&order->object_ids, KEY(value)) + 1 };
}

void order_add_return(struct call_order *order, const struct fgraph_record *exit, u32 id)
{
	struct trace *trace = &order->profile->trace;
	struct traced_call *call = &trace->calls.at[id];
	struct point *point = &trace->points.at[call->point];

	if (exit->has_duration)
		call->took_ns = exit->duration_ns;
	if (!exit->has_result)
		return;
	/* The first value is that of all calls without a result. */
	if (!trace->values.nr) {
		vec_push(&trace->values, { VALUE_NONE });
		vec_push(&trace->variables,
			 { intern("return"), ROLE_RESULT, { intern("long"), CLASS_SIGNED, 64 } });
	}
	point->nr_variables = 1;
	call->first_value = trace->values.nr;
	vec_push(&trace->values, result_of(order, exit->result));
}

/* Gives the trace the tasks that made its calls. Only now is it known which of them are one. */
static void add_tasks(struct trace *trace, const struct fgraph_tasks *tasks)
{
	__cleanup(keymap_free) struct keymap ids = {};

	vec_for_each(call, &trace->calls) {
		const struct fgraph_task *task = &tasks->all.at[call->task];

		while (task->same_as != NONE)
			task = &tasks->all.at[task->same_as];
		call->task = keymap_add(&ids, KEY(KEY_PTR(task)));
		if (call->task == trace->tasks.nr)
			vec_push(&trace->tasks, { MIN(task->pid, UNKNOWN_PID), task->name });
	}
}

struct call_slot {
	u64 inner_ns; /* what the callees that are not placed yet take together */
	u64 free_ns; /* when the next callee can start */
	u64 end_ns; /* when the callees must have ended */
	u64 latest_ns; /* of a task: when its latest call started */
};

static u64 length_of(const struct traced_call *call, const struct call_slot *slot)
{
	return call->took_ns == NOT_RETURNED ? slot->inner_ns : call->took_ns;
}

/*
 * Chooses when each call starts. Timestamps are coarser than durations, and are taken at a slightly
 * other moment, so calls would overlap. Each is moved just enough to follow the previous call of
 * its caller, and to leave room for the later ones before that caller returns. A call without a
 * timestamp starts as early as that and the order of the lines allow. Callees can seem to outlast
 * their caller, if the clocks of two CPUs differ; a task's calls keep their order even then.
 */
static void place_calls(struct trace *trace)
{
	/* One slot for each call, and then one for each task's outermost calls. */
	__autofree struct call_slot *slots =
		xcalloc((size_t)trace->calls.nr + trace->tasks.nr, sizeof(*slots));
	struct call_slot *task_slots = slots + trace->calls.nr;
	u64 first_ns = UINT64_MAX, latest_ns = 0;

	for (u32 i = trace->calls.nr; i--;) {
		const struct traced_call *call = &trace->calls.at[i];

		if (call->parent != NONE)
			slots[call->parent].inner_ns += length_of(call, &slots[i]);
		if (call->ns)
			first_ns = MIN(first_ns, call->ns);
	}
	for (u32 i = 0; i < trace->calls.nr; i++) {
		struct traced_call *call = &trace->calls.at[i];
		bool is_outermost = call->parent == NONE;
		struct call_slot *outer = is_outermost ? &task_slots[call->task] :
							 &slots[call->parent];
		u64 end_ns = is_outermost ? UINT64_MAX : outer->end_ns;
		u64 last_start = end_ns - MIN(end_ns, outer->inner_ns);
		u64 wanted = call->ns ? call->ns - first_ns : latest_ns;
		u64 length = length_of(call, &slots[i]);
		u64 *task_ns = &task_slots[call->task].latest_ns;

		*task_ns = MAX(*task_ns, MAX(outer->free_ns, MIN(wanted, last_start)));
		call->ns = MIN(*task_ns, MAX_TRACE_NS);
		latest_ns = MAX(latest_ns, call->ns);
		outer->inner_ns -= is_outermost ? 0 : length;
		outer->free_ns = call->ns + length;
		slots[i].free_ns = call->ns;
		slots[i].end_ns = call->took_ns == NOT_RETURNED ?
					  end_ns - MIN(end_ns, outer->inner_ns) :
					  call->ns + length;
	}
}

struct call_start {
	u64 ns;
	u32 call;
};

static int start_cmp(const void *left, const void *right)
{
	const struct call_start *a = left, *b = right;

	return CMP(a->ns, b->ns) ?: CMP(a->call, b->call);
}

/* Calls that start together keep their order, so a caller stays before its callees. */
static void sort_calls(struct trace *trace)
{
	__autofree VEC(struct call_start) starts = {};
	__autofree u32 *places = xcalloc(trace->calls.nr, sizeof(*places));
	struct traced_call *calls = trace->calls.at;

	for (u32 i = 0; i < trace->calls.nr; i++)
		vec_push(&starts, { calls[i].ns, i });
	vec_sort(&starts, start_cmp);
	for (u32 i = 0; i < starts.nr; i++)
		places[starts.at[i].call] = i;
	vec_for_each(call, &trace->calls)
		if (call->parent != NONE)
			call->parent = places[call->parent];
	for (u32 i = 0; i < trace->calls.nr; i++) {
		while (places[i] != i) {
			u32 place = places[i];
			struct traced_call displaced = calls[place];

			calls[place] = calls[i];
			calls[i] = displaced;
			places[i] = places[place];
			places[place] = place;
		}
	}
}

void order_finish(struct call_order *order, const struct fgraph_tasks *tasks)
{
	struct trace *trace = &order->profile->trace;

	/* A trace has all of a profile's calls, so there is none beside another tracer's lines. */
	if (!trace->calls.nr || trace->calls.nr != order->profile->calls) {
		trace_free(trace);
		return;
	}
	add_tasks(trace, tasks);
	place_calls(trace);
	sort_calls(trace);
	trace_classify_results(order->profile);
}

void order_free(struct call_order *order)
{
	keymap_free(&order->point_ids);
	keymap_free(&order->origin_ids);
	keymap_free(&order->object_ids);
}
