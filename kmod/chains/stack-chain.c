// SPDX-License-Identifier: GPL-2.0-only
/* Turns an unwound stack into a node: the nearest hooked call's, and new ones for the rest. */
#include "base/glob-list.h"
#include "chains/chain-lookup.h"
#include "chains/stack-chain.h"
#include "count/irq-context.h"

/* Enough to get past the wait queue's own functions, to the one that asked for a wake-up. */
#define KMAG_WAKER_DEPTH 12U

/* The most bytes from the start of a function to the end of its hook. */
#define KMAG_HOOK_END 12

/* What ftrace runs between a hooked function and kmag's callback. */
#define KMAG_FTRACE_FUNCTIONS "ftrace_call*,ftrace_regs_call*,*ftrace_ops_*"

struct kmag_walk {
	struct kmag_tree *tree;
	struct kmag_stack *stack;
	enum kmag_context context;
	/*
	 * An address in the innermost function. It must not be that of a hook, or the fast paths
	 * would find its link.
	 */
	unsigned long leaf;
	bool *cut;
};

static u32 kmag_add_call(struct kmag_walk *walk, u32 parent, unsigned long site,
			 unsigned long callee)
{
	struct kmag_link wanted = { .key = kmag_any_key(site, callee, walk->context),
				    .flags = KMAG_LINK_PREEXISTING,
				    .parent = parent };
	struct kmag_link *link;

	if (*walk->cut || !kmag_key_fits(callee))
		return parent;
	link = kmag_tree_add(walk->tree, &wanted, false);
	*walk->cut = !link;
	return link ? link->node : parent;
}

/* An address in the function that the call returns[@i] runs. */
static unsigned long kmag_callee_of(const struct kmag_walk *walk, unsigned int i)
{
	return i ? walk->stack->returns[i - 1].site - 1 : walk->leaf;
}

/* Add the @nr innermost calls beneath @node. */
static u32 kmag_add_calls(struct kmag_walk *walk, u32 node, unsigned int nr)
{
	if (!nr && node < KMAG_FIRST_NODE)
		return kmag_add_call(walk, node, KMAG_NO_SITE, walk->leaf);
	while (nr--)
		node = kmag_add_call(walk, node, walk->stack->returns[nr].site,
				     kmag_callee_of(walk, nr));
	return node;
}

/* How many of the calls belong to one chain. As in a counted chain, the entry code's is left out. */
static unsigned int kmag_chain_length(const struct kmag_stack *stack)
{
	unsigned int nr = 0;

	while (nr < stack->nr && !stack->returns[nr].interrupted)
		nr++;
	return nr - (nr && nr == stack->nr && stack->from_user);
}

static bool kmag_is_own_code(unsigned long addr, struct kmag_range trampoline)
{
	return within_module_core(addr, THIS_MODULE) || kmag_range_has(trampoline, addr);
}

/*
 * @frame has the slot and the site of returns[@i]. Return the node of the function that this call
 * runs, or KMAG_ROOT if the frame is that of an earlier call. @at_entry: the sample came before
 * the innermost function's hook.
 */
static u32 kmag_node_of_frame(struct kmag_walk *walk, const struct kmag_frame *frame,
			      unsigned int i, bool at_entry)
{
	const struct kmag_link *link = &walk->tree->links[frame->node];
	const struct kmag_return *ret = &walk->stack->returns[i];
	unsigned long callee = kmag_key_callee(link->key), now = kmag_callee_of(walk, i);
	u8 flags = READ_ONCE(link->flags);

	if (frame->node < KMAG_FIRST_NODE)
		return frame->node;
	if (flags & KMAG_LINK_RETIRED)
		return KMAG_ROOT;
	/* The trampoline has jumped to a return thunk. */
	if (KMAG_CALLEE_BIAS && !(flags & KMAG_LINK_PREEXISTING) && i &&
	    ret[-1].site == callee + KMAG_CALLEE_BIAS)
		return KMAG_IN_HOOK;
	if (kmag_range_has(kmag_function_at(now, walk->stack->symbol), callee))
		return frame->node;
	if ((i || !at_entry) && kmag_was_tail_call(ret->site, callee, now, walk->stack->symbol))
		return kmag_add_call(walk, frame->node, callee + KMAG_INSN_ALIGN, now);
	return KMAG_ROOT;
}

