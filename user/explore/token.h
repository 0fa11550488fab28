/* SPDX-License-Identifier: GPL-2.0-only */
/* The secret token in the explorer's URL, which keeps out the machine's other users. */
#ifndef KMAG_EXPLORE_TOKEN_H
#define KMAG_EXPLORE_TOKEN_H

const char *token_new(void);
const char *token_kept(const char *path);

#endif
