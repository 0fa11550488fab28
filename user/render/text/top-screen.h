/* SPDX-License-Identifier: GPL-2.0-only */
/* The full-screen view of "kmag top". */
#ifndef KMAG_RENDER_TEXT_TOP_SCREEN_H
#define KMAG_RENDER_TEXT_TOP_SCREEN_H

#include <stdio.h>

#include "report/rates.h"

int screen_open(FILE *out);
void screen_close(void);
void screen_draw(const struct rates *rates);

enum screen_event { SCREEN_IDLE, SCREEN_CHANGED, SCREEN_QUIT };

enum screen_event screen_poll(struct rates *rates, int timeout_ms);
bool screen_is_paused(void);

#endif
