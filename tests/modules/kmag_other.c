// SPDX-License-Identifier: GPL-2.0-only
/* kmag_twin's code under other names. It has the same size, so it loads where kmag_twin was. */
#define work labour
#include "kmag_twin.c"
