/* SPDX-License-Identifier: GPL-2.0-only */
/* The signals that end a recording. They are blocked, and accepted only in signals_wait(). */
#ifndef KMAG_RECORD_SIGNALS_H
#define KMAG_RECORD_SIGNALS_H

#include "util/base.h"

void signals_hold(void);
void signals_restore(void);
int signals_wait(u64 ns, bool *from_terminal);
const char *signal_name(int number);

#endif
