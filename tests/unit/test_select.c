// SPDX-License-Identifier: GPL-2.0-only
/* The selections of docs/selecting.md. sketch.h explains the inputs. */
#include "unit.h"

#include "model/hook-filter.h"
#include "model/match.h"
#include "sketch.h"

#include "util/error.h"
#include "util/intern.h"

static const char kernel[] = "send>tcp 100; tcp>xmit 60 cpu1 40; tcp>lock 300;"
			     "rx>lock cpu2 softirq 7; read>* ext4.isra.0=5;"
			     "send in:net/socket.c; tcp in:net/ipv4/tcp.c; rx in:net/core/dev.c;"
			     "xmit in:drivers/net/lo.c of:lo_dev; lock in:kernel/spin.c;"
			     "read in:fs/read.c; ext4.isra.0 in:fs/ext4/file.c of:ext4";

struct outcome {
	const char *edges, *functions; /* with their calls */
	const char *words, *error;
};

static struct outcome selected(const char *sketch, const char *options)
{
	string_list edges = {}, functions = {};
	struct outcome outcome;
	struct scene scene;
	const struct graph *graph = &scene.graph;

	outcome.error = scene_open(&scene, sketch, options) ? intern(last_error()) : "";
	vec_for_each(edge, &graph->edges)
		if (edge_marks(&scene.view, edge)->shown)
			vec_push(&edges, internf("%s>%s %" PRIu64, edge_caller(graph, edge)->name,
						 edge_callee(graph, edge)->name, edge->calls));
	vec_for_each(node, &graph->nodes)
		if (node_marks(&scene.view, node)->listed)
			vec_push(&functions, internf("%s %" PRIu64, node->name, node->calls));
	assert_int_equal(!*outcome.error, edges.nr || functions.nr);
	outcome.edges = join_items(&edges, "; ");
	outcome.functions = join_items(&functions, "; ");
	outcome.words = scene.view.caption.selection;
	scene_close(&scene);
	return outcome;
}

#define assert_edges(sketch, options, expected) \
	assert_items(selected(sketch, options).edges, expected)
#define assert_functions(sketch, options, expected) \
	assert_items(selected(sketch, options).functions, expected)
#define assert_refused(sketch, options, expected) \
	assert_string_equal(selected(sketch, options).error, expected)

static bool matches(bool (*match)(const string_list *, const char *), const char *pattern,
		    const char *text)
{
	const char *patterns[] = { "matches_nothing", pattern };

	return match(&(string_list){ patterns, ARRAY_SIZE(patterns) }, intern(text));
}

static void a_path_contains_the_pattern(void **state)
{
	assert_true(matches(path_matches, "net", "drivers/net/lo.c"));
	assert_true(matches(path_matches, "v4/tc", "net/ipv4/tcp.c"));
	assert_true(matches(path_matches, "/net/", "net/socket.c"));
	assert_true(matches(path_matches, "/net/", "drivers/net/lo.c"));
	assert_true(matches(path_matches, "/src/", "/src/main.c"));
	assert_false(matches(path_matches, "/net/", "ethernet/eth.c"));
	assert_false(matches(path_matches, "NET", "net/socket.c"));
}

static void a_path_glob_starts_at_the_root(void **state)
{
	assert_true(matches(path_matches, "net/*", "net/ipv4/tcp.c"));
	assert_true(matches(path_matches, "/net/*", "net/socket.c"));
	assert_true(matches(path_matches, "/src/*", "/src/main.c"));
	assert_true(matches(path_matches, "mm/sl?b.c", "mm/slub.c"));
	assert_true(matches(path_matches, "mm/sl[au]b.c", "mm/slub.c"));
	assert_false(matches(path_matches, "net/*", "drivers/net/lo.c"));
	assert_false(matches(path_matches, "mm/sl?b", "mm/slub.c"));
}

