/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the rows of a snapshot that hold a flight recording's rings and its trigger. */
#ifndef KMAG_SNAPSHOT_WRITE_FLIGHT_H
#define KMAG_SNAPSHOT_WRITE_FLIGHT_H

#include <stdio.h>

#include "model/flight.h"

void put_flight(FILE *out, const struct flight *flight);

#endif
