/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's parameters, and the recording that they drive. */
#ifndef KMAG_CONTROL_PARAMS_H
#define KMAG_CONTROL_PARAMS_H

#include "recording/recording.h"

/* The parameters' recording, under kmag_lock. It is NULL before init ends and once exit begins. */
extern struct kmag_recording *kmag_params_recording;

int kmag_params_init(void);
void kmag_params_exit(void);
int kmag_params_yield(void);
void kmag_params_reclaim(void);

#endif
