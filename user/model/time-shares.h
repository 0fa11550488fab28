/* SPDX-License-Identifier: GPL-2.0-only */
/* On which CPUs the time of each chain was spent. */
#ifndef KMAG_MODEL_TIME_SHARES_H
#define KMAG_MODEL_TIME_SHARES_H

#include "model/metric.h"

void for_each_time_share(const struct profile *profile, chain_value_fn *take, void *context);

#endif