static void a_function_matches_with_its_clones(void **state)
{
	assert_true(matches(function_matches, "f", "f"));
	assert_true(matches(function_matches, "f", "f.isra.0.cold"));
	assert_true(matches(function_matches, "*_rcv", "tcp_rcv.part.0"));
	assert_true(matches(function_matches, "*.cold", "f.cold"));
	assert_true(matches(function_matches, "[bpf]", "[bpf]"));
	assert_false(matches(function_matches, "f", "ff"));
	assert_false(matches(function_matches, "f.cold", "f"));
}

static void a_module_matches_with_dashes(void **state)
{
	assert_true(matches(module_matches, "dm_crypt", "dm_crypt"));
	assert_true(matches(module_matches, "snd-hda-*", "snd_hda_intel"));
	assert_false(matches(module_matches, "dm", "dm_crypt"));
}

static void no_option_keeps_everything(void **state)
{
	assert_edges(kernel, "",
		     "send>tcp 100; tcp>xmit 100; tcp>lock 300; rx>lock 7; read>ext4 5");
	assert_functions(kernel, "", "tcp 100; xmit 100; lock 307; ext4 5");
}

static void an_edge_needs_one_end_selected(void **state)
{
	assert_edges(kernel, "--function tcp", "send>tcp 100; tcp>xmit 100; tcp>lock 300");
	assert_functions(kernel, "--function tcp", "tcp 100");
	assert_edges(kernel, "--function rx", "rx>lock 7");
	assert_functions(kernel, "--function rx", "");
}

static void inside_needs_both_ends(void **state)
{
	assert_edges(kernel, "--filter net --inside", "send>tcp 100; tcp>xmit 100");
	assert_edges(kernel, "--filter net/* --inside", "send>tcp 100");
	assert_edges(kernel, "--function lock --inside", "");
	assert_functions(kernel, "--function lock --inside", "lock 307");
	assert_edges("a>f 1; f>f 2", "--function f --inside", "f>f 2");
}

static void items_are_alternatives_and_options_all_hold(void **state)
{
	assert_functions(kernel, "--function l*,ext4", "lock 307; ext4 5");
	assert_functions(kernel, "--filter fs,drivers", "xmit 100; ext4 5");
	assert_functions(kernel, "--module lo-dev,ext4", "xmit 100; ext4 5");
	assert_functions(kernel, "--filter net --module vmlinux", "tcp 100");
	assert_functions(kernel, "--filter net --function xmit,lock", "xmit 100");
}

static void code_without_a_file_or_a_module_matches_neither(void **state)
{
	const char *sketch = "a>b 1; a>init_asm 2; a>jit 3; init_asm in:; jit in: of:";

	assert_functions(sketch, "--filter init", "b 1");
	assert_functions(sketch, "--module *", "b 1; init_asm 2");
}

static void without_debug_files_a_path_is_not_guessed(void **state)
{
	const char *sketch = "a>tcp_rcv 1; a>ip_rcv 2; a>lookup 3;"
			     "tcp_rcv nodebug; ip_rcv in:net/ipv4/; lookup nodebug of:ext4";

	assert_functions(sketch, "--filter tcp,ext4", "");
	assert_functions(sketch, "--filter net/*", "ip_rcv 2");
	assert_functions(sketch, "--filter ./net/ipv4", "ip_rcv 2");
	assert_functions(sketch, "--filter net/ipv4/ip_input.c", "");
}

static void hiding_changes_no_count(void **state)
{
	assert_edges(kernel, "--hide tcp,ext*", "rx>lock 7");
	assert_functions(kernel, "--hide tcp,ext*", "xmit 100; lock 307");
	assert_functions(kernel, "--function tcp,lock --hide lock", "tcp 100");
}

