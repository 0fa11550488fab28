// SPDX-License-Identifier: GPL-2.0-only
/* A row may refer only to rows above it, which rules out cycles and dangling references. */
#include "model/errno-results.h"
#include "model/hook-filter.h"
#include "model/object-lives.h"
#include "snapshot/limits.h"
#include "snapshot/read-fields.h"
#include "snapshot/read-trace.h"
#include "util/intern.h"

static int take_u32(char **line, const char *what, u32 most, u32 *value)
{
	u64 number;
	int err = take_number(line, what, most, &number);

	*value = number;
	return err;
}

/* Takes a number from 1 to @nr as an index. If @optional, 0 is allowed and gives NONE. */
static int take_row(char **line, const char *what, u32 nr, bool optional, u32 *index)
{
	if (take_u32(line, what, nr, index))
		return -1;
	return --*index == NONE && !optional ? bad_field(what, "0") : 0;
}

/* Returns the index of @field in the NULL-terminated @words, or -1. */
static int find_word(const char *field, const char *const *words)
{
	for (int i = 0; words[i]; i++)
		if (streq(field, words[i]))
			return i;
	return bad_field(internf("a word such as %s", *words), field);
}

static int parse_signed(const char *field, u64 *value)
{
	if (!parse_u64(field + (*field == '-'), 10, value))
		return bad_field("a number", field);
	if (*field == '-')
		*value = -*value;
	return 0;
}

static int take_type(char **line, struct value_type *type)
{
	int class;

	if (take_name(line, "a type", &type->name) ||
	    (class = find_word(next_field(line), class_names)) < 0 ||
	    take_u32(line, "a number of bits", 64, &type->bits) ||
	    take_u32(line, "a set of constants", UINT32_MAX, &type->set))
		return -1;
	type->class = class;
	return type->bits ? 0 : bad_field("a number of bits", "0");
}

static int read_constant(struct profile *profile, char *line)
{
	struct constant constant;

	if (take_u32(&line, "a set of constants", UINT32_MAX, &constant.set) ||
	    parse_signed(next_field(&line), &constant.value) ||
	    take_name(&line, "a name", &constant.name))
		return -1;
	if (!constant.set)
		return bad_field("a set of constants", "0");
	trace_add_constant(&profile->trace, constant);
	return take_end(&line);
}

static int read_struct(struct profile *profile, char *line)
{
	struct trace *trace = &profile->trace;

	if (trace->structure)
		return fail("a trace has only one struct");
	return take_name(&line, "a struct's name", &trace->structure)		       ?:
		       take_u32(&line, "a size", MAX_STRUCT_SIZE, &trace->struct_size) ?:
		       take_end(&line);
}

static int take_bit_offset(char **line, const struct trace *trace, struct member *member)
{
	if (take_u32(line, "an offset in bits", 8 * MAX_STRUCT_SIZE, &member->bit_offset))
		return -1;
	if (!trace->structure || member->bit_offset + member->type.bits > 8 * trace->struct_size)
		return fail("%s does not lie within a struct", member->name);
	return take_end(line);
}

static int read_layout(struct profile *profile, char *line)
{
	struct member member = {};

	if (take_name(&line, "a member", &member.name) ||
	    take_name(&line, "a type", &member.type.name) ||
	    take_u32(&line, "a number of bits", 8 * MAX_STRUCT_SIZE, &member.type.bits) ||
	    take_bit_offset(&line, &profile->trace, &member))
		return -1;
	vec_push(&profile->trace.layout, member);
	return check_limit(profile->trace.layout.nr, MAX_MEMBERS, "members");
}

static int read_member(struct profile *profile, char *line)
{
	struct member member;

	if (take_name(&line, "a member", &member.name) || take_type(&line, &member.type) ||
	    take_bit_offset(&line, &profile->trace, &member))
		return -1;
	vec_push(&profile->trace.members, member);
	return check_limit(profile->trace.members.nr, MAX_MEMBERS, "members");
}

static int read_point(struct profile *profile, char *line)
{
	struct trace *trace = &profile->trace;
	struct point point = { .first_variable = trace->variables.nr };
	int type = find_word(next_field(&line), point_type_names);
	u64 offset;

	if (type < 0 || take_function(&line, profile, &point.function) ||
	    parse_signed(next_field(&line), &offset) ||
	    take_name(&line, "a function", &point.name) || take_position(&line, &point.at) ||
	    take_optional(&line, "a reason", &point.refused) || take_end(&line))
		return -1;
	point.type = type;
	point.offset = (s64)offset;
	if ((profile->functions.at[point.function].entry.object == NONE && !profile->tracer) ||
	    point.offset != (int32_t)point.offset)
		return fail("a point must lie in the kernel or a module");
	trace_add_point(trace, point);
	return 0;
}

