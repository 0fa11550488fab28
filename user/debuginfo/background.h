/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs debuginfo_resolve() on a thread, for a display that must go on meanwhile. */
#ifndef KMAG_DEBUGINFO_BACKGROUND_H
#define KMAG_DEBUGINFO_BACKGROUND_H

#include "debuginfo/debuginfo.h"

struct resolve_job;

/* Takes over @profile, which is left empty. */
struct resolve_job *resolve_job_start(struct profile *profile, const struct debug_search *search);
bool resolve_job_is_done(const struct resolve_job *job);
u64 resolve_job_took_ns(const struct resolve_job *job);
/* Frees @job, which is done. Returns what debuginfo_resolve() did, and the profile. */
int resolve_job_finish(struct resolve_job *job, struct profile *profile, const char **missing);
/* Frees @job, which may be NULL, without waiting for it. */
void resolve_job_abandon(struct resolve_job *job);

#endif
