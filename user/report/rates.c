// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdio.h>

#include "graph/build.h"
#include "report/rates.h"
#include "util/text.h"

const char *const rates_order_names[] = { "rate", "total", "name", NULL };

static u32 copy_function(struct profile *copy, const struct profile *profile, u32 id)
{
	const struct function *function = &profile->functions.at[id];
	const struct object *object = function_object(profile, function);
	struct location entry = function->entry;

	if (object)
		entry.object = profile_object(copy, object->name, object->generation);
	return profile_function(copy, function->name, entry);
}

/* Bring @copy, which is empty or an earlier copy, up to date. Its edges and pairs keep their indexes. */
void rates_copy_edges(const struct rates *rates, struct profile *copy)
{
	const struct profile *profile = &rates->profile;

	for (u32 i = copy->edges.nr; i < profile->edges.nr; i++) {
		struct edge edge = profile_edge(profile, i);
		const struct site *site = &profile->sites.at[edge.site];

		edge.site = profile_site(copy, copy_function(copy, profile, site->function),
					 site->offset);
		edge.callee = copy_function(copy, profile, edge.callee);
		profile_add_edge(copy, edge);
	}
	for (u32 i = 0; i < profile->edges.nr; i++)
		copy->edges.at[i].calls = profile->edges.at[i].calls;
	for (u32 i = copy->hooked.nr; i < profile->hooked.nr; i++)
		vec_push(&copy->hooked, profile->hooked.at[i]);
	copy->calls = profile->calls;
	copy->dropped = profile->dropped;
}

/* Return the node that an @edge of the profile leads to, as of the last update. */
u32 rates_callee(const struct rates *rates, u32 edge)
{
	return rates->recent.node_of[profile_edge(&rates->resolved, edge).callee];
}

/* The graph of all calls has the same nodes, and counts a function in two parts only once. */
static void count_totals(struct rates *rates)
{
	__cleanup(graph_free) struct graph all = {};

	graph_build(&all, &rates->resolved, &select_all, 0);
	rates->totals = xrealloc(rates->totals, all.nodes.nr + 1, sizeof(*rates->totals));
	rates->edge_to = xrealloc(rates->edge_to, all.nodes.nr + 1, sizeof(*rates->edge_to));
	for (u32 i = 0; i < all.nodes.nr; i++)
		rates->totals[i] = all.nodes.at[i].calls;
	for (u32 i = 0; i < rates->resolved.edges.nr; i++)
		rates->edge_to[rates_callee(rates, i)] = i;
}

/* Add the intervals that have come in to the totals, and forget them. */
void rates_skip(struct rates *rates)
{
	struct profile *profile = &rates->profile;

	vec_for_each(count, &profile->interval_counts) {
		profile->edges.at[count->edge].calls += count->calls;
		profile->calls += count->calls;
	}
	profile->intervals.nr = profile->interval_counts.nr = 0;
}

/*
 * As rates_skip(), but first make the rows from those intervals. @now_ns is used if there are
 * none.
 */
void rates_update(struct rates *rates, u64 now_ns)
{
	struct profile *profile = &rates->profile;
	u64 *calls = xcalloc(profile->pairs.nr, sizeof(*calls));
	u64 from = profile->intervals.nr ? UINT64_MAX : profile->duration_ns;
	u64 to = profile->intervals.nr ? 0 : now_ns;

	vec_for_each(interval, &profile->intervals) {
		from = MIN(from, interval->from_ns);
		to = MAX(to, interval->to_ns);
	}
	rates->recent_calls = 0;
	vec_for_each(count, &profile->interval_counts) {
		calls[profile->edges.at[count->edge].pair] += count->calls;
		rates->recent_calls += count->calls;
	}
	rates_skip(rates);
	profile->duration_ns = to;
	rates->recent_ns = to > from ? to - from : 1;

	graph_free(&rates->recent);
	rates_copy_edges(rates, &rates->resolved);
	graph_of_pairs(&rates->recent, &rates->resolved, calls, 0);
	free(calls);
	count_totals(rates);
	rates_arrange(rates);
}

static int row_cmp(const void *left, const void *right, void *context)
{
	const struct rates *rates = context;
	u32 i = *(const u32 *)left, j = *(const u32 *)right;
	const struct node *a = &rates->recent.nodes.at[i], *b = &rates->recent.nodes.at[j];
	int order = rates->order == BY_RATE ? CMP(b->calls, a->calls) : 0;

	if (!order && rates->order != BY_NAME)
		order = CMP(rates->totals[j], rates->totals[i]);
	return order ?: node_cmp(a, b);
}

static bool is_wanted(const struct rates *rates, const struct node *node)
{
	return strstr(node->name, rates->search) ||
	       one_pattern_matches(rates->search, node_function_id(node)) ||
	       (node->module && streq(node->module, rates->search));
}

/* Filter and sort the rows again, after the order or the search has changed. */
void rates_arrange(struct rates *rates)
{
	rates->rows.nr = 0;
	for (u32 i = 0; i < rates->recent.nodes.nr; i++)
		if (rates->totals[i] && is_wanted(rates, &rates->recent.nodes.at[i]))
			vec_push(&rates->rows, i);
	vec_sort_with(&rates->rows, row_cmp, rates);
}

/* Rounded up, so that a call never shows as none. */
u64 rates_per_second(const struct rates *rates, u64 calls)
{
	return calls ? (u64)ceil((double)calls * NSEC_PER_SEC / (double)rates->recent_ns) : 0;
}

/* Write the summary into @buffer. It is not interned, since it changes with every update. */
const char *rates_summary(const struct rates *rates, char *buffer, size_t size)
{
	const struct profile *profile = &rates->profile;
	int len = snprintf(buffer, size, "%s: %s calls/s, %s in all, %s dropped",
			   duration_text(profile->duration_ns).text,
			   grouped(rates_per_second(rates, rates->recent_calls)).text,
			   grouped(profile->calls).text, grouped(profile->dropped).text);

	if (profile->dropped && (size_t)len < size)
		snprintf(buffer + len, size - len, " (use --entries %u)",
			 kmag_larger_entries(profile->entries));
	return buffer;
}

void rates_free(struct rates *rates)
{
	graph_free(&rates->recent);
	profile_free(&rates->resolved);
	profile_free(&rates->profile);
	vec_free(&rates->rows);
	free(rates->totals);
	free(rates->edge_to);
}
