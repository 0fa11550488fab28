// SPDX-License-Identifier: GPL-2.0-only
/*
 * The rings hold only the latest system calls, but the chains count those of the whole recording.
 * So a path is judged by its count there, less the calls that this system call made on it.
 */
#include "graph/plumbing.h"
#include "model/errno-results.h"
#include "trace/trace-text.h"
#include "trace/unusual.h"
#include "util/intern.h"

/* A path is rare if it was called less often than once in this many of the other system calls. */
#define RARE 100

const char *const spent_names[] = { "asleep", "preempted", "interrupted", "running" };

struct comparer {
	const struct trace_view *view;
	const struct traced_call *calls;
	struct unusual *out;
	index_list tree; /* the system call and the calls beneath it, in order */
	u32 *path_of; /* for each chain: chains with the same functions share a path */
	u64 *elsewhere; /* for each path */

	/* For each call of the trace, but set only in @tree: */
	u32 *size; /* the calls at and beneath it */
	u32 *heaviest; /* its child with the most time, or 0 */
	bool *is_interrupt;
};

static bool is_mark(const struct comparer *c, u32 id)
{
	return call_point(c->view->trace, &c->calls[id])->is_mark;
}

static bool is_timed_syscall(const struct trace *trace, const struct traced_call *call)
{
	return !call->bound && point_syscall(call_point(trace, call));
}

/* Returns the system call of the trigger, or with a selection or no trigger the longest; or NONE. */
u32 unusual_syscall(const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	u32 longest = NONE;

	if (view->profile->flight.has_trigger && !view->caption.selection)
		return view->flight->syscall;
	for (u32 i = 0; i < trace->calls.nr; i++)
		if (view->shown[i] && is_timed_syscall(trace, &trace->calls.at[i]) &&
		    (longest == NONE ||
		     trace->calls.at[i].took_ns > trace->calls.at[longest].took_ns))
			longest = i;
	return longest;
}

static void find_tree(struct comparer *c)
{
	const struct traced_call *calls = c->calls;
	u32 root = c->out->syscall;

	for (u32 i = root; i < c->view->trace->calls.nr; i++) {
		u32 parent = calls[i].parent;

		if (i != root && (parent == NONE || !c->size[parent]))
			continue;
		c->size[i] = 1;
		c->is_interrupt[i] = calls[i].context != KMAG_TASK ||
				     (i != root && c->is_interrupt[parent]);
		vec_push(&c->tree, i);
	}
	vec_for_each(id, &c->tree)
		c->size[*id] = !is_mark(c, *id);
	for (u32 i = c->tree.nr; i-- > 1;) {
		u32 id = c->tree.at[i], *heaviest = &c->heaviest[calls[id].parent];

		c->size[calls[id].parent] += c->size[id];
		if (!c->is_interrupt[id] && trace_view_lists(c->view, id) &&
		    (!*heaviest || calls[id].took_ns >= calls[*heaviest].took_ns))
			*heaviest = id;
	}
}

static void count_elsewhere(struct comparer *c)
{
	const struct profile *profile = c->view->profile;
	u32 function = call_point(c->view->trace, &c->calls[c->out->syscall])->function;
	__cleanup(keymap_free) struct keymap ids = {};

	for (u32 i = 0; i < profile->chains.nr; i++) {
		const struct chain *chain = &profile->chains.at[i];
		u64 calls = cpu_map_sum(&profile->chain_calls.at[i]);

		c->path_of[i] = keymap_add(
			&ids, KEY(chain->parent == NONE ? NONE : c->path_of[chain->parent],
				  chain->callee));
		c->elsewhere[c->path_of[i]] += calls;
		c->out->nr_others += chain->callee == function ? calls : 0;
	}
	c->out->nr_others -= c->out->nr_others > 0;
	vec_for_each(id, &c->tree) {
		u32 chain = c->view->flight->chains.at[*id];

		if (chain != NONE && !c->calls[*id].began_earlier)
			c->elsewhere[c->path_of[chain]] -= c->elsewhere[c->path_of[chain]] > 0;
	}
}

