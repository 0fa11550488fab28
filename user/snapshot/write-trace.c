// SPDX-License-Identifier: GPL-2.0-only
/* Rows refer to each other by index plus 1, so NONE is written as 0. */
#include "snapshot/write-fields.h"
#include "snapshot/write-trace.h"

static void put_optional(FILE *out, const char *text)
{
	put_field(out, text && *text ? text : "-");
}

static void put_type(FILE *out, const struct value_type *type)
{
	put_optional(out, type->name);
	fprintf(out, "\t%s\t%u\t%u", class_names[type->class], type->bits, type->set);
}

static void put_struct(FILE *out, const struct trace *trace)
{
	fputs("struct", out);
	put_field(out, trace->structure);
	fprintf(out, "\t%u\n", trace->struct_size);
	vec_for_each(member, &trace->layout) {
		fputs("layout", out);
		put_field(out, member->name);
		put_optional(out, member->type.name);
		fprintf(out, "\t%u\t%u\n", member->type.bits, member->bit_offset);
	}
	vec_for_each(member, &trace->members) {
		fputs("member", out);
		put_optional(out, member->name);
		put_type(out, &member->type);
		fprintf(out, "\t%u\n", member->bit_offset);
	}
}

static void put_point(FILE *out, const struct profile *profile, const struct point *point)
{
	const struct trace *trace = &profile->trace;

	fprintf(out, "point\t%s", point_type_names[point->type]);
	put_field(out, profile->functions.at[point->function].name);
	put_location(out, profile, point->function, 0);
	fprintf(out, "\t%" PRId64, point->offset);
	put_field(out, point->name);
	put_position(out, point->at);
	put_optional(out, point->refused);
	fputc('\n', out);

	for_each_variable(variable, trace, point) {
		fprintf(out, "variable\t%s", role_names[variable->role]);
		put_optional(out, variable->name);
		put_type(out, &variable->type);
		put_optional(out, variable->absent);
		for (u32 i = 0; i < variable->nr_ops; i++) {
			const struct kmag_op *op = &trace->ops.at[variable->first_op + i];

			fprintf(out, "\t%s:%" PRId64, opcode_names[op->code], (s64)op->arg);
		}
		fputc('\n', out);
	}
}

static void put_value(FILE *out, struct captured value)
{
	fputc('\t', out);
	if (value.kind == VALUE_NUMBER || value.kind == VALUE_OBJECT) {
		fprintf(out, "%s%" PRId64, value.kind == VALUE_OBJECT ? "#" : "",
			(s64)value.number);
	} else if (value.kind == VALUE_SYMBOL || value.kind == VALUE_STRING) {
		fputc(value.kind == VALUE_SYMBOL ? '&' : '"', out);
		put_name(out, value.text);
	} else {
		fputc(value.kind == VALUE_FAULT ? '!' : '-', out);
	}
}

static void put_call(FILE *out, const struct profile *profile, const struct traced_call *call)
{
	const struct trace *trace = &profile->trace;

	fprintf(out, "call\t%u\t%u\t%u\t%u\t%u\t%s\t%" PRIu64, call->point + 1, call->parent + 1,
		call->task + 1, call->origin + 1, cpu_field(profile, call->cpu),
		kmag_context_name(call->context), call->ns);
	if (call->took_ns == NOT_RETURNED)
		fputs("\t-", out);
	else
		fprintf(out, "\t%" PRIu64, call->took_ns);
	for (u32 i = 0; i < call_point(trace, call)->nr_variables; i++)
		put_value(out, trace->values.at[call->first_value + i]);
	fputc('\n', out);
}

static void put_calls(FILE *out, const struct profile *profile)
{
	const struct trace *trace = &profile->trace;

	vec_for_each(task, &trace->tasks) {
		fprintf(out, "task\t%u", task->pid);
		put_optional(out, task->name);
		fputc('\n', out);
	}
	vec_for_each(origin, &trace->origins) {
		const struct site *site = &profile->sites.at[origin->site];

		fprintf(out, "origin\t%u", origin->outer + 1);
		put_caller(out, profile, site);
		put_location(out, profile, site->function, site->offset);
		fputc('\n', out);
	}
	vec_for_each(call, &trace->calls)
		put_call(out, profile, call);
	vec_for_each(change, &trace->changes) {
		fprintf(out, "change\t%" PRIu64 "\t%u\t%s\t%u", change->ns, change->call + 1,
			blame_names[change->blame], change->member + 1);
		put_value(out, change->object);
		put_value(out, change->from);
		put_value(out, change->to);
		fputc('\n', out);
	}
	vec_for_each(end, &trace->frees)
		fprintf(out, "free\t%" PRIu64 "\t%u\t#%" PRIu64 "\n", end->ns, end->call + 1,
			end->object);
	vec_for_each(repeat, &trace->repeats)
		fprintf(out, "repeats\t%u\t%" PRIu64 "\n", repeat->call + 1, repeat->nr);
	vec_for_each(line, &trace->error_lines) {
		fprintf(out, "arose\t%u", line->call + 1);
		put_field(out, line->function);
		put_position(out, line->at);
		fputc('\n', out);
	}
}

void put_trace(FILE *out, const struct profile *profile)
{
	const struct trace *trace = &profile->trace;

	vec_for_each(constant, &trace->constants) {
		fprintf(out, "constant\t%u\t%" PRId64, constant->set, (s64)constant->value);
		put_field(out, constant->name);
		fputc('\n', out);
	}
	if (trace->structure)
		put_struct(out, trace);
	vec_for_each(point, &trace->points)
		put_point(out, profile, point);
	for (u32 i = 0; i < trace->points.nr; i++)
		if (trace->points.at[i].is_root)
			fprintf(out, "under\t%u\n", i + 1);
	if (trace->is_whole)
		fputs("whole\n", out);
	if (!trace_keeps_all(trace))
		fprintf(out, "kept\t%d\t%" PRIu64 "\n", trace->kept.failed, trace->kept.slower_ns);
	put_calls(out, profile);
}
