// SPDX-License-Identifier: GPL-2.0-only
/* How each metric adds up, and views beside a graph. sketch.h explains the inputs. */
#include "unit.h"

#include "sketch.h"

#include "layout/neighbours.h"
#include "layout/overview.h"
#include "report/groupings.h"
#include "util/intern.h"

#define FILES "tcp in:net/tcp.c; ip in:net/ip.c; lo in:drivers/lo.c; rx in:net/tcp.c;"

/* 10 calls or samples leave net/ and come back to it, and 5 stay there. */
#define PATHS "sys>tcp>ip>lo>rx 10; sys>tcp>ip cpu1 5;"

static const char calls[] = "#chains;" FILES PATHS "sys>tcp 15; sys>tcp>ip>lo 10";
static const char samples[] = "#chains; #sampled;" FILES PATHS "sys>tcp cpu1 0";

/* The first two cells of each row. */
static const char *report(const char *sketch, const char *options, const char *by)
{
	const struct grouping *grouping = groupings;
	string_list rows = {};
	struct scene scene;
	struct table table;

	while (!streq(grouping->name, by))
		grouping++;
	assert_int_equal(scene_open(&scene, sketch, options), 0);
	report_build(&table, &scene.view, grouping);
	vec_for_each(row, &table.rows)
		vec_push(&rows,
			 internf("%s %" PRIu64,
				 !row->cells[1].known ? "-" :
				 row->cells[1].text   ?:
							internf("%" PRIu64, row->cells[1].number),
				 row->cells[0].number));
	vec_free(&table.rows);
	scene_close(&scene);
	return join_items(&rows, "; ");
}

static void the_calls_of_a_group_add_up(void **state)
{
	assert_items(report(calls, "", "dir"), "net 30; drivers 10");
	assert_items(report(calls, "", "cpu"), "0 35; 1 5");
}

static void a_sample_counts_once_in_a_group(void **state)
{
	assert_items(report(samples, "--hide sys", "file"),
		     "net/tcp.c 15; net/ip.c 15; drivers/lo.c 10");
	assert_items(report(samples, "--hide sys", "dir"), "net 15; drivers 10");
	assert_items(report(samples, "", "module"), "vmlinux 15");
	assert_items(report(samples, "", "context"), "task 15");
	assert_items(report(samples, "", "cpu"), "0 10; 1 5");
}

static void a_group_has_only_the_selected_samples(void **state)
{
	assert_items(report(samples, "--function lo,rx", "cpu"), "0 10");
	assert_items(report(samples, "--above lo", "cpu"), "0 10");
	assert_items(report(samples, "--above lo --hide sys", "dir"), "net 10; drivers 10");
	assert_items(report(samples, "--under ip --depth 1", "cpu"), "0 10; 1 5");
	assert_items(report(samples, "--cpus 1", "module"), "vmlinux 5");
}

static void a_sample_counts_once_in_a_part_of_an_overview(void **state)
{
	struct overview overview;
	struct scene scene;
	u64 net = 0;

	assert_int_equal(scene_open(&scene, samples, ""), 0);
	assert_int_equal(overview_compose(&overview, &scene.view, "/"), 0);
	vec_for_each(part, &overview.graph.nodes)
		net += streq(part->name, "net/") ? node_weight(&overview.view, part) : 0;
	assert_int_equal(net, 15);
	overview_free(&overview);
	scene_close(&scene);
}

static void above_keeps_the_samples_of_a_recursion(void **state)
{
	assert_items(report("#chains; #sampled; a>b>f>g>f>h 7", "--above f", "edge"),
		     "a 7; b 7; f 7; g 7");
}

static const char *weights_of(const struct graph_view *view)
{
	index_list listed = graph_view_listed(view);
	string_list items = {};

	vec_for_each(id, &listed)
		vec_push(&items, internf("%s %" PRIu64, view->graph->nodes.at[*id].name,
					 view->weights.nodes[*id]));
	vec_free(&listed);
	return join_items(&items, "; ");
}

