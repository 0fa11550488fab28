/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the words of --until into the module's triggers. */
#ifndef KMAG_RECORD_TRIGGERS_H
#define KMAG_RECORD_TRIGGERS_H

#include <kmag/device.h>

#include "model/flight.h"

/* The functions of call=FUNCTION go to @calls. */
int parse_trigger(const char *text, struct kmag_flight_setup *setup, string_list *calls);
void name_trigger_syscall(struct trigger *trigger);

#endif
