/* SPDX-License-Identifier: GPL-2.0-only */
/* Says why a selection keeps nothing, for counts and traces alike. */
#ifndef KMAG_MODEL_EXPLAIN_H
#define KMAG_MODEL_EXPLAIN_H

#include "model/selection.h"

typedef VEC(struct function_id) function_id_list;

struct explainer {
	const struct profile *profile;
	const struct selection *selection;
	function_id_list present; /* functions that need no explaining */
};

static inline void explainer_free(struct explainer *explainer)
{
	vec_free(&explainer->present);
}

/*
 * These return 0 if the patterns match a function that is present, or that ran on the selected
 * CPUs, in the selected contexts and in the selected time. Else they return ERR_EMPTY.
 */
int check_task_names(const string_list *names, const struct selection *selection);
int check_task_patterns(const struct profile *profile, const struct selection *selection);
int check_selection_patterns(const struct explainer *explainer);
int check_function_patterns(const struct explainer *explainer, const string_list *globs);

/* For a selection whose patterns have passed. Returns ERR_EMPTY. */
int explain_combination(const struct explainer *explainer);

const char *describe_uncounted(const struct profile *profile, const struct function *function);

/* Add to the last error that unhooked functions may have run. Returns ERR_EMPTY. */
int add_hook_limits(const struct profile *profile);

#endif
