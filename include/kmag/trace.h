/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The part of the protocol of /dev/kmag for traces, which record events in place of counts.
 *
 * After SETUP come TRACE, ADD for each batch of points, ATTACH until it returns 0, START, STOP,
 * FLUSH until it succeeds, and DETACH until it returns 0. The events are read from the files named
 * by KMAG_STREAM_FILE. For a module that HELD reports, ADD and ATTACH may come again.
 *
 * A tree is a call that no traced call of its task and context encloses, with all calls beneath it.
 *
 * Events hold raw kernel addresses. The tool, which knows the values' types, keeps those out of
 * the files that it writes.
 */
#ifndef KMAG_TRACE_H
#define KMAG_TRACE_H

#include <kmag/device.h>

#define KMAG_POINTS_MAX 65536 /* in one batch */
#define KMAG_OPS_MAX (1 << 22) /* in one batch */
#define KMAG_PROGRAM_MAX 1024 /* ops in one program */
#define KMAG_PUTS_MAX 64 /* PUT ops in one program */
#define KMAG_MEMORIES 4 /* words that an entry can save for its return */
#define KMAG_STRING_MAX 256 /* bytes of a string, with its NUL */
#define KMAG_FRAMES_MAX 64
#define KMAG_EVENT_MAX 32768
#define KMAG_ACTIVE_MAX 65536

/* Limits on the chunks of KMAG_STREAM_CHUNK bytes in a CPU's buffer. No event spans two chunks. */
#define KMAG_EVENT_CHUNKS_MIN 2
#define KMAG_EVENT_CHUNKS_MAX 16384

/*
 * A fetch program has one register, the word, and no jumps. A load that faults marks the word
 * as faulted until it is set again. A PUT of a faulted word sets that PUT's bit in the event's
 * @faults.
 */
enum kmag_opcode {
	/* These set the word. */
	KMAG_OP_REGISTER, /* the register with this DWARF number */
	KMAG_OP_CONSTANT,
	KMAG_OP_ANCHOR, /* the address at this offset from KMAG_ANCHOR */
	KMAG_OP_RECALL, /* the word that REMEMBER saved under this index */
	KMAG_OP_CURRENT, /* the address of the running task */

	/* These change the word. */
	KMAG_OP_ADD,
	KMAG_OP_AND,
	KMAG_OP_SHIFT_LEFT,
	KMAG_OP_SHIFT_RIGHT,
	KMAG_OP_SHIFT_SIGNED,
	KMAG_OP_AT_MOST, /* 1 if the word is at most the argument, unsigned; or else 0 */
	KMAG_OP_LOAD, /* load 1, 2, 4 or 8 bytes from the address in the word */

	/* These leave the word unchanged. Each PUT appends whole words to the event. */
	KMAG_OP_REMEMBER,
	KMAG_OP_PUT_WORD,
	KMAG_OP_PUT_REGISTER, /* the register with this DWARF number, as most arguments are */
	KMAG_OP_PUT_BYTES, /* this many bytes from the address in the word */
	KMAG_OP_PUT_STRING, /* a string with its NUL, from kernel or user memory */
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
	KMAG_POINT_DROP, /* the tracepoint of dropped packets; its function and programs are unused */
	KMAG_NR_POINT_TYPES,
};

enum kmag_point_flags {
	KMAG_POINT_IN_INIT = 1 << 0, /* the function lies in the init text of the held module */
	KMAG_POINT_IS_ROOT = 1 << 1,
	KMAG_POINT_IS_SYSCALL = 1 << 2,
	KMAG_POINT_HAS_EPERM = 1 << 3, /* a result of -1 is a failure, and not "none" or "less" */
};

struct kmag_point_setup {
	struct kmag_place function;
	__s32 offset; /* from the function's start to a line's instruction */
	__u8 type;
	__u8 result_bits; /* 32 or 64 if the result may be an errno; otherwise 0 */
	__u16 flags;
	/* If this program is not empty, an event is written only if its result is not 0. */
	struct kmag_program condition;
	/* If this program is not empty and its result is not 0, the event's tree is kept. */
	struct kmag_program keep;
	struct kmag_program entry;
	struct kmag_program exit;
};

struct kmag_batch_setup {
	__u64 points;
	__u64 ops;
	__u32 nr_points;
	__u32 nr_ops;
	struct kmag_budget budget; /* set when ADD fails with ENOMEM */
};

/* With @keeps_failed or @slower_ns, the trees that neither asks for leave no events. */
struct kmag_trace_setup {
	__u32 nr_chunks; /* the size of each CPU's buffer */
	__u32 max_active; /* calls that can await their return; 0 for the default */
	__u8 has_roots; /* only the call of a root starts a tree, and nothing else is traced */
	__u8 keeps_failed; /* keep the trees in which a call failed */
	__u8 holds_modules; /* see struct kmag_held_module */
	__u8 unused[5];
	__u64 slower_ns; /* keep the trees that took at least this long; or 0 */
	struct kmag_budget budget; /* set when TRACE fails with ENOMEM */
};

