/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Recognises the values that a trace captures only if the user names them: stack canaries, keys,
 * seeds and the like. DWARF marks none of them, so their names and types have to. docs/privacy.md
 * has the rule.
 */
#ifndef KMAG_DEBUGINFO_PROBE_SECRETS_H
#define KMAG_DEBUGINFO_PROBE_SECRETS_H

#include "debuginfo/die.h"

bool is_secret_type(Dwarf_Die *type);
bool is_secret(const char *name, Dwarf_Die *type, Dwarf_Die *owner);

#endif
