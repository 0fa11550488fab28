/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives each CPU its memory in a recording, also when it is plugged in later. */
#ifndef KMAG_RECORDING_CPU_HOTPLUG_H
#define KMAG_RECORDING_CPU_HOTPLUG_H

struct kmag_recording;

int kmag_cpus_init(void);
void kmag_cpus_exit(void);
int kmag_cpus_attach(struct kmag_recording *rec);
void kmag_cpus_detach(struct kmag_recording *rec);

#endif
