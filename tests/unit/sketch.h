/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Small profiles from a line of text. A sketch is statements, with ";" between them:
 *
 *   a>b 10 c=4       a's call of b, where the hook counted b 10 times and c 4 times
 *   a>b cpu1 nmi 3   a CPU or a context holds for the counts that follow it
 *   b~c              b has a jump to c
 *   b noreturn       b always ends in a jump; also notrace, nodebug, in:FILE and of:MODULE
 *   #partial         only some functions were hooked; also #dropped, #imported, #sampled
 *   #no-offsets      sites are known by their function only
 *   #interval 0 50   the counts that follow fell between these milliseconds
 *   #chains          calls have paths, as in "a>b>c 10", and may hand work off, as in
 *                    "a>b queues:f=3" and "a>b wakes:x>y=3", or take time: "a>b 10 ns:500"
 *
 * In place of its target a site may have "*" for a pointer, "$" for a static call, "-" for
 * code outside the profile, or "?" if its kind is unknown.
 */
#ifndef KMAG_TESTS_SKETCH_H
#define KMAG_TESTS_SKETCH_H

#include "graph/view.h"

void sketch_profile(struct profile *profile, const char *sketch);

/* The graph of a sketch, after a selection that is spelt as on the command line. */
struct scene {
	struct profile profile;
	struct selection selection;
	struct graph graph;
	struct graph_view view;
};

int scene_open(struct scene *scene, const char *sketch, const char *options);
void scene_close(struct scene *scene);

/* These return interned text. join_items() frees its list. */
const char *join_items(string_list *items, const char *separator);
const char *sorted_items(const char *text);
const char *repeated(const char *format, u32 nr);

/* Compares lists with "; " between their items, in any order. */
#define assert_items(actual, expected) \
	assert_string_equal(sorted_items(actual), sorted_items(expected))

#endif