/* Takes OPCODE:ARGUMENT, an instruction of a variable's fetch program. */
static int take_op(char **line, struct trace *trace)
{
	char *number = next_field(line);
	int code = find_word(strsep(&number, ":"), opcode_names);
	u64 arg;

	if (code < 0 || parse_signed(number ?: "", &arg))
		return -1;
	vec_push(&trace->ops, { code, arg });
	return 0;
}

static int read_variable(struct profile *profile, char *line)
{
	struct trace *trace = &profile->trace;
	struct variable variable = { .first_op = trace->ops.nr };
	int role = find_word(next_field(&line), role_names);

	if (role < 0 || take_name(&line, "a variable", &variable.name) ||
	    take_type(&line, &variable.type) || take_optional(&line, "a reason", &variable.absent))
		return -1;
	if (!trace->points.nr || trace->calls.nr)
		return fail("a variable comes after its point, and before all calls");
	variable.role = role;
	if (variable.absent && variable.role != ROLE_VARIABLE && variable.role != ROLE_CONDITION)
		return fail("an object, a name or a result cannot be absent");
	for (; *line; variable.nr_ops++)
		if (take_op(&line, trace))
			return -1;
	vec_push(&trace->variables, variable);
	return check_limit(++trace->points.at[trace->points.nr - 1].nr_variables,
			   MAX_POINT_VARIABLES, "variables at one point");
}

static int read_task(struct profile *profile, char *line)
{
	struct task task;

	if (take_u32(&line, "a process id", INT32_MAX, &task.pid) ||
	    take_name(&line, "a task's name", &task.name))
		return -1;
	vec_push(&profile->trace.tasks, task);
	return take_end(&line);
}

static int read_origin(struct profile *profile, char *line)
{
	struct trace *trace = &profile->trace;
	struct origin origin = {};

	if (take_row(&line, "an earlier origin", trace->origins.nr, true, &origin.outer) ||
	    take_site(&line, profile, &origin.site))
		return -1;
	if (origin.outer != NONE)
		origin.depth = trace->origins.at[origin.outer].depth + 1;
	vec_push(&trace->origins, origin);
	return check_limit(origin.depth + 1, MAX_CHAIN_DEPTH, "frames in one backtrace") ?:
		       take_end(&line);
}

static int take_value(char **line, struct captured *value)
{
	char *field = next_field(line), *text = field + 1;

	*value = (struct captured){};
	if (*field == '&' || *field == '"') {
		value->kind = *field == '&' ? VALUE_SYMBOL : VALUE_STRING;
		value->text = intern("");
		return *text ? take_name(&text, "a string", &value->text) : 0;
	}
	if (streq(field, "-") || streq(field, "!")) {
		value->kind = *field == '!' ? VALUE_FAULT : VALUE_NONE;
		return 0;
	}
	value->kind = *field == '#' ? VALUE_OBJECT : VALUE_NUMBER;
	return parse_signed(field + (*field == '#'), &value->number);
}

static int take_times(char **line, struct traced_call *call)
{
	char *took;

	if (take_context(line, &call->context) ||
	    take_number(line, "nanoseconds", MAX_TRACE_NS, &call->ns))
		return -1;
	took = next_field(line);
	call->took_ns = NOT_RETURNED;
	return streq(took, "-") ? 0 :
				  take_number(&took, "nanoseconds", MAX_TRACE_NS, &call->took_ns);
}

static int read_call(struct profile *profile, char *line)
{
	struct trace *trace = &profile->trace;
	struct traced_call call = { .first_value = trace->values.nr };

	if (take_row(&line, "a point's number", trace->points.nr, false, &call.point) ||
	    take_row(&line, "an earlier call", trace->calls.nr, true, &call.parent) ||
	    take_row(&line, "a task's number", trace->tasks.nr, false, &call.task) ||
	    take_row(&line, "an origin's number", trace->origins.nr, false, &call.origin) ||
	    take_cpu(&line, profile, &call.cpu) || take_times(&line, &call))
		return -1;
	if (trace->calls.nr && call.ns < trace->calls.at[trace->calls.nr - 1].ns)
		return fail("the calls are not in the order of time");
	if (call_point(trace, &call)->type == KMAG_POINT_DROP &&
	    call_point(trace, &call)->nr_variables != NR_DROP_VARIABLES)
		return fail("a point for drops has %d variables", NR_DROP_VARIABLES);
	if (call_is_hit(trace, &call))
		call.took_ns = NOT_RETURNED;
	for (u32 i = 0; i < call_point(trace, &call)->nr_variables; i++) {
		struct captured value;

		if (take_value(&line, &value))
			return -1;
		vec_push(&trace->values, value);
	}
	vec_push(&trace->calls, call);
	return take_end(&line);
}

