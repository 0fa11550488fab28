/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding, loading and removing kernel modules; the only code that knows libkmod. */
#ifndef KMAG_RECORD_MODULE_H
#define KMAG_RECORD_MODULE_H

const char *module_installed_path(const char *name);

/* These return 0, or an errno. */
int module_insert(const char *path, const char *parameters);
int module_probe(const char *name);
int module_remove(const char *name);

#endif