static void time_others(struct comparer *c)
{
	const struct traced_call *own = &c->calls[c->out->syscall];
	__autofree VEC(u64) times = {};

	vec_for_each(call, &c->view->trace->calls)
		if (call != own && call->point == own->point && !call->bound)
			vec_push(&times, call->took_ns);
	vec_sort(&times, u64_cmp);
	c->out->nr_timed = times.nr;
	c->out->median_ns = times.nr ? times.at[(times.nr - 1) / 2] : 0;
}

/* Spells the calls from @outer down to @inner. */
static const char *path_text(const struct comparer *c, u32 outer, u32 inner)
{
	__autofree string_list names = {};

	for (u32 id = inner; id != c->calls[outer].parent; id = c->calls[id].parent)
		if (!trace_view_continues(c->view, &c->calls[id]) || id == outer)
			vec_push(&names, trace_view_call_name(c->view, id));
	for (u32 i = 0; i < names.nr / 2; i++) {
		const char *name = names.at[i];

		names.at[i] = names.at[names.nr - 1 - i];
		names.at[names.nr - 1 - i] = name;
	}
	return join(&names, " > ");
}

/* Follows @id down for as long as one call has most of the time. */
static u32 find_bottom(const struct comparer *c, u32 id)
{
	while (c->heaviest[id] && c->calls[c->heaviest[id]].took_ns > c->calls[id].took_ns / 2)
		id = c->heaviest[id];
	return id;
}

static int path_cmp(const void *left, const void *right)
{
	const struct rare_path *a = left, *b = right;

	return CMP(b->ns, a->ns) ?: strcmp(a->path, b->path);
}

static void add_rare_call(struct comparer *c, u32 index, u32 id, u64 elsewhere)
{
	const struct traced_call *call = &c->calls[id];
	struct rare_path *path;

	if (index == c->out->paths.nr)
		vec_push(&c->out->paths, { .bound = call->bound, .elsewhere = elsewhere });
	path = &c->out->paths.at[index];
	/* The longest call so far names the path. */
	if (call->took_ns >= path->ns)
		path->path = path_text(c, call->parent, find_bottom(c, id));
	path->ns += call->took_ns;
	path->calls += c->size[id];
	if (path->bound != call->bound)
		path->bound = BOUND_UNKNOWN;
}

static void find_rare_paths(struct comparer *c)
{
	__autofree bool *is_rare = xcalloc(c->view->trace->calls.nr, sizeof(*is_rare));
	__cleanup(keymap_free) struct keymap ids = {};

	for (u32 i = 1; c->out->nr_others && i < c->tree.nr; i++) {
		u32 id = c->tree.at[i], chain = c->view->flight->chains.at[id], path;

		is_rare[id] = is_rare[c->calls[id].parent];
		if (is_rare[id] || chain == NONE || c->is_interrupt[id] || c->view->folded[id] ||
		    c->calls[id].began_earlier)
			continue;
		path = c->path_of[chain];
		is_rare[id] = c->elsewhere[path] <= (c->out->nr_others - 1) / RARE;
		if (is_rare[id])
			add_rare_call(c, keymap_add(&ids, KEY(path)), id, c->elsewhere[path]);
	}
	vec_sort(&c->out->paths, path_cmp);
}

/* What a task sleeps for is told by the innermost function that is no part of sleeping. */
static const char *sleep_text(const struct comparer *c, u32 mark)
{
	u32 inner = c->calls[mark].parent, outer = inner;

	while (outer != c->out->syscall && is_plumbing(trace_view_call_name(c->view, outer)))
		outer = c->calls[outer].parent;
	return path_text(c, outer, inner);
}

static void add_share(struct comparer *c, struct keymap *ids, struct time_share share)
{
	u32 index;

	if (!share.ns)
		return;
	index = keymap_add(ids, KEY(share.how, KEY_PTR(share.where)));
	if (index == c->out->shares.nr)
		vec_push(&c->out->shares, share);
	else
		c->out->shares.at[index].ns += share.ns;
}

