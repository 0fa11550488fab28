/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the border between a stack's kernel frames and the user frames outside them. Each function
 * works on the frames with indexes from @from to @to - 1.
 */
#ifndef KMAG_IMPORT_BORDER_H
#define KMAG_IMPORT_BORDER_H

#include "import/frames.h"

void frames_place(frame_list *frames, u32 from, u32 to, enum frame_side side);
void frames_split(frame_list *frames, u32 from, u32 to);
enum frame_side frames_side(const frame_list *frames, u32 from, u32 to);
bool is_kernel_entry(const char *name);

#endif
