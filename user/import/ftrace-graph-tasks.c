// SPDX-License-Identifier: GPL-2.0-only
/*
 * Without the option funcgraph-proc, the kernel names tasks only where a CPU's line is from another
 * task than that CPU's previous line. So a CPU's first task is named late, and if it is the only
 * one traced there, never. Such a nameless task may be one that began its calls on another CPU,
 * which shows when it goes on inside a call that only the other has entered.
 */
#include "import/ftrace-graph-tasks.h"
#include "model/tasks.h"
#include "util/intern.h"

struct fgraph_cpu *fgraph_cpu(struct fgraph_tasks *tasks, u32 cpu)
{
	while (tasks->cpus.nr <= cpu)
		vec_push(&tasks->cpus, { NONE, NONE });
	return &tasks->cpus.at[cpu];
}

/* Finds or adds a task. Pid 0 and NO_PID are separate tasks on each CPU. */
static u32 add_task(struct fgraph_tasks *tasks, struct ftrace_task task, u32 cpu)
{
	u32 id =
		keymap_add(&tasks->ids, KEY(task.pid, task.pid && task.pid != NO_PID ? NONE : cpu));

	if (id == tasks->all.nr)
		vec_push(&tasks->all,
			 { task.pid,
			   task.pid == NO_PID ?
				   internf("[unnamed task %u]", tasks->nameless.nr + 1) :
				   intern_len(task.name.at, task.name.len),
			   NONE });
	return id;
}

/* Gives @record the tasks that its line names. This runs ahead of the functions below. */
void fgraph_name_tasks(struct fgraph_tasks *tasks, const struct fgraph_line *parsed,
		       struct fgraph_record *record)
{
	struct fgraph_cpu *cpu = fgraph_cpu(tasks, record->cpu);

	record->task = NONE;
	if (parsed->columns.task.pid != NO_PID)
		record->task = add_task(tasks, parsed->columns.task, record->cpu);
	if (parsed->kind != FGRAPH_SWITCH)
		return;
	record->next_task = add_task(tasks, parsed->next, record->cpu);
	if (cpu->first_task == NONE)
		cpu->first_task = record->task;
}

/* After lost events, any task may have returned from its open calls. */
frame_stack *fgraph_stack(struct fgraph_tasks *tasks, u32 id)
{
	struct fgraph_task *task = &tasks->all.at[id];

	if (task->nr_losses != tasks->nr_losses)
		task->stack.nr = 0;
	task->nr_losses = tasks->nr_losses;
	return &task->stack;
}

static bool is_nameless(const struct fgraph_tasks *tasks, u32 task)
{
	return tasks->all.at[task].pid == NO_PID;
}

/* Returns the innermost open call of @task if the trace has its entry, or else NULL. */
static const struct fgraph_frame *entered_call(struct fgraph_tasks *tasks, u32 task)
{
	const struct fgraph_frame *top = top_frame(fgraph_stack(tasks, task));

	return top && top->chain != NONE ? top : NULL;
}

/* Makes one task of two, of which at least one is nameless. It gets the stack of @current. */
static void merge_tasks(struct fgraph_tasks *tasks, u32 current, u32 other)
{
	u32 kept = is_nameless(tasks, other) ? current : other;
	u32 dropped = kept == current ? other : current;
	frame_stack stack = *fgraph_stack(tasks, current);

	vec_free(fgraph_stack(tasks, other));
	tasks->all.at[dropped].stack = (frame_stack){};
	tasks->all.at[dropped].same_as = kept;
	tasks->all.at[kept].stack = stack;
	vec_for_each(cpu, &tasks->cpus)
		if (cpu->task == dropped)
			cpu->task = kept;
}

void fgraph_switch_tasks(struct fgraph_tasks *tasks, const struct fgraph_record *record)
{
	struct fgraph_cpu *cpu = fgraph_cpu(tasks, record->cpu);

	if (cpu->task != NONE && is_nameless(tasks, cpu->task)) {
		if (entered_call(tasks, record->task))
			merge_tasks(tasks, record->task, cpu->task);
		else
			merge_tasks(tasks, cpu->task, record->task);
	}
	cpu->task = record->next_task;
}

