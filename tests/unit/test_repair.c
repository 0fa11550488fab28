// SPDX-License-Identifier: GPL-2.0-only
/* Tests tail-call repair; rules are numbered as in docs/true-graph.md. sketch.h explains inputs. */
#include "unit.h"

#include "sketch.h"

#include "graph/tail-calls.h"
#include "util/intern.h"

static const char *name_of(const struct profile *profile, u32 function)
{
	return profile->functions.at[function].name;
}

/* "a>u~*c 5": a called u, which jumped to c through a pointer, 5 times. "5?" is uncertain. */
static const char *route_text(const struct profile *profile, const struct route *route, u32 callee)
{
	static const char *const jumps[NR_SITE_KINDS] = {
		[SITE_DIRECT] = "~", [SITE_INDIRECT] = "~*", [SITE_STATIC] = "~$"
	};
	const char *text = "";

	for (u32 i = 0; i < route->nr_hops; i++) {
		const struct site *site = &profile->sites.at[route->hops[i]];

		text = internf("%s%s%s", text, name_of(profile, site->function),
			       site->is_jump ? jumps[site->kind] : ">");
	}
	return internf("%s%s %" PRIu64 "%s", text, name_of(profile, callee), route->calls,
		       route->uncertain ? "?" : "");
}

/* Returns all routes, and checks that each recorded call is on exactly one. */
static const char *routes_of(const char *sketch, bool raw)
{
	string_list routes = {};
	struct profile profile;
	struct repair repair;
	u64 total = 0;

	sketch_profile(&profile, sketch);
	repair_profile(&repair, &profile, raw);
	vec_for_each(pair, &repair.pairs) {
		u64 recorded = 0, routed = 0;

		for (u32 i = 0; i < profile.edges.nr; i++) {
			struct edge edge = profile_edge(&profile, i);

			if (edge.site == pair->site && edge.callee == pair->callee)
				recorded += edge.calls;
		}
		for (u32 i = 0; i < pair->nr_routes; i++) {
			const struct route *route = &repair.routes.at[pair->first_route + i];

			assert_in_range(route->calls, 1, recorded);
			routed += route->calls;
			vec_push(&routes, route_text(&profile, route, pair->callee));
		}
		assert_int_equal(routed, recorded);
		total += routed;
		if (pair->is_continuation)
			vec_push(&routes,
				 internf("%s continues %s", name_of(&profile, pair->callee),
					 name_of(&profile, pair->first_half)));
	}
	assert_int_equal(total, profile.calls);
	repair_free(&repair);
	profile_free(&profile);
	return join_items(&routes, "; ");
}

#define assert_routes(sketch, expected) assert_items(routes_of(sketch, false), expected)

static void plain_calls_stay(void **state)
{
	assert_routes("", "");
	assert_routes("a>b 10; b>b 3; a>* c=1 d=2", "a>b 10; b>b 3; a>c 1; a>d 2");
	assert_routes("a>b 10 c=0; b~c", "a>b 10");
	assert_routes("a>b 10; b~b; b~*", "a>b 10");
}

static void raw_calls_stay(void **state)
{
	assert_items(routes_of("a>b 10 c=4 d=1; b~c", true), "a>b 10; a>c 4; a>d 1");
}

static void calls_without_a_way_in_are_uncertain(void **state)
{
	assert_routes("a>b 10 c=4", "a>b 10; a>c 4?");
	assert_routes("a>- c=4", "a>c 4?");
	/* A call is not a jump, and x did not run at this site. */
	assert_routes("a>b 10 c=4; b>c 1; x~c; y>x 4", "a>b 10; a>c 4?; b>c 1; y>x 4");
}

static void rule_1_only_way_in(void **state)
{
	assert_routes("a>b 10 c=4; b~c", "a>b 10; b~c 4");
	assert_routes("a>b 10 c=4 d=3; b~*", "a>b 10; b~*c 4; b~*d 3");
	assert_routes("a>z 10 y=7 x=2; z~y; y~x", "a>z 10; z~y 7; y~x 2");
	/* All calls of b end in a jump to c, so the only route left to d is from c. */
	assert_routes("a>b 10 c=10 d=3; b~c; b~d; c~d", "a>b 10; b~c 10; c~d 3");
}

