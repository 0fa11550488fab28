/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds, loads and removes kernel modules. No other file uses libkmod. */
#ifndef KMAG_RECORD_LOAD_MODULE_H
#define KMAG_RECORD_LOAD_MODULE_H

const char *module_installed_path(const char *name);

/* These return 0, or a positive errno. */
int module_insert(const char *path, const char *parameters);
int module_probe(const char *name);
int module_remove(const char *name);

#endif
