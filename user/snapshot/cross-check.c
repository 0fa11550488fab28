// SPDX-License-Identifier: GPL-2.0-only
#include "model/metric.h"
#include "snapshot/cross-check.h"
#include "util/intern.h"
#include "util/text.h"

#define DAMAGED "the file was changed or damaged, so copy or record it again"

/*
 * In a snapshot read while counting goes on, the unchained calls were copied up to COPY_NS after
 * the edges, and in a snapshot of kmag 1.0 so were the chains. The read itself, or a burst of work,
 * may add COPY_BURST calls to what the average rate predicts for that time.
 */
#define COPY_NS NSEC_PER_SEC
#define COPY_BURST 1000000

/* The calls in the edges minus the calls in the rows being checked. */
struct row_balance {
	VEC(s64) of_edges; /* for each edge of the profile, if add_edges() was called */
	/* for any other key */
	struct keymap ids;
	VEC(s64) calls;
};

struct row_mismatch {
	u64 missing, extra; /* calls that the checked rows lack, and have too many */
};

struct pair_samples {
	u64 counted; /* samples according to the pair's edges */
	u64 least, most; /* the bounds that the chains imply */
};

static void balance_add(struct row_balance *balance, struct key key, s64 calls)
{
	u32 id = keymap_add(&balance->ids, key);

	vec_extend(&balance->calls, id + 1);
	balance->calls.at[id] += calls;
}

static void add_difference(struct row_mismatch *mismatch, s64 calls)
{
	*(calls > 0 ? &mismatch->missing : &mismatch->extra) += imaxabs(calls);
}

/* Sums up the differences, and frees @balance. */
static struct row_mismatch balance_settle(struct row_balance *balance)
{
	struct row_mismatch mismatch = {};

	vec_for_each(calls, &balance->of_edges)
		add_difference(&mismatch, *calls);
	vec_for_each(calls, &balance->calls)
		add_difference(&mismatch, *calls);
	vec_free(&balance->of_edges);
	keymap_free(&balance->ids);
	vec_free(&balance->calls);
	return mismatch;
}

static struct key edge_key(u32 site, u32 callee, u32 cpu, enum kmag_context context)
{
	return KEY(KEY_PAIR(site, callee), KEY_PAIR(cpu, context));
}

static void add_edges(struct row_balance *balance, const struct profile *profile)
{
	vec_for_each(edge, &profile->edges)
		vec_push(&balance->of_edges, edge->calls);
}

/* Takes the calls of a checked row off the balance. @pair is the row's pair, or NONE. */
static void subtract_row(struct row_balance *balance, const struct profile *profile, u32 pair,
			 struct edge row)
{
	u32 id = profile_pair_edge(profile, pair, row.cpu);

	if (id < balance->of_edges.nr)
		balance->of_edges.at[id] -= row.calls;
	else
		balance_add(balance, edge_key(row.site, row.callee, row.cpu, row.context),
			    -(s64)row.calls);
}

static void warn_of(struct profile *profile, const char *rows, const char *verb, u64 count,
		    const char *cause)
{
	add_once(&profile->warnings,
		 internf("the %s do not match the edges: they %s %s %s%s; %s", rows, verb,
			 grouped(count).text, profile_metric(profile)->unit, plural(count), cause));
}

/* Is @function code that was freed before the module could look up its name? */
static bool is_nameless(const struct profile *profile, u32 function)
{
	return streq(profile->functions.at[function].name, KMAG_NAME_UNKNOWN);
}

/*
 * Could the snapshot have been read while counting went on? "kmag record" stops counting first,
 * and its files have a scope line. A merged file may hold either kind.
 */
static bool may_have_been_counting(const struct profile *profile)
{
	return profile->chain_entries && (!profile->scope || profile_is_sum(profile));
}

static double calls_while_copying(const struct profile *profile)
{
	return COPY_BURST +
	       (double)profile->calls * COPY_NS / (double)MAX(profile->duration_ns, COPY_NS);
}

/*
 * Chains and edges must agree, except that a dropped call may be in a chain only, and an unchained
 * call is in an edge only.
 */
static void check_chained_calls(struct profile *profile, bool total_is_stated)
{
	u64 unchained = 0, nameless = 0, may_lack, may_exceed, all, counted;
	bool was_counting = may_have_been_counting(profile);
	struct row_balance balance = {};
	struct row_mismatch mismatch;

	for (int why = 0; why < KMAG_NR_UNCHAINED; why++)
		unchained += profile->unchained[why];
	add_edges(&balance, profile);
	for (u32 i = 0; i < profile->chains.nr; i++) {
		const struct chain *chain = &profile->chains.at[i];
		const struct cpu_map *calls = &profile->chain_calls.at[i];
		u32 pair = profile_find_pair(profile, chain->site, chain->callee, chain->context);

		if (profile->chain_entries && is_nameless(profile, chain->callee))
			nameless += cpu_map_sum(calls);
		for (u32 j = 0; j < calls->nr; j++)
			subtract_row(&balance, profile, pair,
				     (struct edge){ chain->site, chain->callee,
						    cpu_map_cpu(calls, j), chain->context,
						    cpu_map_value(calls, j) });
	}
	mismatch = balance_settle(&balance);

	/*
	 * A call is counted in its edge first, and then as unchained, or by kmag 1.0 in its chain. A
	 * snapshot may catch one call on each CPU between the two.
	 */
	may_lack = unchained + nameless + (was_counting ? profile->cpus.nr : 0);
	may_exceed = profile->dropped + nameless;
	all = profile->chained + unchained;
	counted = profile->calls + profile->dropped;
	mismatch.missing -= MIN(mismatch.missing, may_lack);
	mismatch.extra =
		MAX(mismatch.extra - MIN(mismatch.extra, may_exceed), all - MIN(all, counted));

	if (mismatch.missing)
		warn_of(profile, "chains", "lack", mismatch.missing, DAMAGED);
	else if (mismatch.extra && !was_counting)
		warn_of(profile, "chains", "add", mismatch.extra, DAMAGED);
	else if (!total_is_stated && (double)mismatch.extra > calls_while_copying(profile))
		warn_of(profile, "chains", "add", mismatch.extra,
			"the file was changed, or read during a burst of calls; copy it again, or read it with enable=0");
}

