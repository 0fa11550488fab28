// SPDX-License-Identifier: GPL-2.0-only
/* The Callgrind format, of valgrind's cl-format.html. Readers add up repeated entries. */
#include "render/export/exporters.h"
#include "util/intern.h"

/*
 * Readers add up all calls of a function for its inclusive cost, which counts a recursion twice.
 * So, as valgrind does, give each level of a recursion a name of its own: f, f'2, f'3.
 */
struct callgrind_function {
	const struct node *node;
	u32 level; /* 1 if no function outside it has the same node */
};

/* The sum of all paths that end in one call, or of all roots in one function. */
struct callgrind_entry {
	struct callgrind_function caller, callee;
	u32 line;
	u64 calls;
	struct cost cost;
};

typedef VEC(struct callgrind_entry) entry_list;

struct callgrind_writer {
	FILE *out;
	const struct costs *costs;
	struct keymap objects, files, functions;
};

/* Returns the level of each tree node. The caller frees them. */
static u32 *recursion_levels(const struct call_tree *tree)
{
	u32 *levels = xcalloc(tree->nodes.nr, sizeof(*levels));

	for (u32 i = 0; i < tree->nodes.nr; i++) {
		u32 outer = tree->nodes.at[i].parent;

		while (outer != NONE && tree->nodes.at[outer].node != tree->nodes.at[i].node)
			outer = tree->nodes.at[outer].parent;
		levels[i] = outer == NONE ? 1 : levels[outer] + 1;
	}
	return levels;
}

/*
 * A function that is called somewhere has only those calls for its inclusive cost. Where it is a
 * root too, give that root a caller.
 */
static void call_roots(entry_list *entries)
{
	static const struct node all = { .name = ALL_STACKS };
	__cleanup(keymap_free) struct keymap called = {};

	vec_for_each(entry, entries)
		if (entry->caller.node && entry->callee.level == 1)
			keymap_add(&called, KEY(KEY_PTR(entry->callee.node)));
	vec_for_each(entry, entries)
		if (!entry->caller.node &&
		    keymap_find(&called, KEY(KEY_PTR(entry->callee.node))) != NONE)
			entry->caller = (struct callgrind_function){ &all, 1 };
}

static entry_list gather(const struct costs *costs)
{
	const struct tree_node *tree_nodes = costs->tree.nodes.at;
	__autofree u32 *levels = recursion_levels(&costs->tree);
	struct keymap ids = {};
	entry_list entries = {};

	for (u32 i = 0; i < costs->tree.nodes.nr; i++) {
		struct callgrind_entry key = { .callee = { tree_nodes[i].node, levels[i] } },
				       *entry;
		u32 parent = tree_nodes[i].parent, id;

		if (tree_nodes[i].handoffs)
			continue;
		if (parent != NONE) {
			key.caller = (struct callgrind_function){ tree_nodes[parent].node,
								  levels[parent] };
			key.line = costs_call_line(costs, &tree_nodes[i]);
		}
		id = keymap_add(&ids,
				KEY(KEY_PTR(key.caller.node), KEY_PTR(key.callee.node),
				    KEY_PAIR(key.caller.level << 16 | key.callee.level, key.line)));
		if (id >= entries.nr)
			vec_push(&entries, key);
		entry = &entries.at[id];
		entry->calls += metric_is_per_stack(costs->metrics[MEASURE_COUNT]) ?
					tree_nodes[i].inclusive :
					tree_nodes[i].calls;
		for (int m = 0; m < MAX_MEASURES; m++) {
			entry->cost.self[m] += costs->of[i].self[m];
			entry->cost.inclusive[m] += costs->of[i].inclusive[m];
		}
	}
	keymap_free(&ids);
	if (costs->view->graph->path_nodes.nr)
		call_roots(&entries);
	return entries;
}

/*
 * Write "(ID) NAME" the first time, and then "(ID)". With an ID, a name may start with a
 * bracket.
 */
static void put_name(struct callgrind_writer *w, const char *key, struct keymap *ids,
		     const char *name)
{
	u32 nr = ids->keys.nr, id = keymap_add(ids, KEY(KEY_PTR(name)));

	fprintf(w->out, "%s=(%u)", key, id + 1);
	if (id == nr)
		fprintf(w->out, " %s", name ?: "???");
	fputc('\n', w->out);
}

static void put_function(struct callgrind_writer *w, struct callgrind_function function,
			 bool is_called)
{
	const struct node *node = function.node;

	put_name(w, is_called ? "cob" : "ob", &w->objects, node->module);
	put_name(w, is_called ? "cfi" : "fl", &w->files, node->defined.file);
	put_name(w, is_called ? "cfn" : "fn", &w->functions,
		 function.level > 1 ? internf("%s'%u", node->name, function.level) : node->name);
}

/* Viewers sort by the first event, so that is the chosen weight. */
static enum measure nth_measure(const struct costs *costs, u32 nth)
{
	return (costs->chosen + nth) % costs->nr_measures;
}

/* Write the rest of a line. */
static void put_cost(struct callgrind_writer *w, const u64 *cost)
{
	for (u32 i = 0; i < w->costs->nr_measures; i++)
		fprintf(w->out, " %" PRIu64, cost[nth_measure(w->costs, i)]);
	fputc('\n', w->out);
}

static void put_entry(struct callgrind_writer *w, const struct callgrind_entry *entry)
{
	fputc('\n', w->out);
	put_function(w, entry->callee, false);
	fprintf(w->out, "%u", entry->callee.node->defined.line);
	put_cost(w, entry->cost.self);
	if (!entry->caller.node)
		return;
	put_function(w, entry->caller, false);
	put_function(w, entry->callee, true);
	/*
	 * An uncounted function ran at least once. After calls=0, the cost would go to the
	 * caller.
	 */
	fprintf(w->out, "calls=%" PRIu64 " %u\n%u", entry->calls ?: 1,
		entry->callee.node->defined.line, entry->line ?: entry->caller.node->defined.line);
	put_cost(w, entry->cost.inclusive);
}

void render_callgrind(FILE *out, const struct costs *costs)
{
	entry_list entries = gather(costs);
	struct callgrind_writer w = { out, costs };

	fputs("# callgrind format\nversion: 1\ncreator: kmag\n", out);
	vec_for_each(comment, &costs->comments)
		fprintf(out, "desc: Recording: %s\n", *comment);
	fputs("positions: line\nevents:", out);
	for (u32 i = 0; i < costs->nr_measures; i++)
		fprintf(out, " %s", costs->metrics[nth_measure(costs, i)]->title);
	fputs("\nsummary:", out);
	put_cost(&w, costs->total);
	vec_for_each(entry, &entries)
		put_entry(&w, entry);
	fputs("\ntotals:", out);
	put_cost(&w, costs->total);

	keymap_free(&w.objects);
	keymap_free(&w.files);
	keymap_free(&w.functions);
	vec_free(&entries);
}
