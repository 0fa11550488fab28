// SPDX-License-Identifier: GPL-2.0-only
/* Tests of the trampoline for chains, assembled for user space. */
#include <signal.h>

#include "unit.h"

#ifdef __x86_64__

#include "native/native.h"

#define TEXT 0xffffffff81000000UL
#define TRAP_FLAG 0x100

static struct kmag_shadow *shadow;

static int start(void **state)
{
	native_init(1024);
	shadow = native_new_stack();
	return 0;
}

static struct native_call call_of(unsigned long function, unsigned long depth)
{
	return native_call(TEXT + function * 64, TEXT + function * 64 + 0x10000,
			   shadow->top - depth, shadow);
}

/* Returns whether the trampoline counted the call by itself. */
static bool run(struct native_call call)
{
	u64 misses = native_misses;

	native_run(kmag_chain_trampoline, &call, &call + 1);
	return native_misses == misses;
}

static struct kmag_link *newest_link(void)
{
	return &native_tree.links[shadow->newest->node];
}

static u64 newest_count(void)
{
	return kmag_fastpath.counts[shadow->newest->node];
}

static void counts_known_chains_by_itself(void **state)
{
	for (int round = 0; round < 3; round++) {
		for (int parent = 1; parent <= 2; parent++) {
			assert_int_equal(run(call_of(parent, 200)), round > 0);
			assert_int_equal(run(call_of(3, 400)), round > 0);
			assert_ptr_equal(shadow->newest, &shadow->frames[2]);
			assert_int_equal(newest_link()->parent, shadow->frames[1].node);
			assert_int_equal(newest_count(), round + 1);
		}
	}
}

static void skips_an_overwritten_frame_but_no_return_hook(void **state)
{
	unsigned long *slot = (void *)shadow - 400;

	kmag_note_return_hook(TEXT + 1);
	kmag_note_return_hook(TEXT + 2);
	for (int round = 0; round < 2; round++) {
		for (int found = 0; found < 3; found++) {
			run(call_of(1, 200));
			run(call_of(2, 400));
			*slot = TEXT + found;
			assert_true(run(call_of(3, 600)) || !round);
			assert_int_equal(newest_link()->parent, shadow->frames[found ? 2 : 1].node);
		}
	}
}

static void leaves_what_needs_more_than_counting(void **state)
{
	run(call_of(1, 400));
	run(call_of(2, 600));
	assert_false(run(call_of(2, 592))); /* another gap */

	run(call_of(1, 416));
	assert_false(run(call_of(2, 616))); /* a new greatest depth */
	assert_true(run(call_of(2, 616)));

	newest_link()->flags = KMAG_LINK_QUEUES;
	assert_false(run(call_of(2, 616)));
}

static void a_system_call_drops_intact_frames(void **state)
{
	run(call_of(1, 600));
	newest_link()->flags = KMAG_LINK_SYSCALL;
	assert_true(run(call_of(1, 200)));
	assert_true(run(call_of(1, 600)));
	assert_ptr_equal(shadow->newest, &shadow->frames[1]);
	assert_int_equal(newest_count(), 3);
}

static void leaves_a_call_on_another_stack(void **state)
{
	struct kmag_shadow *stacks[] = { shadow, native_new_stack() };
	struct native_call call;

	/* One of the two stacks lies above the other. */
	for (int i = 0; i < 2; i++) {
		shadow = stacks[i];
		call = call_of(1, 200);
		run(call);
		call.slot = stacks[!i]->top - 200;
		assert_false(run(call));
		assert_int_equal(shadow->newest->slot, shadow->top - 200);
	}
}

static void leaves_a_call_beneath_a_full_shadow(void **state)
{
	struct kmag_link beneath = { .gap = 96, .stack = NATIVE_STACK_SIZE };
	struct native_call call = call_of(1, 96 * (KMAG_CHAIN_DEPTH + 1));

	for (int depth = 1; depth <= KMAG_CHAIN_DEPTH; depth++)
		run(call_of(1, 96UL * depth));
	beneath.key = native_key(&call);
	beneath.parent = shadow->newest->node;
	kmag_tree_add(&native_tree, &beneath, false);
	assert_false(run(call));
	assert_ptr_equal(shadow->newest, shadow->last);
}

static volatile sig_atomic_t steps_left;

/* After a number of instructions, push a frame as an interrupt's call on the same stack does. */
static void on_step(int number, siginfo_t *info, void *data)
{
	greg_t *registers = ((ucontext_t *)data)->uc_mcontext.gregs;
	unsigned long slot = registers[REG_RSP] - 256;
	struct kmag_frame *frame;

	if (!kmag_shadow_covers(shadow, slot) || --steps_left)
		return;
	frame = kmag_shadow_above(shadow, slot);
	while (frame > shadow->frames &&
	       !kmag_frame_is_intact(frame, kmag_slot_peek(frame->slot, slot)))
		frame--;
	kmag_shadow_push(shadow, frame, slot, 1, KMAG_LOST);
}

