// SPDX-License-Identifier: GPL-2.0-only
/* What the trampolines need of the rest of the module, in user space. */
#include <err.h>

#include "base/memory.h"
#include "native/native.h"

/* The variables that the trampolines read. The preempt count is that of a task with nothing due. */
unsigned int __preempt_count = 1U << 31;
void *kmag_active_table[KMAG_NR_CONTEXTS];
unsigned long kmag_direct_mask;

struct kmag_tree native_tree;
struct kmag_table *native_table;
u64 native_misses;

void kmag_zero(void *start, size_t size)
{
	memset(start, 0, size);
}

/* Start again with an empty table and an empty tree. */
void native_init(unsigned int chain_entries)
{
	struct kmag_ring *ring = vzalloc(struct_size(ring, entries, NATIVE_RING_ENTRIES));

	vfree(kmag_fastpath.ring);
	kmag_table_destroy(native_table);
	kmag_tree_destroy(&native_tree);
	vfree(kmag_fastpath.counts);

	native_table = kmag_table_create(KMAG_ENTRIES_DEFAULT, 0);
	if (!ring || !native_table || kmag_tree_init(&native_tree, chain_entries))
		out_of_memory();
	kmag_direct_mask = native_table->mask;
	kmag_active_table[KMAG_TASK] = native_table;
	ring->mask = NATIVE_RING_ENTRIES - 1;
	ring->mode = KMAG_RING_TSC;
	kmag_fastpath_init(0, &native_tree.buckets, vzalloc(native_tree.limit * sizeof(local64_t)),
			   ring);
	native_misses = 0;
}

/* Returns the empty shadow of a new stack, which lies just below it. */
struct kmag_shadow *native_new_stack(void)
{
	char *stack = mmap(NULL, NATIVE_STACK_SIZE + sizeof(struct kmag_shadow),
			   PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
	struct kmag_shadow *shadow = (void *)stack + NATIVE_STACK_SIZE;

	if (stack == MAP_FAILED)
		err(1, "mmap");
	kmag_shadow_init(shadow, (unsigned long)shadow, NATIVE_STACK_SIZE, true);
	kmag_shadow_empty(shadow);
	return shadow;
}

struct native_call native_call(unsigned long callee, unsigned long site, unsigned long slot,
			       const struct kmag_shadow *shadow)
{
	return (struct native_call){ callee + MCOUNT_INSN_SIZE, site, slot, (uintptr_t)shadow };
}

u64 native_key(const struct native_call *call)
{
	return kmag_key(call->site, call->hook_end - MCOUNT_INSN_SIZE, KMAG_TASK);
}

void native_miss(const struct native_call *call)
{
	native_misses++;
	kmag_table_count_slow(native_table, native_key(call));
}

/* Count @call beneath the newest intact frame. In the module, the unwinder confirms that frame. */
void native_chain_miss(const struct native_call *call)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): a stream of calls keeps 32-bit addresses */
	struct kmag_shadow *shadow = (void *)(uintptr_t)call->shadow;
	struct kmag_frame *frame = kmag_shadow_above(shadow, call->slot);
	struct kmag_link wanted = { .key = native_key(call) }, *link;

	native_misses++;
	while (frame > shadow->frames &&
	       !kmag_frame_is_intact(frame, kmag_slot_peek(frame->slot, call->slot)))
		frame--;
	if (!kmag_shadow_covers(shadow, call->slot) || kmag_shadow_ends_at(shadow, frame))
		return;
	wanted.parent = frame->node;
	wanted.gap = frame->node == KMAG_ROOT ? 0 : frame->slot - call->slot;
	link = kmag_tree_add(&native_tree, &wanted, false);
	if (!link)
		errx(1, "the tree of chains is full");
	link->stack = MAX(link->stack, shadow->top - call->slot);
	kmag_shadow_push(shadow, frame, call->slot, call->site, link->node);
	kmag_fastpath.counts[link->node]++;
}

/* Like kmag_ring_add(), where nothing interrupts. A new epoch gets no mark. */
void native_ring_add(const struct native_call *call, u32 node)
{
	struct kmag_ring *ring = kmag_fastpath.ring;
	u64 now = __builtin_ia32_rdtsc();
	u32 position;

	if (ring->mode == KMAG_RING_OFF)
		return;
	position = kmag_ring_reserve(ring, 1) / KMAG_RING_STEP;
	ring->head += (now >> 32) - (u32)ring->head;
	kmag_ring_store(ring, position, node, now);
}

void native_ring_miss(const struct native_call *call)
{
	native_chain_miss(call);
	native_ring_add(call, kmag_fastpath.recent[KMAG_TASK]->newest->node);
}
