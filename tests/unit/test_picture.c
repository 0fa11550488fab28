// SPDX-License-Identifier: GPL-2.0-only
/* Tests the section "What is left out" of docs/true-graph.md. sketch.h explains the inputs. */
#include "unit.h"

#include "sketch.h"

#include "layout/picture.h"
#include "util/intern.h"

struct drawing {
	const char *nodes, *folded; /* in their order */
	const char *
		/* "a>b" is a call, "a..b" or "a..b 7" a residual edge, "a=>b 3" a hand-off */
		edges;
	u32 nr_candidates, nr_faint;
};

static const char *names_of(const struct graph *graph, const index_list *nodes)
{
	string_list names = {};

	vec_for_each(id, nodes)
		vec_push(&names, graph->nodes.at[*id].name);
	return join_items(&names, " ");
}

static const char *drawn_edge_text(const struct graph *graph, const struct drawn_edge *edge)
{
	const char *from = graph->nodes.at[edge->from].name, *to = graph->nodes.at[edge->to].name;

	if (edge->handoffs && !edge->weight)
		return internf("%s=>%s %" PRIu64, from, to, edge->handoffs);
	if (!edge->edge && edge->weight)
		return internf("%s..%s %" PRIu64, from, to, edge->weight);
	return internf("%s%s%s", from, edge->edge ? ">" : "..", to);
}

static u32 times_drawn(const struct picture *picture, u32 node)
{
	u32 times = 0;

	vec_for_each(id, &picture->nodes)
		times += *id == node;
	return times;
}

/* Also checks that the picture keeps to its budget, and has both ends of each edge. */
static struct drawing drawn(const char *sketch, const char *options, u32 budget)
{
	string_list edges = {};
	struct picture picture;
	struct drawing drawing;
	struct scene scene;

	assert_int_equal(scene_open(&scene, sketch, options), 0);
	picture_compose(&picture, &scene.view, budget);
	assert_in_range(picture.nodes.nr, 0, MIN(budget, picture.nr_candidates));
	vec_for_each(edge, &picture.edges) {
		assert_int_equal(times_drawn(&picture, edge->from), 1);
		assert_int_equal(times_drawn(&picture, edge->to), 1);
		vec_push(&edges, drawn_edge_text(&scene.graph, edge));
	}
	drawing = (struct drawing){ names_of(&scene.graph, &picture.nodes),
				    names_of(&scene.graph, &picture.folded),
				    join_items(&edges, "; "), picture.nr_candidates,
				    picture.nr_faint };
	picture_free(&picture);
	scene_close(&scene);
	return drawing;
}

#define assert_nodes(sketch, options, budget, expected) \
	assert_string_equal(drawn(sketch, options, budget).nodes, expected)
#define assert_folded(sketch, options, budget, expected) \
	assert_string_equal(drawn(sketch, options, budget).folded, expected)
#define assert_edges(sketch, options, budget, expected) \
	assert_items(drawn(sketch, options, budget).edges, expected)

/* The calls that each function leads to: sys 157, a 101, b 100, c 56, d 6. */
static const char tree[] = "sys>c 50; c>d 6; sys>a 1; a>b 100";

static void what_fits_is_drawn_whole(void **state)
{
	assert_nodes(tree, "", 5, "sys a b c d");
	assert_edges(tree, "", 5, "sys>a; a>b; sys>c; c>d");
	assert_edges(tree, "", ALL_NODES, "sys>a; a>b; sys>c; c>d");
	assert_edges(tree, "--function c", 3, "sys>c; c>d");
	assert_edges(tree, "--min-calls 50", 4, "sys>c; a>b");
	assert_edges("r>a 9; a>a 2; a>b 5; b>a 1", "", 3, "r>a; a>a; a>b; b>a");
}

static void functions_rank_by_the_calls_they_lead_to(void **state)
{
	assert_nodes(tree, "", 4, "sys a b c");
	assert_nodes(tree, "", 3, "sys a b");
	assert_edges(tree, "", 3, "sys>a; a>b");
	assert_nodes(tree, "", 1, "sys");
	assert_nodes("#chains; sys>c 50; sys>c>d 6; sys>a 1; sys>a>b 100", "", 3, "sys a b");
}

static void ties_go_by_name(void **state)
{
	assert_nodes("r>c 5; r>a 5; r>b 5", "", 3, "r a b");
	assert_nodes("r>b 5; r>a 5; r>c 5", "", 3, "r a b");
}

