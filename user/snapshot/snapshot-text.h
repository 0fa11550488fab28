/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a snapshot's lines among other text, such as a terminal's or a kernel's log. */
#ifndef KMAG_SNAPSHOT_SNAPSHOT_TEXT_H
#define KMAG_SNAPSHOT_SNAPSHOT_TEXT_H

#include "input/lines.h"

struct snapshot_text {
	struct lines *lines;
	bool is_in_log; /* its lines lie among a kernel's other messages, after KMAG_CONSOLE_MARGIN */
};

int snapshot_text_start(struct snapshot_text *text);
int snapshot_text_next(struct snapshot_text *text, char **line);
int snapshot_text_finish(struct snapshot_text *text);

#endif
