// SPDX-License-Identifier: GPL-2.0-only
/* The same code under other names, so that it loads where kmag_twin was. */
#define work labour
#include "kmag_twin.c"
