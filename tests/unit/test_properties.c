// SPDX-License-Identifier: GPL-2.0-only
/*
 * What must hold for every profile, metric and selection. The profiles are random call trees
 * with recursion, from fixed seeds. tests/cli/agreement.sh compares the outputs' files.
 */
#include "unit.h"

#include "sketch.h"

#include "graph/diff.h"
#include "graph/importance.h"
#include "layout/overview.h"
#include "report/costs.h"
#include "report/function-detail.h"
#include "report/groupings.h"
#include "util/intern.h"

#define NR_SEEDS 60
#define NR_FUNCTIONS 24
#define MAX_PATHS 70

enum kind { CALLS, SAMPLES, TIME, NR_KINDS };

struct random_path {
	u32 parent; /* or NONE */
	u32 function;
	u32 cpu;
	bool in_softirq;
	u64 calls, own_ns, ns;
	const char *text;
};

struct random_tree {
	enum kind kind;
	struct random_path paths[MAX_PATHS];
	u32 nr;
};

static const char *const selections[] = {
	"",	      "--filter net", "--function f1,f2,f3",   "--module mod", "--hide f1,f2",
	"--under f1", "--above f2",   "--under f1 --above f2", "--cpus 1",     "--context softirq",
};

static u32 below(u32 limit)
{
	return lrand48() % limit;
}

static bool has_path(const struct random_tree *tree, u32 parent, u32 function)
{
	for (u32 i = 0; i < tree->nr; i++)
		if (tree->paths[i].parent == parent && tree->paths[i].function == function)
			return true;
	return false;
}

static void grow(struct random_tree *tree, enum kind kind)
{
	*tree = (struct random_tree){ kind };
	for (u32 tries = 0; tries < MAX_PATHS; tries++) {
		u32 parent = tree->nr && below(10) ? below(tree->nr) : NONE;
		struct random_path path = {
			parent,	   below(NR_FUNCTIONS),		below(3),
			!below(4), 1 + (below(50) << below(8)), 1 + (below(999) << below(16))
		};

		if (has_path(tree, parent, path.function))
			continue;
		if (parent != NONE)
			path.in_softirq = tree->paths[parent].in_softirq;
		path.text = internf("%s>f%u",
				    parent == NONE ? "[unknown]" : tree->paths[parent].text,
				    path.function);
		tree->paths[tree->nr++] = path;
	}
	for (u32 i = tree->nr; i--;) {
		struct random_path *path = &tree->paths[i];

		path->ns += path->own_ns;
		if (path->parent != NONE)
			tree->paths[path->parent].ns += path->ns;
	}
}

static const char *sketch_of(const struct random_tree *tree)
{
	static const char *const dirs[] = { "net/ipv4", "net/core", "fs", "mm" };
	string_list parts = {};

	vec_push(&parts, tree->kind == SAMPLES ? "#chains; #sampled" : "#chains");
	for (u32 i = 0; i < NR_FUNCTIONS; i++)
		vec_push(&parts, internf("f%u in:%s/%u.c of:%s", i, dirs[i % 4], i % 3,
					 i % 5 ? "vmlinux" : "mod"));
	for (const struct random_path *path = tree->paths; path < tree->paths + tree->nr; path++)
		vec_push(&parts,
			 internf("%s %s cpu%u %" PRIu64 "%s", path->text,
				 path->in_softirq ? "softirq" : "task", path->cpu, path->calls,
				 tree->kind == TIME ? internf(" ns:%" PRIu64, path->ns) : ""));
	return join_items(&parts, ";");
}

typedef void check_fn(const struct graph_view *view, const struct random_tree *tree,
		      const char *selection);

/* The case that is being checked, and NULL once all have passed. */
static const char *current;

static int name_failed_case(void **state)
{
	if (current)
		print_error("failed with %s\n", current);
	return 0;
}

static void check_all(check_fn *check)
{
	u32 nr_checked = 0, nr = 0;

	for (u32 seed = 0; seed < NR_SEEDS * NR_KINDS; seed++) {
		struct random_tree tree;
		const char *sketch;

		srand48(seed);
		grow(&tree, seed % NR_KINDS);
		sketch = sketch_of(&tree);
		for (size_t i = 0; i < ARRAY_SIZE(selections); i++, nr++) {
			struct scene scene;

			if (!scene_open(&scene, sketch,
					internf("%s --weight %s", selections[i],
						tree.kind == TIME ? "time" : "calls"))) {
				current = internf("seed %u, selection \"%s\"", seed, selections[i]);
				check(&scene.view, &tree, selections[i]);
				nr_checked++;
			}
			scene_close(&scene);
		}
	}
	current = NULL;
	/* Some selections are empty, as when f1 never leads to f2. */
	assert_true(nr_checked > nr * 3 / 4);
}

