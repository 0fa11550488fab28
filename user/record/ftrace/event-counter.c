// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "record/ftrace/event-counter.h"
#include "util/text.h"

static void note_softirq(struct event_counter *counter, struct softirq_state *state,
			 const struct event_header *event, bool is_inside)
{
	u32 bit = BIT(event_number(&counter->formats, event, "vec") % 32);
	enum event_kind kind = event_kind_of(&counter->formats, event);
	enum kmag_context context = event_context(event);

	if (kind == EVENT_SOFTIRQ_ENTRY) {
		state->serves_scope = state->raised_by_scope & bit;
		state->serves_others = state->raised_by_others & bit || !state->serves_scope;
		state->raised_by_scope &= ~bit;
		state->raised_by_others &= ~bit;
		counter->nr_unseen_softirqs += state->serves_scope && !is_inside &&
					       counter->hides_others;
	} else if (kind == EVENT_SOFTIRQ_EXIT) {
		state->serves_scope = false;
	} else if (is_inside && !(bit & KMAG_HOUSEKEEPING) &&
		   (context == KMAG_TASK || (context == KMAG_SOFTIRQ && !state->serves_others))) {
		state->raised_by_scope |= bit;
	} else {
		state->raised_by_others |= bit;
	}
}

static u64 word_at(const void *event, u32 offset)
{
	u64 word;

	memcpy(&word, (const u8 *)event + offset, sizeof(word));
	return word;
}

static void count_cpu(struct event_counter *counter, u32 index, u64 until_ns)
{
	struct cpu_cursor *cursor = &counter->calls.cursors.at[index];
	struct softirq_state *softirq = &counter->softirqs[index];
	int call_type = counter->formats.of[EVENT_FUNCTION]->id;
	bool is_whole_system = counter->scope.type == KMAG_SCOPE_OTHERS, is_inside = false;
	const struct event_header *event;

	for (u32 pid = NONE; (event = cursor_peek(cursor, until_ns)); cursor_advance(cursor)) {
		enum kmag_context context = event_context(event);

		if (event->pid != pid)
			is_inside = scope_tasks_role(&counter->scope, event->pid) == TASK_INSIDE;
		pid = event->pid;
		if (event->type != call_type) {
			if (event_kind_of(&counter->formats, event) <= EVENT_SOFTIRQ_EXIT)
				note_softirq(counter, softirq, event, is_inside);
		} else if (context == KMAG_SOFTIRQ && counter->only_own_softirqs ?
				   softirq->serves_scope :
				   is_inside || (is_whole_system && context != KMAG_TASK)) {
			edge_counts_add(&counter->counts, word_at(event, counter->site_offset),
					word_at(event, counter->ip_offset), cursor->cpu, context);
		}
	}
}

static void count_calls(struct event_counter *counter, u64 until_ns)
{
	for (u32 i = 0; i < counter->calls.cursors.nr; i++)
		count_cpu(counter, i, until_ns);
}

static int change_cmp(const void *left, const void *right)
{
	const struct scope_change *a = left, *b = right;

	return CMP(a->ns, b->ns);
}

/*
 * Reads the changes up to now. Returns the present time on the instances' clock, or 0 if the
 * marker that tells it found no room. The first marker also tells the kernel's id for kmag.
 */
u64 event_counter_sync(struct event_counter *counter)
{
	bool is_marked = write(counter->marker, "\n", 1) > 0;
	const struct event_header *event;
	u64 now_ns = 0;

	vec_for_each(cursor, &counter->changes.cursors) {
		for (; (event = cursor_peek(cursor, UINT64_MAX)); cursor_advance(cursor)) {
			size_t size = kbuffer_event_size(cursor->parser);
			enum event_kind kind = event_kind_of(&counter->formats, event);

			if (kind == EVENT_MARKER && is_marked) {
				now_ns = cursor->ns;
				counter->own_pid = counter->own_pid ?: event->pid;
			} else if (kind > EVENT_MARKER && kind < NR_EVENT_KINDS) {
				vec_push(&counter->pending,
					 { cursor->ns, memcpy(xcalloc(1, size), event, size) });
			}
		}
	}
	vec_sort(&counter->pending, change_cmp);
	return now_ns;
}

static void note_module(struct event_counter *counter, const void *event)
{
	const char *name = event_text(&counter->formats, event, "name");

	/* After a failure, the new module's calls go to "[unknown]". */
	edge_counts_read_names(&counter->counts);
	if (function_filter_misses_module(&counter->filter, name))
		add_once(&counter->unhooked_modules, name);
}

/* Counts the calls up to @until_ns, which must not be later than the last event_counter_sync(). */
void event_counter_advance(struct event_counter *counter, u64 until_ns)
{
	u32 nr = 0;

	vec_for_each(change, &counter->pending) {
		enum event_kind kind = event_kind_of(&counter->formats, change->event);

		if (change->ns > until_ns) {
			counter->pending.at[nr++] = *change;
			continue;
		}
		/* A new task is known early, since the clocks of two CPUs may differ a little. */
		if (kind != EVENT_NEW_TASK && kind != EVENT_EXIT)
			count_calls(counter, change->ns);
		if (kind == EVENT_MODULE_LOAD)
			note_module(counter, change->event);
		else
			scope_tasks_note(&counter->scope, &counter->formats, change->event);
		free(change->event);
	}
	counter->pending.nr = nr;
	count_calls(counter, until_ns);
}
