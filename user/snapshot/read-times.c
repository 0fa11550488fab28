// SPDX-License-Identifier: GPL-2.0-only
#include "snapshot/limits.h"
#include "snapshot/read-fields.h"
#include "snapshot/read-times.h"

static int take_ns(struct chain_reader *reader, char **line, u64 *ns)
{
	if (take_number(line, "nanoseconds", INT64_MAX - reader->time_ns, ns))
		return -1;
	reader->time_ns += *ns;
	return 0;
}

static int take_count(struct chain_reader *reader, char **line, u64 *count)
{
	if (take_number(line, "a count", MAX_CALLS - reader->time_counts, count))
		return -1;
	reader->time_counts += *count;
	return 0;
}

/* Takes CHAIN CPU COUNT, with which the rows of samples and of waits begin. */
static int take_place(struct chain_reader *reader, char **line, u32 *chain, u32 *cpu, u64 *count)
{
	reader->profile->times.taken = true;
	if (take_chain_id(reader, line, chain) || take_cpu(line, reader->profile, cpu))
		return -1;
	return take_count(reader, line, count);
}

int read_cpu_time(struct chain_reader *reader, char *line)
{
	struct cpu_time item;

	if (take_place(reader, &line, &item.chain, &item.cpu, &item.time.samples) ||
	    take_ns(reader, &line, &item.time.ns))
		return -1;
	vec_push(&reader->profile->times.cpu, item);
	return take_end(&line);
}

int read_wait(struct chain_reader *reader, char *line)
{
	struct wait wait = {};
	const char *end;

	if (take_place(reader, &line, &wait.chain, &wait.cpu, &wait.count) ||
	    take_ns(reader, &line, &wait.blocked_ns) || take_ns(reader, &line, &wait.runnable_ns) ||
	    take_number(&line, "nanoseconds", INT64_MAX, &wait.longest_ns))
		return -1;
	/* An end that only a newer kmag knows is read as unknown. */
	end = next_field(&line);
	while (wait.end < KMAG_WAIT_UNKNOWN && !streq(end, kmag_wait_end_name(wait.end)))
		wait.end++;
	if (take_chain_id(reader, &line, &wait.waker) ||
	    (wait.end == KMAG_TASK && take_name(&line, "a task's name", &wait.waker_task)))
		return -1;
	vec_push(&reader->profile->times.waits, wait);
	return take_end(&line);
}

int read_account(struct chain_reader *reader, char *line)
{
	const char *whose = next_field(&line), *what = next_field(&line);
	struct times *times = &reader->profile->times;
	int owner = 0, part = 0;
	struct estimate time;

	while (owner < KMAG_NR_ACCOUNTS && !streq(whose, kmag_account_name(owner)))
		owner++;
	while (part < KMAG_NR_TIME_PARTS && !streq(what, kmag_time_part_name(part)))
		part++;
	if (owner == KMAG_NR_ACCOUNTS)
		return bad_field("all or main", whose);
	if (part == KMAG_NR_TIME_PARTS)
		return bad_field("a part of an account, such as user or blocked", what);
	if (take_ns(reader, &line, &time.ns) || take_count(reader, &line, &time.samples))
		return -1;
	times->taken = true;
	estimate_add(&times->accounts[owner].parts[part], time);
	return take_end(&line);
}
