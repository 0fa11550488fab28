// SPDX-License-Identifier: GPL-2.0-only
#include "snapshot/write-fields.h"
#include "snapshot/write-flight.h"

#define STEPS_PER_LINE 500

static void put_turn(FILE *out, const struct turn *turn, u64 ns)
{
	fprintf(out, "\t%u\t%u", turn->cpu, turn->pid);
	put_field(out, turn->name);
	fprintf(out, "\t%u\t%" PRIu64, turn->number, ns);
}

static void put_trigger(FILE *out, const struct trigger *trigger)
{
	fprintf(out, "trigger\t%s", kmag_trigger_name(trigger->kind));
	put_turn(out, &trigger->turn, trigger->ns);
	fprintf(out, "\t%u\t%" PRIu64, trigger->chain + 1, trigger->value);
	put_field(out, trigger->syscall ?: "-");
	put_field(out, trigger->text ?: "-");
	fputc('\n', out);
}

static void put_step(FILE *out, const struct step *step, u64 delta_ns)
{
	char letter = KMAG_STEP_LETTERS[step->kind];

	if (step->kind == KMAG_STEP_CALL)
		fprintf(out, "\t%u+%" PRIu64, step->chain + 1, delta_ns);
	else if (step->kind == KMAG_STEP_RETURN && step->result != LARGE_RESULT)
		fprintf(out, "\t%c%d+%" PRIu64, letter, step->result, delta_ns);
	else if (step->kind != KMAG_STEP_RETURN && step->chain != NONE)
		fprintf(out, "\t%c%u+%" PRIu64, letter, step->chain + 1, delta_ns);
	else
		fprintf(out, "\t%c+%" PRIu64, letter, delta_ns);
}

/* Writes a row of the steps from @first on, and returns the first step that is left. */
static u32 put_steps(FILE *out, const struct flight *flight, u32 first)
{
	const struct step *steps = flight->steps.at;
	u32 i, end = MIN(flight->steps.nr, first + STEPS_PER_LINE);
	u64 ns = steps[first].ns;

	fputs("steps", out);
	put_turn(out, &flight->turns.at[steps[first].turn], ns);
	for (i = first; i < end && steps[i].turn == steps[first].turn && steps[i].ns >= ns; i++) {
		put_step(out, &steps[i], steps[i].ns - ns);
		ns = steps[i].ns;
	}
	fputc('\n', out);
	return i;
}

/* The chains have been written, each as its index plus 1. */
void put_flight(FILE *out, const struct flight *flight)
{
	if (flight->has_trigger)
		put_trigger(out, &flight->trigger);
	for (u32 i = 0; i < flight->steps.nr;)
		i = put_steps(out, flight, i);
}