static void min_calls_adds_up_sites_and_cpus(void **state)
{
	assert_edges(kernel, "--min-calls 100", "send>tcp 100; tcp>xmit 100; tcp>lock 300");
	assert_edges(kernel, "--min-calls 101", "tcp>lock 300");
	assert_functions(kernel, "--min-calls 101", "lock 307");
	assert_edges("a>b 3; a>* b=3 c=5", "--min-calls 6", "a>b 6");
	assert_edges(kernel, "--min-calls 61 --cpus 0", "send>tcp 100; tcp>lock 300");
}

static void indirect_keeps_pointers_and_static_calls(void **state)
{
	const char *sketch = "r>a 9; a>b 1; a>* c=2; a>$ d=3";

	assert_edges(sketch, "--indirect", "a>c 2; a>d 3");
	assert_functions(sketch, "--indirect --under a", "c 2; d 3");
}

static void cpus_and_contexts_change_counts(void **state)
{
	assert_edges(kernel, "--cpus 1-2", "tcp>xmit 40; rx>lock 7");
	assert_functions(kernel, "--context softirq,nmi", "lock 7");
	assert_functions(kernel, "--context task --function lock", "lock 300");
	assert_edges(kernel, "--context task --cpus 1-2", "tcp>xmit 40");
	assert_edges("a>b 1 cpu64 2 cpu8191 4", "--cpus 8191", "a>b 4");
}

/* Of the 25 calls of c, 10 are jumps from b. */
static void repaired_calls_are_shared_among_cpus(void **state)
{
	const char *sketch = "a>* b=10 c=5 cpu1 c=20; b~c; b noreturn";

	assert_edges(sketch, "--cpus 0", "a>b 10; b>c 2; a>c 3");
	assert_edges(sketch, "--cpus 1", "b>c 8; a>c 12");
}

static void an_interval_goes_by_its_middle(void **state)
{
	const char *sketch = "#interval 0 1000; a>b 1; #interval 1000 2000; a>b 20 cpu1 80; a>c 50;"
			     "#interval 3000 4000; a>b 4";

	assert_edges(sketch, "--time 0s..1.5s", "a>b 51; a>c 25");
	assert_edges(sketch, "--time 1.5s..", "a>b 54; a>c 25");
	assert_edges(sketch, "--time 1.1s..1.2s", "a>b 10; a>c 5");
	assert_edges(sketch, "--time 1s..2s --cpus 1", "a>b 80");
	assert_edges(sketch, "--time 2s..3s", "");
}

static const char diamond[] = "r>a 1; a>b 2; b>c 3; c>z 4; a>z 5; z>end 6; a>side 7; other>c 8";

static void under_keeps_what_a_function_leads_to(void **state)
{
	assert_edges(diamond, "--under b", "b>c 3; c>z 4; z>end 6");
	assert_functions(diamond, "--under b", "b 2; c 11; z 9; end 6");
	assert_edges(diamond, "--under z,oth*", "other>c 8; c>z 4; z>end 6");
	assert_edges(diamond, "--under b --function c", "b>c 3; c>z 4");
	assert_functions(diamond, "--under end", "end 6");
	assert_functions(diamond, "--under other", "c 11; z 9; end 6");
}

static void above_keeps_what_leads_to_a_function(void **state)
{
	assert_edges(diamond, "--above c", "r>a 1; a>b 2; b>c 3; other>c 8");
	assert_functions(diamond, "--above a --depth 1 --hide r", "a 1");
	assert_functions(diamond, "--above c --min-calls 9", "c 11");
}

static void the_first_function_obeys_the_other_options(void **state)
{
	assert_functions(diamond, "--under z --function end", "end 6");
	assert_functions(diamond, "--under z --hide z", "end 6");
	assert_functions(diamond, "--under b --min-calls 2", "b 2; c 11; z 9; end 6");
	assert_functions(diamond, "--under b --min-calls 3", "c 11; z 9; end 6");
}

static void depth_counts_the_shortest_way(void **state)
{
	assert_edges(diamond, "--under a --depth 1", "a>b 2; a>z 5; a>side 7");
	assert_functions(diamond, "--under a --depth 2", "a 1; b 2; c 11; z 9; end 6; side 7");
	assert_edges(diamond, "--above end --depth 1", "z>end 6");
	assert_edges(diamond, "--above end --depth 2", "z>end 6; c>z 4; a>z 5");
}