static void candidates_are_what_the_selection_holds(void **state)
{
	assert_int_equal(drawn(tree, "", 2).nr_candidates, 5);
	assert_int_equal(drawn(tree, "--function d", 9).nr_candidates, 2);
	assert_int_equal(drawn(tree, "--hide a", 9).nr_candidates, 4);
	assert_nodes(tree, "--function b,d --inside", 9, "b d");
	assert_edges(tree, "--function b,d --inside", 9, "");
}

static const char helpers[] = "sys>a 10; a>_raw_spin_lock 1000; a>b 5; sys>kfree 500; a>kfree 1";

static void helpers_are_folded_if_room_is_short(void **state)
{
	assert_folded(helpers, "", 5, "");
	assert_folded(helpers, "", 4, "kfree _raw_spin_lock");
	assert_edges(helpers, "", 4, "sys>a; a>b");
	assert_folded(helpers, "--function sys", 2, "kfree");
	assert_folded("r>a 1; r>crc 9; crc in:lib/crc.c", "", 2, "crc");
}

static void a_function_with_many_callers_is_a_helper(void **state)
{
	const char *busy = "h>x 1; h>y 1; h>z 1";

	assert_folded(repeated("f%>h 1;", 11), "", 5, "");
	assert_folded(repeated("f%>h 1;", 12), "", 5, "h");
	assert_folded(internf("%s%s", repeated("f%>h 1;", 99), busy), "", 5, "");
	assert_folded(internf("%s%s", repeated("f%>h 1;", 100), busy), "", 5, "h");
}

static void helpers_that_were_asked_for_stay(void **state)
{
	assert_nodes(helpers, "--function _raw*,kfree", 3, "_raw_spin_lock a kfree");
	assert_folded(helpers, "--function kfree,b", 3, "");
	assert_folded(helpers, "--function kfree,a", 3, "_raw_spin_lock");
	assert_folded(helpers, "--function kfree,a,b", 3, "kfree _raw_spin_lock");
	assert_nodes("r>kfree 9; kfree>x 5; x>y 3; x>z 2", "--under kfree", 3, "kfree x y");
	/* Functions that are out of reach, or that never ran, are not part of what was selected. */
	assert_folded("r>a 1; a>kfree 9; a>kmalloc 8; r>p 1; r>q 1", "--under a", 2, "");
	assert_folded("a>kfree 9; a>kmalloc 8; p notrace; q notrace", "", 2, "");
}

static void what_lies_beneath_a_helper_weighs_only_if_selected(void **state)
{
	const char *sketch = "r>kfree 1; kfree>s 900; big>t 10; t>p 20";

	assert_nodes(sketch, "", 1, "big");
	assert_nodes(sketch, "--function s,t", 1, "s");
}

/* The weights: x 270, p 110, q 99, r 88. m has only 41, since no caller makes most of its calls. */
static const char funnel[] = "p>m 10; q>m 9; r>m 8; m>x 270";

static void a_function_comes_with_its_entry_point(void **state)
{
	assert_nodes(funnel, "", 5, "x p q r m");
	assert_nodes(funnel, "", 2, "x p");
	assert_edges(funnel, "", 2, "p..x");
	/* The entry point p goes ahead of y, which is heavier. */
	assert_nodes(internf("%s; y>z 200", funnel), "", 2, "x p");
	/* The path to the entry point must not lead through a helper such as kfree. */
	assert_edges(internf("%s; y>kfree 1; kfree>x 300", funnel), "--function x,m,p,q,r,y", 2,
		     "p..x");
}

static void the_entry_point_is_the_last_caller_in_the_selection(void **state)
{
	assert_nodes("p>m 10; q>m 9; m>* x=270; p>* y=1", "--indirect", 2, "x m");
	assert_nodes("top>o 9; o>s 9; q>s 8; s>x 900", "--function top,s,x", 2, "x o");
	assert_nodes("h>m 10; q>m 9; m>x 270", "--hide h", 2, "x m");
	assert_nodes("p>h 10; q>h 9; h>m 10; r>m 9; m>x 270", "--function p,m,x --hide h", 2,
		     "x p");
}

