// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <stdio.h>

#include "model/trace.h"
#include "util/intern.h"

const char *const class_names[] = { "signed", "unsigned", "hex",  "bool", "pointer",
				    "string", "octal",	  "ipv4", NULL };
const char *const role_names[] = { "variable",	"object", "result", "doubtful",
				   "condition", "name",	  NULL };
const char *const blame_names[] = { "sure", "likely", "earlier", NULL };
const char *const point_type_names[] = { "call", "line", "drop", NULL };

/* The opcodes of a plan. Those that the recorder adds to it are never saved, and have no name. */
const char *const opcode_names[KMAG_NR_OPCODES] = {
	"register", "constant", "anchor", "recall", "current", "add",
	"and",	    "left",	"right",  "signed", "most",    "load",
};

void trace_forget_calls(struct trace *trace)
{
	vec_free(&trace->tasks);
	vec_free(&trace->origins);
	vec_free(&trace->calls);
	vec_free(&trace->values);
	vec_free(&trace->changes);
	vec_free(&trace->frees);
	vec_free(&trace->repeats);
	vec_free(&trace->error_lines);
}

void trace_free(struct trace *trace)
{
	trace_forget_calls(trace);
	vec_free(&trace->points);
	vec_free(&trace->variables);
	vec_free(&trace->ops);
	vec_free(&trace->constants);
	keymap_free(&trace->constant_ids);
	vec_free(&trace->layout);
	vec_free(&trace->members);
	*trace = (struct trace){};
}

struct point *trace_add_point(struct trace *trace, struct point point)
{
	trace->point_types |= BIT(point.type);
	vec_push(&trace->points, point);
	return &trace->points.at[trace->points.nr - 1];
}

/* If several constants have one value, the first name is kept. */
void trace_add_constant(struct trace *trace, struct constant constant)
{
	if (keymap_add(&trace->constant_ids, KEY(constant.set, constant.value)) ==
	    trace->constants.nr)
		vec_push(&trace->constants, constant);
}

u32 trace_nr_hooked(const struct trace *trace)
{
	u32 nr = 0;

	vec_for_each(point, &trace->points)
		nr += !point->refused;
	return nr;
}

bool trace_has_roots(const struct trace *trace)
{
	vec_for_each(point, &trace->points)
		if (point->is_root)
			return true;
	return false;
}

/* Was any argument, result, variable or member captured? */
bool trace_holds_values(const struct trace *trace)
{
	vec_for_each(value, &trace->values)
		if (value->kind != VALUE_NONE)
			return true;
	return trace->changes.nr;
}

struct captured call_value(const struct trace *trace, const struct traced_call *call,
			   const struct variable *variable)
{
	u32 index = variable - trace->variables.at - call_point(trace, call)->first_variable;

	return trace->values.at[call->first_value + index];
}

/*
 * Return the errno in @value, or 0. As for IS_ERR_VALUE(), pointers and unsigned long can hold
 * one.
 */
u32 value_errno(const struct value_type *type, struct captured value)
{
	bool can_fail = type->class == CLASS_SIGNED ? type->bits >= 32 : type->bits == 64;

	return can_fail && value.kind == VALUE_NUMBER && -value.number <= MAX_ERRNO ?
		       -value.number :
		       0;
}

const struct variable *point_variable(const struct trace *trace, const struct point *point,
				      const char *name, enum role role)
{
	for_each_variable(variable, trace, point)
		if (variable->role == role && streq(variable->name, name))
			return variable;
	return NULL;
}

const struct variable *point_result(const struct trace *trace, const struct point *point)
{
	for_each_variable(variable, trace, point)
		if (is_result(variable))
			return variable;
	return NULL;
}

/* Return the errno that @call returned or may have returned, or 0. */
u32 call_errno(const struct trace *trace, const struct traced_call *call, bool *doubtful)
{
	const struct point *point = call_point(trace, call);
	const struct variable *result = point_result(trace, point);
	struct captured value;

	if (!result || point->negative_results == NEGATIVE_IS_NUMBER)
		return 0;
	*doubtful = result->role == ROLE_DOUBTFUL_RESULT;
	value = call_value(trace, call, result);
	if (keymap_find(&trace->constant_ids, KEY(result->type.set, value.number)) != NONE)
		return 0;
	return value_errno(&result->type, value);
}

/* Return the first of the lines at which @call may have decided to fail, or NULL. */
const struct error_line *first_error_line(const struct trace *trace, u32 call)
{
	const struct error_line *lines = trace->error_lines.at;
	u32 first = partition_point(i, trace->error_lines.nr, lines[i].call < call);

	return first < trace->error_lines.nr && lines[first].call == call ? &lines[first] : NULL;
}

bool call_has_value(const struct trace *trace, const struct traced_call *call,
		    struct captured value)
{
	for_each_variable(variable, trace, call_point(trace, call))
		if (values_are_equal(call_value(trace, call, variable), value))
			return true;
	return false;
}