static void depth_all_is_no_limit(void **state)
{
	assert_edges(diamond, "--under b --depth 4294967295", "b>c 3; c>z 4; z>end 6");
	assert_edges(diamond, "--above b --depth 4294967295", "r>a 1; a>b 2");
}

static void under_and_above_keep_the_paths_between(void **state)
{
	assert_edges(diamond, "--under a --above z", "a>b 2; b>c 3; c>z 4; a>z 5");
	assert_edges(diamond, "--under a --above z --depth 3", "a>b 2; b>c 3; c>z 4; a>z 5");
	assert_edges(diamond, "--under a --above z --depth 2", "a>z 5");
	assert_functions(diamond, "--under z --above a", "");
}

static void walks_end_in_cycles(void **state)
{
	const char *sketch = "r>a 1; a>b 2; b>a 3; b>b 4; b>c 5";

	assert_edges(sketch, "--under b", "a>b 2; b>a 3; b>b 4; b>c 5");
	assert_edges(sketch, "--above a", "r>a 1; a>b 2; b>a 3; b>b 4");
}

static void walks_pass_functions_that_cannot_be_hooked(void **state)
{
	assert_functions("r>a 1; a>u 0; u notrace; u>b 2", "--under a", "a 1; b 2");
	assert_functions("r>a nmi 1; a>u 0; u notrace; u>b nmi 2", "--under a", "a 1; b 2");
}

static void a_path_keeps_to_its_contexts(void **state)
{
	const char *sketch = "send>unlock 1; unlock>rx softirq 2; rx>tcp softirq 3; unlock>wake 4";

	assert_edges(sketch, "--under send", "send>unlock 1; unlock>wake 4");
	assert_edges(sketch, "--above tcp", "unlock>rx 2; rx>tcp 3");
	assert_edges(sketch, "--under unlock", "unlock>rx 2; rx>tcp 3; unlock>wake 4");
}

/* In a task, x is one call from f. In a softirq, the only context where x calls y, it is three. */
static void depth_keeps_to_a_context(void **state)
{
	const char *sketch = "f>x 1; f>a softirq 2; a>b softirq 3; b>x softirq 4; x>y softirq 5";

	assert_functions(sketch, "--under f --depth 3", "a 2; b 3; x 5");
	assert_functions(sketch, "--under f --depth 4", "a 2; b 3; x 5; y 5");
}

static void a_path_between_two_functions_keeps_to_a_context(void **state)
{
	assert_edges("f>g 1; f>x 2; x>g softirq 3", "--under f --above g", "f>g 1");
	assert_edges("f>g 1; f>x softirq 2; x>g softirq 3", "--under f --above g",
		     "f>g 1; f>x 2; x>g 3");
}

static void with_chains_paths_are_exact(void **state)
{
	const char *sketch = "#chains; r>a 1; r>a>m 2; r>a>m>x 3; r>b 4; r>b>m 5; r>b>m>y 6";

	assert_edges(sketch, "--under a", "a>m 2; m>x 3");
	assert_functions(sketch, "--under a", "a 1; m 2; x 3");
	assert_functions(sketch, "--under a --depth 1", "a 1; m 2");
	assert_edges(sketch, "--under a --depth 4294967295", "a>m 2; m>x 3");
	assert_edges(sketch, "--above y", "r>b 4; b>m 5; m>y 6");
	assert_edges(sketch, "--under a --above y", "");
	/* A chain knows which softirq ran beneath which call. */
	assert_functions("#chains; r>a 1; r>a>b softirq 2", "--under r", "a 1; b 2");
}

