/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What an output shows of a recording, as docs/selecting.md defines it. Counts, diffs, traces
 * and the explorer all decide with these functions.
 */
#ifndef KMAG_MODEL_SELECTION_H
#define KMAG_MODEL_SELECTION_H

#include "model/match.h"
#include "model/profile.h"

/* A zeroed selection keeps everything. */
struct selection {
	/* Which functions. */
	string_list paths;
	string_list functions;
	string_list modules;
	string_list hide;

	/* On which call paths. */
	string_list under;
	string_list above;
	u32 depth; /* 0 for any */

	/* Which edges. */
	bool indirect;
	bool inside;
	u64 min_calls;

	/* Who, where and when. */
	string_list tasks;
	u32 contexts;
	struct cpu_set cpus;
	struct time_range time;
};

extern const struct selection select_all;

struct function_marks {
	bool selected; /* by --filter, --function and --module */
	bool hidden;
	bool is_under, is_above; /* that option names it */
};

/* An item of a call tree: a path of functions, or a single call. */
struct path_marks {
	/* Set by the caller. */
	u32 parent; /* an earlier item, or NONE */
	bool is_under, is_above;
	/* Set by selection_mark_paths(). */
	bool kept;
	bool is_goal; /* --above names it, and it lies beneath what --under names */
};

static inline struct function_id profile_function_id(const struct profile *profile,
						     const struct function *function)
{
	const struct object *object = function_object(profile, function);

	return (struct function_id){ function->name, object ? object->name : NULL,
				     function->defined.file, function->aliases };
}

/* A line's function may be inlined, and then has another name than the symbol. */
static inline struct function_id point_function_id(const struct profile *profile,
						   const struct point *point)
{
	struct function_id id =
		profile_function_id(profile, &profile->functions.at[point->function]);

	if (point->type == KMAG_POINT_LINE)
		id.name = point->name;
	id.file = point_position(profile, point).file;
	return id;
}

static inline struct function_id frame_function_id(const struct frame *frame)
{
	return (struct function_id){ frame->name, .file = frame->defined.file };
}

static inline bool selection_narrows_functions(const struct selection *selection)
{
	return selection->paths.nr || selection->functions.nr || selection->modules.nr;
}

static inline bool selection_narrows_paths(const struct selection *selection)
{
	return selection->under.nr || selection->above.nr;
}

/* Does it choose among the calls of a function, by who made them or where? */
static inline bool selection_narrows_places(const struct selection *selection)
{
	return selection->tasks.nr || selection->contexts || !cpu_set_is_empty(&selection->cpus);
}

/* Is a function within --depth? It lies @down calls beneath --under, and @up over --above. */
static inline bool selection_has_distance(const struct selection *selection, u32 down, u32 up)
{
	/* NONE is both "out of reach" and "--depth all", and the first must not be kept. */
	return (u64)down + up <= MIN(selection->depth ?: NONE, NONE - 1);
}

static inline bool selection_has_time(const struct selection *selection, u64 ns)
{
	return !selection->time.to_ns ||
	       (ns >= selection->time.from_ns && ns < selection->time.to_ns);
}

static inline bool selection_has_cpu_context(const struct selection *selection, u32 cpu,
					     enum kmag_context context)
{
	return (!selection->contexts || selection->contexts & BIT(context)) &&
	       (cpu_set_is_empty(&selection->cpus) || cpu_set_has(&selection->cpus, cpu));
}

bool selection_has_task(const struct selection *selection, const char *task);
bool selection_has_function(const struct selection *selection, struct function_id function);
struct function_marks selection_mark_function(const struct selection *selection,
					      struct function_id function);
void selection_mark_paths(const struct selection *selection, struct path_marks *paths, u32 nr);
task_count_list selection_count_tasks(const struct selection *selection,
				      const struct profile *profile);
u64 *selection_count_edges(const struct selection *selection, const struct profile *profile);
u64 *selection_count_pairs(const struct selection *selection, const struct profile *profile);
u64 selection_count_chain(const struct selection *selection, const struct profile *profile,
			  u32 chain);
const char *selection_text(const struct selection *selection);
const char *selection_time_remark(const struct selection *selection, const struct profile *profile);
const char *instant_text(u64 ns);

#endif
