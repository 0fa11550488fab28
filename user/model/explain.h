/* SPDX-License-Identifier: GPL-2.0-only */
/* Says why a selection keeps nothing, for counts and traces alike. */
#ifndef KMAG_MODEL_EXPLAIN_H
#define KMAG_MODEL_EXPLAIN_H

#include "model/selection.h"

typedef VEC(struct function_id) function_id_list;

/*
 * These return 0 if the patterns match some of the @known functions, and else ERR_EMPTY. With a
 * @profile, they suggest --inline for a function that it has only inlined.
 */
int check_selection_patterns(const struct selection *selection, const struct profile *profile,
			     const function_id_list *known);
int check_function_patterns(const string_list *globs, const struct profile *profile,
			    const function_id_list *known);

/* Add to the last error that unhooked functions may have run. Returns ERR_EMPTY. */
int add_hook_limits(const struct profile *profile);

#endif
