// SPDX-License-Identifier: GPL-2.0-only
/* Adds a call that is new to the tree of chains. The unwinder tells which frame is its parent. */
#include "base/glob-list.h"
#include "base/key.h"
#include "chains/queue-functions.h"
#include "chains/unwind-insert.h"
#include "symbols/return-hook.h"

struct kmag_unwind_ctx {
	struct kmag_chain_cpu *pcpu;
	struct kmag_stack *stack;
	struct kmag_call *call;
};

/* Is @link a call of a function that matches @globs? */
static bool kmag_calls_one_of(struct kmag_unwind_ctx *ctx, const struct kmag_link *link,
			      const char *globs)
{
	char *name = ctx->stack->symbol;

	if (link->flags & KMAG_LINK_HANDOFF ||
	    !*kmag_symbol_at(ctx->stack, kmag_key_callee(link->key)))
		return false;
	/* A clone such as "f.isra.0" matches as "f". */
	*strchrnul(name, '.') = '\0';
	return kmag_globs_match(globs, name);
}

/*
 * Is this a tail call from a function that counts under chains->under? The callee then takes
 * over that function's slot and site, so its parent is outside, but it must count too.
 */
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

/* Add @wanted beneath @parent, or as a root if that is NULL. Returns NULL if there is no room. */
static struct kmag_link *kmag_add_link(struct kmag_unwind_ctx *ctx, struct kmag_link wanted,
				       const struct kmag_frame *parent, unsigned long sp,
				       bool inside)
{
	struct kmag_chains *chains = ctx->pcpu->chains;
	u32 node = (parent ?: ctx->call->shadow->frames)->node;

	if (node == KMAG_LOST)
		return NULL;
	wanted.parent = node;
	wanted.gap = kmag_node_is_root(node) ? 0 : parent->slot - sp;
	inside = inside || !chains->under || kmag_node_is_inside(node) ||
		 kmag_calls_one_of(ctx, &wanted, chains->under);
	if (inside && chains->watch && kmag_calls_one_of(ctx, &wanted, chains->watch->globs))
		wanted.flags |= KMAG_LINK_WATCHED;
	return kmag_tree_add(&chains->tree, &wanted, !inside);
}

/*
 * Fill a fresh shadow with the calls that are already in progress. They are not counted. The
 * unwinder cannot tell which of them are hooked, and gives only some address inside each
 * callee.
 */
static void kmag_fill_shadow(struct kmag_unwind_ctx *ctx)
{
	const struct kmag_stack *stack = ctx->stack;
	struct kmag_shadow *shadow = ctx->call->shadow;
	enum kmag_context context = shadow->of_task ? KMAG_TASK : kmag_key_context(ctx->call->key);
	struct kmag_frame *parent = NULL;
	unsigned int i = stack->nr;

	/* The entry code's frame would never die: all later system calls have its slot and site. */
	if (stack->from_user && i)
		i--;
	kmag_shadow_empty(shadow);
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
		/*
		 * On arm64, a call that is still in its hook has the same key as a counted
		 * call, so its link needs the same flag.
		 */
		if (kmag_queues_work(kmag_key_callee(wanted.key)))
			wanted.flags |= KMAG_LINK_QUEUES;
		link = kmag_add_link(ctx, wanted, parent, ret->slot, false);
		if (link)
			node = link->node;
		else if (ctx->pcpu->chains->under &&
			 (!parent || kmag_node_is_outside(parent->node)))
			node = kmag_outside_of(shadow->frames->node);
		kmag_shadow_push(shadow, shadow->newest, ret->slot, ret->site, node);
		parent = shadow->newest;
	}
}

/* Is @frame a hooked call of the function that holds @addr? */
static bool kmag_frame_runs_at(struct kmag_unwind_ctx *ctx, const struct kmag_frame *frame,
			       unsigned long addr)
{
	const struct kmag_link *link = &ctx->pcpu->chains->tree.links[frame->node];

	return frame->node >= KMAG_FIRST_NODE &&
	       !(READ_ONCE(link->flags) & KMAG_LINK_PREEXISTING) && kmag_may_unwind() &&
	       kmag_range_has(kmag_function_at(kmag_key_callee(link->key), ctx->stack->symbol),
			      addr);
}

/* @ret has the slot and the site of @frame. Is it also a call of the same function? */
static bool kmag_frame_has_callee(struct kmag_unwind_ctx *ctx, const struct kmag_frame *frame,
				  const struct kmag_return *ret)
{
	const struct kmag_link *link = &ctx->pcpu->chains->tree.links[frame->node];
	bool is_nearest = ret == ctx->stack->returns;

	/* An exception may have come in a leaf function, which has no frame record to check. */
	if (frame->node < KMAG_FIRST_NODE || (!is_nearest && ret[-1].is_pc))
		return true;
	return kmag_call_is_in(ctx->stack, ret->site, kmag_key_callee(link->key),
			       (is_nearest ? ctx->call->site : ret[-1].site) - 1);
}

