// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>

#include "graph/plumbing.h"
#include "report/time-report.h"
#include "util/intern.h"

#define NAME_NO_PATH "[not hooked]"
#define NAME_NEW_TASK "[new task]"

struct row_builder {
	struct time_report *report;
	const struct graph *graph;
	u32 *holders; /* see tree_holders() */
	u32 *entries; /* for each tree node, the one at which its path enters the kernel, or NONE */
	struct keymap ids[NR_SECTIONS];
};

static bool is_system_call(const struct node *node)
{
	return !fnmatch("__*_sys_*", node->name, 0);
}

/* A path enters by its system call, or else by its first counted function. */
static u32 *find_entries(const struct call_tree *tree)
{
	u32 *entries = xcalloc(tree->nodes.nr, sizeof(*entries));

	for (u32 i = 0; i < tree->nodes.nr; i++) {
		const struct tree_node *tree_node = &tree->nodes.at[i];
		u32 above = tree_node->parent == NONE ? NONE : entries[tree_node->parent];
		bool beneath_call = above != NONE && is_system_call(tree->nodes.at[above].node);
		bool outermost = above == NONE && tree_node->calls;

		if (outermost || (!beneath_call && is_system_call(tree_node->node)))
			entries[i] = i;
		else
			entries[i] = above;
	}
	return entries;
}

/* Is time of @chain on @cpu selected? Then *@holder is its tree node, or NONE if it has no path. */
static bool find_holder(const struct row_builder *b, u32 chain, u32 cpu, u32 *holder)
{
	const struct selection *selection = b->report->view->selection;
	const struct chain *chains = b->graph->profile->chains.at;

	*holder = NONE;
	if (chain == NONE)
		return selection_has_cpu_context(selection, cpu, KMAG_TASK) &&
		       selection_has_task(selection, NULL) &&
		       !selection_narrows_functions(selection) &&
		       !selection_narrows_paths(selection);
	if (b->graph->path_node_of[chain] != NONE)
		*holder = b->holders[b->graph->path_node_of[chain]];
	return *holder != NONE &&
	       selection_has_cpu_context(selection, cpu, chains[chain].context) &&
	       selection_has_task(selection, chains[chain].task);
}

/* Find the row of @key, or add it as a copy of @blank. */
static struct time_row *row_of(struct row_builder *b, enum time_section section, struct key key,
			       struct time_row blank)
{
	u32 id = keymap_add(&b->ids[section], key);

	if (id == b->report->sections[section].nr)
		vec_push(&b->report->sections[section], blank);
	return &b->report->sections[section].at[id];
}

static struct time_row path_row(const struct row_builder *b, u32 id)
{
	const struct tree_node *tree_nodes = b->report->tree.nodes.at;

	if (id == NONE)
		return (struct time_row){ NONE, NAME_NO_PATH };
	return (struct time_row){ id, tree_nodes[id].node->name, .calls = tree_nodes[id].calls };
}

static void add_to_entry(struct row_builder *b, u32 holder, struct estimate time)
{
	u32 entry = holder == NONE ? NONE : b->entries[holder];
	const struct node *node = entry == NONE ? NULL : b->report->tree.nodes.at[entry].node;
	struct time_row *row;

	if (!node || !node->calls)
		return;
	row = row_of(b, SECTION_CALLS, KEY(KEY_PTR(node)),
		     (struct time_row){ NONE, node->name, .calls = node->calls });
	estimate_add(&row->time, time);
	row->cpu_ns += time.samples ? time.ns : 0;
}

static void add_cpu_time(struct row_builder *b, const struct cpu_time *item)
{
	struct time_row *row;
	u32 holder;

	if (!find_holder(b, item->chain, item->cpu, &holder))
		return;
	row = row_of(b, SECTION_CPU, KEY(holder), path_row(b, holder));
	estimate_add(&row->time, item->time);
	row->cpu_ns += item->time.ns;
	add_to_entry(b, holder, item->time);
}

/* Every wait ends in the scheduler, so go up to the function that asked for it. */
static u32 requester_of(const struct call_tree *tree, u32 id)
{
	while (id != NONE && is_plumbing(tree->nodes.at[id].node->name)) {
		u32 parent = tree->nodes.at[id].parent;

		if (parent == NONE || !tree->nodes.at[parent].node->module)
			break;
		id = parent;
	}
	return id;
}

