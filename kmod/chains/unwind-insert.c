// SPDX-License-Identifier: GPL-2.0-only
/* A call that the tree does not know: ask the unwinder, and remember the answer. */
#include "base/glob-list.h"
#include "base/key.h"
#include "chains/queue-functions.h"
#include "chains/unwind-insert.h"

struct kmag_unwind_ctx {
	struct kmag_chain_cpu *pcpu;
	struct kmag_stack *stack;
	struct kmag_call *call;
};

static bool kmag_is_chosen(struct kmag_unwind_ctx *ctx, unsigned long callee)
{
	char *name = ctx->stack->symbol;

	if (!*kmag_symbol_at(ctx->stack, callee))
		return false;
	/* "f" stands for its clones too, such as "f.isra.0". */
	*strchrnul(name, '.') = '\0';
	return kmag_globs_match(ctx->pcpu->chains->under, name);
}

/* A function that is jumped to takes the frame of the one that jumps, and its site. */
static bool kmag_is_tail_call_inside(struct kmag_unwind_ctx *ctx)
{
	const struct kmag_chains *chains = ctx->pcpu->chains;
	const struct kmag_call *call = ctx->call;
	const struct kmag_frame *last = kmag_shadow_above(call->shadow, call->sp - 1);

	return chains->under && !call->flags && !kmag_node_is_inside(call->frame->node) &&
	       last->slot == call->sp && kmag_frame_has_site(last, call->site) &&
	       last->node >= KMAG_FIRST_NODE &&
	       !(READ_ONCE(chains->tree.links[last->node].flags) & KMAG_LINK_RETIRED) &&
	       kmag_was_tail_call(call->site, kmag_key_callee(chains->tree.links[last->node].key),
				  kmag_key_callee(call->key), ctx->stack->symbol);
}

/* Without a @parent it is a root. Returns NULL if there is no room. */
static struct kmag_link *kmag_add_link(struct kmag_unwind_ctx *ctx, struct kmag_link wanted,
				       const struct kmag_frame *parent, unsigned long sp,
				       bool inside)
{
	struct kmag_chains *chains = ctx->pcpu->chains;
	u32 node = parent ? parent->node : KMAG_ROOT;

	if (node == KMAG_LOST)
		return NULL;
	wanted.parent = node;
	wanted.gap = node == KMAG_ROOT ? 0 : parent->slot - sp;
	if (chains->under && !kmag_node_is_inside(node) && !inside &&
	    (wanted.flags & KMAG_LINK_HANDOFF || !kmag_is_chosen(ctx, kmag_key_callee(wanted.key))))
		wanted.flags |= KMAG_LINK_OUTSIDE;
	return kmag_tree_add(&chains->tree, &wanted);
}

/*
 * Give a fresh shadow the calls that are under way. They count for nothing, and their
 * callee is any address in the function. Nobody can tell which of them are hooked.
 */
static void kmag_fill_shadow(struct kmag_unwind_ctx *ctx)
{
	const struct kmag_stack *stack = ctx->stack;
	struct kmag_shadow *shadow = ctx->call->shadow;
	enum kmag_context context = shadow->of_task ? KMAG_TASK : kmag_key_context(ctx->call->key);
	struct kmag_frame *parent = NULL;
	unsigned int i = stack->nr;

	shadow->newest = shadow->frames;
	shadow->fresh = false;
	while (i-- && !kmag_shadow_ends_at(shadow, shadow->newest)) {
		const struct kmag_return *ret = &stack->returns[i];
		unsigned long callee = (i ? ret[-1].site : ctx->call->site) - 1;
		u32 node = KMAG_LOST;
		struct kmag_link wanted = { .key = kmag_any_key(ret->site, callee, context),
					    .flags = KMAG_LINK_PREEXISTING };
		struct kmag_link *link;

		if (ret->interrupted)
			parent = NULL;
		if (ret->interrupted || !kmag_key_fits(callee))
			continue;
		/* On arm64, a call that is still in its hook has the key of a counted one. */
		if (kmag_queues_work(kmag_key_callee(wanted.key)))
			wanted.flags |= KMAG_LINK_QUEUES;
		link = kmag_add_link(ctx, wanted, parent, ret->slot, false);
		if (link)
			node = link->node;
		else if (ctx->pcpu->chains->under && (!parent || parent->node == KMAG_OUTSIDE))
			node = KMAG_OUTSIDE;
		kmag_shadow_push(shadow, shadow->newest, ret->slot, ret->site, node);
		parent = shadow->newest;
	}
}

/* function_graph and kretprobes each have one. */
static void kmag_note_return_hook(struct kmag_chains *chains, unsigned long hook)
{
	unsigned long first = cmpxchg(&chains->return_hooks[0], 0, hook);

	if (first && first != hook)
		WRITE_ONCE(chains->return_hooks[1], hook);
}

/* Is @frame that of a hooked call, of the function that holds @addr? */
static bool kmag_frame_runs_at(struct kmag_unwind_ctx *ctx, const struct kmag_frame *frame,
			       unsigned long addr)
{
	const struct kmag_link *link = &ctx->pcpu->chains->tree.links[frame->node];

	return frame->node >= KMAG_FIRST_NODE &&
	       !(READ_ONCE(link->flags) & KMAG_LINK_PREEXISTING) && kmag_may_unwind() &&
	       kmag_range_has(kmag_function_at(kmag_key_callee(link->key), ctx->stack->symbol),
			      addr);
}

