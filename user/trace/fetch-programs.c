// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "model/errno-results.h"
#include "trace/fetch-programs.h"
#include "util/error.h"
#include "util/intern.h"

/* Copying a gap of this many bytes between two members costs less than a second copy. */
#define SPAN_GAP 64
#define MAX_SPANS ((KMAG_PUTS_MAX - MAX_VARIABLES) / KMAG_MEMORIES)

static int span_cmp(const void *left, const void *right)
{
	const struct byte_span *a = left, *b = right;

	return CMP(a->offset, b->offset);
}

/* The caller frees @programs. */
void programs_init(struct fetch_programs *programs, const struct trace *trace)
{
	typeof(programs->spans) *spans = &programs->spans;
	u32 gap = SPAN_GAP;

	vec_for_each(member, &trace->members)
		vec_push(spans, { member->bit_offset / 8,
				  (member->bit_offset % 8 + member->type.bits + 7) / 8 });
	vec_sort(spans, span_cmp);
	do {
		u32 nr = 0;

		vec_for_each(span, spans) {
			struct byte_span *last = nr ? &spans->at[nr - 1] : NULL;

			if (last && span->offset <= last->offset + last->size + gap)
				last->size =
					MAX(last->size, span->offset + span->size - last->offset);
			else
				spans->at[nr++] = *span;
		}
		spans->nr = nr;
		gap *= 2;
	} while (spans->nr > MAX_SPANS);
}

static void add_op(struct fetch_programs *programs, enum kmag_opcode code, u64 arg)
{
	vec_push(&programs->ops, { code, arg });
}

static void add_fetch(struct fetch_programs *programs, const struct trace *trace,
		      const struct variable *variable)
{
	for (u32 i = 0; i < variable->nr_ops; i++)
		vec_push(&programs->ops, trace->ops.at[variable->first_op + i]);
}

static void add_put(struct fetch_programs *programs, const struct trace *trace,
		    const struct variable *variable)
{
	const struct kmag_op *first = &trace->ops.at[variable->first_op];
	bool is_string = variable->type.class == CLASS_STRING;

	/* An object's address must pass through the word, to be remembered. */
	if (variable->nr_ops == 1 && first->code == KMAG_OP_REGISTER && !is_string &&
	    variable->role != ROLE_OBJECT) {
		add_op(programs, KMAG_OP_PUT_REGISTER, first->arg);
		return;
	}
	add_fetch(programs, trace, variable);
	add_op(programs, is_string ? KMAG_OP_PUT_STRING : KMAG_OP_PUT_WORD, 0);
}

static void add_objects(struct fetch_programs *programs, u32 nr_objects)
{
	for (u32 i = 0; i < nr_objects; i++) {
		vec_for_each(span, &programs->spans) {
			add_op(programs, KMAG_OP_RECALL, i);
			add_op(programs, KMAG_OP_ADD, span->offset);
			add_op(programs, KMAG_OP_PUT_BYTES, span->size);
		}
	}
}

/* Returns the ops from @first onwards as a program, and advances @first past them. */
static struct kmag_program cut_program(const struct fetch_programs *programs, u32 *first)
{
	struct kmag_program program = { *first, programs->ops.nr - *first };

	*first = programs->ops.nr;
	return program;
}

/* Returns how many bits of @point's result the module is to test for an errno. */
static u8 result_bits(const struct trace *trace, const struct point *point)
{
	const struct variable *result = point_result(trace, point);
	struct captured error = { VALUE_NUMBER, .number = -2 };

	if (!result || result->role != ROLE_RESULT || result->type.set ||
	    !value_errno(&result->type, error))
		return 0;
	/* In an unsigned type, such a value is more often a mask, or "no limit". */
	return result->type.class == CLASS_SIGNED || result->type.class == CLASS_POINTER ?
		       result->type.bits :
		       0;
}

static struct kmag_point_setup describe_point(const struct profile *profile,
					      const struct point *point)
{
	const struct function *function = &profile->functions.at[point->function];
	struct kmag_point_setup setup = { .function.offset = function->entry.offset,
					  .offset = point->offset,
					  .type = point->type,
					  .result_bits = result_bits(&profile->trace, point) };

	snprintf(setup.function.object, sizeof(setup.function.object), "%s",
		 function_object(profile, function)->name);
	if (function->entry.init)
		setup.flags |= KMAG_POINT_IN_INIT;
	if (point->is_root)
		setup.flags |= KMAG_POINT_IS_ROOT;
	if (point_syscall(point))
		setup.flags |= KMAG_POINT_IS_SYSCALL;
	if (point_declares_errno(&profile->trace, point))
		setup.flags |= KMAG_POINT_HAS_EPERM;
	return setup;
}

/* A netlink request fails in its answer, while the system call succeeds. */
static void add_keep(struct fetch_programs *programs, const struct trace *trace,
		     const struct point *point)
{
	const struct variable *error = point_netlink_error(trace, point);

	if (!error || !trace->kept.failed)
		return;
	add_fetch(programs, trace, error);
	add_op(programs, KMAG_OP_AND, UINT32_MAX);
}

static int add_point(struct fetch_programs *programs, const struct profile *profile,
		     const struct point *point)
{
	struct kmag_point_setup setup = describe_point(profile, point);
	u32 first = programs->ops.nr, nr_objects = 0, nr = 0;
	const struct trace *trace = &profile->trace;

	for_each_variable(variable, trace, point)
		if (variable->role == ROLE_CONDITION)
			add_fetch(programs, trace, variable);
	setup.condition = cut_program(programs, &first);
	add_keep(programs, trace, point);
	setup.keep = cut_program(programs, &first);

	for_each_variable(variable, trace, point) {
		if (!is_put_on_entry(variable))
			continue;
		if (++nr > MAX_VARIABLES)
			return fail("%s has more than %d values to capture; name fewer with --vars",
				    point->name, MAX_VARIABLES);
		add_put(programs, trace, variable);
		if (variable->role == ROLE_OBJECT)
			add_op(programs, KMAG_OP_REMEMBER, nr_objects++);
	}
	if (point->type == KMAG_POINT_LINE)
		add_op(programs, KMAG_OP_PUT_STACK, 0);
	else
		add_objects(programs, nr_objects);
	setup.entry = cut_program(programs, &first);

	for_each_variable(variable, trace, point)
		if (is_result(variable))
			add_put(programs, trace, variable);
	add_objects(programs, nr_objects);
	setup.exit = cut_program(programs, &first);

	vec_push(&programs->points, setup);
	vec_push(&programs->ids, point - trace->points.at);
	return 0;
}

/* Makes the next batch, of the plan's points with these @ids. */
int programs_make_batch(struct fetch_programs *programs, const struct profile *profile,
			const u32 *ids, u32 nr)
{
	programs->points.nr = programs->ops.nr = 0;
	for (u32 i = 0; i < nr; i++)
		if (add_point(programs, profile, &profile->trace.points.at[ids[i]]))
			return -1;
	if (programs->ops.nr > KMAG_OPS_MAX)
		return fail(
			"%s places with their values are more than the module takes; choose fewer",
			grouped(nr).text);
	return 0;
}

void programs_free(struct fetch_programs *programs)
{
	vec_free(&programs->points);
	vec_free(&programs->ids);
	vec_free(&programs->ops);
	vec_free(&programs->spans);
}
