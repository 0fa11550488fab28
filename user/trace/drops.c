// SPDX-License-Identifier: GPL-2.0-only
#include "trace/drops.h"
#include "util/intern.h"

/* These only free the packet, or report that. */
static bool is_freeing(const struct call_frame *frame)
{
	static const char *const names[] = { "kfree_skb*",	    "__kfree_skb*",
					     "*sk_skb_reason_drop", "*trace*_kfree_skb",
					     "*dev_kfree_skb*",	    "NF_DROP_REASON" };

	return matches_any(names, ARRAY_SIZE(names), frame->name);
}

/* What an interrupt happened to interrupt has nothing to do with the packet. */
static bool is_interrupt_exit(const struct call_frame *frame)
{
	return strstr(frame->name, "irq_exit") || streq(frame->name, "invoke_softirq");
}

/* Without --inline, has only those inlined functions that the drop itself lies in. */
static call_frame_list way_of(const struct trace_view *view, u32 hit)
{
	__autofree call_frame_list all = trace_view_backtrace(view, hit);
	call_frame_list frames = {};
	bool is_outside = false;

	vec_for_each(frame, &all) {
		if (is_interrupt_exit(frame))
			break;
		if (!frames.nr && is_freeing(frame))
			continue;
		if (!frame->is_inlined || !is_outside || view->options->show_inlined)
			vec_push(&frames, *frame);
		is_outside |= !frame->is_inlined;
	}
	return frames;
}

static const char *value_of(const struct trace *trace, const struct traced_call *hit,
			    enum drop_variable index)
{
	const struct variable *variable =
		&trace->variables.at[call_point(trace, hit)->first_variable + index];
	struct captured value = call_value(trace, hit, variable);
	struct short_text buffer;
	const char *text = value.kind == VALUE_STRING ?
				   value.text :
				   value_text(trace, &variable->type, value, &buffer);

	return intern(index == DROP_REASON ? skip_prefix(text, "SKB_DROP_REASON_") ?: text : text);
}

/* Returns a number that is the same for the groups of equal packets that came the same way. */
static u32 identify(struct keymap *parts, const struct drop_group *group)
{
	u32 id = NONE;

	for (int i = 0; i < DROP_LENGTH; i++)
		id = keymap_add(parts, KEY(id, KEY_PTR(group->texts[i])));
	vec_for_each(frame, &group->frames)
		id = keymap_add(parts, KEY(id, KEY_PTR(frame->name), frame->at.line));
	return id;
}

drop_list trace_drops(const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__cleanup(keymap_free) struct keymap parts = {};
	__cleanup(keymap_free) struct keymap ids = {};
	drop_list drops = {};

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *hit = &trace->calls.at[i];
		struct drop_group group = { i };
		u32 id;

		if (call_point(trace, hit)->type != KMAG_POINT_DROP || !trace_view_selects(view, i))
			continue;
		for (int index = 0; index < DROP_LENGTH; index++)
			group.texts[index] = value_of(trace, hit, index);
		group.frames = way_of(view, i);
		id = keymap_add(&ids, KEY(identify(&parts, &group)));
		if (id == drops.nr)
			vec_push(&drops, group);
		else
			vec_free(&group.frames);
		drops.at[id].packets++;
		drops.at[id].bytes += (u32)trace->values.at[hit->first_value + DROP_LENGTH].number;
	}
	return drops;
}

void drops_free(drop_list *drops)
{
	vec_for_each(group, drops)
		vec_free(&group->frames);
	vec_free(drops);
}
