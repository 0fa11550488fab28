// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads a ring from its oldest entry on. The epoch and the owner of an entry are named by the next
 * mark of each kind, or else by the ring's state, so the reader looks ahead after each mark.
 *
 * While the kernel dies, other CPUs may be finishing entries, so no entry is trusted.
 */
#include "flight/ring-reader.h"
#include "flight/triggers.h"

/* A letter, a result, a sign and a time, and then the row's newline and its zero. */
#define KMAG_STEP_SIZE 40

static struct kmag_ring_entry kmag_entry_at(const struct kmag_ring_reader *reader, u32 position)
{
	return data_race(reader->ring->entries[position & reader->ring->mask]);
}

/* The position of the next entry of @kind, or the end. */
static u32 kmag_find_entry(const struct kmag_ring_reader *reader, unsigned int kind)
{
	u32 position = reader->position;

	while (position != reader->end && kmag_entry_kind(kmag_entry_at(reader, position)) != kind)
		position++;
	return position;
}

static void kmag_find_epoch(struct kmag_ring_reader *reader)
{
	u32 position = kmag_find_entry(reader, KMAG_ENTRY_EPOCH);

	reader->epoch = position == reader->end ? reader->last_epoch :
						  kmag_entry_at(reader, position).time;
}

static void kmag_find_owner(struct kmag_ring_reader *reader)
{
	u32 position = kmag_find_entry(reader, KMAG_ENTRY_OWNER), words[KMAG_OWNER_DATA];
	struct kmag_ring_entry mark = kmag_entry_at(reader, position);
	unsigned int i;

	if (position == reader->end) {
		reader->owner = per_cpu_ptr(reader->flight->cpus, reader->cpu)->owner;
		return;
	}
	for (i = 0; i < KMAG_OWNER_DATA; i++)
		words[i] = kmag_entry_at(reader, ++position).time;
	reader->owner.pid = kmag_entry_value(mark);
	reader->owner.turn = mark.time;
	memcpy(&reader->owner.comm, words, sizeof(words));
}

/* The position from which on the ring has @nr steps, or calls that the reader counts. */
static u32 kmag_find_last(const struct kmag_ring_reader *reader, unsigned int nr)
{
	u32 position = reader->end;

	while (nr && position != reader->position) {
		struct kmag_ring_entry entry = kmag_entry_at(reader, --position);
		unsigned int kind = kmag_entry_kind(entry);

		if (kind == KMAG_STEP_CALL)
			nr -= reader->counts(reader->context, kmag_entry_value(entry));
		else
			nr -= kind <= KMAG_ENTRY_TAIL;
	}
	return position;
}

/*
 * Start at the oldest entry, or with reader->counts @most steps before the end. Returns false if
 * @cpu has no ring.
 */
bool kmag_ring_reader_start(struct kmag_ring_reader *reader, int cpu, unsigned int most)
{
	bool has_wrapped;
	u64 head;

	reader->cpu = cpu;
	reader->ring = kmag_ring_of(reader->flight, cpu);
	if (!reader->ring)
		return false;
	head = local64_read(&reader->ring->head);
	reader->end = upper_32_bits(head);
	reader->last_epoch = lower_32_bits(head);
	has_wrapped = reader->end > reader->ring->mask || kmag_entry_at(reader, reader->end).what;
	reader->position = has_wrapped ? reader->end - reader->ring->mask - 1 : 0;
	if (reader->counts)
		reader->position = kmag_find_last(reader, most);
	reader->has_previous = false;
	reader->ns = 0;
	kmag_find_epoch(reader);
	kmag_find_owner(reader);
	return true;
}

/* The time of the entry at the reader's position, since the start of the recording. */
static u64 kmag_entry_ns(const struct kmag_ring_reader *reader)
{
	struct kmag_ring_entry next = kmag_entry_at(reader, reader->position + 1);
	u32 time = kmag_entry_at(reader, reader->position).time;
	u64 ns;

	/* An interrupt that came before the entry had its time gives a closer one. */
	if (reader->position + 1 != reader->end && kmag_entry_kind(next) <= KMAG_ENTRY_TAIL)
		time = min(time, next.time);
	if (reader->epoch & KMAG_EPOCH_IN_NS)
		ns = (u64)(reader->epoch & ~KMAG_EPOCH_IN_NS) << 32 | time;
	else
		ns = kmag_tsc_to_ns(reader->flight->tsc_mult, reader->epoch, time);
	return max(reader->ns, kmag_time_between(reader->flight->start_ns, ns));
}