static void not_every_function_needs_an_entry_point(void **state)
{
	/* Everything fits; x has a caller in the picture; o is not selected. */
	assert_nodes(internf("%s; y>z 200", funnel), "", 7, "x y z p q r m");
	assert_nodes("b>y 500; b>x 40; p>m 1; q>m 1; m>x 100; w>v 60", "", 4, "b y x v");
	assert_nodes("top>o 1; far>o 99; o>s 1000; d>s 500", "--function top,s", 3, "s o d");
	assert_edges("p>m 10; q>m 9; m>o 1; far>o 99; o>s 9000", "--function p,m,s", 3, "o>s");
}

static void a_residual_edge_starts_at_the_nearest_drawn_caller(void **state)
{
	assert_edges("top>p 1; top>q 1; top>r 1; p>m 10; q>m 9; r>m 8; m>x 270", "", 3,
		     "top>p; p..x");
}

static void a_box_with_no_drawn_edge_and_no_count_is_dropped(void **state)
{
	assert_nodes(funnel, "", 4, "x p");
}

static void the_search_for_an_entry_point_ends_in_a_cycle(void **state)
{
	assert_edges("a>b 10; b>c 9; c>a 8; c>d 1", "", 3, "a>b; b>c; c>a");
}

static void a_few_selected_functions_are_all_drawn(void **state)
{
	const char *sketch = "big>s 1000; s>o 900; s>p 800; small>t 1";

	assert_nodes(sketch, "--function s,t", 4, "s t big o");
	assert_nodes(sketch, "--function s,t", 3, "s big o");
}

static void the_ends_of_a_walk_get_up_to_half_the_room(void **state)
{
	const char *sketch = "r>a 100; a>b 100; b>g 2; b>h 1";

	assert_nodes(sketch, "--above g", 2, "g a");
	assert_edges(sketch, "--above g", 2, "a..g");
	assert_nodes(sketch, "--above g,h", 2, "g a");
	assert_nodes(sketch, "--above g,h", 4, "g h a r");
}

static void outside_callers_matter_more_than_callees(void **state)
{
	assert_nodes("c>s 100; d>s 20; s>o 120", "--function s", 3, "s c d");
	assert_nodes("c>s 100; d>s 5; s>o 120", "--function s", 3, "s c o");
}

static void edges_outside_the_selection_weigh_only_for_selected_functions(void **state)
{
	assert_nodes("c>s 100; d>s 20; s>o 120; far>o 9000", "--function s", 3, "s c d");
	assert_nodes("r>a 1; a>b 50; x>y 10", "--min-calls 5", 2, "a b");
}

static void an_edge_under_a_fifth_of_the_busiest_is_dropped(void **state)
{
	const char *faint = "a>x 100; b>x 19; b>y 500; a>z 1";

	assert_edges(faint, "", 4, "a>x; b>y");
	assert_int_equal(drawn(faint, "", 4).nr_faint, 1);
	assert_edges(faint, "", 5, "a>x; b>x; b>y; a>z");
	assert_int_equal(drawn(faint, "", 5).nr_faint, 0);
	assert_edges("a>x 100; b>x 20; b>y 500; a>z 1", "", 4, "a>x; b>x; b>y");
	/* The busiest edge is not in the picture. */
	assert_edges("r>kfree 1; kfree>x 100; r>x 1", "", 2, "r>x");
	assert_edges("a>x 100; a>* y=5; b>* x=10; c>* z=1", "--indirect", 4, "b>x; a>y");
}

static void hidden_functions_are_bridged(void **state)
{
	const char *sketch = "a>h 10; h>b 7; h>c 3; c>d 1";

	assert_edges(sketch, "--hide h", 9, "a..b; a..c; c>d");
	assert_edges(sketch, "--hide h,c", 9, "a..b; a..d");
	assert_edges(sketch, "--function b --hide h", 9, "a..b");
	assert_edges(sketch, "--hide h --min-calls 4", 9, "a..b");
	assert_edges("a>h 1; h>b 9; x>y 9", "--hide h --min-calls 4", 9, "x>y");
	assert_edges("a>h 1; h>g 2; g>h 3; g>a 4; g>b 5", "--hide g,h", 9, "a..b");
	assert_edges("a>b 1; a>h 2; h>b 3", "--hide h", 9, "a>b");
}

static void pairs_join_by_all_paths_and_chains_by_the_true_ones(void **state)
{
	assert_edges("a>h 1; h>b 7; x>h 1; h>y 3", "--hide h", 9, "a..b; a..y; x..b; x..y");
	assert_edges("#chains; a>h 1; a>h>b 7; x>h 1; x>h>y 3", "--hide h", 9, "a..b 7; x..y 3");
}