static void rule_2_only_way_out(void **state)
{
#define SITE "a>* b=10 c=25; b noreturn; "
	assert_routes(SITE "b~c", "a>b 10; b~c 10; a>c 15");
	assert_routes(SITE "b~c; b~never_counted", "a>b 10; b~c 10; a>c 15");
	assert_routes(SITE "b~u; u notrace noreturn; u~u; u~c", "a>b 10; b~u~c 10; a>c 15");

	/* In each of these, b has another way to end. */
	assert_routes("a>* b=10 c=25; b~c", "a>b 10; a>c 25?");
	assert_routes(SITE "b~c; b~*", "a>b 10; a>c 25?");
	assert_routes(SITE "b~-; b~c", "a>b 10; a>c 25?");
	assert_routes(SITE "b~c; b~u; u notrace", "a>b 10; a>c 25?");
	assert_routes(SITE "b~u; u notrace noreturn; u~-; u~c", "a>b 10; a>c 25?");
	assert_routes(SITE "b~c; b nodebug", "a>b 10; a>c 25?");
	assert_routes(SITE "b~c; b~d; a>* d=30", "a>b 10; a>c 25?; a>d 30?");
#undef SITE
}

static void rule_3_named_jumps_have_the_calls(void **state)
{
	assert_routes("a>* b=10 c=5 d=15; b~d; c~d", "a>b 10; a>c 5; b~d 10; c~d 5");
	assert_routes("a>* b=10 c=5 d=14; b~d; c~d", "a>b 10; a>c 5; a>d 14?");
	assert_routes("a>* b=10 c=5 d=16; b~d; c~d", "a>b 10; a>c 5; a>d 16?");
	/* The site also has a route to b, and a site can make any number of calls. */
	assert_routes("a>u b=9 c=10; u notrace; u~b; u~c; c~b", "a>b 9?; a>u~c 10");
}

static void rule_4_named_targets_lack_the_calls(void **state)
{
	assert_routes("a>* b=10 c=4 d=6; b~c; b~d", "a>b 10; b~c 4; b~d 6");
	assert_routes("a>* b=10 c=4 d=7; b~c; b~d", "a>b 10; a>c 4?; a>d 7?");
	assert_routes("a>* b=10 c=4 d=6 e=9; b~c; b~d; b~*", "a>b 10; b~c 4; b~d 6; a>e 9");
	/* Some of d's calls may be jumps from e. */
	assert_routes("a>* b=10 c=4 d=6 e=50; b~c; b~d; e~d", "a>b 10; a>c 4?; a>d 6?; a>e 50");
}

static void rule_5_a_name_beats_a_pointer(void **state)
{
	/* Rule 6 would choose b, which has 3 remaining calls. */
	assert_routes("a>b 10 c=7 d=3; b~c; b~*; c~d", "a>b 10; b~c 7; c~d 3");
	assert_routes("a>b 20 c=2 d=5; b~c; b~*; c~d", "a>b 20; b~c 2; c~d 2; b~*d 3");
	assert_routes("a>b 20 c=7 d=3; b~c; b~d; c~d", "a>b 20; b~c 7; a>d 3?");
	assert_routes("a>* b=10 c=4; b~c", "a>b 10; a>c 4?");
}

static void rule_6_equal_counts(void **state)
{
	assert_routes("a>b 10 c=7 d=7; b~c; b~*; c~*", "a>b 10; b~c 7; c~*d 7");
	assert_routes("a>* b=7 c=50 d=7; b~d; c~d", "a>b 7; a>c 50; b~d 7");
	/* First two functions have 7 remaining calls; then two have 7 unexplained calls. */
	assert_routes("a>b 14 c=7 d=7; b~c; b~*; c~*", "a>b 14; b~c 7; a>d 7?");
	assert_routes("a>b 30 c=7 d=7 e=7; b~c; b~*; c~*", "a>b 30; b~c 7; a>d 7?; a>e 7?");
	assert_routes("a>b 30 c=7 d=7 e=5; b~c; b~*; c~*", "a>b 30; b~c 7; c~*d 7; b~*e 5");
	/* Targets of one pointer often have equal counts. */
	assert_routes("a>* b=7 c=7; b~*", "a>b 7; a>c 7?");
	/* The jump from b to c explains why those two agree. */
	assert_routes("a>x 99 b=7 c=7; x~*; b~c; c~*", "a>x 99; a>b 7?; b~c 7");
}

