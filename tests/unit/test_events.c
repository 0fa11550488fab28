// SPDX-License-Identifier: GPL-2.0-only
/* Tests how events become calls, with orders of events that a guest seldom produces. */
#include "unit.h"

#include "trace/assemble.h"
#include "util/intern.h"

#define STACK 0xffffc90000004000ULL
#define HEAP 0xffff888000001000ULL
#define MODULE_TEXT 0xffffffffc0001000ULL

/* A trace of one function, "int f(unsigned long)". There is no module, so no address has a name. */
struct bench {
	struct profile profile;
	struct fetch_programs programs;
	struct event_reader events;
	u32 pid; /* of the task that was announced last */
};

static int set_up(void **state)
{
	struct bench *b = xcalloc(1, sizeof(*b));
	struct trace *trace = &b->profile.trace;
	struct location entry = { profile_object(&b->profile, intern(VMLINUX), 1) };

	vec_push(&trace->points, { .function = profile_function(&b->profile, intern("f"), entry),
				   .name = intern("f"),
				   .nr_variables = 2 });
	vec_push(&trace->variables,
		 { "a", ROLE_VARIABLE, { "unsigned long", CLASS_UNSIGNED, 64 } });
	vec_push(&trace->variables, { "return", ROLE_RESULT, { "int", CLASS_SIGNED, 32 } });
	b->events.profile = b->events.addresses.profile = &b->profile;
	b->events.programs = &b->programs;
	b->events.addresses.fd = -1;
	*state = b;
	programs_init(&b->programs, trace);
	return programs_make_batch(&b->programs, &b->profile, &(u32){ 0 }, 1);
}

static int tear_down(void **state)
{
	struct bench *b = *state;

	events_free(&b->events);
	programs_free(&b->programs);
	profile_free(&b->profile);
	free(b);
	return 0;
}

static void feed(struct bench *b, struct kmag_event *head, const u64 *words, size_t nr)
{
	u64 chunk[8];

	head->size = sizeof(*head) + nr * sizeof(*words);
	memcpy(chunk, head, sizeof(*head));
	memcpy((char *)chunk + sizeof(*head), words, nr * sizeof(*words));
	assert_int_equal(events_take(&b->events, (char *)chunk, head->size), 0);
}

static void announce(struct bench *b, u32 pid)
{
	b->pid = pid;
	feed(b, &(struct kmag_event){ .type = KMAG_EVENT_TASK, .id = pid }, (u64[]){ 't', 0 }, 2);
}

/* Feeds an entry on CPU 0. The call's id is made from its time, by which leave() finds it. */
static void enter(struct bench *b, u64 ns, u64 depth, u64 argument)
{
	feed(b,
	     &(struct kmag_event){ .type = KMAG_EVENT_ENTRY, .ns = ns, .call = ns * KMAG_CPUS_MAX },
	     (u64[]){ b->pid, 0, STACK - 64 * depth, argument }, 4);
}

static void leave(struct bench *b, u64 entered_ns, u64 ns, u64 result)
{
	feed(b,
	     &(struct kmag_event){
		     .type = KMAG_EVENT_RETURN, .ns = ns, .call = entered_ns * KMAG_CPUS_MAX },
	     &result, 1);
}

static const struct traced_call *assemble(struct bench *b, u32 nr_calls)
{
	assert_int_equal(events_catch_up(&b->events), 0);
	events_assemble(&b->events);
	assert_int_equal(b->profile.trace.calls.nr, nr_calls);
	assert_int_equal(b->profile.calls, nr_calls);
	return b->profile.trace.calls.at;
}

static void a_return_may_come_first(void **state)
{
	struct bench *b = *state;
	const struct traced_call *calls;
	bool doubtful;

	leave(b, 100, 130, 0x12345678ffffffeaULL);
	announce(b, 7);
	enter(b, 100, 0, 1);
	calls = assemble(b, 1);
	assert_int_equal(calls->took_ns, 30);
	assert_int_equal(call_errno(&b->profile.trace, calls, &doubtful), 22);
}

static void a_lost_return_adopts_only_deeper_calls(void **state)
{
	struct bench *b = *state;
	const struct traced_call *calls;

	announce(b, 7);
	enter(b, 100, 0, 1);
	enter(b, 110, 1, 1);
	leave(b, 110, 120, 0);
	enter(b, 200, 0, 1);
	calls = assemble(b, 3);
	assert_true(calls[0].took_ns == NOT_RETURNED);
	assert_int_equal(calls[1].parent, 0);
	assert_int_equal(calls[2].parent, NONE);
}

static void what_cannot_wait_does_not_overtake(void **state)
{
	struct bench *b = *state;
	const struct trace *trace = &b->profile.trace;
	const struct traced_call *calls;

	announce(b, 7);
	enter(b, 100, 0, HEAP);
	announce(b, 8);
	assert_int_equal(b->events.entries.nr, 0);
	enter(b, 110, 0, MODULE_TEXT);
	assert_int_equal(b->events.entries.nr, 2);
	enter(b, 120, 0, HEAP);
	calls = assemble(b, 3);
	for (u32 i = 0; i < 3; i++) {
		struct captured value = call_value(trace, &calls[i], trace->variables.at);

		assert_int_equal(trace->tasks.at[calls[i].task].pid, i ? 8 : 7);
		assert_int_equal(value.kind, VALUE_OBJECT);
		assert_int_equal(value.number, 1 + i % 2);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_return_may_come_first, set_up, tear_down),
		cmocka_unit_test_setup_teardown(a_lost_return_adopts_only_deeper_calls, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(what_cannot_wait_does_not_overtake, set_up,
						tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
