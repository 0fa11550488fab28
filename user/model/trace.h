/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The part of a profile that "kmag trace" adds. debuginfo/probe/ makes the plan: the points to
 * probe and the variables to read there. The capture then adds the calls in order, with their
 * values. import/ makes a trace too, from function_graph, with a point for each function that ran.
 *
 * A trace holds no kernel address. A pointer is stored as a symbol's name, or as a number that
 * stands for the object.
 */
#ifndef KMAG_MODEL_TRACE_H
#define KMAG_MODEL_TRACE_H

#include <kmag/trace.h>

#include "model/position.h"
#include "util/keymap.h"
#include "util/text.h"

#define MAX_ERRNO 4095
#define FIRST_KERNEL_ERRNO 512 /* from here on, they are not meant for programs */
/* What fits into an event beside the objects' members, and into a line of a snapshot. */
#define MAX_VARIABLES 32
#define MAX_STRUCT_SIZE (1U << 24)

#define NOT_RETURNED UINT64_MAX
/* About two years, so that sums of times do not overflow. */
#define MAX_TRACE_NS (1ULL << 56)
/* The pid of a task that another tracer did not name. */
#define UNKNOWN_PID INT32_MAX

enum value_class {
	CLASS_SIGNED,
	CLASS_UNSIGNED,
	CLASS_HEX,
	CLASS_BOOL,
	CLASS_POINTER,
	CLASS_STRING,
	CLASS_OCTAL,
	CLASS_IPV4,
	NR_CLASSES,
};

struct value_type {
	const char *name; /* as in C */
	enum value_class class;
	u32 bits; /* 1 to 64 */
	u32 set; /* the set of constants that name its values, from 1; or 0 */
};

struct constant {
	u32 set;
	u64 value;
	const char *name;
};

enum role {
	ROLE_VARIABLE,
	ROLE_OBJECT, /* an argument that points to the traced struct */
	ROLE_RESULT,
	/* the result of a clone, which the compiler may have optimized away */
	ROLE_DOUBTFUL_RESULT,
	ROLE_CONDITION,
	ROLE_NAME, /* a string that names what the variable before it points to */
	NR_ROLES,
};

struct variable {
	const char *name;
	enum role role;
	struct value_type type;
	const char *absent; /* why it cannot be read, or NULL */
	u32 first_op, nr_ops; /* the fetch program for its value, or for a string's address */
};

/* What a function means by a result between -MAX_ERRNO and -1; see errno-results.h. */
enum negative_result {
	NEGATIVE_MAY_BE_ERRNO,
	NEGATIVE_IS_ERRNO,
	NEGATIVE_IS_NUMBER,
};

/* The variables of the point for dropped packets. */
enum drop_variable {
	DROP_REASON,
	DROP_DEVICE,
	DROP_PROTOCOL,
	DROP_SOURCE,
	DROP_DESTINATION,
	DROP_LENGTH,
	NR_DROP_VARIABLES,
};

/* What is probed: the entry and return of a function, an instruction of a line, or dropped packets. */
struct point {
	enum kmag_point_type type;
	u32 function; /* the symbol whose code has the probe */
	s64 offset;
	const char *name; /* the function in the source, which may be inlined into that symbol */
	struct position at;
	const char *refused; /* why it was not hooked, or NULL */
	u32 first_variable, nr_variables;
	bool is_root; /* if any point is one, only their calls and those beneath them are kept */
	enum negative_result negative_results;
	bool is_mark; /* no call, but a sleep or a trigger in @function; only a flight has these */
};

/*
 * A member of the traced struct. The layout lists the direct members; others can be captured
 * too.
 */
struct member {
	const char *name;
	/* in the layout only the name and the bits are set, and bits can exceed 64 */
	struct value_type type;
	u32 bit_offset;
};

enum value_kind {
	VALUE_NONE,
	VALUE_FAULT,
	VALUE_NUMBER,
	VALUE_OBJECT, /* a pointer, as the number that stands for the object */
	VALUE_SYMBOL,
	VALUE_STRING,
};

/* A value that was read from the kernel. */
struct captured {
	enum value_kind kind;
	union {
		u64 number;
		const char *text;
	};
};

struct task {
	u32 pid;
	const char *name;
};

/* One return address of a call's backtrace. */
struct origin {
	u32 site;
	u32 outer; /* the next return address up the stack: an earlier origin, or NONE */
	u32 depth; /* the number of outer origins; only the snapshot's reader sets it */
};

/* What a call's time means. A flight recording sees no returns, so most of its times are bounds. */
enum __attribute__((packed)) bound {
	BOUND_NONE,
	BOUND_UPPER,
	BOUND_LOWER,
	BOUND_UNKNOWN, /* the time is only that in which the call may have run */
};

/* A call of a function, or a hit: of a line, or by a dropped packet. */
struct traced_call {
	u32 point;
	u32 parent; /* the enclosing call of the same task, which is earlier; or NONE */
	u32 task;
	u32 origin;
	u32 cpu;
	enum kmag_context context;
	u32 first_value; /* in the trace's values, which has one for each variable of the point */
	enum bound bound;
	bool began_earlier; /* @ns is when it was first seen to be running */
	u64 ns; /* since the trace's first event */
	u64 took_ns; /* or NOT_RETURNED */
};

enum blame {
	BLAME_SURE,
	BLAME_LIKELY, /* another task was using the object at the same time */
	BLAME_EARLIER, /* not this call, but unhooked code that ran before it */
	NR_BLAMES,
};