/* sprintf() would take several times as long for a ring's millions of numbers. */
static char *kmag_put_number(char *out, u64 number)
{
	char digits[20];
	int nr = 0;

	do {
		digits[nr++] = '0' + number % 10;
		number /= 10;
	} while (number);
	while (nr)
		*out++ = digits[--nr];
	return out;
}

/* Write a blank and at most @size bytes of @text as a field. A task's name may be empty. */
static char *kmag_put_text(char *out, const char *text, size_t size, const char *if_empty)
{
	*out++ = ' ';
	if (!*text)
		return out + sprintf(out, "%s", if_empty);
	for (; size && *text; text++, size--)
		out += sprintf(out, kmag_needs_escape(*text) ? "\\x%02x" : "%c", (u8)*text);
	return out;
}

static char *kmag_put_task(char *out, int cpu, const struct kmag_owner *task, u64 ns)
{
	out += sprintf(out, " %d %u", cpu, task->pid);
	out = kmag_put_text(out, task->comm.text, sizeof(task->comm), KMAG_NAME_UNKNOWN);
	return out + sprintf(out, " %u %llu", task->turn, ns);
}

static char *kmag_put_step(char *out, enum kmag_step step, u32 value, u64 delta_ns)
{
	*out++ = ' ';
	if (step != KMAG_STEP_CALL)
		*out++ = KMAG_STEP_LETTERS[step];
	if (step != KMAG_STEP_RETURN && value)
		out = kmag_put_number(out, value);
	else if (step == KMAG_STEP_RETURN && value != KMAG_LARGE_RESULT)
		out += sprintf(out, "%d", (int)value - MAX_ERRNO);
	*out++ = '+';
	return kmag_put_number(out, delta_ns);
}

/* Pass the mark at the reader's position. Returns whether the owner has changed. */
static bool kmag_pass_mark(struct kmag_ring_reader *reader, unsigned int kind)
{
	reader->position++;
	if (kind == KMAG_ENTRY_EPOCH)
		kmag_find_epoch(reader);
	if (kind != KMAG_ENTRY_OWNER)
		return false;
	reader->previous = reader->owner;
	reader->has_previous = true;
	kmag_find_owner(reader);
	return true;
}

/* Write the next steps of one task as a row of at most KMAG_ROW_SIZE. Returns 0 at the end. */
size_t kmag_ring_read_row(struct kmag_ring_reader *reader, char *row)
{
	bool row_is_tail = false;
	char *out = row;

	while (reader->position != reader->end && out < row + KMAG_ROW_SIZE - KMAG_STEP_SIZE) {
		struct kmag_ring_entry entry = kmag_entry_at(reader, reader->position);
		unsigned int kind = kmag_entry_kind(entry);
		bool is_tail = kind == KMAG_ENTRY_TAIL;
		enum kmag_step step = is_tail ? KMAG_STEP_CALL : kind;
		u32 value = kmag_entry_value(entry);
		u64 ns;

		if (kind > KMAG_ENTRY_TAIL) {
			if (kmag_pass_mark(reader, kind) && out > row)
				break;
			continue;
		}
		if (out > row && is_tail != row_is_tail)
			break;
		if (step != KMAG_STEP_RETURN && value)
			value = reader->chain_id(reader->context, value);
		if (step == KMAG_STEP_CALL && (!value || (is_tail && !reader->has_previous))) {
			reader->position++;
			continue;
		}
		ns = kmag_entry_ns(reader);
		if (out == row) {
			out = kmag_put_task(out + sprintf(out, "steps"), reader->cpu,
					    is_tail ? &reader->previous : &reader->owner, ns);
			reader->ns = ns;
			row_is_tail = is_tail;
		}
		out = kmag_put_step(out, step, value, ns - reader->ns);
		reader->ns = ns;
		reader->position++;
	}
	return out > row ? out - row + sprintf(out, "\n") : 0;
}

/* Write the row of what has frozen the rings. Returns 0 if nothing has. */
size_t kmag_cause_row(const struct kmag_ring_reader *reader, char *row)
{
	const struct kmag_cause *cause = kmag_flight_cause(reader->flight);
	char *out = row;

	if (!cause)
		return 0;
	out += sprintf(out, "trigger %s", kmag_trigger_name(cause->kind));
	out = kmag_put_task(out, cause->cpu, &cause->task,
			    kmag_time_between(reader->flight->start_ns, cause->ns));
	out += sprintf(out, " %u %llu ", reader->chain_id(reader->context, cause->node),
		       cause->value);
	out += sprintf(out, cause->syscall < 0 ? "-" : "%d", cause->syscall);
	out = kmag_put_text(out, cause->text, sizeof(cause->text), "-");
	return out - row + sprintf(out, "\n");
}
