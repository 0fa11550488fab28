// SPDX-License-Identifier: GPL-2.0-only
#include "snapshot/limits.h"
#include "snapshot/read-chains.h"
#include "snapshot/read-fields.h"

static int take_new_id(char **line, const char *what, const struct row_ids *ids, u64 *id)
{
	if (take_number(line, "a number", UINT32_MAX, id))
		return -1;
	if (!*id)
		return fail("%ss are numbered from 1", what);
	return row_ids_find(ids, *id) == NONE ?
		       0 :
		       fail("there is a %s %" PRIu64 " already", what, *id);
}

static int take_pair_id(struct chain_reader *reader, char **line, struct edge *pair)
{
	u32 index;
	u64 id;

	if (take_number(line, "a pair's number", UINT32_MAX, &id))
		return -1;
	index = row_ids_find(&reader->pair_ids, id);
	if (index == NONE)
		return fail("there is no pair %" PRIu64, id);
	*pair = reader->pairs.at[index];
	return 0;
}

/* Takes a chain's number, or 0 for NONE. It must be of an earlier row, which rules out cycles. */
int take_chain_id(struct chain_reader *reader, char **line, u32 *chain)
{
	u64 id;

	if (take_number(line, "a chain's number", UINT32_MAX, &id))
		return -1;
	*chain = row_ids_find(&reader->chain_ids, id);
	if (id && *chain == NONE)
		return fail("there is no chain %" PRIu64 " above this line", id);
	return 0;
}

/* Takes CPU:COUNT[:PERIOD]. */
static int take_chain_count(char **line, const struct profile *profile, u64 so_far, u32 *cpu,
			    u64 *count, u64 *period)
{
	char *rest, *left, *right;
	u64 number;

	*period = 0;
	if (take_plain_count(line, KMAG_CPUS_MAX - 1, &number, MAX_CALLS - so_far, count)) {
		*cpu = recorded_cpu(profile, number);
		return 0;
	}
	rest = next_field(line);
	left = strsep(&rest, ":");
	right = strsep(&rest, ":");
	if (!right)
		return fail("expected CPU:COUNT");
	if (take_cpu(&left, profile, cpu) ||
	    take_number(&right, "a count", MAX_CALLS - so_far, count))
		return -1;
	return rest ? take_number(&rest, "a period", MAX_CALLS, period) : 0;
}

int read_pair(struct chain_reader *reader, char *line)
{
	struct edge pair = {};
	u64 id;

	if (take_new_id(&line, "pair", &reader->pair_ids, &id) ||
	    take_pair(&line, reader->profile, &pair) || take_end(&line))
		return -1;
	row_ids_set(&reader->pair_ids, id, reader->pairs.nr);
	vec_push(&reader->pairs, pair);
	return 0;
}

int read_comm(struct chain_reader *reader, char *line)
{
	const char *name;
	u64 id;

	if (take_new_id(&line, "chain", &reader->chain_ids, &id) ||
	    take_name(&line, "a task's name", &name))
		return -1;
	row_ids_set(&reader->comm_ids, id, reader->comms.nr);
	vec_push(&reader->comms, name);
	return take_end(&line);
}

int read_task_calls(struct chain_reader *reader, char *line)
{
	struct profile *profile = reader->profile;
	struct task_count count;
	struct edge pair = {};

	if (take_name(&line, "a task's name", &count.task) ||
	    take_number(&line, "a number of calls", MAX_CALLS - reader->task_calls, &count.calls) ||
	    take_cpu(&line, profile, &pair.cpu) || take_pair(&line, profile, &pair))
		return -1;
	reader->task_calls += count.calls;
	count.edge = profile_add_edge(profile, pair);
	profile_count_task(profile, count);
	return take_end(&line);
}

static const char *comm_of(const struct chain_reader *reader, u32 id)
{
	u32 index = row_ids_find(&reader->comm_ids, id);

	return index == NONE ? NULL : reader->comms.at[index];
}

int read_chain(struct chain_reader *reader, char *line)
{
	struct profile *profile = reader->profile;
	u64 id, stack, gap, ns;
	struct chain_count count;
	struct edge pair;
	u32 parent;

	if (take_new_id(&line, "chain", &reader->chain_ids, &id) ||
	    take_chain_id(reader, &line, &parent) || take_pair_id(reader, &line, &pair) ||
	    take_number(&line, "a number of bytes", INT32_MAX, &stack) ||
	    take_number(&line, "a number of bytes", INT32_MAX, &gap) ||
	    take_number(&line, "nanoseconds", INT64_MAX - reader->ns, &ns))
		return -1;
	reader->ns += ns;
	count.chain = profile_add_chain(profile, (struct chain){ parent, pair.site, pair.callee,
								 pair.context, stack, gap, ns,
								 comm_of(reader, id) });
	row_ids_set(&reader->chain_ids, id, count.chain);
	if (count.chain == reader->depths.nr)
		vec_push(&reader->depths, parent == NONE ? 1 : reader->depths.at[parent] + 1);
	if (check_limit(reader->depths.at[count.chain], MAX_CHAIN_DEPTH, "calls in one chain"))
		return -1;
	while (*line) {
		if (take_chain_count(&line, profile, profile->chained, &count.cpu, &count.calls,
				     &count.period))
			return -1;
		profile_count_chain(profile, count);
	}
	return 0;
}

int read_handoff(struct chain_reader *reader, char *line)
{
	const char *kind = next_field(&line);
	struct handoff handoff = {};
	struct edge pair;

	while (handoff.kind < KMAG_NR_HANDOFFS && !streq(kind, kmag_handoff_name(handoff.kind)))
		handoff.kind++;
	if (take_chain_id(reader, &line, &handoff.chain) || take_pair_id(reader, &line, &pair) ||
	    take_chain_id(reader, &line, &handoff.sleeper))
		return -1;
	handoff.site = pair.site;
	handoff.target = pair.callee;
	handoff.context = pair.context;
	while (*line) {
		if (take_chain_count(&line, reader->profile, reader->handoffs, &handoff.cpu,
				     &handoff.count, &(u64){ 0 }))
			return -1;
		reader->handoffs += handoff.count;
		/* A kind that only a newer kmag knows counts just towards the "# end" total. */
		if (handoff.kind == KMAG_NR_HANDOFFS)
			reader->unknown_handoffs += handoff.count;
		else
			vec_push(&reader->profile->handoffs, handoff);
	}
	return 0;
}

int read_unchained(struct chain_reader *reader, char *line)
{
	const char *name = next_field(&line);

	for (int why = 0; why < KMAG_NR_UNCHAINED; why++)
		if (streq(name, kmag_unchained_name(why)))
			return take_number(&line, "a number of calls", MAX_CALLS,
					   &reader->profile->unchained[why]);
	return bad_field("full or deep", name);
}

void chain_reader_free(struct chain_reader *reader)
{
	row_ids_free(&reader->pair_ids);
	row_ids_free(&reader->chain_ids);
	row_ids_free(&reader->comm_ids);
	vec_free(&reader->comms);
	vec_free(&reader->pairs);
	vec_free(&reader->depths);
}