enum kmag_event_type {
	KMAG_EVENT_TASK, /* names a task: @id is its pid, @words its name, and @call its CPU */
	KMAG_EVENT_ENTRY, /* @words start with the pid, the return address and the stack pointer */
	KMAG_EVENT_RETURN,
	KMAG_EVENT_HIT, /* @words start with the pid */
	KMAG_EVENT_DROP, /* @words are the pid, a struct kmag_packet, and a stack as from PUT_STACK */
	/* The slab allocator handled a captured address. @words are the object's start and size. */
	KMAG_EVENT_FREE,
	KMAG_EVENT_REUSE, /* it was allocated, and no free was reported since it was captured */
	KMAG_EVENT_DISCARD, /* the tree of @call was too large to hold back, and is not to be kept */
	KMAG_EVENT_REPEATS, /* @words[0] more trees had the same failures as that of @call */
};

/* A dropped packet. What it lacks is 0. */
struct kmag_packet {
	__u32 reason; /* enum skb_drop_reason */
	__u32 len;
	char device[16];
	__u16 ethertype;
	__u8 ip_version; /* 0 if there is no IP header, and so none of the following */
	__u8 protocol;
	__u16 ports[2]; /* each of these has the source first */
	__u8 addresses[2][16];
};

struct kmag_event {
	__u16 size;
	__u8 type;
	__u8 context;
	__u32 id; /* the point's index, counted over all batches */
	__u64 ns; /* CLOCK_MONOTONIC */
	/* The call's id, shared by entry and return; modulo KMAG_CPUS_MAX, the entry's CPU. */
	__u64 call;
	__u64 faults;
	__u64 words[];
};

enum kmag_point_state {
	KMAG_POINT_WAITING,
	KMAG_POINT_ATTACHED,
	KMAG_POINT_UNLOADED, /* it was attached until its module was unloaded */
	KMAG_POINT_INIT_ENDED, /* it was attached until its module's init text was freed */
	KMAG_POINT_NO_MODULE,
	KMAG_POINT_NOT_TRACEABLE,
	KMAG_POINT_REFUSED, /* the kernel refused to probe it, as unsafe */
	KMAG_NR_POINT_STATES,
};

/*
 * The points' states, and the losses of a trace. Entries and hits that found no room in the
 * buffer are not here: they are the snapshot's dropped calls.
 */
struct kmag_outcome {
	__u64 states; /* in: a user pointer to a byte for each point's state, or 0 */
	__u64 lost_returns;
	/* Calls and hits that the probes missed since they were attached, in any scope. */
	__u64 missed;
	__u64 watch_overflowed; /* 1 if the frees of some captured addresses were not reported */
	__u64 hold_expired; /* 1 if a module went on without a RELEASE; no later one was held */
};

/* A module whose loader waits for RELEASE. */
struct kmag_held_module {
	char name[56];
	__s32 pid; /* of the loader; 0 if the caller's namespace does not have it */
	/* 1 before its init runs. 0 before code with points is freed, and its addresses lose their names. */
	__u32 is_coming;
};

#define KMAG_NAME_TEXT_MAX 2560

/* Asks what lay at @address at the time of an event. */
struct kmag_name_request {
	__u64 address;
	__u64 ns; /* in: the event's time; out: the time up to which the answer is known to hold */
	__u64 is_site;
	__u64 since; /* out: the time from which the answer holds */
	/*
	 * Out: with @is_site, "CALLER+OFFSET SITE" as in a snapshot; or else a symbol's name or
	 * "".
	 */
	char text[KMAG_NAME_TEXT_MAX];
};

#define KMAG_IOC_TRACE _IOWR('k', 0xd0, struct kmag_trace_setup)
#define KMAG_IOC_ATTACH _IO('k', 0xd1) /* returns how many points are left */
#define KMAG_IOC_DETACH _IO('k', 0xd2) /* returns how many points are left */
#define KMAG_IOC_OUTCOME _IOWR('k', 0xd3, struct kmag_outcome)
#define KMAG_IOC_NAME _IOWR('k', 0xd4, struct kmag_name_request)
#define KMAG_IOC_ADD _IOWR('k', 0xd5, struct kmag_batch_setup)
#define KMAG_IOC_HELD _IOR('k', 0xd6, struct kmag_held_module) /* ENOENT if none is */
#define KMAG_IOC_RELEASE _IO('k', 0xd7)
#define KMAG_IOC_HAS_FPROBE _IO('k', 0xd8) /* returns 1 or 0, also before KMAG_IOC_TRACE */

#endif
