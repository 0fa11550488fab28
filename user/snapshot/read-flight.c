// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "snapshot/read-fields.h"
#include "snapshot/read-flight.h"
#include "util/error.h"
#include "util/intern.h"

int read_last(struct chain_reader *reader, char *line)
{
	struct flight *flight = &reader->profile->flight;
	u64 entries;

	if (take_number(&line, "a ring's size", KMAG_LAST_MAX, &entries))
		return -1;
	flight->entries = entries;
	flight->is_all = streq(line, "only");
	flight->no_function = profile_function(reader->profile, intern(KMAG_NAME_UNKNOWN),
					       (struct location){ .object = NONE });
	return 0;
}

/* Takes CPU PID NAME TURN NS. */
static int take_turn(const struct flight *flight, char **line, struct turn *turn, u64 *ns)
{
	u64 cpu, pid, number;

	if (!flight->entries)
		return fail("there is no '# last' line above this one");
	if (take_number(line, "a CPU's number", KMAG_CPUS_MAX - 1, &cpu) ||
	    take_number(line, "a process ID", UNKNOWN_PID - 1, &pid) ||
	    take_name(line, "a task's name", &turn->name) ||
	    take_number(line, "a turn's number", UINT32_MAX, &number))
		return -1;
	*turn = (struct turn){ cpu, pid, turn->name, number };
	return take_number(line, "nanoseconds", MAX_TRACE_NS, ns);
}

static int parse_result(const char *text, int32_t *result)
{
	bool is_negative = *text == '-';
	u64 number;

	*result = LARGE_RESULT;
	if (!*text)
		return 0;
	if (!parse_u64(text + is_negative, 10, &number) || number > INT32_MAX)
		return bad_field("a system call's result", text);
	*result = is_negative ? -(int32_t)number : (int32_t)number;
	return 0;
}

/* Takes [LETTER][VALUE]+NS, and moves @step on to it. */
static int take_step(struct chain_reader *reader, char **line, struct step *step)
{
	static const char letters[] = KMAG_STEP_LETTERS;
	char *value = next_field(line), *delta = strchr(value, '+');
	bool has_letter = !isdigit((unsigned char)*value);
	const char *letter = has_letter ? strchr(letters, *value) : &letters[KMAG_STEP_CALL];
	u64 ns;

	if (!letter || !delta)
		return bad_field("a step such as 17+250", value);
	*delta++ = '\0';
	value += has_letter;
	if (take_number(&delta, "nanoseconds", MAX_TRACE_NS - step->ns, &ns))
		return -1;
	step->ns += ns;
	step->kind = letter - letters;
	step->chain = NONE;
	if (step->kind == KMAG_STEP_RETURN)
		return parse_result(value, &step->result);
	if (*value && take_chain_id(reader, &value, &step->chain))
		return -1;
	return step->kind == KMAG_STEP_CALL && step->chain == NONE ? fail("a call has no chain") :
								     0;
}

static bool turns_are_equal(const struct turn *a, const struct turn *b)
{
	return a->cpu == b->cpu && a->pid == b->pid && a->name == b->name && a->number == b->number;
}

int read_steps(struct chain_reader *reader, char *line)
{
	struct flight *flight = &reader->profile->flight;
	struct step step = {};
	struct turn turn = {};

	if (take_turn(flight, &line, &turn, &step.ns))
		return -1;
	if (!flight->turns.nr || !turns_are_equal(&turn, &flight->turns.at[flight->turns.nr - 1]))
		vec_push(&flight->turns, turn);
	step.turn = flight->turns.nr - 1;
	while (*line) {
		if (take_step(reader, &line, &step))
			return -1;
		vec_push(&flight->steps, step);
	}
	return 0;
}

int read_trigger(struct chain_reader *reader, char *line)
{
	struct flight *flight = &reader->profile->flight;
	const char *kind = next_field(&line);
	struct trigger trigger = {};

	while (trigger.kind < KMAG_NR_TRIGGERS && !streq(kind, kmag_trigger_name(trigger.kind)))
		trigger.kind++;
	/* The calls are of use without a trigger that only a newer kmag knows. */
	if (trigger.kind == KMAG_NR_TRIGGERS)
		return 0;
	if (take_turn(flight, &line, &trigger.turn, &trigger.ns) ||
	    take_chain_id(reader, &line, &trigger.chain) ||
	    take_number(&line, "a number",
			trigger.kind == KMAG_TRIGGER_ERRNO ? MAX_ERRNO : MAX_TRACE_NS,
			&trigger.value) ||
	    take_optional(&line, "a system call", &trigger.syscall) ||
	    take_optional(&line, "a message", &trigger.text))
		return -1;
	flight->trigger = trigger;
	flight->has_trigger = true;
	return take_end(&line);
}