static const char *waker_function(const struct graph *graph, u32 chain)
{
	const struct path_node *path_nodes = graph->path_nodes.at;
	u32 id = chain == NONE ? NONE : graph->path_node_of[chain];

	while (id != NONE && path_nodes[id].parent != NONE &&
	       is_plumbing(graph->nodes.at[path_nodes[id].node].name))
		id = path_nodes[id].parent;
	return id == NONE ? NULL : graph->nodes.at[path_nodes[id].node].name;
}

static void add_blocked(struct row_builder *b, const struct wait *wait, struct time_row blank)
{
	struct time_row *row;

	blank.end = wait->end;
	blank.waker_task = wait->waker_task;
	blank.waker_function = waker_function(b->graph, wait->waker);
	row = row_of(b, SECTION_BLOCKED,
		     KEY(KEY_PAIR(blank.tree_node, blank.end), KEY_PTR(blank.waker_task),
			 KEY_PTR(blank.waker_function)),
		     blank);
	row->time.ns += wait->blocked_ns;
	row->waits += wait->count;
	row->longest_ns = MAX(row->longest_ns, wait->longest_ns);
}

static void add_wait(struct row_builder *b, const struct wait *wait)
{
	struct time_row blank, *row;
	u32 holder;

	if (!find_holder(b, wait->chain, wait->cpu, &holder))
		return;
	add_to_entry(b, holder, (struct estimate){ wait->blocked_ns + wait->runnable_ns });
	blank = path_row(b, requester_of(&b->report->tree, holder));
	if (wait->end == KMAG_WAIT_NEW)
		blank.function = NAME_NEW_TASK;
	if (wait->blocked_ns)
		add_blocked(b, wait, blank);
	if (!wait->runnable_ns)
		return;
	row = row_of(b, SECTION_RUNNABLE, KEY(blank.tree_node, wait->end == KMAG_WAIT_NEW), blank);
	row->time.ns += wait->runnable_ns;
	row->waits += wait->count;
}

static int longest_first(const void *left, const void *right)
{
	const struct time_row *a = left, *b = right;

	return CMP(b->time.ns, a->time.ns)			 ?:
		       strcmp(a->function, b->function)		 ?:
		       CMP(a->tree_node, b->tree_node)		 ?:
		       CMP(a->end, b->end)			 ?:
		       strcmp_null(a->waker_task, b->waker_task) ?:
		       strcmp_null(a->waker_function, b->waker_function);
}

void time_report_init(struct time_report *report, const struct graph_view *view)
{
	const struct times *times = &view->graph->profile->times;
	struct row_builder b = { report, view->graph };

	*report = (struct time_report){ view };
	tree_compose(&report->tree, view);
	b.holders = tree_holders(&report->tree, view);
	b.entries = find_entries(&report->tree);
	vec_for_each(item, &times->cpu)
		add_cpu_time(&b, item);
	vec_for_each(wait, &times->waits)
		add_wait(&b, wait);
	for (int section = 0; section < NR_SECTIONS; section++) {
		vec_sort(&report->sections[section], longest_first);
		keymap_free(&b.ids[section]);
	}
	free(b.holders);
	free(b.entries);
}

void time_report_free(struct time_report *report)
{
	tree_free(&report->tree);
	for (int section = 0; section < NR_SECTIONS; section++)
		vec_free(&report->sections[section]);
}

/*
 * Return the functions that lead to @row's, the outermost first. The entry code above a system call
 * is left out, but a task's name stays. The caller frees the list.
 */
string_list time_row_callers(const struct time_report *report, const struct time_row *row)
{
	const struct tree_node *tree_nodes = report->tree.nodes.at;
	__autofree VEC(const struct node *) upwards = {};
	string_list callers = {};
	u32 nr_wanted = NONE;

	for (u32 id = row->tree_node; id != NONE; id = tree_nodes[id].parent) {
		vec_push(&upwards, tree_nodes[id].node);
		if (is_system_call(tree_nodes[id].node))
			nr_wanted = upwards.nr;
	}
	for (u32 i = upwards.nr; i-- > 1;)
		if (i < nr_wanted || !upwards.at[i]->module)
			vec_push(&callers, upwards.at[i]->name);
	return callers;
}

/* Say who ended a row's waits: "task sh", "hardirq" and the like. */
const char *time_row_waker(const struct time_row *row)
{
	return row->waker_task ? internf("task %s", row->waker_task) : kmag_wait_end_name(row->end);
}