/* The time from a call's start to the next one's is the former's, or that of its callers. */
static struct time_share running_share(const struct comparer *c, u32 id, u64 ns)
{
	if (c->is_interrupt[id])
		return (struct time_share){ SPENT_INTERRUPTED, NULL, ns };
	while (id != c->out->syscall && (is_mark(c, id) || c->view->folded[id]))
		id = c->calls[id].parent;
	return (struct time_share){ SPENT_RUNNING, trace_view_call_name(c->view, id), ns };
}

static int share_cmp(const void *left, const void *right)
{
	const struct time_share *a = left, *b = right;

	return CMP(b->ns, a->ns) ?: CMP(a->how, b->how) ?: strcmp_null(a->where, b->where);
}

static void divide_time(struct comparer *c)
{
	const struct traced_call *syscall = &c->calls[c->out->syscall];
	u64 now = syscall->ns, end = syscall->ns + syscall->took_ns;
	__cleanup(keymap_free) struct keymap ids = {};

	for (u32 i = 0; i < c->tree.nr; i++) {
		u32 id = c->tree.at[i];
		u64 next = i + 1 < c->tree.nr ? MIN(c->calls[c->tree.at[i + 1]].ns, end) : end;
		u64 woken = MIN(c->calls[id].ns + c->calls[id].took_ns, end);

		if (is_mark(c, id) && woken > now) {
			bool sleeps = streq(trace_view_call_name(c->view, id), MARK_ASLEEP);

			add_share(c, &ids,
				  (struct time_share){ sleeps ? SPENT_ASLEEP : SPENT_PREEMPTED,
						       sleep_text(c, id), woken - now });
			now = woken;
		}
		if (next > now) {
			add_share(c, &ids, running_share(c, id, next - now));
			now = next;
		}
	}
	vec_sort(&c->out->shares, share_cmp);
}

/* unusual_syscall() must find one in @view. */
void unusual_init(struct unusual *unusual, const struct trace_view *view)
{
	u32 nr = view->trace->calls.nr;
	struct comparer c = { view,
			      view->trace->calls.at,
			      unusual,
			      .path_of = xcalloc(view->profile->chains.nr, sizeof(*c.path_of)),
			      .elsewhere = xcalloc(view->profile->chains.nr, sizeof(*c.elsewhere)),
			      .size = xcalloc(nr, sizeof(*c.size)),
			      .heaviest = xcalloc(nr, sizeof(*c.heaviest)),
			      .is_interrupt = xcalloc(nr, sizeof(*c.is_interrupt)) };

	*unusual = (struct unusual){ unusual_syscall(view) };
	find_tree(&c);
	count_elsewhere(&c);
	time_others(&c);
	find_rare_paths(&c);
	divide_time(&c);

	vec_free(&c.tree);
	free(c.elsewhere);
	free(c.path_of);
	free(c.size);
	free(c.heaviest);
	free(c.is_interrupt);
}

void unusual_free(struct unusual *unusual)
{
	vec_free(&unusual->paths);
	vec_free(&unusual->shares);
}

void tabulate_unusual(struct table *table, const struct trace_view *view)
{
	static const struct column columns[] = {
		{ "part" },
		{ "ns", COLUMN_NUMBER },
		{ "bound" },
		{ "calls", COLUMN_COUNT },
		{ "elsewhere", COLUMN_COUNT },
		{ "path" },
		{},
	};
	__cleanup(unusual_free) struct unusual unusual;

	unusual_init(&unusual, view);
	*table = (struct table){ columns };
	vec_for_each(path, &unusual.paths)
		vec_push(&table->rows,
			 { .cells = { text_cell("rare"),
				      { path->bound != BOUND_UNKNOWN, .number = path->ns },
				      text_cell(bound_names[path->bound]),
				      number_cell(path->calls),
				      number_cell(path->elsewhere),
				      text_cell(path->path) } });
	vec_for_each(share, &unusual.shares)
		vec_push(&table->rows,
			 { .cells = { text_cell(spent_names[share->how]),
				      number_cell(share->ns), [5] = text_cell(share->where) } });
}
