/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A recording in memory: what was counted, and what debug files say about it. snapshot/ and
 * import/ fill it, debuginfo/ adds source facts, and graph/ turns it into what is shown.
 *
 * Items refer to each other by index. All strings are interned.
 */
#ifndef KMAG_MODEL_PROFILE_H
#define KMAG_MODEL_PROFILE_H

#include <kmag/format.h>

#include "model/flight.h"
#include "model/times.h"
#include "model/trace.h"
#include "util/cpu-map.h"
#include "util/cpulist.h"
#include "util/keymap.h"

#define VMLINUX "vmlinux"

/*
 * The made-up caller of each sampled stack's outermost frame. "[unknown]" can be a real frame
 * there.
 */
#define ALL_STACKS "[all]"

/* The scope of a merged recording starts with these words. */
#define SUM_SCOPE "the sum of "

/* The largest count. It leaves room to add counts up without overflow. */
#define MAX_CALLS (UINT64_MAX >> 8)

/*
 * The CPU of a call or sample whose tracer did not name one. No struct cpu_set holds it, so
 * --cpus never selects it.
 */
#define UNKNOWN_CPU KMAG_CPUS_MAX

/* One build of the kernel's image or of a module. */
struct object {
	const char *name;
	u32 generation; /* from 1, among the builds with this name */
	const char *build_id; /* in hex, or NULL */

	/* The rest is only for vmlinux, and NULL if unknown. */
	const char *release; /* as in uname -r, -m and -v */
	const char *machine;
	const char *version;
	const char *anchor;
};

/* An address in a form that does not depend on where the code was loaded. */
struct location {
	u32 object; /* NONE for code outside vmlinux and the modules */
	bool init; /* in a module's init text */
	s64 offset; /* from the anchor in vmlinux, from the start of the text in a module */
};

/* The offset of a function that is known only by its name, as in other tools' traces. */
#define UNLOCATED (1LL << 40)

enum function_traits {
	FUNCTION_RESOLVED = BIT(0), /* it ran, or may have, and was looked up in a debug file */
	FUNCTION_HOOKABLE = BIT(1),
	FUNCTION_RETURNS = BIT(2), /* it may return; without this trait it always ends in a jump */
	FUNCTION_FROM_CODE = BIT(3), /* it was resolved without DWARF, so no line is known */
};

/* A symbol. The compiler may make several from one function of the source. */
struct function {
	const char *name;
	struct location entry;
	struct position defined;
	u32 traits;
	const char *aliases; /* the other symbols at @entry, as "a,b"; or NULL */
};

/* One level of inlining at a site. The first frame is the function whose code has the site. */
struct frame {
	const char *name;
	struct position defined;
	struct position at;
};

enum site_kind { SITE_UNKNOWN, SITE_DIRECT, SITE_INDIRECT, SITE_STATIC, NR_SITE_KINDS };

/* How a snapshot spells a site's kind: indexed by the kind, and then by whether it is a jump. */
extern const char *const site_kind_names[NR_SITE_KINDS][2];

/* A call instruction, or a jump that ends its function by going to another: a tail call. */
struct site {
	u32 function;
	u32 offset; /* of the next instruction, from the function's entry; 0 if unknown */
	enum site_kind kind;
	bool is_jump;
	u32 target; /* the function that a direct site names, or NONE */
	u32 first_frame;
	u32 nr_frames;
};

/* The calls from one site to one callee, on one CPU and in one context. */
struct edge {
	u32 site;
	u32 callee;
	u32 cpu;
	enum kmag_context context;
	u64 calls;
};

/* What the edges of all CPUs have in common. */
struct call_pair {
	u32 site;
	u32 callee;
	enum kmag_context context;
	struct cpu_map edges; /* the index of each CPU's edge */
};

/* An edge as a profile stores it. profile_edge() gives the whole of it. */
struct cpu_edge {
	u32 pair;
	u32 cpu;
	u64 calls;
};

/* The calls of one edge in one interval. */
struct interval_count {
	u32 edge;
	u64 calls;
};

