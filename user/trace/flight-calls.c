// SPDX-License-Identifier: GPL-2.0-only
/*
 * Replays the steps of all CPUs in the order of time, each on the stack of its task. A step's chain
 * names its parent, so the nesting is exact. The parent of a chain that the stack lacks began before
 * the rings did, and is added as such.
 */
#include "graph/tail-calls.h"
#include "model/errno-results.h"
#include "trace/flight-calls.h"
#include "trace/task-stack.h"
#include "util/intern.h"

struct flight_task {
	struct task_stack stack;
	u32 turn; /* the number of its latest one */
	u32 off_cpu; /* the mark of the sleep or preemption that it is in, or NONE */
	u32 off_depth; /* the depth of that mark */
	u32 syscall, syscall_depth; /* the call whose return is due, or NONE */
	u32 returned; /* the system call that returned last, or NONE */
	u32 unchained, unchained_in; /* how many calls there were after that mark, and its chain */
	bool has_ended;
};

struct replay {
	struct flight_calls *out;
	struct trace *trace;
	const struct profile *profile;
	struct repair repair;
	struct keymap point_ids, origin_ids, task_keys;
	index_list task_of_key; /* the latest task with each process ID */
	VEC(struct flight_task) tasks; /* indexed like trace->tasks */
	index_list cpu_tasks; /* for each CPU, the task of its latest step plus 1 */

	/* The current step. */
	struct flight_task *task;
	const struct turn *turn;
	u64 ns;
	bool is_off_stack; /* it is a call on another stack than its task's */
};

static const struct chain *chain_at(const struct replay *replay, u32 id)
{
	return &replay->profile->chains.at[id];
}

static struct traced_call *call_at(const struct replay *replay, u32 id)
{
	return &replay->trace->calls.at[id];
}

/* @mark is the name of a mark, or NULL for a call. Of calls, only system calls have a result. */
static u32 find_point(struct replay *replay, u32 function, const char *mark)
{
	struct trace *trace = replay->trace;
	u32 id = keymap_add(&replay->point_ids, KEY(function, KEY_PTR(mark)));
	struct point *point;

	if (id < trace->points.nr)
		return id;
	point = trace_add_point(
		trace,
		(struct point){
			.type = KMAG_POINT_CALL,
			.function = function,
			.name = mark ?: source_name(replay->profile->functions.at[function].name),
			.negative_results = NEGATIVE_IS_ERRNO,
			.is_mark = mark });
	point->nr_variables = !!point_syscall(point);
	return id;
}

/* Until its end is seen, a call has lasted at least no time. */
static u32 add_call(struct replay *replay, struct traced_call call, u32 chain)
{
	struct trace *trace = replay->trace;

	call.task = replay->task - replay->tasks.at;
	call.cpu = replay->turn->cpu;
	call.ns = replay->ns;
	call.bound = BOUND_LOWER;
	call.first_value = trace->values.nr;
	if (call_point(trace, &call)->nr_variables)
		vec_push(&trace->values, { VALUE_NONE });
	vec_push(&trace->calls, call);
	vec_push(&replay->out->chains, chain);
	return trace->calls.nr - 1;
}

/* On its way out of an interrupt, the kernel makes root calls on the task's stack, as to preempt it. */
static bool is_preemption(const struct replay *replay, const struct chain *root)
{
	static const char *const names[] = { "*preempt_schedule_irq", "*irqentry_exit*",
					     "__schedule", "asm_sysvec_*", "asm_common_interrupt" };
	const struct profile *profile = replay->profile;

	return matches_any(names, ARRAY_SIZE(names), profile->functions.at[root->callee].name) ||
	       matches_any(names, ARRAY_SIZE(names),
			   profile->functions.at[profile->sites.at[root->site].function].name);
}

/* A task runs its softirqs on the stack of interrupts, where the first calls have its context. */
static enum level level_of(const struct replay *replay, const struct chain *chain, bool is_root)
{
	if (chain->context != KMAG_TASK)
		return LEVEL_SOFTIRQ + chain->context - KMAG_SOFTIRQ;
	if (replay->is_off_stack)
		return LEVEL_SOFTIRQ;
	return is_root && is_preemption(replay, chain) ? LEVEL_PREEMPTION : LEVEL_TASK;
}

