/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_QUICK_H
#define KMAG_QUICK_H

#include "chains.h"

void kmag_quick_route(int cpu, struct kmag_walker *walker);
void kmag_quick_use(enum kmag_context context, struct kmag_shadow *shadow);

#endif
