// SPDX-License-Identifier: GPL-2.0-only
/* A call that the tree does not know: ask the unwinder, and remember the answer. */
#include "filter.h"
#include "handoff.h"
#include "key.h"
#include "walk.h"

struct kmag_lesson {
	struct kmag_walker *walker;
	struct kmag_trace *trace;
	struct kmag_call *call;
};

static bool kmag_is_chosen(struct kmag_lesson *lesson, unsigned long callee)
{
	char *name = lesson->trace->symbol;

	if (!*kmag_symbol_at(lesson->trace, callee))
		return false;
	/* "f" stands for its clones too, such as "f.isra.0". */
	*strchrnul(name, '.') = '\0';
	return kmag_list_matches(lesson->walker->chains->under, name);
}

/* A function that is jumped to takes the frame of the one that jumps, and its site. */
static bool kmag_follows_inside(const struct kmag_call *call)
{
	const struct kmag_frame *frame = kmag_shadow_above(call->shadow, kmag_call_depth(call) + 1);

	return frame->depth == kmag_call_depth(call) && frame->site == call->site &&
	       frame->node > KMAG_OUTSIDE;
}

/* Without a @parent it is a root. Returns NULL if there is no room. */
static struct kmag_step *kmag_add_step(struct kmag_lesson *lesson, struct kmag_step wanted,
				       const struct kmag_frame *parent, u32 depth, bool inside)
{
	struct kmag_chains *chains = lesson->walker->chains;
	u32 node = parent ? parent->node : KMAG_ROOT;

	if (node == KMAG_LOST)
		return NULL;
	wanted.place = kmag_place_of(node, node == KMAG_ROOT ? 0 : depth - parent->depth);
	if (chains->under && node <= KMAG_OUTSIDE && !inside &&
	    (wanted.flags & KMAG_STEP_HANDOFF ||
	     !kmag_is_chosen(lesson, kmag_key_callee(wanted.key))))
		wanted.flags |= KMAG_STEP_OUTSIDE;
	return kmag_tree_add(&chains->tree, &wanted);
}

/*
 * Give a fresh shadow the calls that are under way. They count for nothing, and their
 * callee is any address in the function. Nobody can tell which of them are hooked.
 */
static void kmag_fill_shadow(struct kmag_lesson *lesson)
{
	const struct kmag_trace *trace = lesson->trace;
	struct kmag_shadow *shadow = lesson->call->shadow;
	enum kmag_context context = shadow->of_task ? KMAG_TASK :
						      kmag_key_context(lesson->call->key);
	struct kmag_frame *parent = NULL;
	unsigned int i = trace->nr;

	shadow->newest = shadow->frames;
	shadow->fresh = false;
	while (i-- && !kmag_shadow_ends_at(shadow, shadow->newest)) {
		const struct kmag_return *ret = &trace->returns[i];
		unsigned long callee = (i ? ret[-1].site : lesson->call->site) - 1;
		struct kmag_frame frame = { shadow->top - ret->slot, KMAG_LOST, ret->site };
		struct kmag_step *step;

		if (ret->interrupted)
			parent = NULL;
		if (ret->interrupted || !kmag_key_fits(callee))
			continue;
		step = kmag_add_step(lesson,
				     (struct kmag_step){ kmag_any_key(ret->site, callee, context) },
				     parent, frame.depth, false);
		if (step)
			frame.node = step->node;
		else if (lesson->walker->chains->under && (!parent || parent->node == KMAG_OUTSIDE))
			frame.node = KMAG_OUTSIDE;
		kmag_shadow_push(shadow, shadow->newest, frame);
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

/* @ret is the first return address that does not lie beneath @frame, or NULL. */
static bool kmag_frame_is_alive(struct kmag_lesson *lesson, const struct kmag_frame *frame,
				const struct kmag_return *ret)
{
	const struct kmag_shadow *shadow = lesson->call->shadow;
	unsigned long slot = shadow->top - frame->depth, found = kmag_shadow_peek(shadow, frame);

	if (slot > lesson->trace->known_to)
		return kmag_frame_is_intact(lesson->walker->chains, shadow, frame);
	if (!ret || ret->slot != slot)
		return false;
	if (ret->site != found)
		kmag_note_return_hook(lesson->walker->chains, found);
	return frame->site == ret->site || frame->site == found;
}

/* Set the call's frame. Returns whether an interrupt lies between the two. */
static bool kmag_find_frame(struct kmag_lesson *lesson)
{
	const struct kmag_return *ret = lesson->trace->returns, *end = ret + lesson->trace->nr;
	struct kmag_call *call = lesson->call;
	struct kmag_shadow *shadow = call->shadow;
	struct kmag_frame *frame = kmag_shadow_above(shadow, kmag_call_depth(call));
	bool interrupted = false;
	u64 mark;

	for (; frame > shadow->frames; frame--) {
		for (; ret < end && ret->slot < shadow->top - frame->depth; ret++)
			interrupted |= ret->interrupted;
		if (kmag_frame_is_alive(lesson, frame, ret < end ? ret : NULL))
			break;
		mark = kmag_stale_mark(call, frame);
		if (kmag_frame_is_intact(lesson->walker->chains, shadow, frame))
			*kmag_stale_slot(lesson->walker, mark) = mark;
	}
	call->frame = frame;
	return interrupted;
}

/* Find what can be found of @call. This calls hooked functions. */
void kmag_learn(struct kmag_walker *walker, struct kmag_call *call)
{
	struct kmag_level *level = kmag_level_of(walker);
	struct kmag_trace *trace = &level->trace;
	struct kmag_lesson lesson = { walker, trace, call };
	struct kmag_step wanted = { call->key, .flags = call->flags, .kind = call->kind };
	bool is_root;

	kmag_unwind(trace, call->sp, call->site);
	if (!call->shadow && !trace->size)
		return;
	if (!call->shadow) {
		call->shadow = &level->shadow;
		kmag_shadow_init(call->shadow, trace->top, trace->size, trace->of_task);
	}
	if (call->shadow->fresh && trace->size)
		kmag_fill_shadow(&lesson);

	is_root = kmag_find_frame(&lesson) || trace->entry;
	if (trace->entry == KMAG_STEP_SYSCALL)
		call->frame = call->shadow->frames;
	if (kmag_shadow_ends_at(call->shadow, call->frame))
		return;
	if (!call->flags && kmag_queues_work(kmag_key_callee(call->key)))
		wanted.flags |= KMAG_STEP_QUEUES;
	call->step = kmag_add_step(&lesson, wanted, is_root ? NULL : call->frame,
				   kmag_call_depth(call),
				   !call->flags && kmag_follows_inside(call));
	/* It may have been known as a root, but not as an entry. */
	if (call->step)
		kmag_step_flag(call->step, trace->entry);
}
