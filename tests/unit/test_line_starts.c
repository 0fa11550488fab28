// SPDX-License-Identifier: GPL-2.0-only
/* Tests where a line starts, in layouts that a compiler cannot be made to produce on demand. */
#include "unit.h"

#include "debuginfo/probe/line-starts.h"

#define LINE 7
#define OTHER 8

/* Expects one start of LINE, at @wanted. The address of each node is its index. */
static void assert_start(struct flow_node *nodes, u32 nr_nodes, struct statement_mark *marks,
			 u32 nr_marks, u64 wanted)
{
	const struct control_flow flow = { { nodes, nr_nodes } };
	__autofree address_list starts =
		find_line_starts(&flow, &(mark_list){ marks, nr_marks }, LINE);

	assert_int_equal(starts.nr, 1);
	assert_int_equal(starts.at[0], wanted);
}

/* As in "if (rare) MACRO(); next();", where the macro's last mark lies on the main path. */
static void a_macro_out_of_line_does_not_start_where_it_rejoins(void **state)
{
	struct flow_node nodes[] = {
		{ 0, 3, NEXT_RUNS },
		{ 1, NONE, NEXT_RUNS },
		{ 2, NONE, NEXT_NEVER_RUNS },
		{ 3, 1, NEXT_NEVER_RUNS },
	};
	struct statement_mark marks[] = { { 0, OTHER }, { 1, LINE }, { 1, OTHER }, { 3, LINE } };

	assert_start(nodes, ARRAY_SIZE(nodes), marks, ARRAY_SIZE(marks), 3);
}

/* As in "for (;;) line();". */
static void a_line_that_loops_to_itself_still_starts(void **state)
{
	struct flow_node nodes[] = {
		{ 0, NONE, NEXT_RUNS },
		{ 1, NONE, NEXT_RUNS },
		{ 2, 1, NEXT_NEVER_RUNS },
	};
	struct statement_mark marks[] = { { 0, OTHER }, { 1, LINE } };

	assert_start(nodes, ARRAY_SIZE(nodes), marks, ARRAY_SIZE(marks), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_macro_out_of_line_does_not_start_where_it_rejoins),
		cmocka_unit_test(a_line_that_loops_to_itself_still_starts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
