/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the fields of a snapshot's line, with names escaped. */
#ifndef KMAG_SNAPSHOT_WRITE_FIELDS_H
#define KMAG_SNAPSHOT_WRITE_FIELDS_H

#include <stdio.h>

#include "model/profile.h"

void put_name(FILE *out, const char *name);
void put_object(FILE *out, const struct object *object);
u32 cpu_field(const struct profile *profile, u32 cpu);

/* These write the tab before the field too. */
void put_field(FILE *out, const char *name);
void put_location(FILE *out, const struct profile *profile, u32 function, u32 offset);
void put_position(FILE *out, struct position position);
void put_caller(FILE *out, const struct profile *profile, const struct site *site);

#endif
