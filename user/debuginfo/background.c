// SPDX-License-Identifier: GPL-2.0-only
#include <pthread.h>
#include <stdatomic.h>

#include "debuginfo/background.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/intern.h"

struct resolve_job {
	struct profile profile;
	struct debug_search search;
	const char *missing, *error;
	u64 took_ns;
	atomic_int nr_users; /* the thread and the caller; the last to leave frees the job */
};

static void put_job(struct resolve_job *job)
{
	if (atomic_fetch_sub(&job->nr_users, 1) > 1)
		return;
	profile_free(&job->profile);
	vec_free(&job->search.dirs);
	free(job);
}

static void resolve(struct resolve_job *job)
{
	u64 start = now_ns();

	if (debuginfo_resolve(&job->profile, &job->search, false, &job->missing))
		job->error = intern(last_error());
	job->took_ns = now_ns() - start;
}

static void *run_job(void *job)
{
	resolve(job);
	put_job(job);
	return NULL;
}

struct resolve_job *resolve_job_start(struct profile *profile, const struct debug_search *search)
{
	struct resolve_job *job = xcalloc(1, sizeof(*job));
	pthread_t thread;

	job->profile = *profile;
	*profile = (struct profile){};
	job->search.vmlinux = search->vmlinux;
	vec_for_each(dir, &search->dirs)
		vec_push(&job->search.dirs, *dir);
	atomic_init(&job->nr_users, 2);

	if (pthread_create(&thread, NULL, run_job, job)) {
		resolve(job);
		atomic_store(&job->nr_users, 1);
	} else {
		pthread_detach(thread);
	}
	return job;
}

bool resolve_job_is_done(const struct resolve_job *job)
{
	return atomic_load(&job->nr_users) == 1;
}

u64 resolve_job_took_ns(const struct resolve_job *job)
{
	return job->took_ns;
}

int resolve_job_finish(struct resolve_job *job, struct profile *profile, const char **missing)
{
	int err = job->error ? fail("%s", job->error) : 0;

	*profile = job->profile;
	job->profile = (struct profile){};
	*missing = job->missing;
	put_job(job);
	return err;
}

void resolve_job_abandon(struct resolve_job *job)
{
	if (job)
		put_job(job);
}
