/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_FOLLOW_H
#define KMAG_FOLLOW_H

int kmag_follow_init(void);
void kmag_follow_exit(void);

#endif
