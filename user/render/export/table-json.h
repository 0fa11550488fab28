/* SPDX-License-Identifier: GPL-2.0-only */
/* A report as JSON, with one row on each line. */
#ifndef KMAG_RENDER_EXPORT_TABLE_JSON_H
#define KMAG_RENDER_EXPORT_TABLE_JSON_H

#include "model/caption.h"
#include "render/json.h"
#include "report/rows.h"

void render_json(FILE *out, const struct table *table, const struct caption *caption);

/* The keys that describe the recording, in a report and in an exported graph. */
void json_caption(struct json_writer *json, const struct caption *caption, bool with_event);

#endif