static void a_residual_edge_of_chains_adds_up_its_ways(void **state)
{
	const char *sketch = "#chains; a>b 1; a>g 9; a>g>b 2; a>h 9; a>h>g 9; a>h>g>b 4 cpu1 8";

	assert_edges(sketch, "--hide g,h", 9, "a>b; a..b 14");
	assert_edges(sketch, "--hide g,h --cpus 0", 9, "a>b; a..b 6");
	assert_edges(sketch, "--under a --depth 2 --hide g,h", 9, "a>b; a..b 2");
	assert_edges("#chains; r>a 1; r>a>h 1; r>a>h>a 1", "--hide h", 9, "r>a");
	assert_edges("#chains; #sampled; a>h>b 2; a>h>b>c 5", "--hide h", 9, "a..b 7; b>c");
	assert_edges("#chains; a>h 1; a>h>b 2; a>h>b>c 5", "--hide h", 9, "a..b 2; b>c");
	assert_edges("#chains; r>a 1; r>a>h 1; r>a>h>uncounted>b 3", "--hide h", 9,
		     "r>a; a..uncounted; uncounted>b");
}

static void a_residual_edge_of_chains_obeys_the_selection(void **state)
{
	const char *sketch = "#chains; a>h 9; a>h>b 7; x>h 9; x>h>b cpu1 3; a>* b=1; x>* b=20";

	assert_edges(sketch, "--hide h --min-calls 3", 9, "a..b 7; x..b 3; x>b");
	assert_edges(sketch, "--hide h --min-calls 4", 9, "a..b 7; x>b");
	assert_edges(sketch, "--hide h --cpus 0", 9, "a>b; a..b 7; x>b");
	assert_edges(sketch, "--hide h --indirect", 9, "a>b; x>b");
	assert_edges("#chains; s>a 1; s>b 1; s>a>h 1; s>a>h>b 1", "--function s --hide h", 9,
		     "s>a; s>b");
	assert_edges("#chains; r>x 1; r>b 1; r>x>h>b cpu1 3", "--hide h --cpus 0", 9, "r>x; r>b");
}

static void a_whole_picture_skips_only_what_is_hidden(void **state)
{
	const char *options = "--function s,t --inside --hide h";

	assert_edges("#chains; r>s 1; r>s>m>t 4", options, 9, "");
	assert_edges("#chains; r>s 1; r>s>m>h>t 4", options, 9, "");
	assert_edges("#chains; r>s 1; r>s>h>t 2; r>s>m>t 4", options, 9, "s..t 6");
}

static void a_residual_edge_to_a_neighbour_passes_only_what_is_hidden(void **state)
{
	const char *sketch = "#chains; r>s 100; r>s>o 100; r>s>m 1; r>s>m>o 50; r>s>z 1";

	assert_edges(sketch, "--function s", 3, "r>s; s>o");
	assert_edges(sketch, "--function s --hide m", 3, "r>s; s>o; s..o 50");
}

static void a_faint_residual_edge_of_chains_is_dropped(void **state)
{
#define FUNNEL "#chains; p>m 10; p>m>x 100; q>m 80; r>m 18; "
	assert_edges(FUNNEL "q>m>x 20", "", 3, "p..x 100; q..x 20");
	assert_edges(FUNNEL "q>m>x 19", "", 3, "p..x 100");
	assert_edges(FUNNEL "q>x 500", "", 3, "p..x 100; q>x");
	assert_edges(FUNNEL "q>x 501", "", 3, "q>x");
#undef FUNNEL
}

static void no_residual_edge_passes_a_helper_unless_it_is_hidden(void **state)
{
	const char *sketch = "#chains; r>kfree 10; r>kfree>m 1; r>kfree>m>x 100; r>a 5; r>a>x 50;"
			     "r>z 1";

	assert_edges(sketch, "", 3, "r>a; a>x");
	assert_edges(sketch, "--hide kfree", 3, "r>a; a>x; r..x 100");
}

