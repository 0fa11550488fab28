/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The part of the protocol of /dev/kmag that traces: events in place of counts.
 *
 * After SETUP: TRACE, ATTACH until it returns 0, START, STOP, and DETACH until it
 * returns 0. The events are read from the stream's files, in place of intervals.
 *
 * Events hold raw addresses. The tool, which knows the types, keeps them out of files.
 */
#ifndef KMAG_TRACE_H
#define KMAG_TRACE_H

#include <kmag/device.h>

#define KMAG_POINTS_MAX 65536
#define KMAG_OPS_MAX (1 << 22)
#define KMAG_PROGRAM_MAX 1024 /* ops */
#define KMAG_PUTS_MAX 64 /* in one program */
#define KMAG_MEMORIES 4 /* words that an entry leaves for its return */
#define KMAG_STRING_MAX 256 /* with its NUL */
#define KMAG_FRAMES_MAX 64
#define KMAG_EVENT_MAX 32768
#define KMAG_ACTIVE_MAX 65536

/* A CPU's buffer has so many of KMAG_STREAM_CHUNK, and no event lies across two. */
#define KMAG_EVENT_CHUNKS_MIN 2
#define KMAG_EVENT_CHUNKS_MAX 16384

/*
 * A fetch program works on one word, and has no jumps. A load that faults spoils
 * the word until it is set anew, and a put of a spoilt word sets its bit in @faults.
 */
enum kmag_opcode {
	/* These set the word. */
	KMAG_OP_REGISTER, /* numbered as in DWARF */
	KMAG_OP_CONSTANT,
	KMAG_OP_ANCHOR, /* an address in vmlinux, located as in a snapshot */
	KMAG_OP_RECALL,

	/* These change it. */
	KMAG_OP_ADD,
	KMAG_OP_AND,
	KMAG_OP_SHIFT_LEFT,
	KMAG_OP_SHIFT_RIGHT,
	KMAG_OP_SHIFT_SIGNED,
	KMAG_OP_AT_MOST, /* 1 or 0, without sign */
	KMAG_OP_LOAD, /* 1, 2, 4 or 8 bytes */

	/* These leave it alone. Each put takes whole words of the event. */
	KMAG_OP_REMEMBER,
	KMAG_OP_PUT_WORD,
	KMAG_OP_PUT_BYTES, /* so many, from where it points */
	KMAG_OP_PUT_STRING, /* up to and with a NUL, from the kernel or the task */
	KMAG_OP_PUT_STACK, /* a count, and as many return addresses, the nearest first */
	KMAG_NR_OPCODES,
};

struct kmag_op {
	__u64 code;
	__u64 arg;
};

/* A range of the trace's ops. */
struct kmag_program {
	__u32 first;
	__u32 nr;
};

enum kmag_point_type {
	KMAG_POINT_CALL, /* a function's entry and return */
	KMAG_POINT_LINE, /* one instruction */
};

struct kmag_point_setup {
	struct kmag_place function;
	__s32 offset; /* of a line's instruction, from there */
	__u32 type;
	struct kmag_program condition; /* if there is one, it must leave other than 0 */
	struct kmag_program entry;
	struct kmag_program exit;
};

struct kmag_trace_setup {
	__u64 points;
	__u64 ops;
	__u32 nr_points;
	__u32 nr_ops;
	__u32 nr_chunks; /* for each CPU */
	__u32 max_active; /* calls that can await their return; 0 for the default */
	struct kmag_budget budget; /* out, with ENOMEM */
};

enum kmag_event_type {
	KMAG_EVENT_TASK, /* whose events follow; @id is its pid, and two words its name */
	KMAG_EVENT_ENTRY, /* the return address and the stack pointer come first */
	KMAG_EVENT_RETURN,
	KMAG_EVENT_HIT,
};

struct kmag_event {
	__u16 size;
	__u8 type;
	__u8 context;
	__u32 id; /* the point's index */
	__u64 ns; /* CLOCK_MONOTONIC */
	__u64 call; /* a return has its entry's. Modulo KMAG_CPUS_MAX, it is the CPU */
	__u64 faults;
	__u64 words[];
};

enum kmag_point_state {
	KMAG_POINT_WAITING,
	KMAG_POINT_ATTACHED,
	KMAG_POINT_UNLOADED, /* it was attached until its module went */
	KMAG_POINT_NO_MODULE,
	KMAG_POINT_NOT_TRACEABLE,
	KMAG_POINT_REFUSED, /* by the kernel, as unsafe */
	KMAG_NR_POINT_STATES,
};

/* Entries and hits that found no room are the snapshot's dropped calls. These are the rest. */
struct kmag_outcome {
	__u64 states; /* in: where to put a byte for each point, or 0 */
	__u64 lost_returns;
	__u64 missed; /* by the kernel's probes since they were attached, in any scope */
};

#define KMAG_NAME_TEXT_MAX 2560

/* What lay at an address at the time of an event. */
struct kmag_name_request {
	__u64 address;
	__u64 ns; /* out: until when the answer is known to hold */
	__u64 is_site;
	/* Out: "CALLER+OFFSET SITE" as in a snapshot, or else a symbol's name, if any. */
	char text[KMAG_NAME_TEXT_MAX];
};

#define KMAG_IOC_TRACE _IOWR('k', 0xd0, struct kmag_trace_setup)
#define KMAG_IOC_ATTACH _IO('k', 0xd1) /* returns how many points are left */
#define KMAG_IOC_DETACH _IO('k', 0xd2) /* likewise */
#define KMAG_IOC_OUTCOME _IOWR('k', 0xd3, struct kmag_outcome)
#define KMAG_IOC_NAME _IOWR('k', 0xd4, struct kmag_name_request)

#endif