/* Is @symbol, as kmag_function_at() has left it, ftrace's own? */
static bool kmag_is_ftrace(char *symbol)
{
	*strchrnul(symbol, '+') = '\0';
	return kmag_globs_match(KMAG_FTRACE_FUNCTIONS, symbol);
}

/*
 * The node of the kernel code that an interrupt with @regs has hit, or KMAG_IN_HOOK. @trampoline is
 * the one that ftrace has allocated for kmag's callback, if any.
 */
u32 kmag_node_of_sample(struct kmag_chain_cpu *pcpu, struct pt_regs *regs,
			struct kmag_range trampoline, bool *cut)
{
	struct kmag_stack *stack = &pcpu->levels[0].stack;
	struct kmag_walk walk = { &pcpu->chains->tree, stack, kmag_interrupted_context(),
				  .cut = cut };
	struct kmag_shadow *shadow = kmag_find_shadow(pcpu, kernel_stack_pointer(regs));
	const struct kmag_frame *frame = shadow && !shadow->fresh ? shadow->newest : NULL;
	unsigned long ip = instruction_pointer(regs);
	struct kmag_range function;
	unsigned int i, nr;
	u32 node;

	if (kmag_is_own_code(ip, trampoline))
		return KMAG_IN_HOOK;
	function = kmag_function_at(ip, stack->symbol);
	if (kmag_is_ftrace(stack->symbol))
		return KMAG_IN_HOOK;
	/* All samples in one function share a node. */
	walk.leaf = function.size ? function.start + function.size - 1 : KMAG_NO_SITE;
	kmag_unwind_regs(stack, regs, function);
	nr = kmag_chain_length(stack);

	for (i = 0; i < nr; i++) {
		const struct kmag_return *ret = &stack->returns[i];

		while (frame && frame > shadow->frames && frame->slot < ret->slot)
			frame--;
		if (frame && frame->slot == ret->slot && kmag_frame_has_site(frame, ret->site)) {
			node = kmag_node_of_frame(&walk, frame, i,
						  ip - function.start < KMAG_HOOK_END);
			if (node >= KMAG_FIRST_NODE && node != KMAG_IN_HOOK)
				return kmag_add_calls(&walk, node, i);
			if (node != KMAG_ROOT)
				return node;
		}
		if (kmag_is_own_code(ret->site, trampoline))
			return KMAG_IN_HOOK;
	}
	node = pcpu->levels[0].shadow.frames->node;
	return pcpu->chains->under ? node : kmag_add_calls(&walk, node, nr);
}

/* The node of the code that has called the probe of a wake-up from @site, with the slot @sp. */
u32 kmag_node_of_waker(struct kmag_chain_cpu *pcpu, enum kmag_context context, unsigned long site,
		       unsigned long sp, bool *cut)
{
	struct kmag_stack *stack = &pcpu->levels[0].stack;
	struct kmag_walk walk = { &pcpu->chains->tree, stack, context, site - 1, cut };
	u64 nr_due = kmag_nr_due_samples(&pcpu->due);
	u32 node;

	kmag_unwind(stack, sp, site, false);
	node = kmag_add_calls(&walk, KMAG_WAKERS, min(kmag_chain_length(stack), KMAG_WAKER_DEPTH));
	kmag_note_unwinding(&pcpu->due, nr_due);
	/* The outer part alone would name the wrong function. */
	return *cut ? KMAG_ROOT : node;
}

/* The node in which @task is blocked. It must not be woken meanwhile. */
u32 kmag_node_of_blocked(struct kmag_chain_cpu *pcpu, struct task_struct *task, bool *cut)
{
	struct kmag_stack *stack = &pcpu->levels[0].stack;
	struct kmag_walk walk = { &pcpu->chains->tree, stack, KMAG_TASK, .cut = cut };
	u32 node = kmag_task_root(pcpu->chains->names, kmag_comm_of(task), true);
	unsigned int nr;

	if (pcpu->chains->under)
		return node;
	kmag_unwind_blocked(stack, task);
	/* Like a counted chain, end at the caller of __schedule(), which cannot be hooked. */
	for (nr = kmag_chain_length(stack); nr > 2; nr--)
		node = kmag_add_call(&walk, node, stack->returns[nr - 1].site,
				     kmag_callee_of(&walk, nr - 1));
	return node;
}
