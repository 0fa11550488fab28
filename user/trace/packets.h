/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the module's description of a dropped packet into the values of a hit. */
#ifndef KMAG_TRACE_PACKETS_H
#define KMAG_TRACE_PACKETS_H

#include "model/trace.h"

/* Appends a value for each drop_variable. What the packet lacks is an empty string. */
void add_packet_values(struct trace *trace, const struct kmag_packet *packet);

#endif