/* @ret has the slot and the site of @frame. Has it the function too? */
static bool kmag_frame_has_callee(struct kmag_unwind_ctx *ctx, const struct kmag_frame *frame,
				  const struct kmag_return *ret)
{
	const struct kmag_link *link = &ctx->pcpu->chains->tree.links[frame->node];
	bool is_nearest = ret == ctx->stack->returns;

	/* An exception may have come in a leaf, which has no frame. */
	if (frame->node < KMAG_FIRST_NODE || (!is_nearest && ret[-1].is_pc))
		return true;
	return kmag_call_is_in(ctx->stack, ret->site, kmag_key_callee(link->key),
			       (is_nearest ? ctx->call->site : ret[-1].site) - 1);
}

/* @ret is the first return address that does not lie beneath @frame, or NULL. */
static bool kmag_frame_is_alive(struct kmag_unwind_ctx *ctx, const struct kmag_frame *frame,
				const struct kmag_return *ret)
{
	unsigned long found = kmag_slot_peek(frame->slot, ctx->call->sp);

	if (frame->slot > ctx->stack->known_to)
		return kmag_frame_is_intact(ctx->pcpu->chains, frame, ctx->call->sp);
	if (!ret || ret->slot != frame->slot)
		return false;
	/* It may be a leaf, or in its prologue. After an interrupt, the next call will tell. */
	if (ret->is_pc)
		return ret->interrupted || kmag_frame_runs_at(ctx, frame, ret->site);
	if (ret->site != found)
		kmag_note_return_hook(ctx->pcpu->chains, found);
	return (kmag_frame_has_site(frame, ret->site) || kmag_frame_has_site(frame, found)) &&
	       kmag_frame_has_callee(ctx, frame, ret);
}

/* Set the call's frame. Returns whether an interrupt lies between the two. */
static bool kmag_find_frame(struct kmag_unwind_ctx *ctx)
{
	const struct kmag_return *ret = ctx->stack->returns, *end = ret + ctx->stack->nr;
	struct kmag_call *call = ctx->call;
	struct kmag_shadow *shadow = call->shadow;
	struct kmag_frame *frame = kmag_shadow_above(shadow, call->sp);
	bool interrupted = false;
	u64 hash;

	for (; frame > shadow->frames; frame--) {
		for (; ret < end && ret->slot < frame->slot; ret++)
			interrupted |= ret->interrupted;
		if (kmag_frame_is_alive(ctx, frame, ret < end ? ret : NULL))
			break;
		hash = kmag_stale_hash(call, frame);
		if (kmag_frame_is_intact(ctx->pcpu->chains, frame, call->sp))
			*kmag_stale_slot(ctx->pcpu, hash) = hash;
	}
	call->frame = frame;
	return interrupted ||
	       (ret < end && ret->slot == frame->slot && ret->is_pc && ret->interrupted);
}

/* Entry code may end with a jump to a hooked function, whose calls then look like its own. */
static bool kmag_caller_is_hooked(struct kmag_unwind_ctx *ctx)
{
	const struct kmag_call *call = ctx->call;

	/* Outside there is no telling, and a root would hide the same call when it is inside. */
	return call->frame->node == KMAG_OUTSIDE ||
	       kmag_frame_runs_at(ctx, call->frame, call->site - 1);
}

/* Find what can be found of @call. This calls hooked functions. */
void kmag_unwind_insert(struct kmag_chain_cpu *pcpu, struct kmag_call *call)
{
	struct kmag_level *level = kmag_level_of(pcpu);
	struct kmag_stack *stack = &level->stack;
	struct kmag_unwind_ctx ctx = { pcpu, stack, call };
	struct kmag_link wanted = { .key = call->key, .flags = call->flags, .kind = call->kind };
	bool is_root;

	kmag_unwind(stack, call->sp, call->site);
	if (!call->shadow && !stack->size)
		return;
	if (!call->shadow) {
		call->shadow = &level->shadow;
		kmag_shadow_init(call->shadow, stack->top, stack->size, stack->of_task);
	}
	if (call->shadow->fresh && stack->size)
		kmag_fill_shadow(&ctx);

	is_root = kmag_find_frame(&ctx);
	if (stack->entry && !is_root && kmag_caller_is_hooked(&ctx))
		stack->entry = KMAG_ENTRY_NONE;
	is_root = is_root || stack->entry;
	if (stack->entry == KMAG_ENTRY_SYSCALL)
		call->frame = call->shadow->frames;
	if (kmag_shadow_ends_at(call->shadow, call->frame))
		return;
	if (!call->flags && kmag_queues_work(kmag_key_callee(call->key)))
		wanted.flags |= KMAG_LINK_QUEUES;
	call->link = kmag_add_link(&ctx, wanted, is_root ? NULL : call->frame, call->sp,
				   kmag_is_tail_call_inside(&ctx));
	/* It may have been known as a root, but not as an entry. */
	if (call->link && stack->entry)
		kmag_link_set_flags(call->link, stack->entry == KMAG_ENTRY_SYSCALL ?
							KMAG_LINK_SYSCALL :
							KMAG_LINK_INTERRUPT);
}