/* Looks ahead on the CPU of @record for the return of the call that is open there; or NULL. */
static const struct fgraph_record *find_return(const struct fgraph_record *record,
					       const struct fgraph_record *end)
{
	for (const struct fgraph_record *at = record; at < end; at++) {
		if (at->kind == FGRAPH_LOSS)
			break;
		if (at->cpu != record->cpu || at->kind == FGRAPH_INTERRUPT)
			continue;
		if (at->kind == FGRAPH_SWITCH || open_indent(at) < open_indent(record))
			break;
		if (at->kind == FGRAPH_EXIT && at->indent == open_indent(record))
			return at;
	}
	return NULL;
}

/* Does @task go on where it is, between the records @from and @to? */
static bool stays(const struct fgraph_tasks *tasks, u32 task, const struct fgraph_record *from,
		  const struct fgraph_record *to)
{
	for (; from < to; from++)
		if (tasks->cpus.at[from->cpu].task == task)
			return from->kind != FGRAPH_SWITCH;
	return false;
}

/*
 * Could @record go on with the innermost open call of @task, which has the right indent? The call's
 * return tells, since the kernel names its function if the entry was on another CPU.
 */
static bool resumes(struct fgraph_tasks *tasks, u32 task, const struct fgraph_record *record,
		    const struct fgraph_record *end)
{
	const struct profile *profile = tasks->import->profile;
	const struct fgraph_record *exit = find_return(record, end);
	u32 function = profile->chains.at[entered_call(tasks, task)->chain].callee;

	if (!exit)
		return skip_prefix(profile->functions.at[record->function].name,
				   "finish_task_switch");
	return (exit->function == NONE || exit->function == function) &&
	       !stays(tasks, task, record, exit);
}

/* @record is inside a call that @task has not entered. Merges @task with the one that has. */
static void follow_migration(struct fgraph_tasks *tasks, u32 task,
			     const struct fgraph_record *record, const struct fgraph_record *end)
{
	/* Two tasks with names are never one. */
	bool may_be_any = is_nameless(tasks, task);
	__autofree index_list found = {};

	for (u32 i = 0; i < (may_be_any ? tasks->all.nr : tasks->nameless.nr); i++) {
		u32 other = may_be_any ? i : tasks->nameless.at[i];
		const struct fgraph_frame *call = entered_call(tasks, other);

		if (call && call->indent == open_indent(record) && tasks->all.at[other].pid &&
		    resumes(tasks, other, record, end))
			vec_push(&found, other);
	}
	if (found.nr == 1)
		merge_tasks(tasks, found.at[0], task);
	if (found.nr < 2)
		return;
	/* One of these stacks is out of date from now on, and would give false callers. */
	vec_for_each(other, &found)
		fgraph_stack(tasks, *other)->nr = 0;
	import_warn(
		tasks->import,
		"some callers are unknown, because the trace does not say which task changed CPU; set the option funcgraph-proc");
}

/* Returns the task of @record, a call or a return. The records up to @end are those that follow. */
u32 fgraph_task_of(struct fgraph_tasks *tasks, const struct fgraph_record *record,
		   const struct fgraph_record *end)
{
	struct fgraph_cpu *cpu = fgraph_cpu(tasks, record->cpu);
	const struct fgraph_frame *top;

	if (record->task != NONE)
		return record->task;
	if (cpu->task == NONE)
		cpu->task = cpu->first_task;
	if (cpu->task == NONE) {
		cpu->task = add_task(tasks, NO_COLUMNS.task, record->cpu);
		vec_push(&tasks->nameless, cpu->task);
	}
	top = top_frame(fgraph_stack(tasks, cpu->task));
	if ((!top || top->indent < open_indent(record)) && tasks->all.at[cpu->task].pid)
		follow_migration(tasks, cpu->task, record, end);
	return cpu->task;
}

static const char *final_name(const char *name, void *context)
{
	const struct fgraph_tasks *tasks = context;

	vec_for_each(id, &tasks->nameless) {
		const struct fgraph_task *task = &tasks->all.at[*id];

		if (task->name != name)
			continue;
		while (task->same_as != NONE)
			task = &tasks->all.at[task->same_as];
		return task->pid == NO_PID ? NULL : task->name;
	}
	return name;
}

/* Gives the chains of each nameless task the name that it turned out to have, or none. */
void fgraph_name_chains(struct fgraph_tasks *tasks)
{
	if (tasks->nameless.nr)
		profile_rename_tasks(tasks->import->profile, final_name, tasks);
}

void fgraph_tasks_free(struct fgraph_tasks *tasks)
{
	vec_for_each(task, &tasks->all)
		vec_free(&task->stack);
	vec_free(&tasks->all);
	vec_free(&tasks->nameless);
	vec_free(&tasks->cpus);
	keymap_free(&tasks->ids);
}
