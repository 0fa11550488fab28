// SPDX-License-Identifier: GPL-2.0-only
/* With the option func_stack_trace, each call's stack also gives a chain. */
#include "import/ftrace-function.h"
#include "import/stacks.h"
#include "input/scan.h"
#include "util/intern.h"
#include "util/text.h"

/* Since Linux 6.15 the arguments may follow the name. */
static const char *skip_arguments(const char *text)
{
	const char *close = text && *text == '(' ? strrchr(text, ')') : NULL;
	const char *arrow = close ? strstr(text, ") <-") : NULL;

	return close ? (arrow ?: close) + 1 : text;
}

/*
 * Parses "callee <-caller", and trace-cmd's "callee <-- caller" and "ip=callee parent_ip=caller".
 */
bool parse_call_line(const char *text, struct ftrace_call *call)
{
	const char *rest;

	*call = (struct ftrace_call){};
	text = skip_arguments(scan_symbol(scan(text, "ip=", NULL) ?: text, &call->callee));
	rest = scan(text, "~<-- ", NULL)	?:
		       scan(text, "~<- ", NULL) ?:
						  scan(text, "~parent_ip=", NULL);
	if (rest)
		text = scan_symbol(rest, &call->caller);
	rest = scan(text, "~(repeats: %d", &call->repeats);
	if (rest)
		return call->repeats && has_suffix(rest, ")");
	return text && !*text;
}

/* Counts @call, and returns the index of its edge. */
u32 tracer_add(struct function_tracer *tracer, const struct ftrace_call *call,
	       const struct ftrace_columns *columns)
{
	struct import *import = tracer->import;
	struct edge edge = { .cpu = columns->cpu,
			     .context = columns->context,
			     .calls = call->repeats ?: 1 };

	edge.site = import_site(import, import_symbol(import, &call->caller));
	edge.callee = import_symbol(import, &call->callee).function;
	tracer->last = *call;
	tracer->has_callers |= call->caller.name.len;
	return profile_add_edge(import->profile, edge);
}

/* Adds @calls to @task's part of @edge. Returns the index of that count, or NONE if none is kept. */
u32 tracer_count_task(struct function_tracer *tracer, u32 edge, const char *task, s64 calls)
{
	if (!task || !tracer->import->keeps_tasks)
		return NONE;
	return profile_count_task(tracer->import->profile,
				  (struct task_count){ edge, task, calls });
}

/*
 * Can @call, on a last line without a newline, be trusted? Only if it is laid out like the
 * previous call, and its last symbol looks complete.
 */
bool tracer_is_whole(const struct function_tracer *tracer, const struct ftrace_call *call)
{
	const struct symbol_text *end = call->caller.name.len ? &call->caller : &call->callee;
	const struct symbol_text *usual = tracer->has_callers ? &tracer->last.caller :
								&tracer->last.callee;

	if (call->repeats)
		return true;
	if (tracer->has_callers != (end == &call->caller) || usual->has_size != end->has_size ||
	    usual->has_offset != end->has_offset)
		return false;
	return import_is_whole(tracer->import, end);
}

static u32 find_frame(const struct import *import, u32 function)
{
	for (u32 i = 0; i < import->stack.nr; i++)
		if (import->stack.at[i].function == function)
			return i;
	return NONE;
}

/*
 * Adds import->stack as the chain of the latest call of edge @id. The stack's innermost frames are
 * ftrace's own, and are skipped.
 */
void tracer_add_stack(struct function_tracer *tracer, u32 id)
{
	struct import *import = tracer->import;
	struct profile *profile = import->profile;
	struct edge edge = profile_edge(profile, id);
	u32 frame = find_frame(import, edge.callee), chain;

	/* Older kernels leave the callee out of the stack, so then look for the caller. */
	frame = frame != NONE ? frame + 1 :
				find_frame(import, profile->sites.at[edge.site].function);
	if (frame >= import->stack.nr)
		return;
	if (edge.site == import_unknown_site(import)) {
		profile->edges.at[id].calls--;
		profile->calls--;
		edge.site = import_site(import, import->stack.at[frame]);
		edge.calls = 1;
		tracer_count_task(tracer, id, import->task, -1);
		tracer_count_task(tracer, profile_add_edge(profile, edge), import->task, 1);
		tracer->has_callers = true;
	}
	chain = profile_add_chain(profile, (struct chain){ stack_to_chain(import, frame), edge.site,
							   edge.callee, edge.context });
	profile_count_chain(profile, (struct chain_count){ chain, edge.cpu, 1 });
}

/* Chains must add up to the edges, so give each call without a stack a chain of length one. */
static void chain_the_rest(struct import *import)
{
	struct profile *profile = import->profile;
	__autofree u64 *chained = xcalloc(profile->edges.nr, sizeof(*chained));

	import_warn(import,
		    internf("%s of the calls have no stack; their chains start at the caller",
			    grouped(profile->calls - profile->chained).text));
	for_each_chain_count(count, profile) {
		const struct chain *chain = &profile->chains.at[count->chain];

		chained[profile_add_edge(profile, (struct edge){ chain->site, chain->callee,
								 count->cpu, chain->context })] +=
			count->calls;
	}
	for (u32 i = 0; i < profile->edges.nr; i++) {
		struct edge edge = profile_edge(profile, i);
		struct chain chain = { NONE, edge.site, edge.callee, edge.context };

		if (edge.calls > chained[i])
			profile_count_chain(
				profile, (struct chain_count){ profile_add_chain(profile, chain),
							       edge.cpu, edge.calls - chained[i] });
	}
}

void tracer_finish(struct function_tracer *tracer)
{
	const struct profile *profile = tracer->import->profile;

	if (!tracer->last.callee.name.len)
		return;
	if (!tracer->has_callers)
		import_warn(
			tracer->import,
			"the trace names no callers; give kmag the trace.dat, or use trace-cmd report -O parent, or ftrace's option print-parent");
	if (profile->chained && profile->chained < profile->calls)
		chain_the_rest(tracer->import);
}