bool values_are_equal(struct captured a, struct captured b)
{
	if (a.kind != b.kind)
		return false;
	return a.kind == VALUE_SYMBOL || a.kind == VALUE_STRING ? a.text == b.text :
								  a.number == b.number;
}

struct short_text errno_text(u32 error)
{
	/*
	 * The kernel's internal errors, from its include/linux/errno.h. libc has no names for
	 * them.
	 */
	static const char *const internal[] = {
		"ERESTARTSYS",
		"ERESTARTNOINTR",
		"ERESTARTNOHAND",
		"ENOIOCTLCMD",
		"ERESTART_RESTARTBLOCK",
		"EPROBE_DEFER",
		"EOPENSTALE",
		"ENOPARAM",
		NULL,
		"EBADHANDLE",
		"ENOTSYNC",
		"EBADCOOKIE",
		"ENOTSUPP",
		"ETOOSMALL",
		"ESERVERFAULT",
		"EBADTYPE",
		"EJUKEBOX",
		"EIOCBQUEUED",
		"ERECALLCONFLICT",
		"ENOGRACE",
	};
	const char *name = error - FIRST_KERNEL_ERRNO < ARRAY_SIZE(internal) ?
				   internal[error - FIRST_KERNEL_ERRNO] :
				   strerrorname_np(error);
	struct short_text result;

	if (name)
		snprintf(result.text, sizeof(result.text), "-%s", name);
	else
		snprintf(result.text, sizeof(result.text), "-%u", error);
	return result;
}

/* "-1 (-EPERM?)". The result is interned. */
const char *guessed_errno_text(u32 error)
{
	struct short_text name = errno_text(error);

	return name.text[1] == 'E' ? internf("-%u (%s?)", error, name.text) : intern(name.text);
}

static const char *number_text(const struct trace *trace, const struct value_type *type,
			       struct captured value, struct short_text *buffer)
{
	u32 constant = keymap_find(&trace->constant_ids, KEY(type->set, value.number));
	char *text = buffer->text;

	if (constant != NONE)
		return trace->constants.at[constant].name;
	if (type->class == CLASS_BOOL && value.number <= 1)
		return value.number ? "true" : "false";
	if (type->class == CLASS_POINTER && !value.number)
		return "NULL";
	if (type->class == CLASS_POINTER && value_errno(type, value))
		snprintf(text, sizeof(buffer->text), "ERR_PTR(%.22s)",
			 errno_text(-value.number).text);
	else if (type->class == CLASS_SIGNED)
		snprintf(text, sizeof(buffer->text), "%" PRId64, (s64)value.number);
	else if (type->class == CLASS_UNSIGNED)
		snprintf(text, sizeof(buffer->text), "%" PRIu64, value.number);
	else if (type->class == CLASS_OCTAL)
		snprintf(text, sizeof(buffer->text), "%#" PRIo64, value.number);
	else if (type->class == CLASS_IPV4)
		inet_ntop(AF_INET, &(struct in_addr){ value.number }, text, sizeof(buffer->text));
	else
		snprintf(text, sizeof(buffer->text), "%#" PRIx64, value.number);
	return text;
}

/* Put @text in quotes. A quote inside becomes \x22, as intern() spells other special bytes. */
static const char *quoted(const char *text)
{
	char *spelt = xcalloc(strlen(text) + 1, strlen("\\x22")), *out = spelt;
	const char *result;

	for (; *text; text++)
		out = *text == '"' ? stpcpy(out, "\\x22") : mempcpy(out, text, 1);
	result = internf("\"%s\"", spelt);
	free(spelt);
	return result;
}

const char *value_text(const struct trace *trace, const struct value_type *type,
		       struct captured value, struct short_text *buffer)
{
	switch (value.kind) {
	case VALUE_FAULT:
		return "<unreadable>";
	case VALUE_NUMBER:
		return number_text(trace, type, value, buffer);
	case VALUE_OBJECT:
		snprintf(buffer->text, sizeof(buffer->text), "#%" PRIu64, value.number);
		return buffer->text;
	case VALUE_SYMBOL:
		return internf("&%s", value.text);
	case VALUE_STRING:
		return quoted(value.text);
	default:
		return "?";
	}
}

const char *variable_text(const struct trace *trace, const struct traced_call *call,
			  const struct variable *variable, struct short_text *buffer)
{
	struct captured value = call_value(trace, call, variable);
	bool doubtful;
	u32 error = is_result(variable) ? call_errno(trace, call, &doubtful) : 0;

	if (variable->absent)
		return internf("<%s>", variable->absent);
	if (variable->role == ROLE_DOUBTFUL_RESULT)
		return "?";
	if (!error || variable->type.class == CLASS_POINTER)
		return value_text(trace, &variable->type, value, buffer);
	*buffer = errno_text(error);
	if (call_point(trace, call)->negative_results == NEGATIVE_IS_ERRNO)
		return buffer->text;
	return guessed_errno_text(error);
}

const char *call_task_name(const struct trace *trace, const struct traced_call *call)
{
	const struct task *task = &trace->tasks.at[call->task];

	return task->pid == UNKNOWN_PID ? NULL : task->name;
}