static void a_handoff_joins_the_nearest_drawn_functions(void **state)
{
	const char *queue = "#chains; sys>a 10 queues:work=3; worker>work 3";
	const char *wake = "#chains; w>send 5 wakes:r>recv>wait=4; r>recv 5; r>recv>wait 4";

	assert_edges(queue, "", 9, "sys>a; a=>work 3; worker>work");
	assert_edges(queue, "--hide a", 9, "sys=>work 3; worker>work");
	assert_edges(queue, "--hide work", 9, "sys>a");
	assert_edges(wake, "", 9, "w>send; send=>wait 4; r>recv; recv>wait");
	assert_edges(wake, "--hide wait", 9, "w>send; send=>recv 4; r>recv");
	assert_edges("#chains; r>work 9 queues:work=3", "", 9, "r>work");
	assert_edges("#chains; r>a 1 queues:w=3; r>b 1 queues:w=4; k>w 7", "--hide a,b", 9,
		     "r=>w 7; k>w");
}

static void a_function_may_both_call_and_queue_another(void **state)
{
	const char *sketch = "#chains; r>a 1 queues:b=30; r>a>b 50; r>b 2; r>z 1";

	assert_edges(sketch, "", 4, "r>a; a>b; a=>b 30; r>b; r>z");
	assert_edges(sketch, "", 3, "r>a; a>b; a=>b 30");
	assert_edges("#chains; r>h 1 queues:b=3; r>h>b 2", "--hide h", 9, "r..b 2; r=>b 3");
}

static void a_rare_handoff_is_dropped(void **state)
{
#define WORK "#chains; k>work 1000; k>z 1; k>a 900 "
	/*
	 * A hand-off is left out if it is under a fiftieth of the function's calls, or under a
	 * fifth of its busiest hand-off.
	 */
	assert_edges(WORK "queues:work=20", "", 3, "k>work; k>a; a=>work 20");
	assert_edges(WORK "queues:work=19", "", 3, "k>work; k>a");
	assert_edges(WORK "queues:work=19", "", 4, "k>work; k>a; k>z; a=>work 19");
	assert_edges(WORK "queues:work=99; k>b 800 queues:work=500", "", 4,
		     "k>work; k>a; k>b; b=>work 500");
	/* A busy hand-off does not make the calls count as faint. */
	assert_edges(WORK "queues:work=9000", "", 3, "k>work; k>a; a=>work 9000");
#undef WORK
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_fits_is_drawn_whole),
		cmocka_unit_test(functions_rank_by_the_calls_they_lead_to),
		cmocka_unit_test(ties_go_by_name),
		cmocka_unit_test(candidates_are_what_the_selection_holds),
		cmocka_unit_test(helpers_are_folded_if_room_is_short),
		cmocka_unit_test(a_function_with_many_callers_is_a_helper),
		cmocka_unit_test(helpers_that_were_asked_for_stay),
		cmocka_unit_test(what_lies_beneath_a_helper_weighs_only_if_selected),
		cmocka_unit_test(a_function_comes_with_its_entry_point),
		cmocka_unit_test(the_entry_point_is_the_last_caller_in_the_selection),
		cmocka_unit_test(not_every_function_needs_an_entry_point),
		cmocka_unit_test(a_residual_edge_starts_at_the_nearest_drawn_caller),
		cmocka_unit_test(a_box_with_no_drawn_edge_and_no_count_is_dropped),
		cmocka_unit_test(the_search_for_an_entry_point_ends_in_a_cycle),
		cmocka_unit_test(a_few_selected_functions_are_all_drawn),
		cmocka_unit_test(the_ends_of_a_walk_get_up_to_half_the_room),
		cmocka_unit_test(outside_callers_matter_more_than_callees),
		cmocka_unit_test(edges_outside_the_selection_weigh_only_for_selected_functions),
		cmocka_unit_test(an_edge_under_a_fifth_of_the_busiest_is_dropped),
		cmocka_unit_test(hidden_functions_are_bridged),
		cmocka_unit_test(pairs_join_by_all_paths_and_chains_by_the_true_ones),
		cmocka_unit_test(a_residual_edge_of_chains_adds_up_its_ways),
		cmocka_unit_test(a_residual_edge_of_chains_obeys_the_selection),
		cmocka_unit_test(a_whole_picture_skips_only_what_is_hidden),
		cmocka_unit_test(a_residual_edge_to_a_neighbour_passes_only_what_is_hidden),
		cmocka_unit_test(a_faint_residual_edge_of_chains_is_dropped),
		cmocka_unit_test(no_residual_edge_passes_a_helper_unless_it_is_hidden),
		cmocka_unit_test(a_handoff_joins_the_nearest_drawn_functions),
		cmocka_unit_test(a_function_may_both_call_and_queue_another),
		cmocka_unit_test(a_rare_handoff_is_dropped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
