// SPDX-License-Identifier: GPL-2.0-only
/* The rows of kmag top, before and after the debug files are read. sketch.h explains the inputs. */
#include "unit.h"

#include "report/rates.h"
#include "sketch.h"

/* b ends by jumping to c, and then the compiler's second part of c runs. */
static const char kernel[] = "#interval 0 1000; a>b 10 c=10 c.part.0=10; b~c; c~c.part.0";

static const struct node *node_named(const struct rates *rates, const char *name)
{
	const struct node *found = NULL;

	vec_for_each(id, &rates->rows)
		if (streq(rates->recent.nodes.at[*id].name, name))
			found = &rates->recent.nodes.at[*id];
	assert_non_null(found);
	return found;
}

/* Fill @rates as the module does: with intervals, but neither totals nor source information. */
static void receive(struct rates *rates)
{
	sketch_profile(&rates->profile, kernel);
	vec_for_each(edge, &rates->profile.edges)
		edge->calls = 0;
	rates->profile.calls = 0;
}

static void callers_are_repaired_once_the_source_is_known(void **state)
{
	struct rates before = {}, after = {};
	const struct node *c;

	receive(&before);
	rates_update(&before, NSEC_PER_SEC);
	c = node_named(&before, "c");
	assert_false(c->resolved);
	assert_string_equal(edge_caller(&before.recent, c->in.at[0])->name, "a");

	receive(&after);
	sketch_profile(&after.resolved, kernel);
	rates_update(&after, NSEC_PER_SEC);
	c = node_named(&after, "c");
	assert_int_equal(c->in.nr, 1);
	assert_string_equal(edge_caller(&after.recent, c->in.at[0])->name, "b");
	assert_int_equal(rates_per_second(&after, c->calls), 10);
	assert_int_equal(after.totals[c - after.recent.nodes.at], 10);

	/* The highlight stays on its function. */
	assert_ptr_equal(
		c,
		&after.recent.nodes.at[rates_callee(
			&after, before.edge_to[node_named(&before, "c") - before.recent.nodes.at])]);
	rates_free(&before);
	rates_free(&after);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(callers_are_repaired_once_the_source_is_known),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
