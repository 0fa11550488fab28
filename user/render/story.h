/* SPDX-License-Identifier: GPL-2.0-only */
/* The outputs of a trace. */
#ifndef KMAG_RENDER_STORY_H
#define KMAG_RENDER_STORY_H

#include "profile/story.h"
#include "render/render.h"

/* For people. Each shows at most @limit of its items, and returns how many there are. */
u32 render_flow(FILE *out, const struct story *story, u32 limit);
u32 render_hits(FILE *out, const struct story *story, u32 limit);
u32 render_times(FILE *out, const struct story *story, u32 limit);
u32 render_errors(FILE *out, const struct story *story, u32 limit);
u32 render_changes(FILE *out, const struct story *story, u32 limit);
u32 render_layout(FILE *out, const struct story *story, u32 limit);
u32 render_points(FILE *out, const struct story *story, u32 limit);

#endif
