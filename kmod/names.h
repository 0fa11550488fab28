/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_NAMES_H
#define KMAG_NAMES_H

#include "modules.h"

/* Scratch space for naming edges, valid while kmag_lock stays held. */
struct kmag_namer;

struct kmag_namer *kmag_namer_create(void);
void kmag_namer_destroy(struct kmag_namer *namer);
void kmag_namer_disown(struct kmag_namer *namer, struct kmag_range range);
const char *kmag_name_edge(struct kmag_namer *namer, u64 key);

/* Offsets in vmlinux count from this function, which cancels KASLR. */
#define KMAG_ANCHOR register_ftrace_function

#endif