static void time_counts_once_in_a_recursion(void **state)
{
	static const char sketch[] = "#chains; r>a 1 ns:100; r>a>b 9 ns:60; r>a>b>a 1 ns:20";

	assert_items(report(sketch, "", "function"), "b 9; a 2");
	assert_items(report(sketch, "--weight time", "function"), "a 100; b 60");
	assert_items(report(sketch, "--weight time", "edge"), "r 100; a 60; b 20");
}

static void time_counts_once_in_a_tail_call(void **state)
{
	static const char sketch[] = "#chains; b~c; r>a 1 ns:120; r>a>b 1 ns:100 c=1 ns:60";

	assert_items(report(sketch, "--weight time", "function"), "a 120; b 100; c 60");
}

static void time_on_several_cpus_is_on_no_known_one(void **state)
{
	static const char sketch[] = "#chains; r>a cpu1 1 cpu2 1 ns:100; r>a>b cpu2 9 ns:60";

	assert_items(report(sketch, "--weight time", "cpu"), "2 60; - 40");
}

static void samples_count_on_the_way_through_a_tail_call(void **state)
{
	static const char sketch[] = "#chains; #sampled; b~c; r>a>b c=7; r>a>d 2";

	assert_items(report(sketch, "", "edge"), "r 9; a 7; b 7; a 2");
}

static const char *callers_of_wait(const char *sketch, const char *options)
{
	string_list callers = {};
	struct picture picture;
	struct scene scene;

	assert_int_equal(scene_open(&scene, sketch, options), 0);
	picture_compose(&picture, &scene.view, 4);
	vec_for_each(drawn, &picture.edges)
		if (drawn->edge && streq(scene.graph.nodes.at[drawn->to].name, "wait"))
			vec_push(&callers, scene.graph.nodes.at[drawn->from].name);
	picture_free(&picture);
	scene_close(&scene);
	return join_items(&callers, " ");
}

static void a_picture_prunes_by_its_weight(void **state)
{
	static const char sketch[] = "#chains; r>often 100 ns:300; r>often>wait 100 ns:100;"
				     "r>slow 50 ns:9300; r>slow>wait 1 ns:9000; r>x 1 ns:1";

	assert_string_equal(callers_of_wait(sketch, ""), "often");
	assert_string_equal(callers_of_wait(sketch, "--weight time"), "slow");
}

static void views_leave_the_graph_and_each_other_alone(void **state)
{
	static const char sketch[] = "#chains; r>a 1 ns:100; r>a>b 9 ns:60; r>c 3 ns:5";
	struct selection only_c = { .functions = { (const char *[]){ "c" }, 1 } };
	string_list globs = { (const char *[]){ "a", "nosuch" }, 2 };
	struct graph_view other, copy;
	struct scene scene;
	struct picture picture;

	assert_int_equal(scene_open(&scene, sketch, "--weight time"), 0);
	graph_view_init(&other, &scene.graph, &only_c, NULL);
	graph_view_copy(&copy, &other);
	picture_compose(&picture, &copy, ALL_NODES);
	picture_add_neighbours(&picture, &copy, &globs, true);

	assert_string_equal(weights_of(&copy), "c 3");
	assert_int_equal(copy.caption.remarks.nr, 1);
	assert_string_equal(weights_of(&other), "c 3");
	assert_int_equal(other.caption.remarks.nr, 0);
	assert_string_equal(weights_of(&scene.view), "a 100; b 60; c 5");

	picture_free(&picture);
	graph_view_free(&copy);
	graph_view_free(&other);
	scene_close(&scene);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_calls_of_a_group_add_up),
		cmocka_unit_test(a_sample_counts_once_in_a_group),
		cmocka_unit_test(a_group_has_only_the_selected_samples),
		cmocka_unit_test(a_sample_counts_once_in_a_part_of_an_overview),
		cmocka_unit_test(above_keeps_the_samples_of_a_recursion),
		cmocka_unit_test(time_counts_once_in_a_recursion),
		cmocka_unit_test(time_counts_once_in_a_tail_call),
		cmocka_unit_test(time_on_several_cpus_is_on_no_known_one),
		cmocka_unit_test(samples_count_on_the_way_through_a_tail_call),
		cmocka_unit_test(a_picture_prunes_by_its_weight),
		cmocka_unit_test(views_leave_the_graph_and_each_other_alone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