/*
 * An edge has the samples of all chains that pass through it. A recursive stack passes an edge
 * several times and counts once, so the edge's count lies between that of its heaviest chain and
 * the sum of its chains.
 */
static void check_chained_samples(struct profile *profile)
{
	__autofree u64 *beneath = xcalloc(profile->chains.nr, sizeof(*beneath));
	__autofree VEC(struct pair_samples) pairs = {};
	__cleanup(keymap_free) struct keymap ids = {};
	u64 missing = 0, extra = 0;

	for (u32 i = 0; i < profile->edges.nr; i++) {
		struct edge edge = profile_edge(profile, i);
		u32 id = keymap_add(&ids, edge_key(edge.site, edge.callee, 0, edge.context));

		while (id >= pairs.nr)
			vec_push(&pairs, {});
		pairs.at[id].counted += edge.calls;
	}
	for (u32 i = 0; i < profile->chains.nr; i++)
		beneath[i] = cpu_map_sum(&profile->chain_calls.at[i]);
	for (u32 i = profile->chains.nr; i--;) {
		const struct chain *chain = &profile->chains.at[i];
		u32 id = keymap_add(&ids, edge_key(chain->site, chain->callee, 0, chain->context));

		while (id >= pairs.nr)
			vec_push(&pairs, {});
		pairs.at[id].least = MAX(pairs.at[id].least, beneath[i]);
		pairs.at[id].most = MIN(pairs.at[id].most + beneath[i], MAX_CALLS);
		if (chain->parent != NONE)
			beneath[chain->parent] += beneath[i];
	}
	/* One edited count shows in every edge of its stack, so take the maximum, not the sum. */
	vec_for_each(pair, &pairs) {
		missing = MAX(missing, pair->counted - MIN(pair->counted, pair->most));
		extra = MAX(extra, pair->least - MIN(pair->least, pair->counted));
	}
	if (missing || extra)
		warn_of(profile, "chains", missing ? "lack" : "add", missing ?: extra, DAMAGED);
}

/* @total_is_stated: the "# end" line has the sum of the chains, and it matched. */
void check_chain_rows(struct profile *profile, bool total_is_stated)
{
	/* A merged file without chains may have inherited chain_entries from an empty recording. */
	bool has_table = profile->chain_entries && !profile_is_sum(profile);

	if (metric_is_per_stack(profile_metric(profile)))
		check_chained_samples(profile);
	else if (profile->chains.nr || has_table || profile->trace.points.nr)
		check_chained_calls(profile, total_is_stated);
}

/*
 * Compares by callee, since the callers' names may differ: a series is named at its first call and
 * an edge at the end, when a caller such as a BPF program may be gone.
 */
void check_interval_rows(struct profile *profile, const u64 *calls_by_edge, u32 nr_edges)
{
	u64 may_exceed = profile->dropped, extra;
	struct row_balance balance = {};

	for (u32 i = 0; nr_edges && i < profile->edges.nr; i++) {
		struct edge edge = profile_edge(profile, i);
		u64 calls = i < nr_edges ? calls_by_edge[i] : 0;

		if (is_nameless(profile, edge.callee))
			may_exceed += edge.calls + calls;
		if (edge.calls != calls)
			balance_add(&balance, edge_key(0, edge.callee, edge.cpu, edge.context),
				    (s64)edge.calls - (s64)calls);
	}
	extra = balance_settle(&balance).extra;
	if (extra > may_exceed)
		warn_of(profile, "intervals", "add", extra - may_exceed, DAMAGED);
}

/* The edges and chains of a trace are derived from its "call" rows, so they must agree. */
void check_call_rows(struct profile *profile)
{
	const struct trace *trace = &profile->trace;
	struct row_balance balance = {};
	struct row_mismatch mismatch;
	u64 ns = 0;

	if (!trace->points.nr)
		return;
	/* A hit of a traced line counts in every edge of its backtrace, so compare only totals. */
	if (trace_has_only_hits(trace)) {
		balance_add(&balance, KEY(0), (s64)profile->chained - trace->calls.nr);
	} else {
		add_edges(&balance, profile);
		vec_for_each(call, &trace->calls) {
			struct edge row = { trace->origins.at[call->origin].site,
					    call_point(trace, call)->function, call->cpu,
					    call->context, 1 };

			if (call_is_hit(trace, call))
				continue;
			subtract_row(&balance, profile,
				     profile_find_pair(profile, row.site, row.callee, row.context),
				     row);
			ns += call->took_ns == NOT_RETURNED ? 0 : call->took_ns;
		}
	}
	mismatch = balance_settle(&balance);
	vec_for_each(chain, &profile->chains)
		ns -= chain->ns;

	if (mismatch.missing || mismatch.extra)
		warn_of(profile, "calls in order", mismatch.missing ? "lack" : "add",
			mismatch.missing ?: mismatch.extra, DAMAGED);
	else if (ns)
		add_once(
			&profile->warnings,
			intern("the times of the calls in order do not match those of the chains; " DAMAGED));
}