/*
 * A span of time with its counts. Intervals overlap: each CPU has its own, and one that the
 * module sent late is longer.
 */
struct interval {
	u64 from_ns, to_ns;
	u32 first_count;
	u32 nr_counts;
};

/* A zeroed range means the whole recording. */
struct time_range {
	u64 from_ns, to_ns;
};

/* All that --time needs of the intervals. Its size does not depend on how many there are. */
struct time_window {
	struct time_range range;
	bool cuts_interval; /* an end of @range lies inside an interval that has counts */
	/* For each edge: its calls in @range, and whether an interval that overlaps it has some. */
	VEC(u64) calls;
	VEC(bool) is_near;
	VEC(struct time_range) spans; /* for each pair, from its first interval to its last */
};

/* Calls that one CPU could not count. */
struct drop {
	u32 cpu;
	u64 calls;
};

/*
 * A call with the whole path that led to it. Its site need not lie in its parent's callee,
 * since unhooked functions can lie between the two.
 */
struct chain {
	u32 parent; /* an earlier chain, or NONE */
	u32 site; /* in the function "[unknown]" if a root's caller is not known */
	u32 callee;
	enum kmag_context context;
	u32 stack; /* the most bytes of a task's stack in use on entry, or 0 */
	u32 gap; /* the part of @stack that was added after the parent's entry */
	u64 ns; /* the time spent in these calls and beneath them, or 0 if unknown */
	const char *task; /* the name of the task that ran, or NULL; always that of the parent */
};

/* A task's part of an edge, for a tracer that names tasks and has no chains. */
struct task_count {
	u32 edge;
	const char *task; /* or NULL */
	u64 calls;
};

typedef VEC(struct task_count) task_count_list;

/* The calls that a chain made on one CPU, or the samples that ended in it. */
struct chain_count {
	u32 chain;
	u32 cpu;
	u64 calls;
	u64 period; /* how many events those samples stand for, or 0 if unknown */
	u32 index; /* among the chain's CPUs; only for for_each_chain_count() */
};

/* A hand-off: the kernel queued work or woke a task, and execution goes on elsewhere. */
struct handoff {
	enum kmag_handoff kind;
	u32 chain; /* the chain that queued or woke, or NONE */
	u32 site;
	u32 target; /* the function that will run */
	u32 sleeper; /* for a wake-up, the chain in which the task sleeps; else NONE */
	enum kmag_context context;
	u32 cpu;
	u64 count;
};

struct profile {
	const char *scope; /* in words, or NULL */
	const char *stop_reason; /* why the recording ended, or NULL */
	/*
	 * What was sampled, such as "cycles"; NULL if calls were counted. profile_metric() says
	 * what the counts then mean.
	 */
	const char *event;
	const char *tracer; /* the tool that recorded it, or NULL for kmag */
	u64 interval_ns; /* 0 without intervals */
	u64 duration_ns;
	struct cpu_set cpus; /* with a @tracer, it holds every CPU that an edge names */
	u32 engines; /* a bit for each kmag_engine_type that is known to have counted */
	u32 entries;
	string_list hooked; /* limits on what was hooked, such as "functions tcp_*" */
	string_list warnings;
	u64 calls;
	u64 dropped;
	u32 chain_entries; /* the size of the module's tree, or 0 */
	u64 chained; /* the sum of the chain counts */
	u64 unchained[KMAG_NR_UNCHAINED]; /* calls that have an edge and no chain, by the reason */
	/* in a merged profile, a bit for each recorder_kind with such a loss */
	u32 dropped_by, unchained_by;