/* A change of one member of a traced object, and the call that is blamed for it. */
struct change {
	u64 ns; /* when the change was seen */
	u32 call;
	enum blame blame;
	struct captured object;
	u32 member;
	struct captured from, to;
};

/* The end of an object of the traced struct. */
struct object_free {
	u64 ns;
	u32 call; /* the innermost traced call that was passed the object, or NONE */
	u64 object;
};

/* The kernel kept the tree of @call, and only counted @nr more that had the same failures. */
struct repeat {
	u32 call;
	u64 nr;
};

/* A line at which a call may have decided to fail. */
struct error_line {
	u32 call;
	const char *function; /* which may be inlined into the call's */
	struct position at;
};

/* Which trees of calls the kernel kept. Zeroed, it stands for all. */
struct retention {
	bool failed;
	u64 slower_ns;
};

/* A zeroed trace means that the profile has only counts. */
struct trace {
	VEC(struct point) points;
	u32 point_types; /* a bit for each kmag_point_type among @points */
	/* Every function that can be was hooked. A recorded trace then lists those that ran. */
	bool is_whole;
	bool is_flight; /* it was made from a flight recording, for a view */
	struct retention kept;
	VEC(struct variable) variables;
	VEC(struct kmag_op) ops;
	VEC(struct constant) constants;
	struct keymap constant_ids;

	const char *structure; /* the name of the traced struct, or NULL */
	u32 struct_size;
	VEC(struct member) layout;
	VEC(struct member) members;

	VEC(struct task) tasks;
	VEC(struct origin) origins;
	VEC(struct traced_call) calls; /* by time */
	VEC(struct captured) values;
	VEC(struct change) changes; /* by time */
	VEC(struct object_free) frees; /* by time */
	VEC(struct repeat) repeats;
	VEC(struct error_line) error_lines; /* by call */
};

/* How a snapshot spells the enums above. Each list ends with NULL. */
extern const char *const class_names[],
	*const role_names[], *const blame_names[], *const opcode_names[], *const point_type_names[];

void trace_forget_calls(struct trace *trace);
void trace_free(struct trace *trace);
struct point *trace_add_point(struct trace *trace, struct point point);
void trace_add_constant(struct trace *trace, struct constant constant);
u32 trace_nr_hooked(const struct trace *trace);
bool trace_has_roots(const struct trace *trace);
bool trace_holds_values(const struct trace *trace);

static inline bool trace_has_points(const struct trace *trace, enum kmag_point_type type)
{
	return trace->point_types & BIT(type);
}

static inline bool trace_has_hits(const struct trace *trace)
{
	return trace->point_types & ~BIT(KMAG_POINT_CALL);
}

/* The edges and chains of such a trace count its hits. Those of any other count only its calls. */
static inline bool trace_has_only_hits(const struct trace *trace)
{
	return trace_has_hits(trace) && !trace_has_points(trace, KMAG_POINT_CALL);
}

static inline bool trace_keeps_all(const struct trace *trace)
{
	return !trace->kept.failed && !trace->kept.slower_ns;
}

static inline bool is_result(const struct variable *variable)
{
	return variable->role == ROLE_RESULT || variable->role == ROLE_DOUBTFUL_RESULT;
}

static inline const struct point *call_point(const struct trace *trace,
					     const struct traced_call *call)
{
	return &trace->points.at[call->point];
}

static inline bool call_is_hit(const struct trace *trace, const struct traced_call *call)
{
	return call_point(trace, call)->type != KMAG_POINT_CALL;
}

/* For how long @call is known to have run. The calls beneath it may prove a longer time. */
static inline u64 call_least_ns(const struct traced_call *call)
{
	bool is_known = call->bound == BOUND_NONE || call->bound == BOUND_LOWER;

	return is_known && call->took_ns != NOT_RETURNED ? call->took_ns : 0;
}

/* The name of the task that made @call, or NULL if the tracer did not give it. */
const char *call_task_name(const struct trace *trace, const struct traced_call *call);

/* The call that @call was made beneath, or NONE. An interrupt is not beneath what it interrupts. */
static inline u32 call_caller(const struct trace *trace, const struct traced_call *call)
{
	return call->parent != NONE && trace->calls.at[call->parent].context == call->context ?
		       call->parent :
		       NONE;
}

#define for_each_variable(variable, trace, point)                                                  \
	for (const struct variable *(variable) =                                                   \
		     (point)->nr_variables ? &(trace)->variables.at[(point)->first_variable] :     \
					     NULL,                                                 \
				   *end_ = (variable) ? (variable) + (point)->nr_variables : NULL; \
	     (variable) != end_; (variable)++)

const struct variable *point_variable(const struct trace *trace, const struct point *point,
				      const char *name, enum role role);
const struct variable *point_result(const struct trace *trace, const struct point *point);
bool call_has_value(const struct trace *trace, const struct traced_call *call,
		    struct captured value);
struct captured call_value(const struct trace *trace, const struct traced_call *call,
			   const struct variable *variable);
u32 value_errno(const struct value_type *type, struct captured value);
u32 call_errno(const struct trace *trace, const struct traced_call *call, bool *doubtful);
const struct error_line *first_error_line(const struct trace *trace, u32 call);
bool values_are_equal(struct captured a, struct captured b);

/* These format a value. The result is in @buffer, or interned. */
const char *value_text(const struct trace *trace, const struct value_type *type,
		       struct captured value, struct short_text *buffer);
const char *variable_text(const struct trace *trace, const struct traced_call *call,
			  const struct variable *variable, struct short_text *buffer);
struct short_text errno_text(u32 error);
const char *guessed_errno_text(u32 error);

#endif
