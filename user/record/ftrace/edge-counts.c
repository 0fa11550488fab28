// SPDX-License-Identifier: GPL-2.0-only
#include "record/ftrace/edge-counts.h"
#include "util/intern.h"
#include "util/text.h"

#define COUNTS_PER_ROW 1000

/* These run before an interrupt has set its context, or after it has given it up. */
static bool is_irq_border(const char *name)
{
	static const char *const names[] = { "irq_enter",	   "irq_enter_rcu",
					     "tick_irq_enter",	   "irq_exit",
					     "irq_exit_rcu",	   "__irq_exit_rcu",
					     "tick_nohz_irq_exit", "__hrtimer_rearm_deferred",
					     "fred_sysvec_*" };

	return matches_any(names, ARRAY_SIZE(names), name);
}

/* The tracer sees the calls that serve its own events and its list of tasks. */
static bool is_tracers_call(const char *caller, const char *callee)
{
	static const char *const names[] = { "trace_pid_list_*", "trace_event_raw_event_*",
					     "ftrace_filter_pid_*",
					     "trace_filter_add_remove_task" };

	return matches_any(names, ARRAY_SIZE(names), caller) ||
	       skip_prefix(callee, "__traceiter_sched_");
}

static u32 find_counter(struct edge_counts *counts, u64 site, u64 ip, u32 cpu,
			enum kmag_context context)
{
	struct named_code caller = name_return_address(&counts->names, site);
	struct named_code callee = name_code(&counts->names, ip);
	const char *columns;
	u32 id;

	if (context != KMAG_NMI && (is_irq_border(callee.name) || is_irq_border(caller.name)))
		context = KMAG_HARDIRQ;
	if (!(counts->contexts & BIT(context)) || is_tracers_call(caller.name, callee.name) ||
	    !function_filter_has(counts->filter, &callee))
		return NONE;
	columns = internf(
		"%s %s %s %s %s", kmag_context_name(context),
		caller.object ? internf("%s+0x%x", caller.name, caller.offset) : caller.name,
		callee.name, location_text(&caller, caller.offset), location_text(&callee, 0));
	id = keymap_add(&counts->by_name, KEY(KEY_PTR(columns), cpu));
	if (id == counts->counters.nr)
		vec_push(&counts->counters, { columns, cpu });
	return id;
}

/* An edge is named at its first call, since its module may be gone by the end. */
void edge_counts_add(struct edge_counts *counts, u64 site, u64 ip, u32 cpu,
		     enum kmag_context context)
{
	u32 id = keymap_add(&counts->by_address, KEY(site, ip, KEY_PAIR(cpu, context)));

	if (id == counts->counter_of.nr)
		vec_push(&counts->counter_of, find_counter(counts, site, ip, cpu, context));
	if (counts->counter_of.at[id] != NONE)
		counts->counters.at[counts->counter_of.at[id]].calls++;
}

/* Call this again when a module has loaded, perhaps at the addresses of another. */
int edge_counts_read_names(struct edge_counts *counts)
{
	keymap_free(&counts->by_address);
	counts->counter_of.nr = 0;
	return code_names_read(&counts->names);
}

u64 edge_counts_total(const struct edge_counts *counts)
{
	u64 calls = 0;

	vec_for_each(counter, &counts->counters)
		calls += counter->calls;
	return calls;
}

/* Ends a row with the edge's columns. An interned string cannot hold their tabs. */
static void put_edge(FILE *out, const struct edge_counter *counter)
{
	__autofree char *columns = strreplace(xstrdup(counter->columns), ' ', '\t');

	fprintf(out, "\t%u\t%s\n", counter->cpu, columns);
}

/* Prints the calls since the previous interval. */
void edge_counts_put_interval(struct edge_counts *counts, FILE *out, u64 from_ns, u64 to_ns)
{
	u32 nr = 0;

	vec_for_each(counter, &counts->counters) {
		if (counter->series)
			continue;
		counter->series = ++counts->nr_series;
		fprintf(out, "series\t%u", counter->series);
		put_edge(out, counter);
	}
	vec_for_each(counter, &counts->counters) {
		if (counter->calls == counter->sent)
			continue;
		if (nr++ % COUNTS_PER_ROW == 0)
			fprintf(out, "%sinterval\t%" PRIu64 "\t%" PRIu64, nr > 1 ? "\n" : "",
				from_ns, to_ns);
		fprintf(out, "\t%u:%" PRIu64, counter->series, counter->calls - counter->sent);
		counter->sent = counter->calls;
	}
	if (nr)
		fputc('\n', out);
}

void edge_counts_put_edges(const struct edge_counts *counts, FILE *out)
{
	vec_for_each(counter, &counts->counters) {
		fprintf(out, "%" PRIu64, counter->calls);
		put_edge(out, counter);
	}
}

void edge_counts_free(struct edge_counts *counts)
{
	code_names_free(&counts->names);
	keymap_free(&counts->by_address);
	keymap_free(&counts->by_name);
	vec_free(&counts->counter_of);
	vec_free(&counts->counters);
}
