/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The protocol of /dev/kmag. It is private: a module and a tool of different
 * versions refuse each other, and promise nothing else.
 *
 * open() takes the recorder and close() ends whatever it was doing. In between:
 * SETUP, START, STOP, FLUSH until it succeeds, and read() for the snapshot.
 */
#ifndef KMAG_DEVICE_H
#define KMAG_DEVICE_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define KMAG_DEVICE_VERSION 5

#define KMAG_GLOBS_MAX 65536 /* bytes in a list */
#define KMAG_PLACES_MAX 262144
#define KMAG_TASKS_MAX 32768 /* of a command, at one time */
#define KMAG_INTERVAL_MIN_NS 1000000ULL
#define KMAG_INTERVAL_MAX_NS 3600000000000ULL

/* Each CPU's intervals are read from this debugfs file, this much at a time. */
#define KMAG_STREAM_FILE "stream"
#define KMAG_STREAM_CHUNK 65536

enum kmag_scope_type {
	KMAG_SCOPE_SYSTEM,
	KMAG_SCOPE_OTHERS, /* all but the recorder */
	KMAG_SCOPE_COMMAND, /* the task that called JOIN, from its exec on, and its offspring */
	KMAG_SCOPE_PROCESS,
	KMAG_SCOPE_CGROUP,
	KMAG_NR_SCOPES,
};

/* A function, located as in a snapshot. */
struct kmag_place {
	char object[56];
	__s64 offset;
};

/* What a command needed of the kernel's memory, and what it was allowed, in bytes. */
struct kmag_budget {
	__u64 needed;
	__u64 allowed;
};

/* Pointers are 0 for "no limit". */
struct kmag_setup {
	__u32 entries;
	__u32 contexts;
	__u32 scope;
	__s32 scope_id; /* a process id, or the descriptor of a cgroup's directory */
	__u32 follow; /* the work items that the scope queues */
	__u32 chain_entries; /* 0 for pairs only */
	__u64 direct; /* the engine; SETUP returns 1 if the callback has to stand in */
	__u64 under; /* globs; needs chains */
	__u64 interval_ns; /* or 0 */
	__u64 cpus; /* a list, as text */
	__u64 functions; /* globs, with commas between them */
	__u64 exclude;
	__u64 modules;
	__u64 places; /* an array of exactly the functions to hook, in place of globs */
	__u64 nr_places;
	struct kmag_budget budget; /* out, with ENOMEM */
};

struct kmag_status {
	__u64 calls;
	__u64 dropped;
	__u64 edges;
};

#define KMAG_IOC_VERSION _IO('k', 0xc0) /* returns KMAG_DEVICE_VERSION */
#define KMAG_IOC_SETUP _IOWR('k', 0xc1, struct kmag_setup)
#define KMAG_IOC_START _IO('k', 0xc2)
#define KMAG_IOC_JOIN _IO('k', 0xc3)
#define KMAG_IOC_STATUS _IOR('k', 0xc4, struct kmag_status)
#define KMAG_IOC_STOP _IO('k', 0xc5)
#define KMAG_IOC_FLUSH _IO('k', 0xc6) /* EAGAIN: drain the stream, and call again */

#endif
