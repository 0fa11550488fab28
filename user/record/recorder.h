/* SPDX-License-Identifier: GPL-2.0-only */
/* Drives the module through /dev/kmag: loads it, sets up a recording, and reads the results. */
#ifndef KMAG_RECORD_RECORDER_H
#define KMAG_RECORD_RECORDER_H

#include "record/hooks.h"

/* The default is the direct engine where it can run, and silently the callback elsewhere. */
enum engine_choice { ENGINE_DEFAULT, ENGINE_CALLBACK, ENGINE_DIRECT };

struct recorder_setup {
	enum kmag_scope_type scope;
	u32 pid;
	const char *cgroup;
	u32 contexts;
	struct cpu_set cpus; /* empty for all */
	u32 entries;
	u32 chain_entries; /* 0 to count only caller/callee pairs */
	bool times, tasks; /* each needs chains */
	bool follow;
	enum engine_choice engine;
	u64 interval_ns;
	bool traces; /* capture events for a trace, instead of counting */
	const struct hooks *hooks;
};

/*
 * Receives data from a CPU's stream: whole "series" and "interval" rows, or a trace's whole
 * events.
 */
typedef int stream_sink(void *context, char *lines, size_t size);

struct recorder {
	int fd;
	bool loaded_module;
	enum kmag_engine_type engine; /* the one that counts */
	const char *stream_dir; /* debugfs; NULL if there are no intervals or events to read */
	struct cpu_set cpus; /* the CPUs whose streams are read */
	u32 nr_cpus; /* the highest of @cpus, plus 1 */
};

#define FTRACE_IS_DEAD "ftrace has shut itself down after an error, which dmesg shows; reboot"

int recorder_lacks_memory(const char *what, const struct kmag_budget *budget, const char *cure);
int recorder_preflight(void);
int recorder_open(struct recorder *recorder, const char *ko);
void recorder_close(struct recorder *recorder);
void recorder_abandon(struct recorder *recorder);
int recorder_set_up(struct recorder *recorder, const struct recorder_setup *setup);
int recorder_start(struct recorder *recorder);
int recorder_status(struct recorder *recorder, struct kmag_status *status);
u32 recorder_processes_left(struct recorder *recorder);
int recorder_drain(struct recorder *recorder, stream_sink *sink, void *context);
int recorder_stop(struct recorder *recorder, stream_sink *sink, void *context);
int recorder_read(struct recorder *recorder, struct profile *profile);

#endif
