/* SPDX-License-Identifier: GPL-2.0-only */
/* Collects the frames of one stack, until it is known which of them are the kernel's. */
#ifndef KMAG_IMPORT_FRAMES_H
#define KMAG_IMPORT_FRAMES_H

#include "import/frame-text.h"

/* The strings are interned. */
struct named_frame {
	const char *name;
	const char *module; /* if it is the kernel's; NULL for vmlinux */
	const char *file; /* of an inlined function, or NULL */
	u32 offset;
	enum frame_side side;
	bool is_inlined;
};

/*
 * bcc can give a wait the stack of the task that ended it. That stack goes beneath this label, and
 * the label beneath the stack that waited.
 */
#define WOKEN_BY "[woken by]"

/* bcc prints "[Missed Kernel Stack]" or "[Missed User Stack]" for one that did not fit its map. */
#define MISSED_STACK "[Missed "

/* The innermost frame comes first. */
typedef VEC(struct named_frame) frame_list;

int frames_push(frame_list *frames, const struct frame_text *text);
int frames_push_name(frame_list *frames, struct span name, enum frame_side side);
void frames_reverse(frame_list *frames, u32 from, u32 to);
int frames_count(struct import *import, frame_list *frames, const char *event,
		 struct chain_count count);

#endif