static void rule_7_too_many_calls_for_the_pointers(void **state)
{
	assert_routes("a>* b=3 c=4; b~*", "a>b 3; a>c 4");
	assert_routes("a>* b=3 c=2; b~*", "a>b 3; a>c 2?");
	assert_routes("a>* b=3 c=3 d=5; b~*; c~*", "a>b 3?; a>c 3?; a>d 5?");
	/* The site has two routes to c. */
	assert_routes("a>u c=9; u~*; u~v; v~*; u notrace; v notrace", "a>c 9?");
}

static void counts_may_be_off_by_a_hundredth_and_at_most_4(void **state)
{
	assert_routes("a>* b=1000 c=1004; b~c", "a>b 1000; b~c 1004");
	assert_routes("a>* b=1000 c=996; b~c", "a>b 1000; b~c 996");
	assert_routes("a>* b=1000 c=1005; b~c", "a>b 1000; a>c 1005?");
	assert_routes("a>* b=100 c=101; b~c", "a>b 100; b~c 101");
	assert_routes("a>* b=99 c=100; b~c", "a>b 99; a>c 100?");
	/* 2 remaining calls of b are within the tolerance for noise, but 10 are real calls. */
	assert_routes("a>b 1000 c=998 d=2; b~c; b~d; c~d", "a>b 1000; b~c 998; c~d 2");
	assert_routes("a>b 1000 c=990 d=10; b~c; b~d; c~d", "a>b 1000; b~c 990; b~d 10");
}

static void a_function_may_jump_more_often_than_it_was_counted(void **state)
{
	assert_routes("a>b 5 c=9 d=2; b~c; b~d; c~d", "a>b 5; b~c 9; c~d 2");
}

static void counts_beyond_32_bits(void **state)
{
	assert_routes("a>* b=30000000000000000 c=30000000000000005; b~c; b noreturn",
		      "a>b 30000000000000000; b~c 30000000000000000; a>c 5");
}

static void each_site_is_solved_alone(void **state)
{
	assert_routes("a>b 10; x>b 5; a>b c=4; x>b c=5; y>c 3; b~c",
		      "a>b 10; b~c 4; x>b 5; b~c 5; y>c 3");
	assert_routes("a>* b=10; x>* c=10; b~c", "a>b 10; x>c 10");
	assert_routes("a>b 1; x>* y=5 z=5; z~b", "a>b 1; x>y 5; x>z 5");
}

static void cpus_and_contexts_are_solved_together(void **state)
{
	assert_routes("a>* b=6 cpu1 b=4 c=1 softirq c=9; b~c", "a>b 10; b~c 10");
}

static void jumps_to_one_target_are_one_way(void **state)
{
	assert_routes("a>b 10 c=4; b~c; b~c", "a>b 10; b~c 4");
	assert_routes("a>b 10 c=4; b~*; b~c", "a>b 10; b~c 4");
	assert_routes("a>b 10 c=4; b~$; b~*", "a>b 10; b~$c 4");
	assert_routes("a>u c=5; u~c; u~u.cold; u.cold~c; u notrace; u.cold notrace", "a>u~c 5");
}

static void routes_pass_functions_that_ran_unseen(void **state)
{
	assert_routes("a>u c=5; u notrace; u~c", "a>u~c 5");
	assert_routes("a>b 9 c=5; b~u; u notrace; u~*", "a>b 9; b~u~*c 5");
	assert_routes("a>u c=5; u~v; v~u; v~c; u notrace; v notrace", "a>u~v~c 5");
	assert_routes("#partial; a>u c=5; u~c", "a>u~c 5");
	assert_routes("#partial; a>u 0 c=5; u~c", "a>u~c 5");

	/* Had u run, it would have been counted. */
	assert_routes("a>u c=5; u~c", "a>c 5?");
	assert_routes("#partial; a>u c=5; u~c; x>u 1", "a>c 5?; x>u 1");
	assert_routes("a>u c=5; u nodebug; u~c", "a>c 5?");
}