static bool is_at_or_beneath(const struct random_tree *tree, u32 id, u32 function)
{
	for (; id != NONE; id = tree->paths[id].parent)
		if (tree->paths[id].function == function)
			return true;
	return false;
}

/* The weight of a function by its definition, path by path. */
static u64 true_weight(const struct random_tree *tree, u32 function, const char *selection)
{
	u64 weight = 0;

	for (u32 i = 0; i < tree->nr; i++) {
		const struct random_path *path = &tree->paths[i];

		if ((strstr(selection, "--cpus") && path->cpu != 1) ||
		    (strstr(selection, "--context") && !path->in_softirq))
			continue;
		if (tree->kind == CALLS ? path->function == function :
					  is_at_or_beneath(tree, i, function))
			weight += tree->kind == TIME ? path->own_ns : path->calls;
	}
	return weight;
}

static void check_weights(const struct graph_view *view, const struct random_tree *tree,
			  const char *selection)
{
	if (selection_narrows_paths(view->selection))
		return;
	vec_for_each(node, &view->graph->nodes)
		if (*node->name == 'f')
			assert_int_equal(node_weight(view, node),
					 true_weight(tree, strtoul(node->name + 1, NULL, 10),
						     selection));
}

static void a_function_has_its_true_weight(void **state)
{
	check_all(check_weights);
}

static u64 column_sum(const struct graph_view *view, const char *by, u32 column)
{
	const struct grouping *grouping = groupings;
	struct table table;
	u64 sum = 0;

	while (!streq(grouping->name, by))
		grouping++;
	report_build(&table, view, grouping);
	vec_for_each(row, &table.rows)
		sum += row->cells[column].number;
	vec_free(&table.rows);
	return sum;
}

static void check_groups(const struct graph_view *view, const struct random_tree *tree,
			 const char *selection)
{
	struct overview overview;

	for (const struct grouping *by = groupings; by->name; by++) {
		struct table table;

		report_build(&table, view, by);
		vec_for_each(row, &table.rows)
			assert_true(row->cells[0].number <= view->weights.total);
		vec_free(&table.rows);
	}
	if (!overview_compose(&overview, view, "/")) {
		vec_for_each(part, &overview.graph.nodes)
			assert_true(node_weight(&overview.view, part) <= view->weights.total);
		vec_for_each(edge, &overview.graph.edges)
			assert_true(edge_weight(&overview.view, edge) <= view->weights.total);
	}
	overview_free(&overview);
}

static void no_group_exceeds_the_total(void **state)
{
	check_all(check_groups);
}

static void check_partitions(const struct graph_view *view, const struct random_tree *tree,
			     const char *selection)
{
	enum { SELF_COLUMN = 7 };
	bool has_all = !selection_narrows_functions(view->selection) && !view->selection->hide.nr;
	u64 selected = column_sum(view, "cpu", 0);

	if (has_all)
		assert_int_equal(selected, view->weights.total);
	assert_int_equal(column_sum(view, "context", 0), selected);
	if (tree->kind == CALLS) {
		assert_int_equal(column_sum(view, "function", 0), selected);
		assert_int_equal(column_sum(view, "file", 0), selected);
		assert_int_equal(column_sum(view, "dir", 0), selected);
		assert_int_equal(column_sum(view, "module", 0), selected);
	} else if (has_all && !view->selection->above.nr) {
		assert_int_equal(column_sum(view, "function", SELF_COLUMN), selected);
	}
}

static void partitions_add_up_to_the_total(void **state)
{
	check_all(check_partitions);
}

/* A function's number as a reader of an export or a flame graph would add it up. */
static u64 weight_in_costs(const struct costs *costs, const struct node *node)
{
	const struct tree_node *tree_nodes = costs->tree.nodes.at;
	bool per_stack = metric_is_per_stack(costs->metrics[costs->chosen]);
	u64 weight = 0;

	for (u32 i = 0; i < costs->tree.nodes.nr; i++) {
		u32 at = i;

		while (per_stack && at != NONE && tree_nodes[at].node != node)
			at = tree_nodes[at].parent;
		assert_int_equal(costs->of[i].inclusive[costs->chosen], tree_nodes[i].inclusive);
		if (at != NONE && tree_nodes[at].node == node)
			weight += costs->of[i].self[costs->chosen];
	}
	return weight;
}

