/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_RENDER_LEGEND_H
#define KMAG_RENDER_LEGEND_H

#include "render/render.h"

void dot_text(FILE *out, const char *text);
void dot_legend(FILE *out, const struct picture *picture);

#endif
