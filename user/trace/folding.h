/* SPDX-License-Identifier: GPL-2.0-only */
/* Folds locks, allocators and the like out of the calls of the whole kernel, as pictures do. */
#ifndef KMAG_TRACE_FOLDING_H
#define KMAG_TRACE_FOLDING_H

#include "trace/trace-view.h"

/* Sets @folded and @nr_folded of a view whose shown calls are marked. */
void fold_helpers(struct trace_view *view);
const char *folding_text(const struct trace_view *view);

#endif
