// SPDX-License-Identifier: GPL-2.0-only
/* The Callgrind format, of valgrind's cl-format.html. Readers add up repeated entries. */
#include "render/export/exporters.h"

/* The sum of all paths that end in one call, or of all roots in one function. */
struct callgrind_entry {
	const struct node *caller, *node;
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

static entry_list gather(const struct costs *costs)
{
	const struct tree_node *tree_nodes = costs->tree.nodes.at;
	struct keymap ids = {};
	entry_list entries = {};

	for (u32 i = 0; i < costs->tree.nodes.nr; i++) {
		struct callgrind_entry key = { .node = tree_nodes[i].node }, *entry;
		u32 id;

		if (tree_nodes[i].handoffs)
			continue;
		if (tree_nodes[i].parent != NONE) {
			key.caller = tree_nodes[tree_nodes[i].parent].node;
			key.line = costs_call_line(costs, &tree_nodes[i]);
		}
		id = keymap_add(&ids, KEY(KEY_PTR(key.caller), KEY_PTR(key.node), key.line));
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

static void put_function(struct callgrind_writer *w, const struct node *node, bool is_called)
{
	put_name(w, is_called ? "cob" : "ob", &w->objects, node->module);
	put_name(w, is_called ? "cfi" : "fl", &w->files, node->defined.file);
	put_name(w, is_called ? "cfn" : "fn", &w->functions, node->name);
}

/* Write the rest of a line. */
static void put_cost(struct callgrind_writer *w, const u64 *cost)
{
	for (u32 m = 0; m < w->costs->nr_measures; m++)
		fprintf(w->out, " %" PRIu64, cost[m]);
	fputc('\n', w->out);
}

static void put_entry(struct callgrind_writer *w, const struct callgrind_entry *entry)
{
	fputc('\n', w->out);
	put_function(w, entry->node, false);
	fprintf(w->out, "%u", entry->node->defined.line);
	put_cost(w, entry->cost.self);
	if (!entry->caller)
		return;
	put_function(w, entry->caller, false);
	put_function(w, entry->node, true);
	/*
	 * An uncounted function ran at least once. After calls=0, the cost would go to the
	 * caller.
	 */
	fprintf(w->out, "calls=%" PRIu64 " %u\n%u", entry->calls ?: 1, entry->node->defined.line,
		entry->line ?: entry->caller->defined.line);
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
	for (u32 m = 0; m < costs->nr_measures; m++)
		fprintf(out, " %s", costs->metrics[m]->title);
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
