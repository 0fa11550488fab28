/* SPDX-License-Identifier: GPL-2.0-only */
/* On which CPUs the time of each chain was spent. */
#ifndef KMAG_MODEL_TIME_SHARES_H
#define KMAG_MODEL_TIME_SHARES_H

#include "model/metric.h"

void add_time_shares(const struct profile *profile, chain_value_list *shares);

#endif