static bool is_in_syscall(const struct flight_task *task)
{
	return task->syscall != NONE && task->syscall_depth < task->stack.calls.nr &&
	       task->stack.calls.at[task->syscall_depth].call == task->syscall;
}

/*
 * A call on another stack is a root, as beneath do_softirq() or an interrupt handler of arm64.
 * Returns the depth beneath the caller of @root, or 0.
 */
static u32 find_stack_switch(const struct replay *replay, const struct chain *root)
{
	const struct task_stack *stack = &replay->task->stack;
	u32 caller = replay->profile->sites.at[root->site].function;

	for (u32 top = replay->is_off_stack ? stack->calls.nr : 0; top; top--) {
		const struct chain *open = chain_at(replay, stack->calls.at[top - 1].chain);

		if (open->callee == caller && open->context == root->context)
			return top;
	}
	return 0;
}

/* Adds a call of the chain @id at @depth of the stack, or as a root. Returns the depth beneath it. */
static u32 enter(struct replay *replay, u32 id, u32 depth, bool began_earlier)
{
	const struct chain *chain = chain_at(replay, id);
	struct flight_task *task = replay->task;
	struct traced_call call = {
		.point = find_point(replay, chain->callee, NULL),
		.parent = depth ? task_stack_return_to(&task->stack, depth, replay->ns) : NONE,
		.origin = keymap_add(&replay->origin_ids, KEY(chain->site)),
		.context = chain->context,
		.began_earlier = began_earlier,
	};
	struct open_call open = { add_call(replay, call, id), id };

	if (call.origin == replay->trace->origins.nr)
		vec_push(&replay->trace->origins, { chain->site, NONE });
	(depth ? task_stack_push : task_stack_push_root)(&task->stack, open,
							 level_of(replay, chain, !depth));
	if (call_point(replay->trace, &call)->nr_variables && !is_in_syscall(task)) {
		task->syscall = open.call;
		task->syscall_depth = task->stack.calls.nr - 1;
	}
	return task->stack.calls.nr;
}

/* Is the chain a frame that only the unwinder has seen, of a function that has no hook? */
static bool is_unhooked(const struct replay *replay, u32 id)
{
	u32 traits = replay->profile->functions.at[chain_at(replay, id)->callee].traits;

	return !replay->profile->chain_calls.at[id].nr && traits & FUNCTION_RESOLVED &&
	       !(traits & FUNCTION_HOOKABLE);
}

/*
 * The module may lose track of a task's stack, and find the same calls again with the unwinder.
 * They then have other chains, without counts. Returns the depth beneath such a call, or 0.
 */
static u32 find_again(struct replay *replay, u32 id, u32 from)
{
	struct task_stack *stack = &replay->task->stack;

	for (u32 i = from; !replay->profile->chain_calls.at[id].nr && i < stack->calls.nr; i++) {
		if (chain_at(replay, stack->calls.at[i].chain)->callee ==
		    chain_at(replay, id)->callee) {
			stack->calls.at[i].chain = id;
			return i + 1;
		}
	}
	return 0;
}

/* Returns the depth beneath the running call of the chain @id, or 0 for NONE. */
static u32 reach(struct replay *replay, u32 id)
{
	const struct task_stack *stack = &replay->task->stack;
	u32 depth;

	if (id == NONE)
		return 0;
	for (depth = stack->calls.nr; depth; depth--)
		if (stack->calls.at[depth - 1].chain == id)
			return depth;
	depth = reach(replay, chain_at(replay, id)->parent);
	if (is_unhooked(replay, id))
		return depth;
	return find_again(replay, id, depth) ?: enter(replay, id, depth, true);
}

/* The site of @chain has last called @before. Has that function jumped to the chain's callee? */
static bool is_tail_call(const struct replay *replay, const struct chain *chain, u32 before)
{
	const struct profile *profile = replay->profile;
	const struct repair *repair = &replay->repair;
	u32 index = keymap_find(&repair->pair_ids, KEY(chain->site, chain->callee));
	const struct pair *pair = index == NONE ? NULL : &repair->pairs.at[index];
	u64 jumps = 0, direct = 0;

	if (pair && pair->is_continuation)
		return pair->first_half == before;
	for (u32 i = 0; pair && i < pair->nr_routes; i++) {
		const struct route *route = &repair->routes.at[pair->first_route + i];

		if (route->hops[0] == chain->site)
			direct += route->uncertain ? 0 : route->calls;
		else if (profile->sites.at[route->hops[0]].function == before)
			jumps += route->calls;
	}
	/* An indirect site may reach the callee both ways, and the order cannot tell which it took. */
	return jumps &&
	       (jumps >= direct || !(profile->functions.at[before].traits & FUNCTION_RETURNS));
}

