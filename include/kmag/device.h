/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The protocol of /dev/kmag. It is private: a module and a tool of different versions refuse
 * each other, and nothing else is promised.
 *
 * open() claims the device for one user, and close() ends that user's recording. In between
 * come SETUP, START, STOP, FLUSH until it succeeds, and read() for the snapshot.
 */
#ifndef KMAG_DEVICE_H
#define KMAG_DEVICE_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define KMAG_DEVICE_VERSION 12

#define KMAG_GLOBS_MAX 65536 /* bytes in a list of globs */
#define KMAG_PLACES_MAX 262144
#define KMAG_TASKS_MAX 32768 /* tasks of a command that exist at one time */
#define KMAG_TRIGGERS_MAX 16
#define KMAG_INTERVAL_MIN_NS 1000000ULL
#define KMAG_INTERVAL_MAX_NS 3600000000000ULL

/* The prefix of each CPU's debugfs file of intervals or events, and the size of one read. */
#define KMAG_STREAM_FILE "stream"
#define KMAG_STREAM_CHUNK 65536

enum kmag_scope_type {
	KMAG_SCOPE_SYSTEM,
	KMAG_SCOPE_OTHERS, /* everything but the recording process's own calls */
	KMAG_SCOPE_COMMAND, /* the task that called JOIN, from its exec on, and its descendants */
	KMAG_SCOPE_PROCESS,
	KMAG_SCOPE_CGROUP,
	KMAG_NR_SCOPES,
};

/* A function, by its object and offset as in a snapshot. */
struct kmag_place {
	char object[56];
	__s64 offset;
};

/* The kernel memory that an ioctl needed, and the most that it was allowed, in bytes. */
struct kmag_budget {
	__u64 needed;
	__u64 allowed;
};

#define KMAG_ANY_SYSCALL (-1)

/* An event that freezes the rings of a flight recording. */
struct kmag_trigger {
	__u32 kind; /* KMAG_TRIGGER_SLOW, KMAG_TRIGGER_ERRNO or KMAG_TRIGGER_WARNING */
	__s32 syscall; /* its number, or KMAG_ANY_SYSCALL */
	__u64 value; /* nanoseconds, or an errno */
};

struct kmag_flight_setup {
	__u32 entries; /* in each CPU's ring; 0 for no flight recording; needs chains */
	__u32 console_calls; /* how many a dying CPU prints; 0 for the default */
	__u64 nr_triggers;
	struct kmag_trigger triggers[KMAG_TRIGGERS_MAX];
};

/* The argument of SETUP. Lists and arrays are user pointers, and 0 means no restriction. */
struct kmag_setup {
	__u32 entries;
	__u32 contexts;
	__u32 scope;
	__s32 scope_id; /* a process id, or the descriptor of a cgroup's directory */
	__u32 follow; /* also count the work items and kernel threads that work for the scope */
	__u32 chain_entries; /* 0 for pairs only */
	__u32 times; /* also take CPU time and waits; needs chains and task context */
	__u32 tasks; /* keep the names of tasks apart; needs chains */
	__u64 engine; /* the enum kmag_engine_type to use if it can run; SETUP returns the one used */
	__u64 under; /* globs: count only calls beneath these functions; needs chains */
	__u64 until; /* globs: a call of one of these functions freezes the rings */
	__u64 interval_ns; /* 0 for totals only */
	__u64 cpus; /* a list of CPUs as text, such as "0-3,8" */
	__u64 functions; /* globs, with commas between them */
	__u64 exclude;
	__u64 modules;
	__u64 places; /* an array of exactly the functions to hook, in place of globs */
	__u64 nr_places;
	struct kmag_flight_setup flight;
	struct kmag_budget budget; /* set when SETUP fails with ENOMEM */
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
#define KMAG_IOC_PROCESSES _IO('k', 0xc7) /* returns how many processes the command has left */
#define KMAG_IOC_FROZEN _IO('k', 0xc8) /* returns 1 once a trigger has frozen the rings */

#endif
