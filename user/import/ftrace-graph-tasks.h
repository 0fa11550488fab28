/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the task that each line of function_graph belongs to, and holds each task's open calls. */
#ifndef KMAG_IMPORT_FTRACE_GRAPH_TASKS_H
#define KMAG_IMPORT_FTRACE_GRAPH_TASKS_H

#include "import/ftrace-graph-line.h"

/* A parsed line without pointers into the text, so that it can be kept. */
struct fgraph_record {
	enum fgraph_kind kind;
	enum kmag_context context;
	u32 cpu;
	u32 task; /* NONE if the line does not say. For a switch, the task that ran until then */
	u32 next_task; /* for a switch */
	u32 function; /* NONE for a return that names none */
	u32 site; /* or NONE */
	int indent;
	u64 ns, duration_ns, result;
	bool has_context, has_time, has_duration, has_result;
};

/* Where the next call at one level of nesting lies, relative to an interrupt at that level. */
enum irq_phase {
	IRQ_NONE,
	IRQ_ENTERED, /* between irq_enter() and irq_exit() */
	IRQ_HIDDEN, /* after irq_enter(), in a trace that leaves interrupts out */
};

/* A call that has not returned yet. */
struct fgraph_frame {
	u32 chain; /* NONE if the trace lacks the call's entry */
	u32 call; /* the innermost call in the profile's trace that is open here, or NONE */
	u32 site; /* from funcgraph-retaddr, or NONE */
	int indent;
	enum kmag_context beneath; /* the context of its callees */
	enum irq_phase irq;
};

typedef VEC(struct fgraph_frame) frame_stack;

struct fgraph_task {
	u64 pid; /* or NO_PID */
	const char *name;
	u32 same_as; /* the task that this one turned out to be, or NONE */
	u64 nr_losses; /* as of the latest use of @stack */
	frame_stack stack;
};

struct fgraph_cpu {
	u32 first_task; /* as named by the CPU's first switch, or NONE */
	u32 task; /* the one that is running, or NONE before the CPU's first line */
	bool is_marked; /* the CPU's next call is an interrupt's */
};

/* To initialise, zero it and set @import. */
struct fgraph_tasks {
	struct import *import;
	struct keymap ids;
	VEC(struct fgraph_task) all;
	index_list nameless;
	VEC(struct fgraph_cpu) cpus;
	u64 nr_losses;
};

struct fgraph_cpu *fgraph_cpu(struct fgraph_tasks *tasks, u32 cpu);
void fgraph_name_tasks(struct fgraph_tasks *tasks, const struct fgraph_line *parsed,
		       struct fgraph_record *record);
void fgraph_switch_tasks(struct fgraph_tasks *tasks, const struct fgraph_record *record);
u32 fgraph_task_of(struct fgraph_tasks *tasks, const struct fgraph_record *record,
		   const struct fgraph_record *end);
frame_stack *fgraph_stack(struct fgraph_tasks *tasks, u32 task);
void fgraph_name_chains(struct fgraph_tasks *tasks);
void fgraph_tasks_free(struct fgraph_tasks *tasks);

static inline struct fgraph_frame *top_frame(const frame_stack *stack)
{
	return stack->nr ? &stack->at[stack->nr - 1] : NULL;
}

/* The indent of the call that must be open at @record: its caller, or the call that it ends. */
static inline int open_indent(const struct fgraph_record *record)
{
	return record->kind == FGRAPH_EXIT ? record->indent : record->indent - FGRAPH_INDENT;
}

#endif