/* Only a tail call has the return address that another tracer has put in its caller's place. */
static bool returns_to_hook(const struct replay *replay, const struct chain *chain)
{
	const struct profile *profile = replay->profile;

	return streq(profile->functions.at[profile->sites.at[chain->site].function].name,
		     KMAG_NAME_RETURN_HOOK);
}

/* The roots of an interrupt are no siblings of the task's. */
static bool are_siblings(const struct chain *a, const struct chain *b)
{
	return a->parent == b->parent &&
	       (a->parent != NONE || (a->context == b->context && !a->stack == !b->stack));
}

/* Returns the depth beneath the call that has jumped to @chain, or 0. Its siblings start at @depth. */
static u32 find_jumper(const struct replay *replay, const struct chain *chain, u32 depth)
{
	const struct open_call *calls = replay->task->stack.calls.at;
	bool is_hooked = returns_to_hook(replay, chain) && !is_preemption(replay, chain);
	u32 end = depth;

	while (end < replay->task->stack.calls.nr) {
		const struct chain *sibling = chain_at(replay, calls[end].chain);
		bool shares_slot = sibling->site == chain->site || (is_hooked && end == depth);

		if (!are_siblings(sibling, chain) || !shares_slot)
			break;
		end++;
	}
	if (is_hooked)
		return end > depth ? end : 0;
	if (end == depth ||
	    !is_tail_call(replay, chain, chain_at(replay, calls[end - 1].chain)->callee))
		return 0;
	return end;
}

/*
 * As find_jumper(), for a root. With a return hook as its site, it may follow a call of the task or
 * one of an interrupt's exit. A tail call lies as deep in the stack as its jumper, so take the nearer.
 */
static u32 find_root_jumper(const struct replay *replay, const struct chain *root)
{
	const struct task_stack *stack = &replay->task->stack;
	bool site_is_hook = returns_to_hook(replay, root);
	u32 best = 0, least = UINT32_MAX;

	for (u32 i = stack->calls.nr; i--;) {
		u32 jumper = find_jumper(replay, root, i);
		u32 other = chain_at(replay, stack->calls.at[i].chain)->stack;
		u32 distance = MAX(other, root->stack) - MIN(other, root->stack);

		if (jumper && !site_is_hook)
			return jumper;
		if (jumper && distance < least) {
			best = jumper;
			least = distance;
		}
	}
	return best;
}

static void replay_call(struct replay *replay, u32 id)
{
	const struct chain *chain = chain_at(replay, id);
	u32 depth, jumper;

	replay->is_off_stack = !chain->stack;
	depth = reach(replay, chain->parent);
	jumper = depth ? find_jumper(replay, chain, depth) : find_root_jumper(replay, chain);
	enter(replay, id, jumper ?: depth ?: find_stack_switch(replay, chain), false);
}

/* Adds the mark @name beneath the call of the chain @id. It does not go on the stack. */
static u32 add_mark(struct replay *replay, const char *name, u32 id)
{
	u32 depth = reach(replay, id);
	u32 parent = depth ? task_stack_return_to(&replay->task->stack, depth, replay->ns) : NONE;
	u32 function = id == NONE ? replay->profile->flight.no_function :
				    chain_at(replay, id)->callee;

	return add_call(replay,
			(struct traced_call){ .point = find_point(replay, function, intern(name)),
					      .parent = parent,
					      .origin = NONE,
					      .context = parent == NONE ?
								 KMAG_TASK :
								 call_at(replay, parent)->context },
			NONE);
}

static void replay_leave(struct replay *replay, const char *name, u32 id)
{
	struct flight_task *task = replay->task;

	if (id == NONE)
		task_stack_return_to(&task->stack, 0, replay->ns);
	/* The rings lack most of the sleeps that lie beneath no hooked function, and their ends. */
	if (id == NONE && replay->profile->hooked.nr)
		return;
	task->off_cpu = add_mark(replay, name, id);
	task->off_depth = task->stack.calls.nr;
}

