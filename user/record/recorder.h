/* SPDX-License-Identifier: GPL-2.0-only */
/* What counts calls in the running kernel: the module, or else the kernel's function tracer. */
#ifndef KMAG_RECORD_RECORDER_H
#define KMAG_RECORD_RECORDER_H

#include "record/hooks.h"

/* The default is the direct engine where it can run, else the callback, and without a module ftrace. */
enum engine_choice { ENGINE_DEFAULT, ENGINE_CALLBACK, ENGINE_DIRECT, ENGINE_FTRACE };

struct recorder_setup {
	enum kmag_scope_type scope;
	u32 pid;
	const char *cgroup;
	u32 contexts;
	struct cpu_set cpus; /* empty for all */
	u32 entries;
	u32 chain_entries; /* 0 to count only caller/callee pairs */
	bool times, tasks; /* each needs chains */
	struct kmag_flight_setup flight; /* needs chains too */
	bool needs_chains; /* the user has asked for them, so pairs will not do */
	bool follow;
	enum engine_choice engine;
	u32 buffer_kib; /* for each CPU, with ftrace as the engine; 0 for the default */
	u64 interval_ns;
	bool traces; /* capture events for a trace, instead of counting */
	const struct hooks *hooks;
};

/*
 * Receives data from a CPU's stream: whole "series" and "interval" rows, or a trace's whole
 * events.
 */
typedef int stream_sink(void *context, char *lines, size_t size);

struct recorder;

struct recorder_ops {
	int (*start)(struct recorder *recorder);
	int (*status)(struct recorder *recorder, struct kmag_status *status);
	/* How many processes of the recorded command are alive. 0 if the scope is not a command. */
	u32 (*processes_left)(struct recorder *recorder);
	int (*drain)(struct recorder *recorder, stream_sink *sink, void *context);
	/* Stops counting, and gives @sink what is left in the streams. */
	int (*stop)(struct recorder *recorder, stream_sink *sink, void *context);
	int (*read)(struct recorder *recorder, struct profile *profile);
	void (*close)(struct recorder *recorder);
};

struct recorder {
	const struct recorder_ops *ops; /* NULL until it is opened */
	enum kmag_engine_type engine; /* the one that counts */
	struct ftrace_recorder *ftrace; /* NULL if the module counts */

	int fd; /* of /dev/kmag, or -1 */
	bool loaded_module;
	const char *stream_dir; /* debugfs; NULL if there are no intervals or events to read */
	struct cpu_set cpus; /* the CPUs whose streams are read */
	u32 nr_cpus; /* the highest of @cpus, plus 1 */
};

int recorder_preflight(void);
int recorder_choose_cpus(struct cpu_set *cpus, const struct cpu_set *wanted);
int open_cgroup(const char *path);
int recorder_read(struct recorder *recorder, struct profile *profile);
void recorder_close(struct recorder *recorder);

static inline int recorder_start(struct recorder *recorder)
{
	return recorder->ops->start(recorder);
}

static inline int recorder_status(struct recorder *recorder, struct kmag_status *status)
{
	return recorder->ops->status(recorder, status);
}

static inline u32 recorder_processes_left(struct recorder *recorder)
{
	return recorder->ops->processes_left(recorder);
}

static inline int recorder_drain(struct recorder *recorder, stream_sink *sink, void *context)
{
	return recorder->ops->drain(recorder, sink, context);
}

static inline int recorder_stop(struct recorder *recorder, stream_sink *sink, void *context)
{
	return recorder->ops->stop(recorder, sink, context);
}

#endif