static void check_views(const struct graph_view *view, const struct random_tree *tree,
			const char *selection)
{
	__autofree index_list listed = graph_view_listed(view);
	struct costs costs;

	costs_compose(&costs, view);
	vec_for_each(id, &listed) {
		const struct node *node = &view->graph->nodes.at[*id];
		struct detail detail;

		/* Above a function, a tree counts only the calls of that function. */
		if (tree->kind != CALLS || !view->selection->above.nr)
			assert_int_equal(weight_in_costs(&costs, node), node_weight(view, node));
		assert_true(detail_compose(&detail, view, node->name, NULL));
		assert_int_equal(detail.weight, node_weight(view, node));
		assert_int_equal(detail.by_context[KMAG_TASK] + detail.by_context[KMAG_SOFTIRQ],
				 detail.weight);
		vec_free(&detail.by_cpu);
		vec_free(&detail.callers);
		vec_free(&detail.callees);
	}
	costs_free(&costs);
}

static void trees_and_details_have_the_weights_of_the_table(void **state)
{
	check_all(check_views);
}

static void check_diff(const struct graph_view *view, const struct random_tree *tree,
		       const char *selection)
{
	struct graph_diff diff;
	struct call_tree flame;

	graph_diff_init(&diff, view, view, true);
	for (const struct grouping *by = diff_groupings; by->name; by++) {
		struct table table;

		report_build(&table, &diff.view, by);
		assert_int_equal(table.rows.nr, 0);
	}
	for (u32 i = 0; i < diff.graph.edges.nr; i++)
		assert_false(diff.view.edges[i].shown);
	tree_compose(&flame, &diff.view);
	vec_for_each(frame, &flame.nodes)
		assert_int_equal(frame->inclusive, frame->inclusive_before);
	tree_free(&flame);
	graph_diff_free(&diff);
}

static void a_diff_with_itself_is_empty(void **state)
{
	check_all(check_diff);
}

static bool is_drawn(const struct picture *picture, u32 id)
{
	vec_for_each(drawn, &picture->nodes)
		if (*drawn == id)
			return true;
	return false;
}

static bool is_drawn_edge(const struct picture *picture, const struct graph_edge *edge)
{
	vec_for_each(drawn, &picture->edges)
		if (drawn->edge == edge)
			return true;
	return false;
}

/* For samples and time that is the function's own weight. */
static u64 leads_to(const struct graph_view *view, const struct node *node)
{
	return metric_is_per_stack(view->weights.metric) ? node_weight(view, node) :
							   node->inclusive;
}

static bool leads_to_drawn(const struct picture *picture, u32 id)
{
	vec_for_each(drawn, &picture->edges)
		if (drawn->from == id)
			return true;
	return false;
}

static void check_picture(const struct graph_view *view, const struct random_tree *tree,
			  const char *selection)
{
	const struct graph *graph = view->graph;
	struct picture picture;
	u64 lightest = UINT64_MAX;

	/* A picture of calls names the helpers that it folds. These profiles have hardly any. */
	if (selection_narrows_paths(view->selection))
		return;
	picture_compose(&picture, view, 8);
	vec_for_each(id, &picture.nodes)
		if (view->nodes[*id].listed && !leads_to_drawn(&picture, *id))
			lightest = MIN(lightest, leads_to(view, &graph->nodes.at[*id]));
	for (u32 i = 0; !picture.folded.nr && i < graph->nodes.nr; i++)
		if (view->nodes[i].listed && !is_drawn(&picture, i))
			assert_true(view->weights.nodes[i] <= lightest);
	vec_for_each(edge, &graph->edges)
		if (edge_marks(view, edge)->shown && is_drawn(&picture, edge->from) &&
		    is_drawn(&picture, edge->to) && !is_drawn_edge(&picture, edge))
			assert_true(edge_weight(view, edge) <= lightest);
	picture_free(&picture);
}

static void a_picture_cuts_only_what_weighs_less(void **state)
{
	check_all(check_picture);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(a_function_has_its_true_weight, name_failed_case),
		cmocka_unit_test_teardown(no_group_exceeds_the_total, name_failed_case),
		cmocka_unit_test_teardown(partitions_add_up_to_the_total, name_failed_case),
		cmocka_unit_test_teardown(trees_and_details_have_the_weights_of_the_table,
					  name_failed_case),
		cmocka_unit_test_teardown(a_diff_with_itself_is_empty, name_failed_case),
		cmocka_unit_test_teardown(a_picture_cuts_only_what_weighs_less, name_failed_case),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