/* Is @frame's call still in progress? @ret is the nearest call at or above its slot, or NULL. */
static bool kmag_frame_is_alive(struct kmag_unwind_ctx *ctx, const struct kmag_frame *frame,
				const struct kmag_return *ret)
{
	unsigned long found = kmag_slot_peek(frame->slot, ctx->call->sp);

	if (frame->slot > ctx->stack->known_to)
		return kmag_frame_is_intact(frame, found);
	if (!ret || ret->slot != frame->slot)
		return false;
	/*
	 * An exception came in a leaf function or in a prologue, which may be @frame's. For an
	 * interrupt, keep the frame: the next call after the interrupt settles it.
	 */
	if (ret->is_pc)
		return ret->interrupted || kmag_frame_runs_at(ctx, frame, ret->site);
	if (ret->site != found)
		kmag_note_return_hook(found);
	if (kmag_frame_has_site(frame, ret->site) || kmag_frame_has_site(frame, found))
		return kmag_frame_has_callee(ctx, frame, ret);
	/* The unwinder sees through no return hook on arm64, nor in a frame that gcc has realigned. */
	if (ret->site != found || !kmag_is_return_hook(kmag_symbol_at(ctx->stack, found)))
		return false;
	kmag_note_return_hook(found);
	/* The hook may be that of a later call with the same slot. Only the nearest call can be told. */
	return ret != ctx->stack->returns || ctx->call->site == found ||
	       kmag_frame_has_callee(ctx, frame, ret);
}

/* Set call->frame to the newest live frame. Returns whether an interrupt came between the two. */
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
		if (kmag_frame_is_intact(frame, kmag_slot_peek(frame->slot, call->sp)))
			*kmag_stale_slot(ctx->pcpu, hash) = hash;
	}
	call->frame = frame;
	return interrupted ||
	       (ret < end && ret->slot == frame->slot && ret->is_pc && ret->interrupted);
}

/*
 * Is the caller a hooked function, and not entry code? Entry code may end with a jump to a
 * hooked function, whose calls then look like those of the entry code.
 */
static bool kmag_caller_is_hooked(struct kmag_unwind_ctx *ctx)
{
	const struct kmag_call *call = ctx->call;
	struct kmag_stack *stack = ctx->stack;

	/* A return hook hides the site. The caller is then the function of the nearest frame. */
	if (kmag_is_return_hook(kmag_symbol_at(stack, call->site)))
		return stack->nr && call->frame->slot == stack->returns[0].slot;
	/*
	 * An outside frame has no callee to check. Assume that it is hooked: a root link would
	 * be found for the same call when it is inside, and hide it.
	 */
	return kmag_node_is_outside(call->frame->node) ||
	       kmag_frame_runs_at(ctx, call->frame, call->site - 1);
}

/* Set the shadow, frame and link of @call, as far as possible. This calls traceable functions. */
void kmag_unwind_insert(struct kmag_chain_cpu *pcpu, struct kmag_call *call)
{
	struct kmag_level *level = kmag_level_of(pcpu);
	struct kmag_stack *stack = &level->stack;
	struct kmag_unwind_ctx ctx = { pcpu, stack, call };
	struct kmag_link wanted = { .key = call->key, .flags = call->flags, .kind = call->kind };
	bool is_root;

	/*
	 * Frames above an interrupt are left for the calls after it to judge, since a function may
	 * be interrupted where no unwinder sees it.
	 */
	kmag_unwind(stack, call->sp, call->site, !call->shadow || call->shadow->fresh);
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
	/*
	 * The link may already have existed as a root, without the flag of a kernel entry. A call
	 * that may also follow a fault gets no flag, and so is unwound each time.
	 */
	if (call->link && stack->entry && kmag_entry_code_at(stack, call->site) != KMAG_FOR_BOTH)
		kmag_link_set_flags(call->link, stack->entry == KMAG_ENTRY_SYSCALL ?
							KMAG_LINK_SYSCALL :
							KMAG_LINK_INTERRUPT);
}

/* Is @call, which has no link to say so, one of chains->watch? This calls traceable functions. */
bool kmag_unwind_is_watched(struct kmag_chain_cpu *pcpu, struct kmag_call *call)
{
	struct kmag_unwind_ctx ctx = { pcpu, &kmag_level_of(pcpu)->stack, call };

	return kmag_calls_one_of(&ctx, &(struct kmag_link){ .key = call->key },
				 pcpu->chains->watch->globs);
}