static int read_change(struct profile *profile, char *line)
{
	struct trace *trace = &profile->trace;
	struct change change;
	int blame;

	if (take_number(&line, "nanoseconds", MAX_TRACE_NS, &change.ns) ||
	    take_row(&line, "a call's number", trace->calls.nr, false, &change.call) ||
	    (blame = find_word(next_field(&line), blame_names)) < 0 ||
	    take_row(&line, "a member's number", trace->members.nr, false, &change.member) ||
	    take_value(&line, &change.object) || take_value(&line, &change.from) ||
	    take_value(&line, &change.to))
		return -1;
	change.blame = blame;
	vec_push(&trace->changes, change);
	return take_end(&line);
}

static int read_free(struct profile *profile, char *line)
{
	struct trace *trace = &profile->trace;
	struct object_free end;
	struct captured object;

	if (take_number(&line, "nanoseconds", MAX_TRACE_NS, &end.ns) ||
	    take_row(&line, "a call's number", trace->calls.nr, true, &end.call) ||
	    take_value(&line, &object))
		return -1;
	if (object.kind != VALUE_OBJECT)
		return fail("only an object such as #3 can be freed");
	end.object = object.number;
	vec_push(&trace->frees, end);
	return take_end(&line);
}

static int read_under(struct profile *profile, char *line)
{
	u32 point;

	if (take_row(&line, "a point's number", profile->trace.points.nr, false, &point))
		return -1;
	profile->trace.points.at[point].is_root = true;
	return take_end(&line);
}

static int read_whole(struct profile *profile, char *line)
{
	profile->trace.is_whole = true;
	return take_end(&line);
}

static int read_kept(struct profile *profile, char *line)
{
	struct retention *kept = &profile->trace.kept;
	u32 failed;

	if (take_u32(&line, "0 or 1", 1, &failed) ||
	    take_number(&line, "nanoseconds", INT64_MAX, &kept->slower_ns))
		return -1;
	kept->failed = failed;
	return take_end(&line);
}

static int read_repeats(struct profile *profile, char *line)
{
	struct repeat repeat;

	if (take_row(&line, "a call's number", profile->trace.calls.nr, false, &repeat.call) ||
	    take_number(&line, "a count", MAX_CALLS, &repeat.nr))
		return -1;
	vec_push(&profile->trace.repeats, repeat);
	return take_end(&line);
}

static int read_arose(struct profile *profile, char *line)
{
	typeof(profile->trace.error_lines) *lines = &profile->trace.error_lines;
	struct error_line row;

	if (take_row(&line, "a call's number", profile->trace.calls.nr, false, &row.call) ||
	    take_name(&line, "a function", &row.function) || take_position(&line, &row.at))
		return -1;
	if (lines->nr && row.call < lines->at[lines->nr - 1].call)
		return fail("the lines of errors are not in the order of their calls");
	vec_push(lines, row);
	return take_end(&line);
}

/* Derives what the rows do not state. */
void finish_trace_rows(struct profile *profile)
{
	if (!profile->trace.points.nr)
		return;
	trace_end_objects(&profile->trace, &(slab_report_list){});
	trace_classify_results(profile);
	/* Without "under" rows, --under chose the functions, and all of their calls were kept. */
	vec_for_each(limit, &profile->hooked)
		if (skip_prefix(*limit, BENEATH_LABEL) && !trace_has_roots(&profile->trace))
			*limit = internf(
				"the functions that ran beneath%s, wherever they were called",
				*limit + strlen(BENEATH_LABEL));
}

trace_row_reader *find_trace_row(const char *keyword)
{
	static const struct {
		const char *keyword;
		trace_row_reader *read;
	} rows[] = {
		{ "call", read_call },	       { "change", read_change },
		{ "constant", read_constant }, { "layout", read_layout },
		{ "member", read_member },     { "origin", read_origin },
		{ "point", read_point },       { "struct", read_struct },
		{ "task", read_task },	       { "variable", read_variable },
		{ "free", read_free },	       { "under", read_under },
		{ "whole", read_whole },       { "kept", read_kept },
		{ "repeats", read_repeats },   { "arose", read_arose },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (streq(keyword, rows[i].keyword))
			return rows[i].read;
	return NULL;
}