static void a_selection_is_put_into_words(void **state)
{
	const char *all = "--filter net,fs --function t* --module vmlinux --under send --above lock"
			  " --depth 3 --indirect --hide a,b --inside --min-calls 2"
			  " --context task,nmi --cpus 0-2,5 --time 0.5s..2s";

	assert_null(selected(kernel, "").words);
	assert_string_equal(selected(kernel, all).words, all);
	assert_string_equal(selected(kernel, "--time 1s..").words, "--time 1s..");
}

static void limits_on_hooking_are_put_into_words(void **state)
{
	const char *names[] = { "a", "b", "c", "d", "e", "f" };
	const struct hook_filter filter = {
		.functions = { names, 2 },
		.exclude = { names + 2, 1 },
		.modules = { names + 3, 1 },
		.paths = { names + 4, 1 },
		.under = { names + 5, 1 },
	};
	string_list phrases = {};

	hook_filter_describe(&phrases, &filter);
	assert_items(join_items(&phrases, "; "),
		     "functions a,b; exclude c; modules d; paths e; calls beneath f");
}

static void an_empty_selection_is_explained(void **state)
{
	assert_refused(kernel, "--function xmits",
		       "no function in the recording matches 'xmits'; the nearest are: xmit");
	assert_refused(kernel, "--module ext3",
		       "no module in the recording matches 'ext3'; the nearest are: ext4");
	assert_refused(kernel, "--min-calls 301",
		       "nothing matches --min-calls 301; the busiest edge has 300 calls");
	assert_refused(kernel, "--filter fs --function tcp",
		       "nothing matches all of --filter fs --function tcp; leave out one of these");
	assert_refused("#interval 0 2000; a>b 1 cpu1 softirq 1", "--cpus 3",
		       "no call matches --cpus 3; the recording has --context task,softirq"
		       " and --cpus 0-1, and lasts 2.0 s");
	assert_non_null(skip_prefix(selected("", "").error, "the recording holds no calls"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_path_contains_the_pattern),
		cmocka_unit_test(a_path_glob_starts_at_the_root),
		cmocka_unit_test(a_function_matches_with_its_clones),
		cmocka_unit_test(a_module_matches_with_dashes),
		cmocka_unit_test(no_option_keeps_everything),
		cmocka_unit_test(an_edge_needs_one_end_selected),
		cmocka_unit_test(inside_needs_both_ends),
		cmocka_unit_test(items_are_alternatives_and_options_all_hold),
		cmocka_unit_test(code_without_a_file_or_a_module_matches_neither),
		cmocka_unit_test(without_debug_files_a_path_is_not_guessed),
		cmocka_unit_test(hiding_changes_no_count),
		cmocka_unit_test(min_calls_adds_up_sites_and_cpus),
		cmocka_unit_test(indirect_keeps_pointers_and_static_calls),
		cmocka_unit_test(cpus_and_contexts_change_counts),
		cmocka_unit_test(repaired_calls_are_shared_among_cpus),
		cmocka_unit_test(an_interval_goes_by_its_middle),
		cmocka_unit_test(under_keeps_what_a_function_leads_to),
		cmocka_unit_test(above_keeps_what_leads_to_a_function),
		cmocka_unit_test(the_first_function_obeys_the_other_options),
		cmocka_unit_test(depth_counts_the_shortest_way),
		cmocka_unit_test(depth_all_is_no_limit),
		cmocka_unit_test(under_and_above_keep_the_paths_between),
		cmocka_unit_test(walks_end_in_cycles),
		cmocka_unit_test(walks_pass_functions_that_cannot_be_hooked),
		cmocka_unit_test(a_path_keeps_to_its_contexts),
		cmocka_unit_test(depth_keeps_to_a_context),
		cmocka_unit_test(a_path_between_two_functions_keeps_to_a_context),
		cmocka_unit_test(with_chains_paths_are_exact),
		cmocka_unit_test(a_selection_is_put_into_words),
		cmocka_unit_test(limits_on_hooking_are_put_into_words),
		cmocka_unit_test(an_empty_selection_is_explained),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
