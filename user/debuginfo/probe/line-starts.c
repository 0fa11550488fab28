// SPDX-License-Identifier: GPL-2.0-only
/*
 * A forward data-flow analysis. Execution is "inside" the line from one of its marks until the
 * next mark of another line. The line starts at each mark of its first statement that can be
 * reached from outside.
 */
#include "debuginfo/probe/line-starts.h"

enum { INSIDE = BIT(0), OUTSIDE = BIT(1) };

/* The states that are possible around one instruction; 0 while it has not been reached. */
struct line_state {
	u8 before;
	u8 after_marks; /* the state that its last mark sets, or 0 if it has no mark */
	bool is_target; /* of a jump */
};

struct line_analysis {
	const struct control_flow *flow;
	struct line_state *states;
	index_list pending; /* instructions whose state has grown */
	index_list doubtful; /* jumps' targets that follow an instruction which may not return */
};

static u8 state_after(const struct line_analysis *analysis, u32 id)
{
	return analysis->states[id].after_marks ?: analysis->states[id].before;
}

static void reach(struct line_analysis *analysis, u32 id, u8 state)
{
	if (id == NONE || !(state & ~analysis->states[id].before))
		return;
	analysis->states[id].before |= state;
	vec_push(&analysis->pending, id);
}

static void follow(struct line_analysis *analysis, u32 id)
{
	const struct flow_node *node = &analysis->flow->nodes.at[id];

	reach(analysis, node->target, state_after(analysis, id));
	if (node->next == NEXT_MAY_RUN && analysis->states[id + 1].is_target)
		vec_push(&analysis->doubtful, id + 1);
	else if (node->next != NEXT_NEVER_RUNS)
		reach(analysis, id + 1, state_after(analysis, id));
}

/* A doubtful edge is believed only if nothing else leads to its end. */
static void spread(struct line_analysis *analysis, u32 from, u8 state)
{
	reach(analysis, from, state);
	while (analysis->pending.nr || analysis->doubtful.nr) {
		index_list *list = analysis->pending.nr ? &analysis->pending : &analysis->doubtful;
		u32 id = list->at[--list->nr];

		if (list == &analysis->pending)
			follow(analysis, id);
		else if (!analysis->states[id].before)
			reach(analysis, id, state_after(analysis, id - 1));
	}
}

static void analyse(struct line_analysis *analysis)
{
	const struct control_flow *flow = analysis->flow;
	u8 above = OUTSIDE;

	vec_for_each(node, &flow->nodes)
		if (node->target != NONE)
			analysis->states[node->target].is_target = true;
	spread(analysis, flow->entry, OUTSIDE);
	/* Code behind an indirect jump or an alternative is taken to continue the code above it. */
	for (u32 i = 0; i < flow->nodes.nr; i++) {
		const struct line_state *state = &analysis->states[i];

		if (!state->before && (state->after_marks || !flow->nodes.at[i].may_be_padding))
			spread(analysis, i, above);
		above = state_after(analysis, i) ?: above;
	}
}

/*
 * A macro's last statements often have no code, so their marks lie on the next instruction. Jumps
 * from other lines may lead there too, but they do not pass those marks.
 */
static u8 state_at_marks(const struct line_analysis *analysis, u32 id)
{
	if (id && analysis->flow->nodes.at[id - 1].next != NEXT_NEVER_RUNS &&
	    state_after(analysis, id - 1) == INSIDE)
		return INSIDE;
	return analysis->states[id].before;
}

/* Sets @follows for what runs after the instruction @start, until the line is left. */
static void mark_followers(const struct line_analysis *analysis, u32 start, bool *follows)
{
	__autofree index_list pending = {};

	vec_push(&pending, start);
	while (pending.nr) {
		u32 id = pending.at[--pending.nr];
		const struct flow_node *node = &analysis->flow->nodes.at[id];
		const u32 next[] = { node->target, node->next == NEXT_NEVER_RUNS ? NONE : id + 1 };

		for (size_t i = 0; i < ARRAY_SIZE(next); i++) {
			if (next[i] == NONE || next[i] == start || follows[next[i]] ||
			    analysis->states[id].after_marks == OUTSIDE)
				continue;
			follows[next[i]] = true;
			vec_push(&pending, next[i]);
		}
	}
}

/*
 * If a macro's code is out of line, its last marks lie where that code jumps back to, on the main
 * path. So a mark that can be reached from inside is no start if another start leads to it.
 */
static void add_unless_rejoins(const struct line_analysis *analysis, address_list *starts,
			       const index_list *mixed)
{
	const struct control_flow *flow = analysis->flow;
	__autofree bool *follows = xcalloc(flow->nodes.nr, sizeof(*follows));

	vec_for_each(start, starts)
		mark_followers(analysis, control_flow_find(flow, *start), follows);
	vec_for_each(id, mixed)
		if (!follows[*id])
			vec_push(starts, flow->nodes.at[*id].address);
}

address_list find_line_starts(const struct control_flow *flow, const mark_list *marks, u32 line)
{
	__autofree struct line_state *states = xcalloc(flow->nodes.nr, sizeof(*states));
	struct line_analysis analysis = { flow, states };
	u32 first_column = UINT32_MAX;
	__autofree index_list mixed = {}; /* reached both from outside and from inside */
	address_list starts = {};
	u8 state = 0;

	vec_for_each(mark, marks) {
		states[control_flow_find(flow, mark->address)].after_marks =
			mark->line == line ? INSIDE : OUTSIDE;
		if (mark->line == line)
			first_column = MIN(first_column, mark->column);
	}
	analyse(&analysis);

	vec_for_each(mark, marks) {
		u32 id = control_flow_find(flow, mark->address);
		bool is_first = mark->line == line && mark->column == first_column;

		if (mark == marks->at || mark->address != mark[-1].address)
			state = state_at_marks(&analysis, id);
		if (is_first && state == OUTSIDE)
			vec_push(&starts, mark->address);
		else if (is_first && state & OUTSIDE)
			vec_push(&mixed, id);
		state = mark->line == line ? INSIDE : OUTSIDE;
	}
	add_unless_rejoins(&analysis, &starts, &mixed);
	vec_free(&analysis.pending);
	vec_free(&analysis.doubtful);
	return starts;
}
