/* SPDX-License-Identifier: GPL-2.0-only */
/* The listing of one function. In a diff, it has the weights of both recordings. */
#ifndef KMAG_REPORT_FUNCTION_LISTING_H
#define KMAG_REPORT_FUNCTION_LISTING_H

#include "report/listing.h"

struct listing list_function_calls(const struct graph_view *view, const struct node *node);

#endif