static void a_route_has_at_most_6_hops(void **state)
{
#define ROUTE "#partial; a>u c=5; u~v; v~w; w~x; x~y; "
	assert_routes(ROUTE "y~c", "a>u~v~w~x~y~c 5");
	assert_routes(ROUTE "y~z; z~c", "a>c 5?");
#undef ROUTE
}

static void incomplete_counts_prove_nothing(void **state)
{
	static const char *const gaps[] = { "#partial", "#dropped", "#imported", "#sampled" };
	static const char *const cases[][2] = {
		{ "a>b 10 c=4; b~c", "a>b 10; b~c 4" },
		{ "a>b 10 c=10 d=3; b~c; b~d; c~d", "a>b 10; b~c 10; a>d 3?" },
		{ "a>* b=10 c=25; b~c; b noreturn", "a>b 10; a>c 25?" },
		{ "a>* b=10 c=10; b~c", "a>b 10; a>c 10?" },
		{ "a>* b=10 c=4 d=6; b~c; b~d", "a>b 10; a>c 4?; a>d 6?" },
		{ "a>* b=3 c=4; b~*", "a>b 3; a>c 4?" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(gaps); i++)
		for (size_t j = 0; j < ARRAY_SIZE(cases); j++)
			assert_routes(internf("%s; %s", gaps[i], cases[j][0]), cases[j][1]);
}

static void imported_calls_without_a_site_stay(void **state)
{
	assert_routes("#imported; #no-offsets; a>b 10 c=4; b~c", "a>b 10; a>c 4");
	assert_routes("#no-offsets; a>b 10 c=4; b~c", "a>b 10; b~c 4");
}

static void without_debug_files_a_part_continues_its_function(void **state)
{
	assert_routes("a>? e=1 f=10 g=1 f.part.0=4; f.part.0 nodebug",
		      "a>e 1; a>f 10; a>g 1; a>f.part.0 4; f.part.0 continues f");
	assert_routes("a>? f=10 f.cold=4; f.cold nodebug",
		      "a>f 10; a>f.cold 4; f.cold continues f");
	assert_routes("a>? f=10 f.isra.0=4; f.isra.0 nodebug", "a>f 10; a>f.isra.0 4");
	assert_routes("a>? f=10; b>? f.part.0=4; f.part.0 nodebug", "a>f 10; b>f.part.0 4");
	assert_routes("a>? f=10 f.part.0=4", "a>f 10; a>f.part.0 4");
	assert_items(routes_of("a>? f=10 f.cold=4; f.cold nodebug", true), "a>f 10; a>f.cold 4");
}

static void jumps_in_a_circle(void **state)
{
	assert_routes("a>b 25 c=10; b~c; c~b; c noreturn", "a>b 15; b~c 10; c~b 10");
	assert_routes("a>b 25 c=10; b~c; c~b", "a>b 25?; b~c 10");
}

/* Equal counts also fit a cycle of jumps that nothing enters, but such a cycle cannot have run. */
static void a_circle_is_entered_from_the_site(void **state)
{
	assert_routes("a>b 10 c=10; b~c; c~b", "a>b 10?; b~c 10");
	assert_routes("a>z 10 y=10 x=10 w=3; z~y; y~x; x~z; x~w", "a>z 10?; z~y 10; y~x 10; x~w 3");
	assert_routes("a>* b=10 c=10; b~c; c~b", "a>b 10?; a>c 10?");
	assert_routes("a>x 1 b=10 c=10; b~c; c~b", "a>x 1; a>b 10?; a>c 10?");
	assert_routes("a>* b=7 c=50 d=7; b~d; c~d; d~b", "a>b 7?; a>c 50; a>d 7?");
}

/* Each of n functions may be reached from the site or from any other: n * n routes. */
static void a_site_with_over_20000_ways_is_uncertain(void **state)
{
	const char *sketch = "a>* big=1000; big~*";

	assert_items(routes_of(internf("%s; %s", sketch, repeated("a>* f%=1; f%~*;", 140)), false),
		     internf("a>big 1000;%s", repeated("a>f% 1?;", 140)));
	assert_items(routes_of(internf("%s; %s", sketch, repeated("a>* f%=1; f%~*;", 141)), false),
		     internf("a>big 1000?;%s", repeated("a>f% 1?;", 141)));
}

/* The 8^5 routes from b to d use up the search before it finds the one from c. */
static void a_search_that_is_cut_short_proves_nothing(void **state)
{
	const char *maze = repeated("b~u; u~v; v~w; w~x; x~d;", 8);

	assert_routes(internf("#partial; a>b 9 c=5 d=3; b~c; c~d; %s", maze),
		      "a>b 9?; a>c 5?; a>d 3?");
}

/* routes_of() checks the sums. */
static void any_code_keeps_its_counts_in_any_order(void **state)
{
	static const char *const targets[] = { "b", "c", "d", "e", "u", "*" };
	static const char *const traits[] = { "noreturn", "notrace" };
	static const u32 counts[] = { 0, 1, 2, 3, 5, 500, 501, 1000 };

	srand48(1);
	for (u32 round = 0; round < 1000; round++) {
		const char *code = "", *forwards = "", *backwards = "";
		const char *target = targets[lrand48() % 6];

		for (u32 i = lrand48() % 8; i--;) {
			const char *from = targets[lrand48() % 5];

			code = internf("%s%s~%s;", code, from, targets[lrand48() % 6]);
			if (lrand48() % 2)
				code = internf("%s%s %s;", code, from, traits[lrand48() % 2]);
		}
		for (u32 i = 0; i < 4; i++) {
			const char *row = internf("a>%s %s=%u;", target, targets[i],
						  counts[lrand48() % ARRAY_SIZE(counts)]);

			forwards = internf("%s%s", forwards, row);
			backwards = internf("%s%s", row, backwards);
		}
		assert_items(routes_of(internf("%s%s", forwards, code), false),
			     routes_of(internf("%s%s", backwards, code), false));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(plain_calls_stay),
		cmocka_unit_test(raw_calls_stay),
		cmocka_unit_test(calls_without_a_way_in_are_uncertain),
		cmocka_unit_test(rule_1_only_way_in),
		cmocka_unit_test(rule_2_only_way_out),
		cmocka_unit_test(rule_3_named_jumps_have_the_calls),
		cmocka_unit_test(rule_4_named_targets_lack_the_calls),
		cmocka_unit_test(rule_5_a_name_beats_a_pointer),
		cmocka_unit_test(rule_6_equal_counts),
		cmocka_unit_test(rule_7_too_many_calls_for_the_pointers),
		cmocka_unit_test(counts_may_be_off_by_a_hundredth_and_at_most_4),
		cmocka_unit_test(a_function_may_jump_more_often_than_it_was_counted),
		cmocka_unit_test(counts_beyond_32_bits),
		cmocka_unit_test(each_site_is_solved_alone),
		cmocka_unit_test(cpus_and_contexts_are_solved_together),
		cmocka_unit_test(jumps_to_one_target_are_one_way),
		cmocka_unit_test(routes_pass_functions_that_ran_unseen),
		cmocka_unit_test(a_route_has_at_most_6_hops),
		cmocka_unit_test(incomplete_counts_prove_nothing),
		cmocka_unit_test(imported_calls_without_a_site_stay),
		cmocka_unit_test(without_debug_files_a_part_continues_its_function),
		cmocka_unit_test(jumps_in_a_circle),
		cmocka_unit_test(a_circle_is_entered_from_the_site),
		cmocka_unit_test(a_site_with_over_20000_ways_is_uncertain),
		cmocka_unit_test(a_search_that_is_cut_short_proves_nothing),
		cmocka_unit_test(any_code_keeps_its_counts_in_any_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
