/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A recording in memory: what was counted, and what debug files say about it.
 * Readers fill it and debuginfo/ adds to it; graph.h is the view that is shown.
 *
 * Items refer to each other by index. All strings are interned.
 */
#ifndef KMAG_PROFILE_PROFILE_H
#define KMAG_PROFILE_PROFILE_H

#include <kmag/format.h>

#include "util/cpulist.h"
#include "util/keymap.h"

#define VMLINUX "vmlinux"

/* Leaves room to add counts up without overflow. */
#define MAX_CALLS (UINT64_MAX >> 8)

/* One build of the kernel's image or of a module. */
struct object {
	const char *name;
	u32 generation; /* from 1, among the builds with this name */
	const char *build_id; /* in hex, or NULL */
	bool resolved; /* its functions have their source information */

	/* Only for vmlinux; NULL if unknown. */
	const char *release; /* as in uname -r, -m and -v */
	const char *machine;
	const char *version;
	const char *anchor;
};

struct location {
	u32 object; /* NONE for code outside any */
	bool init; /* in a module's init text */
	s64 offset; /* from the anchor in vmlinux, from the start of the text in a module */
};

struct position {
	const char *file; /* relative to the kernel's tree, or NULL */
	u32 line;
};

/* A symbol. The compiler may make several from one function of the source. */
struct function {
	const char *name;
	struct location entry;
	struct position defined;
};

/* One level of inlining at a site. The first is the function that holds it. */
struct frame {
	const char *name;
	struct position defined;
	struct position at;
};

/* A place that calls. */
struct site {
	u32 function;
	u32 offset; /* of the return address, in the function */
	u32 first_frame;
	u32 nr_frames;
};

struct edge {
	u32 site;
	u32 callee;
	u32 cpu;
	enum kmag_context context;
	u64 calls;
};

/* Some of an edge's calls... */
struct sample {
	u32 edge;
	u64 calls;
};

/* ...and when they ran. Intervals overlap: each CPU has its own, and a late one is longer. */
struct interval {
	u64 from_ns, to_ns;
	u32 first_sample;
	u32 nr_samples;
};

/* A zeroed range is all the time there is. */
struct time_range {
	u64 from_ns, to_ns;
};

struct drop {
	u32 cpu;
	u64 calls;
};

struct profile {
	const char *scope; /* in words, or NULL */
	u64 interval_ns; /* 0 without intervals */
	u64 duration_ns;
	struct cpu_set cpus;
	u32 entries;
	string_list hooked; /* limits on what was hooked, such as "functions tcp_*" */
	string_list warnings;
	u64 calls;
	u64 dropped;

	VEC(struct object) objects;
	VEC(struct function) functions;
	VEC(struct site) sites;
	VEC(struct frame) frames;
	VEC(struct edge) edges;
	VEC(struct sample) samples;
	VEC(struct interval) intervals;
	VEC(struct drop) drops;
	struct keymap object_ids, function_ids, site_ids, edge_ids;
};

void profile_free(struct profile *profile);

/* These find or add, and return the index. */
u32 profile_object(struct profile *profile, const char *name, u32 generation);
u32 profile_function(struct profile *profile, const char *name, struct location entry);
u32 profile_site(struct profile *profile, u32 function, u32 offset);
u32 profile_add_edge(struct profile *profile, struct edge edge);
void profile_add_drop(struct profile *profile, struct drop drop);

static inline bool object_is_vmlinux(const struct object *object)
{
	return streq(object->name, VMLINUX);
}

static inline const struct object *function_object(const struct profile *profile,
						   const struct function *function)
{
	return function->entry.object == NONE ? NULL : &profile->objects.at[function->entry.object];
}

const struct object *profile_kernel(const struct profile *profile);
const char *profile_summary(const struct profile *profile);
const char *profile_loss(const struct profile *profile);
const char *profile_limits(const struct profile *profile);

#endif
