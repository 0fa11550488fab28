/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parses the fields of a snapshot's line. Each take_*() consumes one or more fields from @line, or
 * fails with a message that quotes the bad one. @what describes the expected field.
 */
#ifndef KMAG_SNAPSHOT_READ_FIELDS_H
#define KMAG_SNAPSHOT_READ_FIELDS_H

#include "model/profile.h"

/* The rows of one pair on all CPUs mostly follow each other, so its text is parsed only once. */
struct last_edge {
	char *text; /* the row after its CPU, or NULL; the owner frees it */
	struct edge pair;
};

char *next_field(char **line);
int bad_field(const char *what, const char *field);
int take_end(char **line);
int take_number(char **line, const char *what, u64 max, u64 *value);
int take_name(char **line, const char *what, const char **name);
int take_optional(char **line, const char *what, const char **text);
int take_position(char **line, struct position *position);
int take_object(char **line, struct profile *profile, u32 *object);
int take_function(char **line, struct profile *profile, u32 *function);
int take_site(char **line, struct profile *profile, u32 *site);
int take_context(char **line, enum kmag_context *context);
bool take_plain_count(char **line, u64 max_key, u64 *key, u64 max_count, u64 *count);
u32 recorded_cpu(const struct profile *profile, u32 number);
int take_cpu(char **line, const struct profile *profile, u32 *cpu);
int take_pair(char **line, struct profile *profile, struct edge *edge);
int parse_edge(char *line, struct profile *profile, struct last_edge *last, struct edge *edge);

#endif