/* One mark stands for a run of such calls. */
static void replay_unchained(struct replay *replay, u32 id)
{
	if (replay->task->unchained != replay->trace->calls.nr || replay->task->unchained_in != id)
		add_mark(replay, MARK_UNCHAINED, id);
	replay->task->unchained = replay->trace->calls.nr;
	replay->task->unchained_in = id;
}

static void replay_resume(struct replay *replay)
{
	struct flight_task *task = replay->task;
	struct traced_call *mark;

	if (task->off_cpu == NONE)
		return;
	task_stack_close(&task->stack, task->off_depth, replay->ns);
	mark = call_at(replay, task->off_cpu);
	mark->took_ns = replay->ns - mark->ns;
	mark->bound = BOUND_NONE;
	task->off_cpu = NONE;
}

/*
 * The kernel's own call of the tracepoint may have closed the system call already. Either time is
 * its end. If it was not hooked, the open calls are all that it has left.
 */
static void replay_return(struct replay *replay, int32_t result)
{
	struct flight_task *task = replay->task;
	struct traced_call *call;
	u64 end;

	if (is_in_syscall(task))
		task_stack_return_to(&task->stack, task->syscall_depth, replay->ns);
	else if (task->syscall == NONE && replay->profile->hooked.nr)
		task_stack_return_to(&task->stack, 0, replay->ns);
	task->returned = task->syscall;
	task->syscall = NONE;
	if (task->returned == NONE)
		return;

	call = call_at(replay, task->returned);
	if (result != LARGE_RESULT)
		replay->trace->values.at[call->first_value] =
			(struct captured){ VALUE_NUMBER, .number = (s64)result };
	for (end = call->ns + call->took_ns; call && call->ns + call->took_ns == end;
	     call = call->parent == NONE ? NULL : call_at(replay, call->parent))
		if (call->bound != BOUND_LOWER)
			call->bound = call->began_earlier ? BOUND_LOWER : BOUND_NONE;
}

static void forget_calls(struct flight_task *task)
{
	task_stack_forget(&task->stack);
	task->off_cpu = task->syscall = task->returned = task->unchained = NONE;
}

/* Every idle task has the ID 0. A task gets the last name that it had. */
static u32 find_task(struct replay *replay, const struct turn *turn)
{
	u32 key = keymap_add(&replay->task_keys, KEY(turn->pid, turn->pid ? 0 : turn->cpu));
	bool is_new = key == replay->task_of_key.nr;
	u32 id = is_new ? NONE : replay->task_of_key.at[key];

	if (is_new ||
	    (replay->tasks.at[id].has_ended && replay->tasks.at[id].turn != turn->number)) {
		id = replay->tasks.nr;
		vec_push(&replay->tasks, { { replay->trace }, turn->number });
		forget_calls(&replay->tasks.at[id]);
		vec_push(&replay->trace->tasks, { turn->pid });
		vec_extend(&replay->task_of_key, key + 1);
		replay->task_of_key.at[key] = id;
	}
	replay->trace->tasks.at[id].name = turn->name;
	return id;
}

/* A task makes its last calls after its mark. They have ended when the next task makes one. */
static void end_task_switch(struct replay *replay, u32 id)
{
	struct flight_task *before;
	u32 *last;

	vec_extend(&replay->cpu_tasks, replay->turn->cpu + 1);
	last = &replay->cpu_tasks.at[replay->turn->cpu];
	before = *last && *last != id + 1 ? &replay->tasks.at[*last - 1] : NULL;
	if (before && before->off_cpu != NONE)
		task_stack_close(&before->stack, before->off_depth, replay->ns);
	*last = id + 1;
}

/* Makes the task of @turn the current one. It @resumes if this is the first step of the turn. */
static void begin_step(struct replay *replay, const struct turn *turn, u64 ns, bool resumes)
{
	u32 id = find_task(replay, turn);
	struct flight_task *task = &replay->tasks.at[id];

	replay->task = task;
	replay->turn = turn;
	replay->ns = ns;
	replay->is_off_stack = false;
	end_task_switch(replay, id);
	if (turn->number != task->turn &&
	    !(resumes && task->off_cpu != NONE && turn->number == task->turn + 1))
		forget_calls(task);
	task->turn = turn->number;
}

