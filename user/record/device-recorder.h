/* SPDX-License-Identifier: GPL-2.0-only */
/* Drives the module through /dev/kmag: loads it, sets up a recording, and reads the results. */
#ifndef KMAG_RECORD_DEVICE_RECORDER_H
#define KMAG_RECORD_DEVICE_RECORDER_H

#include "record/recorder.h"

#define FTRACE_IS_DEAD "ftrace has shut itself down after an error, which dmesg shows; reboot"

int load_module(struct recorder *recorder, const char *path);
int device_recorder_open(struct recorder *recorder, const struct recorder_setup *setup);
bool recorder_is_frozen(const struct recorder *recorder);
void recorder_abandon(struct recorder *recorder);
int recorder_lacks_memory(const char *what, const struct kmag_budget *budget, const char *cure);

#endif
