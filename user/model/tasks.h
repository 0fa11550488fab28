/* SPDX-License-Identifier: GPL-2.0-only */
/* Which task made a profile's calls. Tasks are known by their names. */
#ifndef KMAG_MODEL_TASKS_H
#define KMAG_MODEL_TASKS_H

#include "model/profile.h"

/* Returns the name to use in place of @task, which may be NULL. */
typedef const char *task_namer(const char *task, void *context);

/* The caller frees the lists that these return. */
task_count_list profile_task_counts(const struct profile *profile);
string_list profile_task_names(const struct profile *profile);

void profile_rename_tasks(struct profile *profile, task_namer *name_of, void *context);
void profile_replace_chains(struct profile *profile, struct profile *from);

#endif