static void replay_step(struct replay *replay, const struct step *step)
{
	begin_step(replay, &replay->profile->flight.turns.at[step->turn], step->ns,
		   step->kind == KMAG_STEP_RESUME);
	switch (step->kind) {
	case KMAG_STEP_CALL:
		return replay_call(replay, step->chain);
	case KMAG_STEP_RETURN:
		return replay_return(replay, step->result);
	case KMAG_STEP_BLOCK:
		return replay_leave(replay, MARK_ASLEEP, step->chain);
	case KMAG_STEP_PREEMPT:
		return replay_leave(replay, MARK_PREEMPTED, step->chain);
	case KMAG_STEP_RESUME:
		return replay_resume(replay);
	case KMAG_STEP_UNCHAINED:
		return replay_unchained(replay, step->chain);
	case KMAG_STEP_EXIT:
		replay->task->has_ended = true;
		return;
	default:
		return forget_calls(replay->task);
	}
}

static void replay_trigger(struct replay *replay, const struct trigger *trigger)
{
	struct flight_calls *out = replay->out;

	begin_step(replay, &trigger->turn, trigger->ns, false);
	out->task = replay->task - replay->tasks.at;
	if (trigger_ends_syscall(trigger)) {
		out->syscall = replay->task->returned;
		return;
	}
	out->mark = add_mark(replay, MARK_TRIGGER, trigger->chain);
	out->syscall = is_in_syscall(replay->task) ? replay->task->syscall : NONE;
}

static int step_cmp(const void *left, const void *right, void *steps)
{
	u32 a = *(const u32 *)left, b = *(const u32 *)right;

	return CMP(((const struct step *)steps)[a].ns, ((const struct step *)steps)[b].ns) ?:
		       CMP(a, b);
}

static void replay_all(struct replay *replay)
{
	const struct flight *flight = &replay->profile->flight;
	__autofree index_list order = {};
	u32 i;

	for (i = 0; i < flight->steps.nr; i++)
		vec_push(&order, i);
	vec_sort_with(&order, step_cmp, flight->steps.at);
	for (i = 0; i < order.nr; i++) {
		const struct step *step = &flight->steps.at[order.at[i]];

		if (flight->has_trigger && step->ns > flight->trigger.ns &&
		    replay->out->task == NONE)
			replay_trigger(replay, &flight->trigger);
		replay_step(replay, step);
	}
	if (flight->has_trigger && replay->out->task == NONE)
		replay_trigger(replay, &flight->trigger);
}

/* A call whose end was not seen has lasted at least until the last thing seen beneath it. */
static void raise_lower_bounds(struct trace *trace)
{
	__autofree u64 *seen_ns = xcalloc(trace->calls.nr, sizeof(*seen_ns));

	for (u32 i = trace->calls.nr; i--;) {
		struct traced_call *call = &trace->calls.at[i];

		seen_ns[i] = MAX(seen_ns[i], call->ns + call_least_ns(call));
		if (call->bound == BOUND_LOWER)
			call->took_ns = seen_ns[i] - call->ns;
		if (call->bound == BOUND_LOWER && !call->took_ns)
			call->bound = BOUND_UNKNOWN;
		if (call->parent != NONE)
			seen_ns[call->parent] = MAX(seen_ns[call->parent], seen_ns[i]);
	}
}

void flight_calls_init(struct flight_calls *calls, const struct profile *profile, bool raw)
{
	struct replay replay = { calls, &calls->trace, profile };

	*calls = (struct flight_calls){ .syscall = NONE, .mark = NONE, .task = NONE };
	calls->trace.is_flight = true;
	calls->trace.is_whole = !profile->hooked.nr;
	vec_push(&calls->trace.variables,
		 { intern("return"), ROLE_RESULT, { intern("long"), CLASS_SIGNED, 64 } });
	repair_profile(&replay.repair, profile, raw);
	replay_all(&replay);
	raise_lower_bounds(&calls->trace);

	repair_free(&replay.repair);
	keymap_free(&replay.point_ids);
	keymap_free(&replay.origin_ids);
	keymap_free(&replay.task_keys);
	vec_free(&replay.task_of_key);
	vec_free(&replay.cpu_tasks);
	vec_for_each(task, &replay.tasks)
		task_stack_free(&task->stack);
	vec_free(&replay.tasks);
}

void flight_calls_free(struct flight_calls *calls)
{
	trace_free(&calls->trace);
	vec_free(&calls->chains);
}