	VEC(struct object) objects;
	VEC(struct function) functions;
	VEC(struct site) sites;
	VEC(struct frame) frames;
	VEC(struct call_pair) pairs;
	VEC(struct cpu_edge) edges;
	VEC(struct interval_count) interval_counts;
	VEC(struct interval) intervals;
	struct time_window window; /* in place of the intervals, if it has a range */
	VEC(struct drop) drops;
	VEC(struct chain) chains;
	VEC(struct cpu_map) chain_calls; /* for each chain */
	VEC(struct cpu_map) chain_periods; /* likewise, up to the last chain that has a period */
	u32 nr_chain_counts; /* in all of @chain_calls */
	VEC(struct handoff) handoffs;
	struct times times;
	struct flight flight;
	bool names_tasks; /* some chain or task count has a task */
	bool roots_are_tasks; /* as "record --tasks" asks, every call tree has a root for each task */
	task_count_list task_counts;
	struct trace trace;
	struct keymap object_ids, function_ids, site_ids, pair_ids, chain_ids, task_count_ids;
};

void profile_free_chains(struct profile *profile);
void profile_free(struct profile *profile);

/* These find an item or add it, and return its index. */
u32 profile_object(struct profile *profile, const char *name, u32 generation);
void profile_add_kernel(struct profile *profile, const char *release);
u32 profile_function(struct profile *profile, const char *name, struct location entry);
u32 profile_site(struct profile *profile, u32 function, u32 offset);
u32 profile_add_edge(struct profile *profile, struct edge edge);
u32 profile_add_chain(struct profile *profile, struct chain chain);
u32 profile_count_task(struct profile *profile, struct task_count count);
void profile_count_chain(struct profile *profile, struct chain_count count);
void profile_add_drop(struct profile *profile, struct drop drop);
void profile_reindex(struct profile *profile);
void profile_forget_cpus(struct profile *profile);

/* These return an index, or NONE. */
u32 profile_find_pair(const struct profile *profile, u32 site, u32 callee,
		      enum kmag_context context);
u32 profile_find_chain(const struct profile *profile, struct chain chain);
u32 profile_pair_edge(const struct profile *profile, u32 pair, u32 cpu);

bool next_chain_count(const struct profile *profile, struct chain_count *count);

/* @count points to a copy of each count in turn, in the order of the chains and their CPUs. */
#define for_each_chain_count(count, profile)                         \
	for (struct chain_count count##_ = {}, *(count) = &count##_; \
	     next_chain_count(profile, count); (count)->index++)

static inline struct edge profile_edge(const struct profile *profile, u32 id)
{
	const struct cpu_edge *edge = &profile->edges.at[id];
	const struct call_pair *pair = &profile->pairs.at[edge->pair];

	return (struct edge){ pair->site, pair->callee, edge->cpu, pair->context, edge->calls };
}

static inline void time_window_free(struct time_window *window)
{
	vec_free(&window->calls);
	vec_free(&window->is_near);
	vec_free(&window->spans);
}

static inline bool profile_is_sum(const struct profile *profile)
{
	return profile->scope && skip_prefix(profile->scope, SUM_SCOPE);
}

static inline bool object_is_vmlinux(const struct object *object)
{
	return streq(object->name, VMLINUX);
}

/* Most recordings have a few calls in kmag.ko itself, and the vDSO has no module file. */
static inline bool object_needs_source(const struct object *object)
{
	return !streq(object->name, "kmag") && !skip_prefix(object->name, "vdso");
}

static inline const struct object *function_object(const struct profile *profile,
						   const struct function *function)
{
	return function->entry.object == NONE ? NULL : &profile->objects.at[function->entry.object];
}

/* Was every call of every function that ftrace can hook counted? */
static inline bool profile_is_complete(const struct profile *profile)
{
	return !profile->hooked.nr && !profile->dropped && !profile->tracer && !profile->event &&
	       !profile->trace.points.nr && !profile->flight.is_all;
}

const char *source_name(const char *symbol);
bool is_cold_part(const char *symbol);
bool is_split_part(const char *symbol);
bool is_symbol_of(const char *symbol, const char *name);

const char *contexts_text(u32 contexts);
struct position point_position(const struct profile *profile, const struct point *point);
bool profile_edge_cpus(const struct profile *profile, struct cpu_set *cpus);
bool *profile_unresolved(const struct profile *profile);
const struct object *profile_kernel(const struct profile *profile);

#endif