static void flip_trap_flag(void)
{
	__builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() ^ TRAP_FLAG);
}

static void an_interrupt_may_come_at_any_instruction(void **state)
{
	static char signal_stack[1 << 17];
	struct sigaction action = { .sa_sigaction = on_step, .sa_flags = SA_SIGINFO | SA_ONSTACK };
	stack_t stack = { .ss_sp = signal_stack, .ss_size = sizeof(signal_stack) }, old_stack;
	int step = 0;

	sigaltstack(&stack, &old_stack);
	sigaction(SIGTRAP, &action, NULL);
	do {
		run(call_of(1, 200));
		steps_left = ++step;
		flip_trap_flag();
		run(call_of(2, 400));
		flip_trap_flag();
		assert_int_equal(run(call_of(3, 1200)), step > 1);
		assert_int_equal(newest_count(), step);
		assert_int_equal(kmag_fastpath.counts[newest_link()->parent], step);
	} while (steps_left <= 0);
	sigaltstack(&old_stack, NULL);
	assert_true(step > 50);
}

/* Returns the entry that the ring's trampoline has written last. */
static struct kmag_ring_entry run_with_ring(struct native_call call)
{
	struct kmag_ring *ring = kmag_fastpath.ring;

	native_run(kmag_ring_trampoline, &call, &call + 1);
	return ring->entries[(ring->head / KMAG_RING_STEP - 1) & ring->mask];
}

static void a_ring_gets_each_node_with_its_time(void **state)
{
	/* The position wraps around too, and must not spill into the epoch. */
	kmag_fastpath.ring->head = -8 * KMAG_RING_STEP;
	for (int round = 0; round < 10; round++) {
		for (int depth = 1; depth <= 2; depth++) {
			u32 before = __builtin_ia32_rdtsc();
			struct kmag_ring_entry entry = run_with_ring(call_of(depth, 200UL * depth));

			assert_in_range(entry.time - before, 0,
					(u32)__builtin_ia32_rdtsc() - before);
			assert_int_equal(entry.what, shadow->newest->node);
			assert_int_equal(newest_count(), round + 1);
		}
	}
	assert_int_equal(native_misses, 2);
}

static void an_entry_of_an_old_epoch_is_void(void **state)
{
	struct kmag_ring *ring = kmag_fastpath.ring;

	run_with_ring(call_of(1, 200));
	ring->head--;
	assert_int_equal(run_with_ring(call_of(1, 200)).what, shadow->newest->node);
	assert_int_equal(kmag_entry_kind(ring->entries[1]), KMAG_ENTRY_VOID);
	assert_int_equal(ring->head / KMAG_RING_STEP, 3);
	assert_int_equal(newest_count(), 2);
}

static void a_call_that_is_outside_stays_out_of_the_ring(void **state)
{
	run_with_ring(call_of(1, 200));
	newest_link()->node = KMAG_OUTSIDE;
	run_with_ring(call_of(1, 200));
	assert_int_equal(shadow->newest->node, KMAG_OUTSIDE);
	assert_int_equal(kmag_fastpath.ring->head / KMAG_RING_STEP, 1);
	assert_int_equal(native_misses, 1);
}

static void a_frozen_ring_gets_nothing(void **state)
{
	run_with_ring(call_of(1, 200));
	kmag_fastpath.ring->mode = KMAG_RING_OFF;
	run_with_ring(call_of(1, 200));
	assert_int_equal(kmag_fastpath.ring->head / KMAG_RING_STEP, 1);
	assert_int_equal(newest_count(), 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_ring_gets_each_node_with_its_time, start),
		cmocka_unit_test_setup(an_entry_of_an_old_epoch_is_void, start),
		cmocka_unit_test_setup(a_frozen_ring_gets_nothing, start),
		cmocka_unit_test_setup(a_call_that_is_outside_stays_out_of_the_ring, start),
		cmocka_unit_test_setup(counts_known_chains_by_itself, start),
		cmocka_unit_test_setup(skips_an_overwritten_frame_but_no_return_hook, start),
		cmocka_unit_test_setup(leaves_what_needs_more_than_counting, start),
		cmocka_unit_test_setup(a_system_call_drops_intact_frames, start),
		cmocka_unit_test_setup(leaves_a_call_on_another_stack, start),
		cmocka_unit_test_setup(leaves_a_call_beneath_a_full_shadow, start),
		cmocka_unit_test_setup(an_interrupt_may_come_at_any_instruction, start),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

static void the_trampoline_needs_x86_64(void **state)
{
	skip();
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(the_trampoline_needs_x86_64) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
