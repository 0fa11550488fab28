/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which functions ran and which did not. A function is missed only if the recording proves that;
 * docs/coverage.md has the rules.
 */
#ifndef KMAG_REPORT_COVERAGE_H
#define KMAG_REPORT_COVERAGE_H

#include "debuginfo/survey.h"
#include "graph/load.h"

enum cover_status { COVER_MISSED, COVER_RAN, COVER_UNKNOWN, NR_COVER_STATUSES };

extern const char *const cover_status_names[NR_COVER_STATUSES];

/* Why a function may have run without being counted. Of several reasons, the last is given. */
enum cover_doubt {
	DOUBT_NONE,
	DOUBT_ALSO_INLINED,
	DOUBT_MAYBE_UNHOOKED,
	DOUBT_NO_CODE,
	DOUBT_DROPPED,
	DOUBT_NOT_ALL_CALLS,
	/* With these, it could not have been counted. */
	DOUBT_UNHOOKED,
	DOUBT_INIT,
	DOUBT_UNHOOKABLE,
	DOUBT_INLINED,
};

/* A function of the source, with all its clones, inlined copies and copies in other modules. */
struct covered_function {
	const char *name;
	struct position defined;
	string_list modules;
	enum cover_status status;
	enum cover_doubt doubt;
	u64 calls; /* 0 if it was not counted */
	bool was_seen; /* it was called, or made a call */
	bool ran_unselected; /* on other CPUs, or in other contexts */
	index_list nodes; /* of its own symbols */
	index_list hosts; /* the nodes that it is inlined into */
};

struct coverage {
	struct survey survey;
	const struct graph_view *view;
	bool can_miss; /* the recording has every call of the functions that it hooked */
	bool *is_idle; /* for each node: none of its own symbols ran */
	VEC(struct covered_function) functions; /* by file and line */

	/* Only from coverage_load(). */
	struct load_options where; /* of @view, which selects no functions */
	struct caption caption;
};

void coverage_judge(struct coverage *coverage, const struct graph_view *view,
		    const struct selection *where);
void coverage_free(struct coverage *coverage);

bool cannot_have_run(const struct coverage *coverage, const struct covered_function *function);
const char *cover_note(const struct coverage *coverage, const struct covered_function *function);

#endif
