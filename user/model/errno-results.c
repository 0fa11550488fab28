// SPDX-License-Identifier: GPL-2.0-only
/*
 * Some functions return errnos by convention: system calls, those whose result is a pointer or an
 * ssize_t, and those that take netlink's error message.
 * If a function returns the same small negative number as its callee, the number means the same
 * in both. So the functions that pass numbers on form sets, and one member can vouch for its set.
 */
#include <errno.h>

#include "model/errno-results.h"

/*
 * Return the name of the system call at @point, or NULL. It has several symbols, and ftrace may
 * know it by any of them.
 */
const char *point_syscall(const struct point *point)
{
	static const char *const prefixes[] = {
		"__x64_sys_",	      "__ia32_sys_", SYSCALL_BODY,
		"__ia32_compat_sys_", "__se_sys_",   "__arm64_sys_"
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (skip_prefix(point->name, prefixes[i]))
			return point->name + strlen(prefixes[i]);
	return NULL;
}

/* If @point answers netlink requests, return the argument that has the request's result. */
const struct variable *point_netlink_error(const struct trace *trace, const struct point *point)
{
	const struct variable *error =
		point->type == KMAG_POINT_CALL && streq(point->name, NETLINK_ACK) ?
			point_variable(trace, point, NETLINK_ERROR, ROLE_VARIABLE) :
			NULL;

	return error && !error->absent ? error : NULL;
}

/* Did @call's parent make the call itself? A tail call has the return address of its parent. */
static bool is_direct(const struct profile *profile, const struct traced_call *call)
{
	const struct trace *trace = &profile->trace;
	const struct traced_call *parent = &trace->calls.at[call->parent];
	const struct site *site = &profile->sites.at[trace->origins.at[call->origin].site];

	return call->origin == parent->origin ||
	       source_name(profile->functions.at[site->function].name) ==
		       call_point(trace, parent)->name;
}

/* Does @call's parent return the same errno, and not by chance? */
bool call_passes_errno_up(const struct profile *profile, const struct traced_call *call)
{
	const struct trace *trace = &profile->trace;
	bool doubtful;
	u32 error = call_errno(trace, call, &doubtful);

	if (!error || call_caller(trace, call) == NONE ||
	    call_errno(trace, &trace->calls.at[call->parent], &doubtful) != error)
		return false;
	/* -1 has so many meanings that it proves nothing across functions that were not traced. */
	return error != EPERM || is_direct(profile, call) ||
	       call_point(trace, call)->negative_results == NEGATIVE_IS_ERRNO;
}

static u32 find_set(u32 *sets, u32 point)
{
	while (sets[point] != point)
		point = sets[point] = sets[sets[point]];
	return point;
}

/* Does the declaration of @point's function show that it returns errnos? */
bool point_declares_errno(const struct trace *trace, const struct point *point)
{
	const struct variable *result = point_result(trace, point);

	if (!result)
		return false;
	for_each_variable(variable, trace, point)
		if (streq(variable->type.name, "struct netlink_ext_ack *"))
			return true;
	return result->type.class == CLASS_POINTER || streq(result->type.name, "ssize_t") ||
	       point_syscall(point);
}

/* Is @call's result too far below zero for an errno? */
static bool returns_quantity(const struct trace *trace, const struct traced_call *call)
{
	const struct variable *result = point_result(trace, call_point(trace, call));
	struct captured value = result ? call_value(trace, call, result) : (struct captured){};

	return value.kind == VALUE_NUMBER && result->type.class == CLASS_SIGNED &&
	       (s64)value.number < -MAX_ERRNO;
}

void trace_classify_results(struct profile *profile)
{
	struct trace *trace = &profile->trace;
	__autofree u32 *sets = xcalloc(trace->points.nr, sizeof(*sets));
	__autofree bool *is_vouched = xcalloc(trace->points.nr, sizeof(*is_vouched));
	struct point *points = trace->points.at;

	for (u32 i = 0; i < trace->points.nr; i++) {
		sets[i] = i;
		points[i].negative_results = point_declares_errno(trace, &points[i]) ?
						     NEGATIVE_IS_ERRNO :
						     NEGATIVE_MAY_BE_ERRNO;
	}
	vec_for_each(call, &trace->calls) {
		if (call_passes_errno_up(profile, call)) {
			u32 outer = find_set(sets, trace->calls.at[call->parent].point);

			sets[find_set(sets, call->point)] = outer;
		}
	}
	for (u32 i = 0; i < trace->points.nr; i++)
		is_vouched[find_set(sets, i)] |= points[i].negative_results == NEGATIVE_IS_ERRNO;
	for (u32 i = 0; i < trace->points.nr; i++)
		if (is_vouched[find_set(sets, i)])
			points[i].negative_results = NEGATIVE_IS_ERRNO;
	vec_for_each(call, &trace->calls)
		if (points[call->point].negative_results == NEGATIVE_MAY_BE_ERRNO &&
		    returns_quantity(trace, call))
			points[call->point].negative_results = NEGATIVE_IS_NUMBER;
}
